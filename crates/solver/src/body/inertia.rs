//! A body's mass and moment, in the forms that the kernels need.
//!
//! The kernels never see a mass or a moment, whose ranges no 32-bit format covers. They see each
//! body's share of an impulse, and they hold its spin as the speed at the end of its *lever*: a
//! power of two near its radius of gyration. Arms are measured in levers, so all is near 1.

use super::{BodyKind, BodyProperties, Moment};
use crate::contact::{ARM_BITS, MAX_ARM};
use crate::limits;
use crate::long::{limit, raw, scale};
use crate::shape::ShapeRecord;
use crate::units::Units;
use fixmunk_math::{Fx, Vec2, Wide};

/// The least radius of gyration is 2 to this power, in kernel units.
const LEAST_LEVER: i32 = -12;

/// See the module's description.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Inertia {
    /// The lever is 2 to this power, in kernel units.
    pub lever: i32,
    /// (lever / radius of gyration)², in Q4.28: at most 4, and 0 if nothing turns the body.
    pub gain: i32,
    /// The longest arm of a contact: half as much again as its extent. The point midway between
    /// two outlines lies further out only when the body is deep inside another.
    pub max_arm: i32,
    pub max_spin: Fx,
    /// Zero unless the body is dynamic.
    pub mass: Wide,
    /// The moment divided by the mass.
    pub gyration_squared: Wide,
    /// The centre of gravity, in the body's frame.
    pub centre: Vec2,
    /// The distance from the centre of gravity to the farthest point of any shape.
    pub extent: Fx,
    /// The least [inner radius](crate::shape::Hull::inner_radius) of any shape.
    pub inner: Fx,
}

impl Inertia {
    pub fn new<'a>(
        body: &BodyProperties,
        shapes: impl Iterator<Item = &'a ShapeRecord> + Clone,
        units: &Units,
    ) -> Self {
        let dynamic = body.kind == BodyKind::Dynamic;
        let weights = Weights::new(shapes.clone());
        let centre = body.center_of_gravity.unwrap_or_else(|| {
            let mean =
                |part: fn(Vec2) -> Fx| weights.mean(|shape| raw(part(shape.hull.mass.centroid)));
            let centroid =
                [mean(|point| point.x), mean(|point| point.y)].map(Fx::saturating_from_raw);
            if dynamic { Vec2::new(centroid[0], centroid[1]) } else { Vec2::ZERO }
        });
        let inner = shapes.clone().map(|shape| shape.hull.inner_radius()).min().unwrap_or(Fx::MAX);
        let reaches = shapes.map(|shape| (shape.hull.swing(centre), shape.hull.radius));
        let farthest = reaches.map(|(swing, radius)| (swing, swing + radius));
        let (swing, extent) = farthest
            .reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
            .unwrap_or((units.metre, units.metre));

        let mass = body.mass.unwrap_or(weights.mass);
        let gyration_squared = match body.moment {
            Moment::Given(moment) => moment / mass,
            Moment::FromShapes if weights.total == 0 => Wide::product(units.metre, units.metre),
            _ => Wide::from_raw(weights.mean(|shape| {
                let own = &shape.hull.mass;
                (own.gyration_squared + (own.centroid - centre).length_squared()).raw()
            })),
        };
        let shortest = Fx::from_raw(1 << (16 + LEAST_LEVER + units.shift));
        let least = (extent / limits::MAX_EXTENT_OVER_GYRATION).max(shortest);
        let gyration_squared = gyration_squared.max(Wide::product(least, least));
        let turns = dynamic && body.moment != Moment::Infinite;

        // The shortest power of two that is at least the radius of gyration, or else the extent.
        let extent_squared = Wide::product(extent.max(shortest), extent.max(shortest));
        let covered = if turns { gyration_squared.min(extent_squared) } else { extent_squared };
        let raw_lever = (covered.raw() as u64).next_power_of_two().ilog2().div_ceil(2);
        let gain = (1_i128 << (2 * raw_lever + 28)) / i128::from(gyration_squared.raw());

        let rim_limit =
            (Fx::from_raw(units.max_speed) / extent).min(limits::MAX_SPEED_IN_UNITS.into());
        let turn_limit = limits::MAX_TURN_PER_SUBSTEP * units.rate.value as i32;
        Self {
            lever: raw_lever as i32 - 16 - units.shift,
            gain: if turns { gain as i32 } else { 0 },
            max_arm: limit(scale(3 * raw(extent), ARM_BITS as i32 - 1 - raw_lever as i32), MAX_ARM),
            mass: if dynamic { mass } else { Wide::ZERO },
            gyration_squared,
            centre,
            max_spin: if swing == Fx::ZERO { rim_limit } else { rim_limit.min(turn_limit) },
            extent,
            inner: inner.max(Fx::saturating_from_raw(units.part)),
        }
    }

    /// The moment of inertia, unless it is infinite.
    pub fn moment(&self) -> Option<Wide> {
        (self.gain != 0).then(|| self.mass * self.gyration_squared)
    }

    /// The change of spin that an angular impulse makes.
    pub fn spin_from(&self, impulse: Wide) -> Wide {
        match self.gain {
            0 => Wide::ZERO,
            // Either order of division is exact enough. This one cannot saturate on the way.
            _ if self.mass > self.gyration_squared => impulse / self.mass / self.gyration_squared,
            _ => impulse / self.gyration_squared / self.mass,
        }
    }

    /// Each body's share of a change in their relative velocity, in Q2.30.
    #[inline]
    pub fn shares(a: &Self, b: &Self) -> [i32; 2] {
        let (a, b) = (a.mass.raw() as u64, b.mass.raw() as u64);
        if a == 0 || b == 0 {
            return [a, b].map(|mass| i32::from(mass != 0) << 30);
        }
        let spare = (a + b).ilog2().saturating_sub(32);
        let (a, b) = (a >> spare, b >> spare);
        let share_a = (((b << 30) + (a + b) / 2) / (a + b)) as i32;
        // An odd share never gives a tie in rounding, which would always go the same way and so
        // push the pair along.
        [share_a | 1, ((1 << 30) - share_a) | 1]
    }

    /// The mass that turns a change in the relative velocity of two bodies into an impulse.
    pub fn reduced_mass(a: &Self, b: &Self) -> Wide {
        let (a, b) = (a.mass, b.mass);
        if a.min(b) == Wide::ZERO { a + b } else { a.mul_div(b, a + b) }
    }
}

