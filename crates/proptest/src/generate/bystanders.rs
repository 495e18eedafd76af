//! Things that stand by.

use fixmunk_math::Vec2;
use fixmunk_solver::{BodyKind, Pin, Space};

use super::Dice;
use super::scene::KEY_STEP;
use crate::{Ground, Recipe, SceneJoint};

impl Dice<'_> {
    /// Adds a few slow, jointed bodies at `place`, one of them pinned to a static body that is there
    /// already. Returns their keys, each of which lies a little above one in use.
    pub fn add_bystanders(seed: u64, space: &mut Space, place: Vec2) -> Vec<u64> {
        let recipe =
            Recipe { bodies: 2..=6, joints: 0..=3, ground: Ground::None, ..Recipe::passive() };
        let mut dice = Dice::new(seed, &recipe);
        dice.unit = space.settings().length_unit;
        let hosts: Vec<u64> = space.bodies().map(|body| body.key()).chain([0]).collect();
        let keys: Vec<u64> = (0..=*recipe.bodies.end())
            .map(|_| {
                dice.until(|dice| {
                    let key = (dice.pick(&hosts) / KEY_STEP * KEY_STEP)
                        | (KEY_STEP / 2 + dice.rng.below(KEY_STEP / 2));
                    (space.body_with_key(key).is_none() && space.joint_with_key(key).is_none())
                        .then_some(key)
                })
            })
            .collect();
        let mut scene = dice.scene().shifted(place).rekeyed(|key| keys[(key / KEY_STEP) as usize]);
        let floor = space.bodies().find(|body| body.kind() == BodyKind::Static);
        if let Some((floor, mut pin)) = floor.zip(scene.joints.pop()) {
            pin.properties.kind =
                Pin { anchor_a: floor.world_to_local(place), ..Pin::default() }.into();
            scene.joints.push(SceneJoint { bodies: [floor.key(), pin.bodies[1]], ..pin });
        }
        // If the pin is too long or two keys coincide, the bystanders that came before will do.
        _ = scene.add_to(space);
        keys
    }
}
