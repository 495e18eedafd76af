//! The state of a body that is not static.

use super::{BodyKind, Drive, Inertia};
use crate::checksum::{Domain, word};
use crate::lanes::{Four, Simd};
use crate::narrow_phase::Step;
use crate::store::{Digested, NONE};
use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide, WideVec2};
use serde::{Deserialize, Serialize};

/// The mover that stands in for every static body. It never moves and is never active.
pub(crate) const GROUND: u32 = 0;

/// Where a body's centre of gravity is, and how the body is turned.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub centre: Vec2,
    pub angle: Angle,
    pub rot: Rot,
}

/// The low 32 bits of a pose's x, y and angle. Differences wrap, and so survive any shift.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stance(pub [i32; 3]);

/// All of a moving body's state that is saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Motion {
    /// Of the centre of gravity, as is `velocity`.
    pub position: Vec2,
    pub angle: Angle,
    pub velocity: Vec2,
    pub spin: Fx,
    /// What was left over in dividing x, y and angle by the substep rate, and likewise velocity.
    pub travel_rest: [i16; 3],
    pub push_rest: [i16; 3],
    pub idle_ticks: u32,
    pub at_edge: bool,
    /// Applied for the next tick only.
    pub force: WideVec2,
    pub torque: Wide,
}

/// A body as the step sees it. What contacts read comes first, in one cache line.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Mover {
    /// Its stance once it has taken `step`.
    pub ahead: Stance,
    /// Its row in the solver's arrays, or 0 while it is not awake.
    pub row: u32,
    /// How it would move in this tick if nothing touched it. Zero while it is not awake.
    pub step: Step,
    /// The colours that its contacts hold, one bit each.
    pub colours: u32,
    pub kind: BodyKind,
    pub jointed: bool,
    /// Whether it has more than one shape.
    pub compound: bool,
    pub inertia: Inertia,
    pub drive: Drive,
    pub key: u64,
    pub motion: Motion,
    pub rot: Rot,
    pub body: u32,
    pub first_proxy: u32,
}

impl Mover {
    pub fn new(key: u64, body: u32, motion: Motion) -> Self {
        Self {
            ahead: Stance::default(),
            row: 0,
            step: Step::default(),
            colours: 0,
            kind: BodyKind::Static,
            jointed: false,
            compound: false,
            inertia: Inertia::default(),
            motion,
            rot: Rot::from_angle(motion.angle),
            drive: Drive::default(),
            key,
            body,
            first_proxy: NONE,
        }
    }

    #[inline(always)]
    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }

    /// Whether it is a kinematic body in motion, which keeps what it touches awake.
    #[inline(always)]
    pub fn is_driving(&self) -> bool {
        self.kind == BodyKind::Kinematic
            && (self.motion.velocity != Vec2::ZERO || self.motion.spin != Fx::ZERO)
    }

    #[inline(always)]
    pub fn pose(&self) -> Pose {
        Pose { centre: self.motion.position, angle: self.motion.angle, rot: self.rot }
    }

    pub fn origin(&self) -> Vec2 {
        self.motion.position - self.rot.rotate(self.inertia.centre)
    }

    pub fn set_origin(&mut self, origin: Vec2) {
        self.motion.position = origin + self.rot.rotate(self.inertia.centre);
    }

    #[inline(always)]
    pub fn stance(&self) -> Stance {
        let Motion { position, angle, .. } = &self.motion;
        Stance([position.x.raw(), position.y.raw(), angle.raw() as i32])
    }

    #[inline(always)]
    pub fn predict(&mut self, simd: impl Simd, step: Step) {
        let Stance([x, y, angle]) = self.stance();
        let [x, y, angle, _] =
            (Four::new(simd, [x, y, angle, 0]) + Four::new(simd, step.quad())).quad();
        (self.step, self.ahead) = (step, Stance([x, y, angle]));
    }

    /// The velocity of the part of it that is at `point`, in the world.
    pub fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.motion.velocity + (point - self.motion.position).perp() * self.motion.spin
    }
}

impl Digested for Mover {
    #[inline]
    fn digest(&self) -> u64 {
        let motion = &self.motion;
        let vector = |vector: Vec2| word(vector.x.raw(), vector.y.raw());
        let rests = |rests: [i16; 3], flag: bool| {
            rests.iter().fold(u64::from(flag), |all, &rest| all << 16 | u64::from(rest as u16))
        };
        let digest = Domain::Motion
            .start()
            .pair(self.key, vector(motion.position))
            .pair(motion.angle.raw() as u64, vector(motion.velocity))
            .pair(rests(motion.travel_rest, motion.at_edge), rests(motion.push_rest, false))
            .pair(word(motion.spin.raw(), motion.idle_ticks as i32), motion.torque.raw() as u64);
        match motion.force {
            force if force == WideVec2::ZERO => digest.finish(),
            force => digest.pair(force.x.raw() as u64, force.y.raw() as u64).finish(),
        }
    }
}

impl Motion {
    /// The `idle_ticks` of a sleeping body, which is how saved state tells that it sleeps.
    pub const ASLEEP: u32 = u32::MAX;
}
