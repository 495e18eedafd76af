//! Changes between ticks.

use fixmunk_math::{Fx, fx, wide_vec2};
use fixmunk_solver::BodyDef;

use super::scene::KEY_STEP;
use super::{ANY_WIDE, Dice};
use crate::{Change, Edit};

impl Dice<'_> {
    fn key(&mut self, count: u32) -> u64 {
        self.rng.below(u64::from(count) + 1) * KEY_STEP
    }

    /// An edit to a scene of this recipe. It may name something that the scene lacks.
    pub fn edit(&mut self) -> Edit {
        let (bodies, joints) = (*self.recipe.bodies.end(), *self.recipe.joints.end());
        let push = |dice: &mut Self| dice.wide(fx!(-8)..=fx!(8), ANY_WIDE);
        let joint = |dice: &mut Self| dice.joint(&BodyDef::default(), &BodyDef::default());
        let change = match self.rng.below(20) {
            0 | 1 => Change::Impulse(wide_vec2(push(self), push(self)), push(self)),
            2 => Change::Force(wide_vec2(push(self), push(self)), push(self)),
            3 => Change::Velocity(self.velocity(), self.spin()),
            4 => Change::Move(self.vector(Fx::ONE, Fx::MAX)),
            5 => Change::Angle(self.angle()),
            6 => Change::Wake,
            7 | 8 => Change::Sleep,
            9 | 10 => Change::Properties(self.properties()),
            11 => Change::Remove,
            12 => {
                let mut body = self.body();
                body.def = body.def.key(self.key(bodies + 4)).at(self.vector(Fx::ONE, Fx::MAX));
                Change::Spawn(body)
            }
            13 => Change::AddShape(self.shape()),
            14 => Change::ReplaceShape(self.shape()),
            15 => Change::RemoveShape,
            16 => {
                Change::Join { key: self.key(joints + 4), to: self.key(bodies), joint: joint(self) }
            }
            17 => Change::ReplaceJoint(self.key(joints / 2), joint(self)),
            18 => Change::RemoveJoint(self.key(joints / 2)),
            _ => Change::Settings(Dice::new(self.rng.next_u64(), self.recipe).settings()),
        };
        Edit { body: self.key(bodies / 2), change }
    }
}
