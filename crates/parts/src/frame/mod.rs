//! Puts definitions into a space: scaled, mirrored, turned and moved, in that order.

mod joint;

use fixmunk_leak::{Falloff, LeakDef, Leaks};
use fixmunk_math::{Angle, Digest, Fx, Rot, Vec2, Wide};
use fixmunk_solver::{BodyDef, BodyId, JointDef, JointId, Moment, ShapeDef, Space};

use crate::{At, BodySpec, Cause, Fault, JointSpec, Key, LeakSpec, Part, Placement};

/// The way from the coordinates of a part, or of a level, to those of a space.
///
/// The move comes last and is a plain sum, so a copy elsewhere differs by exactly its offset.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    owner: u32,
    position: Vec2,
    angle: Angle,
    rotation: Rot,
    flip: bool,
    scale: Fx,
    air_density: Wide,
}

impl Frame {
    /// The frame of what a level holds directly, which changes no coordinate.
    pub fn level(air_density: Wide) -> Self {
        Self::of_copy(Key::LEVEL, &Placement::default(), Fx::ONE, air_density)
    }

    pub(crate) fn of_copy(owner: u32, placement: &Placement, scale: Fx, air_density: Wide) -> Self {
        let Placement { position, angle, flip, .. } = *placement;
        Self { owner, position, angle, rotation: Rot::from_angle(angle), flip, scale, air_density }
    }

    /// Adds a body and its shapes, under the key for `rank` or else the space's next. On an error,
    /// nothing of it is left.
    pub fn add_body(
        &self,
        space: &mut Space,
        rank: impl Into<Option<u32>>,
        spec: &BodySpec,
    ) -> Result<BodyId, Fault> {
        let body = space.add_body(BodyDef { key: self.key(rank), ..self.body(spec) })?;
        let defs = || {
            (0..)
                .zip(&spec.shapes)
                .flat_map(|(index, shape)| shape.defs(index).map(move |def| (index, def)))
        };
        if let Err(refused) = space.add_shapes(body, defs().map(|(_, def)| self.shape(def))) {
            space.remove_body(body)?;
            let index = defs().nth(refused.index).map_or(0, |(index, _)| index as usize);
            return Err(refused.cause).at_item("shapes", index);
        }
        Ok(body)
    }

    fn key(&self, rank: impl Into<Option<u32>>) -> Option<u64> {
        rank.into().map(|rank| Key::join(self.owner, rank))
    }

    /// Adds a joint, under the key for `rank` or else the space's next. `key_of` looks its bodies' names up.
    pub fn add_joint(
        &self,
        space: &mut Space,
        rank: impl Into<Option<u32>>,
        spec: &JointSpec,
        key_of: impl Fn(&str) -> Result<u64, Cause>,
    ) -> Result<JointId, Fault> {
        let find = |name: &str| body_id(space, key_of(name)?, name);
        let (a, b) = (find(&spec.a).at("a")?, find(&spec.b).at("b")?);
        let (key, properties) = (self.key(rank), self.joint(spec.properties));
        Ok(space.add_joint(JointDef { key, a, b, properties })?)
    }

    /// Adds a leak, under the key for `rank`. `key_of` looks its body's name up.
    pub fn add_leak(
        &self,
        leaks: &mut Leaks,
        rank: u32,
        spec: &LeakSpec,
        key_of: impl Fn(&str) -> Result<u64, Cause>,
    ) -> Result<(), Fault> {
        let body = spec.body.as_deref().map(key_of).transpose().at("body")?;
        let def = self.leak(LeakDef { body, ..spec.def.clone() });
        Ok(leaks.add(Key::join(self.owner, rank), def)?)
    }

    pub(crate) fn add_part(
        &self,
        space: &mut Space,
        leaks: &mut Leaks,
        part: &Part,
    ) -> Result<(), Fault> {
        let key_of = |id: &str| Ok(Key::join(self.owner, part.bodies.find("body", id)?.0));
        for (rank, id, body) in part.bodies.iter() {
            self.add_body(space, rank, body).at_item("bodies", id)?;
        }
        for (rank, id, joint) in part.joints.iter() {
            self.add_joint(space, rank, joint, key_of).at_item("joints", id)?;
        }
        for (rank, id, leak) in part.leaks.iter() {
            self.add_leak(leaks, rank, leak, key_of).at_item("leaks", id)?;
        }
        Ok(())
    }

