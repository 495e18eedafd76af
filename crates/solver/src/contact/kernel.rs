//! The contact kernel, written once for every lane width.
//!
//! ```text
//! Point i:   gap_i + J_i·v ≥ 0,    λ_i ≥ 0                  J_i = (−n, −armA_i, n, armB_i)
//! Friction:  J_t·v + surface = 0,  |λ_t| ≤ μ·(λ_1 + λ_2)    J_t = (−t, −armA_t, t, armB_t)
//!
//! v = (vA, uA, vB, uB)   Q16.16, each within ±800 at the start of a substep
//! n, t = n⊥              the normal from a to b, and the tangent
//! u                      spin × lever
//! λ                      an impulse in velocity units: Q16.16, within ±2,048
//! ```
//!
//! [`Rows`] gives the format and bound of every coefficient. The three rows are coupled through
//! them, so that both bodies are read once and written once. With `TWO` false the second point is
//! left out, which gives the same bits as its all-zero coefficients would.

use super::batch::Batch;
use super::rows::{BITS, MAX_IMPULSE, Row, Rows};
use crate::lanes::{Column, Int, Lanes, Quad, Sum, Window};
use crate::units::{MAX_GAP, Units, q30};

/// Against rocking, two overlapping points have these tenths of a lone point's give and rate. That
/// is half as stiff again, and far more damped. Tall towers sway on separate springs, and on much
/// stiffer ones than these.
const ROCKING_GIVE: i32 = 2;
const ROCKING_RATE: i32 = 3;

/// The impulses of the first point, the second point and friction.
pub(super) type Impulses<L> = [Int<L>; 3];

/// The velocities of the two bodies of each lane.
#[derive(Clone, Copy)]
pub(super) struct Pair<L: Lanes> {
    a: [Int<L>; 3],
    b: [Int<L>; 3],
}

impl<L: Lanes> Pair<L> {
    #[inline(always)]
    pub fn read(at: Window<L>, batch: &Batch, quads: &[Quad]) -> Self {
        let [xa, ya, ua, _] = at.gather(quads, &batch.lanes.bodies[0]);
        let [xb, yb, ub, _] = at.gather(quads, &batch.lanes.bodies[1]);
        Self { a: [xa, ya, ua], b: [xb, yb, ub] }
    }

    #[inline(always)]
    pub fn write(self, at: Window<L>, batch: &Batch, quads: &mut [Quad]) {
        at.scatter(quads, &batch.lanes.bodies[0], self.a);
        at.scatter(quads, &batch.lanes.bodies[1], self.b);
    }

    /// J·v for the two points. The second is zero unless `TWO`.
    #[inline(always)]
    pub fn normal_speeds<const TWO: bool>(
        &self,
        at: Window<L>,
        rows: &Rows<Column>,
    ) -> [Int<L>; 2] {
        let (x, y) = (self.b[0] - self.a[0], self.b[1] - self.a[1]);
        let linear = at.get(&rows.normal[0]) * x + at.get(&rows.normal[1]) * y;
        let second = if TWO { self.speed(at, linear, &rows.second.row) } else { at.constant(0) };
        [self.speed(at, linear, &rows.first.row), second]
    }

    #[inline(always)]
    fn slip(&self, at: Window<L>, rows: &Rows<Column>) -> Int<L> {
        let (x, y) = (self.b[0] - self.a[0], self.b[1] - self.a[1]);
        let linear = at.get(&rows.normal[0]) * y - at.get(&rows.normal[1]) * x;
        self.speed(at, linear, &rows.tangent) + at.get(&rows.surface)
    }

    #[inline(always)]
    fn speed(&self, at: Window<L>, linear: Sum<L>, row: &Row<Column>) -> Int<L> {
        (linear + (at.get(&row.arm[1]) * self.b[2] - at.get(&row.arm[0]) * self.a[2])).round(BITS)
    }

