//! Solves the rows of any one joint together, in 64-bit arithmetic.
//!
//! ```text
//! J·v + bias = 0          J: a row's Jacobian over v = (vA, uA, vB, uB), in kernel units
//! K = J·M⁻¹·Jᵀ = L·D·Lᵀ   eliminated in order, so only the last row needs to be clamped
//! λ                       impulses in velocity units, as a contact's are: within ±4,096
//! ```
//!
//! A rotary row is scaled by the shorter lever of its two bodies, so that it is a speed too.

use super::{Axis, End, Ends, Goal, JointProperties, JointRecord, Rows, Strain};
use crate::Space;
use crate::body::{GROUND, Inertia, Pose};
use crate::lanes::Quad;
use crate::long::{limit, parts};
use crate::solve::Bodies;
use crate::units::Units;
use fixmunk_math::{Fx, Vec2, Wide, wide};

/// The largest impulse of one row in one substep.
pub(crate) const MAX_JOINT_IMPULSE: Wide = wide!(4096);
/// An anchor further than this many levers from the centre of gravity has no more leverage.
const MAX_ARM: Wide = wide!(8192);
/// The most speed, in kernel units, with which a row corrects its error.
const MAX_BIAS: Wide = wide!(256);
/// The most that one joint may make of a velocity. It is clamped further before the body moves.
const MAX_VELOCITY: i32 = 4096 << 16;
/// Chipmunk's default `error_bias`: a tenth of the error goes in each sixtieth of a second.
const ERROR_BIAS: Wide = wide!(0.0017970103);

/// A row's coefficients for (vA.x, vA.y, uA, vB.x, vB.y, uB).
type Six = [Wide; 6];

/// What a row is to do in this substep.
#[derive(Clone, Copy, Default)]
struct Target {
    /// Added to its speed when it pushes, and when it pulls. Without one, it cannot.
    bias: [Option<Wide>; 2],
    /// The same in the relax pass, and the share of its impulse that the push pass gives up.
    relaxed: [Option<Wide>; 2],
    give: [Wide; 2],
    /// A spring's impulse, less what its damping leaves of it.
    offset: Wide,
}

#[derive(Clone, Copy, Default)]
struct Row {
    jacobian: Six,
    /// M⁻¹·Jᵀ.
    response: Six,
    /// This row of L, and 1 / D.
    lower: [Wide; 2],
    mass: Wide,
    rotary: bool,
    target: Target,
}

/// The constants for one of the two sorts of row: linear, then rotary.
#[derive(Clone, Copy, Default)]
struct Scale {
    /// The row is its number times 2 to this power.
    power: i32,
    max_impulse: Wide,
    max_bias: Wide,
    /// A spring's impulse for each unit of stretch, and for each unit of speed.
    spring: [Wide; 2],
}

/// A joint that is being solved.
pub(super) struct Block {
    pub state: u32,
    properties: JointProperties,
    movers: [u32; 2],
    /// The poses of static ends.
    poses: [Pose; 2],
    offsets: [Vec2; 2],
    levers: [i32; 2],
    /// The diagonal of M⁻¹.
    weights: Six,
    scales: [Scale; 2],
    /// The share of its error that it corrects in a second, were it to keep up the first substep's pace.
    rate: Wide,
    bodies: [usize; 2],
    rows: [Row; 3],
    len: usize,
    pub strain: Strain,
}

impl Block {
    pub fn new(space: &Space, joint: &JointRecord) -> Self {
        let (properties, units) = (joint.properties, &space.units);
        let (movers, law) = (space.joint_states[joint.state].movers, properties.kind.law());
        let [a, b] = movers.map(|mover| &space.movers[mover].inertia);
        let shares = Inertia::shares(a, b).map(|share| Wide::from_raw(i64::from(share) << 2));
        let gains = [a, b].map(|inertia| Wide::from_raw(i64::from(inertia.gain) << 4));
        let (mass, per_second) = (Inertia::reduced_mass(a, b), units.rate.value as i32);
        let scale = |power: i32, leverage: Fx| {
            // A real impulse is λ · mass · 2^(power + 2 · shift).
            let per_substep =
                |value: Wide, power| over(value, mass, power + 2 * units.shift) / per_second;
            let max_impulse = properties
                .max_force
                .map(|force| per_substep(force / Wide::from(leverage.abs()), power));
            Scale {
                power,
                max_impulse: max_impulse.unwrap_or(Wide::MAX).min(MAX_JOINT_IMPULSE),
                max_bias: properties
                    .max_bias
                    .map_or(MAX_BIAS, |bias| shifted(bias.into(), power).min(MAX_BIAS)),
                spring: law.spring().unwrap_or_default().map(|value| per_substep(value, 2 * power)),
            }
        };
        let kept = || properties.error_bias.unwrap_or(ERROR_BIAS).nth_root(per_second as u32);
        Self {
            state: joint.state,
            properties,
            movers,
            poses: joint.bodies.map(|body| space.pose(body)),
            offsets: space.anchor_offsets(joint),
            levers: [a.lever, b.lever],
            weights: [
                shares[0],
                shares[0],
                shares[0] * gains[0],
                shares[1],
                shares[1],
                shares[1] * gains[1],
            ],
            scales: [scale(-units.shift, Fx::ONE), scale(rotary_power(a, b), law.leverage())],
            rate: if properties.is_stiff() { units.joint.rate } else { Wide::ONE - kept() }
                * per_second,
            bodies: [0; 2],
            rows: Default::default(),
            len: 0,
            strain: Strain::default(),
        }
    }

