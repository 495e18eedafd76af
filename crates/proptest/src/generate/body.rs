//! Shapes and bodies.

use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide, fx, vec2};
use fixmunk_solver::limits::{ELASTICITY, FRICTION, MASS, MIN_RADIUS, MOVING_REACH};
use fixmunk_solver::{
    BodyDef, BodyKind, BodyProperties, Filter, Moment, Settings, ShapeDef, Space,
};

use super::{ANY, Dice, POSITIVE, SHARE};
use crate::sandbox::COLLISION_TYPES;
use crate::{Ground, SceneBody};

impl Dice<'_> {
    /// A shape that a body of any kind accepts. It lies within 1.75 sizes of the body's origin.
    pub fn shape(&mut self) -> ShapeDef {
        self.until(|dice| {
            let form = dice.form();
            let mut space = Space::new(Settings::default()).ok()?;
            let body = space.add_body(BodyDef::dynamic()).ok()?;
            space.add_shape(body, form.clone()).ok()?;
            Some(dice.surface(form))
        })
    }

    fn size(&mut self) -> Fx {
        self.length(self.recipe.size.clone(), MIN_RADIUS..=MOVING_REACH)
    }

    fn form(&mut self) -> ShapeDef {
        let size = self.size();
        let rounding = if self.one_in(4) { size / 5 } else { Fx::ZERO };
        let reach = size - rounding;
        let form = match self.rng.below(6) {
            0 | 1 => ShapeDef::circle(size),
            2 | 3 => ShapeDef::rectangle(reach * fx!(1.4), self.size()).radius(rounding),
            4 => {
                let end = self.rng.direction().scale(size * fx!(0.7));
                ShapeDef::segment(-end, end).radius(size * fx!(0.3))
            }
            _ => {
                let corners = self.rng.int_in(3..=8);
                let corner = |index| {
                    let turns = (Fx::from(index) + self.rng.fx_in(Fx::ZERO..Fx::HALF)) / corners;
                    Rot::from_angle(Fx::TAU * turns).scale(reach)
                };
                ShapeDef::polygon((0..corners).map(corner).collect::<Vec<_>>()).radius(rounding)
            }
        };
        let offset =
            self.sometimes(3, |dice| dice.vector(*dice.recipe.size.end() / 2, MOVING_REACH));
        form.offset(offset.unwrap_or_default())
    }

    /// Gives a form all its other properties.
    pub(super) fn surface(&mut self, form: ShapeDef) -> ShapeDef {
        let (powered, ghosts) = (self.recipe.powered, self.recipe.ghosts);
        let density = self.wide(fx!(0.5)..=fx!(4), Wide::EPSILON..=*MASS.end());
        let mut shape = ShapeDef {
            density: (density / self.unit / self.unit).clamp(Wide::EPSILON, *MASS.end()),
            friction: self.fx(SHARE, FRICTION),
            elasticity: self.sometimes(2, |dice| dice.fx(SHARE, ELASTICITY)).unwrap_or_default(),
            ..form
        };
        if ghosts {
            shape.sensor = self.one_in(10);
            shape.one_way = self.sometimes(10, Self::direction);
            let (group, categories) = (self.rng.below(3), self.pick(&[1, 2, 3]));
            let filter = Filter { group, categories, mask: self.pick(&[1, 2, 3]) };
            shape.filter = if self.one_in(5) { filter } else { Filter::ALL };
        }
        if powered {
            let belt = self.sometimes(10, |dice| dice.vector(fx!(2), Fx::MAX));
            shape.surface_velocity = belt.unwrap_or_default();
            shape.collision_type = if self.one_in(4) { self.count(&COLLISION_TYPES) } else { 0 };
        }
        shape
    }

    pub(super) fn properties(&mut self) -> BodyProperties {
        let (powered, grounded) = (self.recipe.powered, self.recipe.ground != Ground::None);
        let mut body = BodyProperties {
            kind: match self.rng.below(10) {
                0 if grounded => BodyKind::Static,
                1 if powered => BodyKind::Kinematic,
                _ => BodyKind::Dynamic,
            },
            mass: self.sometimes(5, |dice| dice.wide(fx!(0.2)..=fx!(5), MASS)),
            can_sleep: !self.one_in(12),
            ..BodyProperties::default()
        };
        if grounded && self.one_in(4) {
            body.damping = self.fx(SHARE, SHARE);
            body.spin_damping = self.fx(SHARE, SHARE);
            body.max_speed = self.sometimes(3, |dice| dice.length(fx!(1)..=fx!(20), POSITIVE));
        }
        if powered && self.one_in(3) {
            let moment =
                self.wide(fx!(0.05)..=fx!(2), Wide::EPSILON..=Wide::MAX) * self.unit * self.unit;
            let given = Moment::Given(moment.max(Wide::EPSILON));
            body.moment = self.pick(&[Moment::FromShapes, Moment::Infinite, given]);
            body.center_of_gravity = self.sometimes(3, |dice| dice.vector(fx!(0.2), fx!(2896)));
            body.gravity_scale = self.fx(fx!(-0.5)..=fx!(2), ANY);
            body.user_data = self.rng.below(2);
        }
        body
    }

    pub(super) fn velocity(&mut self) -> Vec2 {
        let speed = if self.one_in(8) { self.recipe.fast_speed } else { self.recipe.speed };
        self.vector(speed, Fx::MAX)
    }

    pub(super) fn spin(&mut self) -> Fx {
        self.fx(-self.recipe.speed..=self.recipe.speed, ANY)
    }

    /// A body at the origin, with no key. Its shapes have keys.
    pub fn body(&mut self) -> SceneBody {
        let mut def = BodyDef { properties: self.properties(), ..BodyDef::default() };
        def.angle = self.sometimes(2, Self::angle).unwrap_or(Angle::ZERO);
        if def.properties.kind != BodyKind::Static && !self.one_in(3) {
            (def.velocity, def.spin) = (self.velocity(), self.spin());
        }
        if def.properties.kind == BodyKind::Kinematic && self.recipe.extremes == Fx::ZERO {
            let most = vec2(self.unit, self.unit) * self.recipe.speed;
            def.velocity = def.velocity.min(most).max(-most);
        }
        let shapes = if self.one_in(5) { self.count(&(2..=4)) } else { 1 };
        SceneBody { def, shapes: (0..shapes).map(|key| self.shape().key(key.into())).collect() }
    }
}