    /// v += M⁻¹·Jᵀ·λ.
    #[inline(always)]
    fn apply<const TWO: bool>(
        &mut self,
        at: Window<L>,
        rows: &Rows<Column>,
        [first, second, tangent]: Impulses<L>,
    ) {
        let (nx, ny) = (at.get(&rows.normal[0]), at.get(&rows.normal[1]));
        let normal = if TWO { first + second } else { first };
        let (x, y) = (nx * normal - ny * tangent, ny * normal + nx * tangent);
        let mut spin_a =
            at.get(&rows.first.row.spin[0]) * first + at.get(&rows.tangent.spin[0]) * tangent;
        let mut spin_b =
            at.get(&rows.first.row.spin[1]) * first + at.get(&rows.tangent.spin[1]) * tangent;
        if TWO {
            spin_a = spin_a + at.get(&rows.second.row.spin[0]) * second;
            spin_b = spin_b + at.get(&rows.second.row.spin[1]) * second;
        }

        let (x, y) = (x.round(BITS), y.round(BITS));
        let (share_a, share_b) = (at.get(&rows.share[0]), at.get(&rows.share[1]));
        let ([xa, ya, ua], [xb, yb, ub]) = (self.a, self.b);
        self.a =
            [xa - (share_a * x).round(30), ya - (share_a * y).round(30), ua - spin_a.round(BITS)];
        self.b =
            [xb + (share_b * x).round(30), yb + (share_b * y).round(30), ub + spin_b.round(BITS)];
    }

    /// The normal impulses that bring J·v + `bias` to zero wherever they are positive.
    ///
    /// For two points this solves the 2×2 complementarity problem without a branch. It takes the
    /// second impulse from the unconstrained solution, clamps it, then solves each row in turn.
    #[inline(always)]
    fn normal_impulses<const TWO: bool>(
        &self,
        at: Window<L>,
        rows: &Rows<Column>,
        old: Impulses<L>,
        bias: [Int<L>; 2],
    ) -> [Int<L>; 2] {
        let (zero, most) = (at.constant(0), at.constant(MAX_IMPULSE));
        let speeds = self.normal_speeds::<TWO>(at, rows);
        let errors = [speeds[0] + bias[0], speeds[1] + bias[1]];
        let alone = at.get(&rows.first.row.mass) * errors[0];
        if !TWO {
            return [(old[0] - alone.round(BITS)).max(zero).min(most), zero];
        }
        let free = at.get(&rows.inverse[0]) * errors[0] + at.get(&rows.inverse[1]) * errors[1];
        let fall = free.round_within(BITS, MAX_IMPULSE).min(old[1]);
        let excess = alone - at.get(&rows.coupling[0]) * fall;
        let first = (old[0] - excess.round(BITS)).max(zero).min(most);
        let excess = at.get(&rows.second.row.mass) * errors[1]
            + at.get(&rows.coupling[1]) * (first - old[0]);
        [first, (old[1] - excess.round(BITS)).max(zero).min(most)]
    }

    /// The friction impulse that stops the slip that will be left after the `new` normal impulses.
    #[inline(always)]
    fn friction_impulse<const TWO: bool>(
        &self,
        at: Window<L>,
        rows: &Rows<Column>,
        old: Impulses<L>,
        new: [Int<L>; 2],
    ) -> Int<L> {
        let mut excess = at.get(&rows.tangent.mass) * self.slip(at, rows)
            + at.get(&rows.first.drag) * (new[0] - old[0]);
        let mut load = new[0];
        if TWO {
            (excess, load) =
                (excess + at.get(&rows.second.drag) * (new[1] - old[1]), load + new[1]);
        }
        (old[2] - excess.round(BITS))
            .within((at.get(&rows.friction) * load).round_below(16, MAX_IMPULSE))
    }

    /// Solves the normal rows as rigid, without friction, and returns their new impulses.
    #[inline(always)]
    pub fn solve_normals<const TWO: bool>(
        &mut self,
        at: Window<L>,
        rows: &Rows<Column>,
        old: Impulses<L>,
        bias: [Int<L>; 2],
    ) -> Impulses<L> {
        let [first, second] = self.normal_impulses::<TWO>(at, rows, old, bias);
        self.apply::<TWO>(at, rows, [first - old[0], second - old[1], at.constant(0)]);
        [first, second, old[2]]
    }

