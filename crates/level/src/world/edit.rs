//! Changes to a running world. Snapshots hold them, and replays do not.

use std::sync::Arc;

use fixmunk_math::Vec2;
use fixmunk_parts::{
    At, BodySpec, Cause, Fault, Frame, JointSpec, Key, Knot, Part, Placement, Rope, RopeSpec,
};

use super::names::Names;
use crate::World;

impl World {
    /// Adds a body, and returns its [name](crate::Name::Unnamed), which is `#` and its key.
    ///
    /// ```
    /// # use fixmunk_level::{Level, World};
    /// use fixmunk_parts::{Catalogue, text::BodyText, text::Source};
    ///
    /// # let mut world = World::new(Level::from_json(r#"{"format": 1}"#)?, 0)?;
    /// let ball: BodyText = Source::new(r#"{"shapes": [{"circle": 1}], "mass": 2}"#).parse()?;
    /// let name = world.add_body(&ball.resolve(Catalogue::built_in_tables(), 0)?)?;
    /// assert_eq!(world.body(&name)?.mass(), 2.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_body(&mut self, body: &BodySpec) -> Result<String, Fault> {
        loop {
            let id = Frame::level(self.level.air_density).add_body(&mut self.space, None, body)?;
            let name = self.body_name(self.space.body(id)?.key()).to_string();
            // The level may have a name of this form. Then the next key is tried.
            match self.body(&name) {
                Ok(found) if found.id() == id => return Ok(name),
                _ => self.space.remove_body(id)?,
            }
        }
    }

    /// Adds a joint between two named bodies, and returns its name, as [`add_body`](Self::add_body) does.
    pub fn add_joint(&mut self, joint: &JointSpec) -> Result<String, Fault> {
        loop {
            let names = Names { level: &self.level, parts: &self.parts };
            let frame = Frame::level(self.level.air_density);
            let id = frame.add_joint(&mut self.space, None, joint, |body| names.body_key(body))?;
            let name = self.joint_name(self.space.joint(id)?.key()).to_string();
            match self.joint(&name) {
                Ok(found) if found.id() == id => return Ok(name),
                _ => self.space.remove_joint(id)?,
            }
        }
    }

    /// Removes a body, with its joints.
    pub fn remove_body(&mut self, name: &str) -> Result<(), Cause> {
        Ok(self.space.remove_body(self.body(name)?.id())?)
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, name: &str) -> Result<(), Cause> {
        Ok(self.space.remove_joint(self.joint(name)?.id())?)
    }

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
        let hit = self.ropes.iter().filter(|rope| rope.crosses(&self.space, start, end));
        self.cut_all(hit.cloned().collect())
    }

    /// Cuts the ropes that touch a copy, and returns them.
    fn release_ropes(&mut self, copy: &str) -> Result<Vec<Rope>, Cause> {
        let number = self.parts.get(copy)?.number();
        // The key of a body that code added may have the copy's number too.
        let is_own = |knot: &Knot| {
            Key::split(knot.body).owner == number && self.names().body_entry(knot.body).is_some()
        };
        let held = self.ropes.touching(number).filter(|rope| rope.knots().any(is_own));
        Ok(self.cut_all(held.cloned().collect()))
    }

    /// Returns those that were still whole.
    fn cut_all(&mut self, mut ropes: Vec<Rope>) -> Vec<Rope> {
        ropes.retain(|rope| self.cut_rope(rope.name()) == Ok(true));
        ropes
    }
}
