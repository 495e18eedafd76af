//! Changes to a running world's parts and ropes. Snapshots hold them, and replays do not.

use std::sync::Arc;

use fixmunk_math::Vec2;
use fixmunk_parts::{At, Cause, Fault, Frame, Key, Part, Placement, Rope, RopeSpec};

use super::names::Names;
use crate::World;

impl World {
    /// Places a copy of a part. On an error, nothing of it is left.
    pub fn place_part(
        &mut self,
        name: &str,
        part: &Arc<Part>,
        placement: &Placement,
    ) -> Result<(), Fault> {
        self.names().check_free(name, part)?;
        self.parts.place(&mut self.space, &mut self.leaks, name, part, placement)
    }

    /// Removes a copy of a part, with the joints to it and the ropes that it holds or carries.
    pub fn remove_part(&mut self, name: &str) -> Result<(), Cause> {
        self.release_ropes(name)?;
        self.parts.remove(&mut self.space, &mut self.leaks, name).map(drop)
    }

    /// Moves, turns or flips a copy: it starts anew from its definition, as `change` places it.
    ///
    /// Its ropes and the level's joints to it are tied again. On an error, the world is unchanged.
    ///
    /// ```
    /// # use fixmunk_level::{Level, World};
    /// # let level = r#"{"format": 1, "parts": {"belt": {"part": "conveyor"}}}"#;
    /// # let mut world = World::new(Level::from_json(level)?, 0)?;
    /// world.rearrange_part("belt", |placement| placement.flipped().turned(fixmunk_math::fx!(0.1)))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rearrange_part(
        &mut self,
        name: &str,
        change: impl FnOnce(Placement) -> Placement,
    ) -> Result<(), Fault> {
        let old = self.parts.get(name)?.placement();
        let placement = Placement { part: old.part.clone(), ..change(old.clone()) };
        let mut next = self.clone();
        let ropes = next.release_ropes(name)?;
        next.parts.replace(&mut next.space, &mut next.leaks, name, &placement)?;
        for (rank, name, joint) in self.level.joints.iter() {
            let has_it =
                |world: &Self| world.space.joint_with_key(Key::join(Key::LEVEL, rank)).is_some();
            if has_it(self) && !has_it(&next) {
                let (frame, names) = (Frame::level(self.level.air_density), self.names());
                let added =
                    frame.add_joint(&mut next.space, rank, joint, |body| names.body_key(body));
                added.at_item("joints", name)?;
            }
        }
        for rope in ropes {
            next.tie_rope(rope.name(), rope.spec()).at_item("ropes", rope.name())?;
        }
        *self = next;
        Ok(())
    }

    /// Ties a rope.
    pub fn tie_rope(&mut self, name: &str, rope: &RopeSpec) -> Result<(), Fault> {
        let names = Names { level: &self.level, parts: &self.parts };
        self.ropes.tie(&mut self.space, name, rope, |name| names.knot(name))
    }

    /// Cuts a rope, and says whether it was still whole.
    pub fn cut_rope(&mut self, name: &str) -> Result<bool, Cause> {
        self.ropes.cut(&mut self.space, name)
    }

    /// Cuts every rope that crosses a line, as a blade does, and returns them.
    pub fn cut_ropes_across(&mut self, start: Vec2, end: Vec2) -> Vec<Rope> {
        self.cut_ropes_where(|world, rope| rope.crosses(&world.space, start, end))
    }

    /// Cuts the ropes that touch a copy, and returns them.
    fn release_ropes(&mut self, copy: &str) -> Result<Vec<Rope>, Cause> {
        let number = self.parts.get(copy)?.number();
        Ok(self.cut_ropes_where(|_, rope| {
            rope.knots().any(|knot| Key::split(knot.body).owner == number)
        }))
    }

    fn cut_ropes_where(&mut self, is_hit: impl Fn(&Self, &Rope) -> bool) -> Vec<Rope> {
        let mut hit: Vec<_> =
            self.ropes.iter().filter(|rope| is_hit(self, rope)).cloned().collect();
        hit.retain(|rope| self.cut_rope(rope.name()) == Ok(true));
        hit
    }
}