    /// Solves all three rows as rigid, and returns their new impulses.
    #[inline(always)]
    pub fn solve<const TWO: bool>(
        &mut self,
        at: Window<L>,
        rows: &Rows<Column>,
        old: Impulses<L>,
        bias: [Int<L>; 2],
    ) -> Impulses<L> {
        self.finish::<TWO>(at, rows, old, self.normal_impulses::<TWO>(at, rows, old, bias))
    }

    /// Solves friction for new normal impulses, applies all three, and returns them.
    #[inline(always)]
    pub fn finish<const TWO: bool>(
        &mut self,
        at: Window<L>,
        rows: &Rows<Column>,
        old: Impulses<L>,
        [first, second]: [Int<L>; 2],
    ) -> Impulses<L> {
        let tangent = self.friction_impulse::<TWO>(at, rows, old, [first, second]);
        self.apply::<TWO>(at, rows, [first - old[0], second - old[1], tangent - old[2]]);
        [first, second, tangent]
    }
}

impl Rows<Column> {
    #[inline(always)]
    pub(super) fn impulses<L: Lanes, const TWO: bool>(&self, at: Window<L>) -> Impulses<L> {
        let second = if TWO { at.get(&self.second.row.impulse) } else { at.constant(0) };
        [at.get(&self.first.row.impulse), second, at.get(&self.tangent.impulse)]
    }

    #[inline(always)]
    fn set_impulses<L: Lanes, const TWO: bool>(&mut self, at: Window<L>, impulses: Impulses<L>) {
        at.set(&mut self.first.row.impulse, impulses[0]);
        if TWO {
            at.set(&mut self.second.row.impulse, impulses[1]);
        }
        at.set(&mut self.tangent.impulse, impulses[2]);
    }

    #[inline(always)]
    pub(super) fn gaps<L: Lanes, const TWO: bool>(&self, at: Window<L>) -> [Int<L>; 2] {
        [at.get(&self.first.gap), if TWO { at.get(&self.second.gap) } else { at.constant(0) }]
    }

    /// Adds one substep's impulses to the tick's.
    #[inline(always)]
    pub(super) fn add_to_total<L: Lanes>(
        &mut self,
        at: Window<L>,
        [first, second, tangent]: Impulses<L>,
    ) {
        let most = at.constant(8 * MAX_IMPULSE);
        let normal = (at.get(&self.total[0]) + first + second).min(most);
        let tangent = (at.get(&self.total[1]) + tangent).within(most);
        at.set(&mut self.total[0], normal);
        at.set(&mut self.total[1], tangent);
    }
}

/// One sweep over the batches.
pub(crate) trait Pass {
    fn run<L: Lanes, const TWO: bool>(&mut self, at: Window<L>, batch: &mut Batch);
}

/// Applies the impulses of the last tick.
pub(crate) struct WarmStart<'a>(pub &'a mut [Quad]);

impl Pass for WarmStart<'_> {
    #[inline(always)]
    fn run<L: Lanes, const TWO: bool>(&mut self, at: Window<L>, batch: &mut Batch) {
        let mut pair = Pair::read(at, batch, self.0);
        pair.apply::<TWO>(at, &batch.lanes.rows, batch.lanes.rows.impulses::<L, TWO>(at));
        pair.write(at, batch, self.0);
    }
}

/// Before the bodies move: stops each open point from closing too far, and pushes each overlapping
/// one apart like a stiff, damped spring.
pub(crate) struct Push<'a> {
    velocities: &'a mut [Quad],
    rate: i32,
    give: i32,
    lean: i32,
    speed: i32,
}

impl<'a> Push<'a> {
    pub fn new(velocities: &'a mut [Quad], units: &Units) -> Self {
        Self {
            velocities,
            rate: q30(units.contact.rate),
            give: q30(units.contact.give),
            lean: q30(units.contact.give) / 20 * (10 - ROCKING_GIVE),
            speed: units.push_speed,
        }
    }

    #[inline(always)]
    fn bias<L: Lanes>(&self, at: Window<L>, gap: Int<L>) -> Int<L> {
        gap.max((gap * at.constant(self.rate)).round(30)).max(at.constant(-self.speed))
    }