    /// Starts a tick.
    pub fn prepare(&mut self, space: &Space) {
        self.strain = Strain { total: Default::default(), ..space.joint_states[self.state].strain };
        self.bodies = self.movers.map(|mover| space.movers[mover].row as usize);
        let pose = |side: usize| {
            if self.movers[side] == GROUND {
                self.poses[side]
            } else {
                space.movers[self.movers[side]].pose()
            }
        };
        self.measure([pose(0), pose(1)], &space.units);
    }

    pub fn warm_start(&self, velocities: &mut [Quad]) {
        self.add(self.change(&self.strain.impulses), velocities);
    }

    /// Follows the bodies after they have moved, and turns the coming warm start with them.
    pub fn follow(&mut self, space: &Space, bodies: &mut Bodies) {
        let poses = [0, 1].map(|side| match self.movers[side] {
            GROUND => self.poses[side],
            mover => space.movers[mover].pose_after(bodies.travel[self.bodies[side]], &space.units),
        });
        let (old_change, old_speeds) =
            (self.change(&self.strain.impulses), self.speeds(&bodies.moved));
        self.add_to_total(1);
        self.measure(poses, &space.units);
        self.add_to_total(-1);
        let (new_change, new_speeds) =
            (self.change(&self.strain.impulses), self.speeds(&bodies.moved));
        self.add(
            core::array::from_fn(|i| old_change[i] - new_change[i]),
            &mut bodies.unconstrained,
        );
        self.strain.drift = core::array::from_fn(|i| {
            ((new_speeds[i] - old_speeds[i]) / 2).clamp(-MAX_BIAS, MAX_BIAS).to_fx()
        });
    }

    /// The pass before the bodies move if `push`, and otherwise the one after.
    pub fn solve(&mut self, push: bool, velocities: &mut [Quad]) {
        if push || self.properties.kind.law().spring().is_none() {
            let (old, new) = (self.strain.impulses, self.impulses(push, self.speeds(velocities)));
            self.add(self.change(&core::array::from_fn(|i| new[i] - old[i])), velocities);
            self.strain.impulses = new;
        }
        if !push {
            self.add_to_total(1);
        }
    }

    /// Works out the rows for two poses, and factors K.
    fn measure(&mut self, poses: [Pose; 2], units: &Units) {
        let law = self.properties.kind.law();
        law.click(poses[1].angle - poses[0].angle, &mut self.strain.notch);
        let [a, b] = [0, 1].map(|side| End::new(poses[side], self.offsets[side]));
        let mut rows = Rows::EMPTY;
        law.rows(&Ends { a, b, notch: self.strain.notch }, &mut rows);
        self.len = rows.as_slice().len();
        let mut diagonal = [Wide::ZERO; 3];
        for (index, &(axis, goal)) in rows.as_slice().iter().enumerate() {
            let jacobian = self.jacobian(axis, units);
            let response = core::array::from_fn(|i| self.weights[i] * jacobian[i]);
            let mut lower = [Wide::ZERO; 2];
            diagonal[index] = dot(&jacobian, &response);
            for earlier in 0..index {
                let through_first = if earlier == 1 {
                    lower[0] * self.rows[1].lower[0] * diagonal[0]
                } else {
                    Wide::ZERO
                };
                let shared = dot(&jacobian, &self.rows[earlier].response) - through_first;
                lower[earlier] = shared * self.rows[earlier].mass;
                diagonal[index] -= lower[earlier] * shared;
            }
            // A row that nothing can move has no mass, and so no impulse.
            let mass = Wide::from_raw(if diagonal[index].raw() < 1 << 8 {
                0
            } else {
                (u64::MAX / diagonal[index].raw() as u64) as i64
            });
            let rotary = matches!(axis, Axis::Turn { .. });
            let target =
                self.target(goal, &self.scales[usize::from(rotary)], diagonal[index], units);
            self.rows[index] = Row { jacobian, response, lower, mass, rotary, target };
        }
    }