    /// A point or a vector of a body, in that body's frame once it is placed.
    pub fn local(&self, vector: Vec2) -> Vec2 {
        self.mirrored(vector * self.scale)
    }

    /// A direction of a body, in that body's frame once it is placed.
    pub fn mirrored(&self, direction: Vec2) -> Vec2 {
        if self.flip { Vec2::new(-direction.x, direction.y) } else { direction }
    }

    /// A length, or a speed, in the space's units.
    pub fn length(&self, length: Fx) -> Fx {
        length * self.scale
    }

    /// A force in the space's units.
    pub fn force(&self, force: Wide) -> Wide {
        force * self.scale
    }

    /// A torque, or a moment of inertia, in the space's units.
    pub fn torque(&self, torque: Wide) -> Wide {
        torque * Wide::product(self.scale, self.scale)
    }

    /// An angle or a spin, which a mirror reverses.
    pub(crate) fn signed<T: std::ops::Neg<Output = T>>(&self, turn: T) -> T {
        if self.flip { -turn } else { turn }
    }

    pub(crate) fn vector(&self, vector: Vec2) -> Vec2 {
        self.rotation.rotate(self.local(vector))
    }

    fn point(&self, point: Vec2) -> Vec2 {
        self.position + self.vector(point)
    }

    pub(crate) fn body(&self, spec: &BodySpec) -> BodyDef {
        let def = spec.def;
        let placed = BodyDef {
            position: self.point(def.position),
            angle: self.angle + self.signed(def.angle),
            velocity: self.vector(def.velocity),
            spin: self.signed(def.spin),
            ..def
        };
        placed.with(|body| {
            if let Moment::Given(moment) = &mut body.moment {
                *moment = self.torque(*moment);
            }
            body.center_of_gravity = body.center_of_gravity.map(|centre| self.local(centre));
            body.max_speed = body.max_speed.map(|speed| self.length(speed));
            body.gravity_scale *= spec.gravity_share(self.air_density);
        })
    }

    fn shape(&self, mut def: ShapeDef) -> ShapeDef {
        if self.owner == Key::LEVEL {
            return def;
        }
        def.filter.group = self.group(def.filter.group);
        ShapeDef {
            geometry: def.geometry.map(|point| self.local(point)),
            radius: self.length(def.radius),
            density: def.density / Wide::product(self.scale, self.scale),
            surface_velocity: self.vector(def.surface_velocity),
            one_way: def.one_way.map(|side| self.mirrored(side)),
            ..def
        }
    }

    /// A collision group. Each copy of a part has groups of its own.
    fn group(&self, group: u64) -> u64 {
        if self.owner == Key::LEVEL || group == 0 {
            return group;
        }
        Digest::default().pair(self.owner.into(), group).finish() | 1 << 63
    }

    fn leak(&self, mut def: LeakDef) -> LeakDef {
        let angle = if self.flip { Angle::from(Fx::PI) - def.angle } else { def.angle };
        (def.origin, def.angle) = match def.body {
            Some(_) => (self.local(def.origin), angle),
            None => (self.point(def.origin), self.angle + angle),
        };
        let sizes = [&mut def.length, &mut def.width].into_iter().chain(&mut def.end_width);
        sizes.for_each(|size| *size = self.length(*size));
        def.force = self.force(def.force);
        def.filter.group = self.group(def.filter.group);
        if let Some(tank) = &mut def.tank {
            tank.impulse = self.force(tank.impulse);
            tank.left = tank.left.map(|left| self.force(left));
        }
        if let Falloff::InverseSquare(distance) = &mut def.falloff {
            *distance = self.length(*distance);
        }
        def
    }
}

/// The handle of the body with this key, which goes by `name`.
pub(crate) fn body_id(space: &Space, key: u64, name: &str) -> Result<BodyId, Cause> {
    let body = space.body_with_key(key).map(|body| body.id());
    body.ok_or_else(|| Cause::invalid(format_args!("the body {name:?} has been removed")))
}