    #[inline(always)]
    fn biases<L: Lanes, const TWO: bool>(&self, at: Window<L>, gaps: [Int<L>; 2]) -> [Int<L>; 2] {
        let (first, second) = (self.bias(at, gaps[0]), self.bias(at, gaps[1]));
        if !TWO {
            return [first, second];
        }
        let tilt = ((first - second) * at.constant((1 << 30) / 20 * (10 - ROCKING_RATE))).round(30);
        let tilt = tilt.if_negative(gaps[0].max(gaps[1]));
        [first - tilt, second + tilt]
    }

    /// Each overlapping point gives up a share of its impulse.
    #[inline(always)]
    fn soften<L: Lanes, const TWO: bool>(
        &self,
        at: Window<L>,
        rigid: [Int<L>; 2],
        gaps: [Int<L>; 2],
    ) -> [Int<L>; 2] {
        let give = at.constant(self.give);
        let first = rigid[0] - (rigid[0] * give).round(30).if_negative(gaps[0]);
        if !TWO {
            return [first, rigid[1]];
        }
        let second = rigid[1] - (rigid[1] * give).round(30).if_negative(gaps[1]);
        let lean = ((rigid[0] - rigid[1]) * at.constant(self.lean)).round(30);
        let lean = lean.if_negative(gaps[0].max(gaps[1])).min(second).max(-first);
        [first + lean, second - lean]
    }
}

impl Pass for Push<'_> {
    #[inline(always)]
    fn run<L: Lanes, const TWO: bool>(&mut self, at: Window<L>, batch: &mut Batch) {
        let mut pair = Pair::read(at, batch, self.velocities);
        let rows = &mut batch.lanes.rows;
        let (old, gaps) = (rows.impulses::<L, TWO>(at), rows.gaps::<L, TWO>(at));
        let rigid = pair.normal_impulses::<TWO>(at, rows, old, self.biases::<L, TWO>(at, gaps));
        let new = pair.finish::<TWO>(at, rows, old, self.soften::<L, TWO>(at, rigid, gaps));
        rows.set_impulses::<L, TWO>(at, new);
        pair.write(at, batch, self.velocities);
    }
}

/// After the bodies have moved: updates the gaps, and takes back the speed that pushing gave.
pub(crate) struct Relax<'a> {
    pub velocities: &'a mut [Quad],
    /// The velocities with which the bodies moved.
    pub moved: &'a [Quad],
}

impl Relax<'_> {
    /// An open point that bears nothing is left to the next substep, in which it may bounce.
    #[inline(always)]
    fn bias<L: Lanes>(at: Window<L>, gap: Int<L>, impulse: Int<L>) -> Int<L> {
        let free = at.constant(MAX_GAP).if_negative(impulse - at.constant(1));
        gap.max(free).if_negative(-gap)
    }
}

impl Pass for Relax<'_> {
    #[inline(always)]
    fn run<L: Lanes, const TWO: bool>(&mut self, at: Window<L>, batch: &mut Batch) {
        let most = at.constant(MAX_GAP);
        let opened = Pair::read(at, batch, self.moved).normal_speeds::<TWO>(at, &batch.lanes.rows);
        let mut pair = Pair::read(at, batch, self.velocities);
        let rows = &mut batch.lanes.rows;
        let gaps = rows.gaps::<L, TWO>(at);
        // A lane of one point has no second mass, and its second gap must stay zero.
        let second = (gaps[1] + opened[1]).within(most).if_negative(-at.get(&rows.second.row.mass));
        let gaps = [(gaps[0] + opened[0]).within(most), second];
        let old = rows.impulses::<L, TWO>(at);
        let new = pair.solve::<TWO>(
            at,
            rows,
            old,
            [Self::bias(at, gaps[0], old[0]), Self::bias(at, gaps[1], old[1])],
        );
        at.set(&mut rows.first.gap, gaps[0]);
        if TWO {
            at.set(&mut rows.second.gap, gaps[1]);
        }
        rows.set_impulses::<L, TWO>(at, new);
        rows.add_to_total(at, new);
        pair.write(at, batch, self.velocities);
    }
}