/// How much each shape counts towards the body's centre and moment.
struct Weights<I> {
    shapes: I,
    weight: fn(&ShapeRecord) -> u128,
    /// The bits dropped from each weight, so that their total fits 60.
    spare: u32,
    total: u128,
    mass: Wide,
}

impl<'a, I: Iterator<Item = &'a ShapeRecord> + Clone> Weights<I> {
    /// By mass. If the shapes have none, by area, and failing that equally.
    fn new(shapes: I) -> Self {
        fn by_mass(shape: &ShapeRecord) -> u128 {
            let (amount, per) = shape
                .def
                .mass
                .map_or((shape.hull.mass.area, shape.def.density), |mass| (mass, Wide::ONE));
            (amount.raw() as u128 * per.raw() as u128).min(1 << 110)
        }
        let sum = |weight: fn(&ShapeRecord) -> u128| shapes.clone().map(weight).sum::<u128>();
        let choices: [fn(&ShapeRecord) -> u128; 3] =
            [by_mass, |shape| shape.hull.mass.area.raw() as u128, |_| 1];
        let found =
            choices.into_iter().map(|weight| (weight, sum(weight))).find(|&(_, total)| total > 0);
        let (weight, total) = found.unwrap_or((by_mass, 0));
        let mass = match sum(by_mass) {
            0 => Wide::ONE,
            mass => Wide::saturating_from_raw(((mass + (1 << 31)) >> 32) as i128),
        };
        let mass = mass.clamp(*limits::MASS.start(), *limits::MASS.end());
        Self { shapes, weight, spare: total.max(1).ilog2().saturating_sub(59), total, mass }
    }

    /// The weighted mean of `value`. The sums are exact, so the order of the shapes cannot matter.
    fn mean(&self, value: impl Fn(&ShapeRecord) -> i64) -> i64 {
        let (sum, total) = self.shapes.clone().fold((0, 0), |(sum, total), shape| {
            let weight = ((self.weight)(shape) >> self.spare) as i128;
            (sum + weight * i128::from(value(shape)), total + weight)
        });
        (sum + sum.signum() * (total / 2)).checked_div(total).unwrap_or(0) as i64
    }
}
