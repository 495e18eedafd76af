//! A joint's masses and limits, in the units of its rows. They hold until the joint or a body changes.

use super::JointProperties;
use crate::body::Inertia;
use crate::units::Units;
use fixmunk_math::{Fx, Wide, wide};

/// The largest impulse of one row in one substep.
pub(crate) const MAX_JOINT_IMPULSE: Wide = wide!(4096);
/// The most speed, in raw kernel units, with which a row corrects its error.
pub(crate) const MAX_BIAS: i32 = 256 << 16;
/// Chipmunk's default `error_bias`: a tenth of the error goes in each sixtieth of a second.
const ERROR_BIAS: Wide = wide!(0.0017970103);

/// The constants for one sort of row.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The row is its number times 2 to this power.
    pub power: i32,
    pub max_impulse: Wide,
    pub max_bias: Wide,
    pub spring: Spring,
}

/// A spring's impulse in a substep for each unit of stretch, and for each unit of speed.
#[derive(Clone, Copy, Default)]
pub(super) struct Spring {
    pull: Wide,
    drag: Wide,
    pub substep: Wide,
}

impl Spring {
    /// For a row of this K: the share of its impulse that it gives up, and what each unit of stretch adds.
    ///
    /// The spring's force is explicit, which keeps its energy, and the damper's is implicit. As a
    /// spring gets too stiff for the substep, its force turns implicit too.
    pub fn against(&self, stiffness: Wide) -> (Wide, Wide) {
        let strain = self.pull * self.substep * stiffness;
        let implicit = strain * (strain * strain * 16).min(Wide::ONE);
        let give = reciprocal(Wide::ONE + self.drag * stiffness + implicit);
        (give, self.pull * give)
    }
}

/// See the module's description.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub(super) is_stiff: bool,
    pub(super) is_spring: bool,
    /// The share of its error that it would correct in a second, at the first substep's pace.
    pub(super) rate: Wide,
    /// The share of its impulse that a row gives up while it corrects an error.
    pub(super) give: Wide,
    pub(super) substeps_per_second: i32,
    /// For each body, its share of an impulse and that times its gain, in Q4.28.
    pub(super) weights: [[i64; 2]; 2],
    /// For each body, its lever, and its lever in the space's units, as powers of two.
    pub(super) levers: [[i32; 2]; 2],
    /// For linear rows, then rotary ones.
    pub(super) scales: [Scale; 2],
}

impl Tuning {
    pub(super) fn new(joint: &JointProperties, [a, b]: [&Inertia; 2], units: &Units) -> Self {
        let (law, is_stiff) = (joint.kind.law(), joint.is_stiff());
        let (mass, per_second) = (Inertia::reduced_mass(a, b), units.rate.value as i32);
        let most = Wide::from(Fx::from_raw(MAX_BIAS));
        let scale = |power: i32, leverage: Fx| {
            // A real impulse is λ · mass · 2^(power + 2 · shift).
            let per_substep =
                |value: Wide, power| over(value, mass, power + 2 * units.shift) / per_second;
            let max_impulse =
                joint.max_force.map(|force| per_substep(force / Wide::from(leverage.abs()), power));
            Scale {
                power,
                max_impulse: max_impulse.unwrap_or(Wide::MAX).min(MAX_JOINT_IMPULSE),
                max_bias: joint.max_bias.map_or(most, |bias| shifted(bias.into(), power).min(most)),
                spring: law.spring().map_or_else(Spring::default, |[stiffness, damping]| Spring {
                    pull: per_substep(stiffness, 2 * power).min(wide!(1000000)),
                    drag: per_substep(damping, 2 * power),
                    substep: units.substep,
                }),
            }
        };
        let kept = || joint.error_bias.unwrap_or(ERROR_BIAS).nth_root(per_second as u32);
        let weights = |share: i32, body: &Inertia| {
            [(share >> 2 | share & 1).into(), (i64::from(share) * i64::from(body.gain)) >> 30]
        };
        let shares = Inertia::shares(a, b);
        Self {
            is_stiff,
            is_spring: law.spring().is_some(),
            rate: if is_stiff { units.joint.rate } else { Wide::ONE - kept() } * per_second,
            give: if is_stiff { units.joint.give } else { Wide::ZERO },
            substeps_per_second: per_second,
            weights: [weights(shares[0], a), weights(shares[1], b)],
            levers: [a, b].map(|body| [body.lever, body.lever + units.shift]),
            scales: [scale(-units.shift, Fx::ONE), scale(rotary_power(a, b), law.leverage())],
        }
    }

    /// Whether its force belongs to the poses before the substep, as a spring's does, and that of a
    /// joint that works as Chipmunk's do. A stiff joint ends the substep true to the new poses.
    pub(super) fn lags(&self) -> bool {
        !self.is_stiff || self.is_spring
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

/// 1 / `value`, rounded down. `value` must be at least 2⁻²⁴.
#[inline(always)]
pub(super) fn reciprocal(value: Wide) -> Wide {
    Wide::from_raw((u64::MAX / value.raw() as u64) as i64)
}

/// A vector, cut down to a length of `most`.
pub(super) fn shortened([x, y]: [Wide; 2], most: Wide) -> [Wide; 2] {
    if x.abs() + y.abs() <= most {
        return [x, y];
    }
    let length = x.hypot(y);
    if length > most { [x.mul_div(most, length), y.mul_div(most, length)] } else { [x, y] }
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
