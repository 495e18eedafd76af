//! A copy of a part in a level, as text.

use fixmunk_math::{Angle, Fx, Vec2, Wide};

use super::{Given, JointText, Named, Num, unless};
use crate::{At, Fault, Motion, PartState, Placement, Surface, record};

record! {
    /// A copy of a part.
    pub struct PlacementText {
        required {
            /// The part's name, or the path of its `.json` file from the level's folder.
            part: String,
        }
        optional {
            /// Where the part's origin is.
            position: Option<Num<Vec2>>,
            /// Radians, anticlockwise.
            angle: Option<Num<Angle>>,
            /// Whether it is mirrored, left to right, before it is turned.
            flip: bool,
            /// For each link of the part's hook, the name of another copy.
            links: Named<String>,
            /// Where it differs from the part's definition.
            state: StateText,
        }
    }
}

record! {
    /// Where a copy differs from its part's definition, by id, in the level's units.
    pub struct StateText {
        optional {
            /// Places and motions. A body that is `null` has been removed.
            bodies: Named<Option<MotionText>>,
            /// Whole joints. One that is `null` has broken.
            joints: Named<Option<JointText>>,
            /// Shapes' surfaces.
            shapes: Named<SurfaceText>,
            /// Whether each leak is switched on.
            leaks: Named<bool>,
            /// The impulse that is left in each leak's tank.
            tanks: Named<Num<Wide>>,
            /// Sprites' opacities.
            sprites: Named<Num<u8>>,
            /// The variables of the part's hook.
            variables: Named<Num<Wide>>,
        }
    }
}

record! {
    /// A body's place and motion, along the level's axes.
    pub struct MotionText {
        optional {
            /// From the copy's `position` to the body's origin.
            position: Option<Num<Vec2>>,
            /// Radians, anticlockwise.
            angle: Option<Num<Angle>>,
            /// The velocity of its centre of gravity.
            velocity: Option<Num<Vec2>>,
            /// Radians a second, anticlockwise.
            spin: Option<Num<Fx>>,
        }
    }
}

record! {
    /// What a shape is like to touch.
    pub struct SurfaceText {
        required {
            /// Its friction.
            friction: Num<Fx>,
            /// Its elasticity.
            elasticity: Num<Fx>,
        }
        optional {
            /// The velocity of its surface.
            surface_velocity: Option<Num<Vec2>>,
            /// Whether it is a sensor.
            sensor: bool,
        }
    }
}

impl PlacementText {
    /// The placement. Its ids are looked up when the part is placed.
    pub fn resolve(&self) -> Result<Placement, Fault> {
        Ok(Placement {
            part: self.part.clone(),
            position: self.position.value_or(Vec2::ZERO),
            angle: self.angle.value_or(Angle::ZERO),
            flip: self.flip,
            links: self.links.rank(String::clone),
            state: self.state.resolve().at("state")?,
        })
    }

    /// The text that resolves to `placement`.
    pub fn of(placement: &Placement) -> Self {
        Self {
            part: placement.part.clone(),
            position: unless(placement.position, Vec2::ZERO),
            angle: unless(placement.angle, Angle::ZERO),
            flip: placement.flip,
            links: placement.links.to_named(String::clone),
            state: StateText::of(&placement.state),
        }
    }
}

impl StateText {
    fn resolve(&self) -> Result<PartState, Fault> {
        let motion = |text: &MotionText| Motion {
            position: text.position.value_or(Vec2::ZERO),
            angle: text.angle.value_or(Angle::ZERO),
            velocity: text.velocity.value_or(Vec2::ZERO),
            spin: text.spin.value_or(Fx::ZERO),
        };
        let surface = |text: &SurfaceText| Surface {
            friction: text.friction.0,
            elasticity: text.elasticity.0,
            velocity: text.surface_velocity.value_or(Vec2::ZERO),
            sensor: text.sensor,
        };
        Ok(PartState {
            bodies: self.bodies.rank(|text| text.as_ref().map(motion)),
            joints: (self.joints)
                .resolve("joints", |text| text.as_ref().map(JointText::resolve).transpose())?,
            shapes: self.shapes.rank(surface),
            leaks: self.leaks.rank(|&on| on),
            tanks: self.tanks.rank(|left| left.0),
            sprites: self.sprites.rank(|opacity| opacity.0),
            variables: self.variables.rank(|value| value.0),
        })
    }

    fn of(state: &PartState) -> Self {
        let motion = |motion: Motion| MotionText {
            position: unless(motion.position, Vec2::ZERO),
            angle: unless(motion.angle, Angle::ZERO),
            velocity: unless(motion.velocity, Vec2::ZERO),
            spin: unless(motion.spin, Fx::ZERO),
        };
        let surface = |surface: &Surface| SurfaceText {
            friction: Num(surface.friction),
            elasticity: Num(surface.elasticity),
            surface_velocity: unless(surface.velocity, Vec2::ZERO),
            sensor: surface.sensor,
        };
        Self {
            bodies: state.bodies.to_named(|body| body.map(motion)),
            joints: state.joints.to_named(|joint| joint.as_ref().map(JointText::of)),
            shapes: state.shapes.to_named(surface),
            leaks: state.leaks.to_named(|&on| on),
            tanks: state.tanks.to_named(|&left| Num(left)),
            sprites: state.sprites.to_named(|&opacity| Num(opacity)),
            variables: state.variables.to_named(|&value| Num(value)),
        }
    }
}