    fn jacobian(&self, axis: Axis, units: &Units) -> Six {
        let side = |side: usize| match axis {
            Axis::Turn { .. } => [
                Wide::ZERO,
                Wide::ZERO,
                shifted(Wide::ONE, self.scales[1].power - self.levers[side]),
            ],
            Axis::Line { directions, arms, .. } => {
                let (x, y) = parts(directions[side]);
                let arm = shifted(
                    Wide::from_raw(arms[side].fine_cross(directions[side]) >> 14),
                    -units.shift - self.levers[side],
                );
                [Wide::from_raw(x << 2), Wide::from_raw(y << 2), arm]
            }
        };
        let (Axis::Turn { ratio } | Axis::Line { ratio, .. }) = axis;
        let ([xa, ya, ua], [xb, yb, ub]) =
            (side(0), if ratio == Fx::ONE { side(1) } else { side(1).map(|value| value * ratio) });
        [-xa, -ya, -ua.clamp(-MAX_ARM, MAX_ARM), xb, yb, ub.clamp(-MAX_ARM, MAX_ARM)]
    }

    fn target(&self, goal: Goal, scale: &Scale, stiffness: Wide, units: &Units) -> Target {
        let stiff = self.properties.is_stiff();
        // The bias in the push pass, that in the relax pass, and the give.
        let correct = |error: Wide| {
            let bias =
                (shifted(error, scale.power) * self.rate).clamp(-scale.max_bias, scale.max_bias);
            if stiff { (bias, Wide::ZERO, units.joint.give) } else { (bias, bias, Wide::ZERO) }
        };
        let exactly = |speed: Wide| {
            let bias = shifted(speed, scale.power).clamp(-MAX_JOINT_IMPULSE, MAX_JOINT_IMPULSE);
            (bias, bias, Wide::ZERO)
        };
        let stop = |error: Wide, free: bool| {
            if free { exactly(error * units.rate.value as i32) } else { correct(error) }
        };
        let (sides, offset) = match goal {
            Goal::Locked(error) => ([Some(correct(error)); 2], Wide::ZERO),
            Goal::Speed(speed) => ([Some(exactly(-speed)); 2], Wide::ZERO),
            Goal::Range([low, high]) => (
                [
                    low.map(|low| stop(low, low > Wide::ZERO)),
                    high.map(|high| stop(high, high < Wide::ZERO)),
                ],
                Wide::ZERO,
            ),
            Goal::Spring(stretch) => {
                // The spring's force is explicit, which keeps its energy, and the damper's implicit.
                // As a spring gets too stiff for the substep, its force turns implicit too.
                let [pull, drag] = scale.spring;
                let pull = pull.min(wide!(1000000));
                let strain = pull * units.substep * stiffness;
                let implicit = strain * (strain * strain * 16).min(Wide::ONE);
                let give = Wide::from_raw(
                    (u64::MAX / (Wide::ONE + drag * stiffness + implicit).raw() as u64) as i64 + 1,
                )
                .min(Wide::ONE);
                (
                    [Some((Wide::ZERO, Wide::ZERO, give)); 2],
                    -(pull * give) * shifted(stretch, scale.power),
                )
            }
        };
        Target {
            bias: sides.map(|side| side.map(|side| side.0)),
            relaxed: sides.map(|side| side.map(|side| side.1)),
            give: sides.map(|side| side.map_or(Wide::ZERO, |side| side.2)),
            offset,
        }
    }

    /// The impulses that meet the targets, given the rows' present speeds.
    fn impulses(&self, push: bool, mut errors: [Wide; 3]) -> [Wide; 3] {
        let (rows, old, last) = (&self.rows[..self.len], &self.strain.impulses, self.len - 1);
        let biases = |row: &Row| if push { row.target.bias } else { row.target.relaxed };
        let steers = push && self.properties.kind.law().spring().is_none();
        for (index, row) in rows.iter().enumerate() {
            errors[index] += if steers { self.strain.drift[index].into() } else { Wide::ZERO };
            errors[index] +=
                if index < last { biases(row)[0].unwrap_or_default() } else { Wide::ZERO };
            for earlier in 0..index {
                errors[index] -= row.lower[earlier] * errors[earlier];
            }
        }
        let soften = |impulse: Wide, row: &Row, side: usize| {
            if push { impulse - impulse * row.target.give[side] } else { impulse }
        };
        let [pushing, pulling] = biases(&rows[last])
            .map(|bias| bias.map(|bias| old[last] - rows[last].mass * (errors[last] + bias)));
        let (rigid, side) = match (pushing, pulling) {
            (Some(impulse), _) if impulse > Wide::ZERO => (impulse, 0),
            (_, Some(impulse)) if impulse < Wide::ZERO => (impulse, 1),
            _ => (Wide::ZERO, 0),
        };
        let (mut steps, mut new) = ([Wide::ZERO; 3], [Wide::ZERO; 3]);
        steps[last] = rigid - old[last];
        new[last] = soften(rigid, &rows[last], side) + rows[last].target.offset;
        for index in (0..last).rev() {
            let later = (index + 1..=last).map(|later| rows[later].lower[index] * steps[later]);
            steps[index] = later.fold(-rows[index].mass * errors[index], |step, part| step - part);
            new[index] = soften(old[index] + steps[index], &rows[index], 0);
        }
        self.within_max_force(new)
    }

    /// Clamps the rotary impulse, and the linear ones as a vector.
    fn within_max_force(&self, mut impulses: [Wide; 3]) -> [Wide; 3] {
        let rows = &self.rows[..self.len];
        if self.properties.max_force.is_some() && rows.iter().filter(|row| !row.rotary).count() == 2
        {
            let other = if rows[1].rotary { 2 } else { 1 };
            let (size, most) = (impulses[0].hypot(impulses[other]), self.scales[0].max_impulse);
            if size > most {
                [0, other]
                    .into_iter()
                    .for_each(|index| impulses[index] = impulses[index].mul_div(most, size));
            }
        }
        for (impulse, row) in impulses.iter_mut().zip(rows) {
            let most = if row.mass == Wide::ZERO {
                Wide::ZERO
            } else {
                self.scales[usize::from(row.rotary)].max_impulse
            };
            *impulse = (*impulse).clamp(-most, most);
        }
        impulses
    }

    /// J·v for each row.
    fn speeds(&self, velocities: &[Quad]) -> [Wide; 3] {
        let ([xa, ya, ua, _], [xb, yb, ub, _]) =
            (velocities[self.bodies[0]], velocities[self.bodies[1]]);
        let velocity = [xa, ya, ua, xb, yb, ub].map(|value| Fx::from_raw(value).into());
        let mut speeds = [Wide::ZERO; 3];
        speeds
            .iter_mut()
            .zip(&self.rows[..self.len])
            .for_each(|(speed, row)| *speed = dot(&row.jacobian, &velocity));
        speeds
    }

    /// M⁻¹·Jᵀ·λ, in raw Q16.16.
    fn change(&self, impulses: &[Wide; 3]) -> [i64; 6] {
        let mut sums = [1_i128 << 47; 6];
        for (row, impulse) in self.rows[..self.len].iter().zip(impulses) {
            for (sum, response) in sums.iter_mut().zip(&row.response) {
                *sum += i128::from(response.raw()) * i128::from(impulse.raw());
            }
        }
        // Body a's responses have the other sign. Rounding it the other way too keeps momentum.
        core::array::from_fn(|i| ((sums[i] - i128::from(i < 3)) >> 48) as i64)
    }

    fn add(&self, change: [i64; 6], velocities: &mut [Quad]) {
        for (&body, change) in self.bodies.iter().zip(change.chunks(3)) {
            for (velocity, change) in velocities[body].iter_mut().zip(change) {
                *velocity = limit(i64::from(*velocity) + change, MAX_VELOCITY);
            }
        }
    }

    fn add_to_total(&mut self, sign: i32) {
        let leverage = self.properties.kind.law().leverage();
        for (row, &impulse) in self.rows[..self.len].iter().zip(&self.strain.impulses) {
            let (total, impulse) = (&mut self.strain.total, impulse * sign);
            if row.rotary {
                total[2] += impulse * leverage;
            } else {
                (total[0], total[1]) =
                    (total[0] + impulse * row.jacobian[3], total[1] + impulse * row.jacobian[4]);
            }
        }
    }
}

/// The power of two that makes a speed of a rotary row: the shorter lever that can be turned.
pub(super) fn rotary_power(a: &Inertia, b: &Inertia) -> i32 {
    [a, b]
        .into_iter()
        .filter(|inertia| inertia.gain != 0)
        .map(|inertia| inertia.lever)
        .min()
        .unwrap_or(0)
}

/// `value · 2^power`, saturating.
#[inline(always)]
pub(super) fn shifted(value: Wide, power: i32) -> Wide {
    Wide::from_raw(if power > 0 {
        value.raw().saturating_mul(1 << power)
    } else {
        value.raw() >> -power
    })
}

/// `value / (mass · 2^power)`, with one rounding.
fn over(value: Wide, mass: Wide, power: i32) -> Wide {
    let (value, mass) = (i128::from(value.raw()) << 32, i128::from(mass.raw().max(1)));
    Wide::saturating_from_raw(if power < 0 {
        (value << -power) / mass
    } else {
        value / (mass << power)
    })
}

#[inline(always)]
fn dot(a: &Six, b: &Six) -> Wide {
    let products = a.iter().zip(b).map(|(a, b)| i128::from(a.raw()) * i128::from(b.raw()));
    Wide::saturating_from_raw((products.sum::<i128>() + (1 << 31)) >> 32)
}
