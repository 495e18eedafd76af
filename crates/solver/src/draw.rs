//! Describes a space to any renderer.

use crate::{Joint, JointKind, Shape, Space};
use fixmunk_math::{Fx, Rot, Vec2};

/// The bends in the zigzag of a spring.
const BENDS: i32 = 12;

/// A renderer, for [`Space::debug_draw`]. Points are in the world, and each method does nothing
/// unless you give it a body.
///
/// ```
/// use fixmunk_math::{Fx, fx, vec2};
/// use fixmunk_solver::{BodyDef, DebugDraw, Geometry, Settings, Shape, ShapeDef, Space};
///
/// struct Outlines(Vec<(Geometry, Fx)>);
///
/// impl DebugDraw for Outlines {
///     fn shape(&mut self, shape: Shape<'_>) {
///         self.0.push((shape.world_geometry(), shape.def().radius));
///     }
/// }
///
/// let mut space = Space::new(Settings::default())?;
/// let ball = space.add_body(BodyDef::dynamic().at(vec2(0, 5)))?;
/// space.add_shape(ball, ShapeDef::circle(fx!(0.5)))?;
/// let mut outlines = Outlines(Vec::new());
/// space.debug_draw(&mut outlines);
/// assert_eq!(outlines.0, [(Geometry::Circle(vec2(0, 5)), fx!(0.5))]);
/// # Ok::<(), fixmunk_solver::Error>(())
/// ```
#[expect(unused_variables, reason = "the names document the methods")]
pub trait DebugDraw {
    /// A shape, which covers its [`world_geometry`](Shape::world_geometry) grown by its radius.
    fn shape(&mut self, shape: Shape<'_>) {}

    /// A line through two or more points: a joint's rod, groove, spring or cord.
    fn joint_line(&mut self, joint: Joint<'_>, points: &[Vec2]) {}

    /// One of a joint's two anchors.
    fn joint_anchor(&mut self, joint: Joint<'_>, point: Vec2) {}

    /// A point at which two solid shapes touch, with the normal from the first to the second.
    fn contact(&mut self, point: Vec2, normal: Rot) {}
}

impl Space {
    /// Describes every shape, then every joint, then every contact point.
    #[doc(alias("cpSpaceDebugDraw"))]
    pub fn debug_draw(&self, renderer: &mut (impl DebugDraw + ?Sized)) {
        self.shapes().for_each(|shape| renderer.shape(shape));
        self.joints().for_each(|joint| draw_joint(joint, renderer));
        for arbiter in self.arbiters().filter(|arbiter| arbiter.is_solid()) {
            for point in arbiter.points() {
                renderer.contact(point.point_a.lerp(point.point_b, Fx::HALF), arbiter.normal());
            }
        }
    }
}

fn draw_joint(joint: Joint<'_>, renderer: &mut (impl DebugDraw + ?Sized)) {
    let [a, b] = joint.world_anchors();
    let on_a = |point| joint.a().local_to_world(point);
    match joint.properties().kind {
        JointKind::Groove(groove) => renderer.joint_line(joint, &[a, on_a(groove.groove_b)]),
        JointKind::DampedSpring(_) => renderer.joint_line(joint, &zigzag(a, b)),
        JointKind::Pulley(pulley) => {
            renderer.joint_line(joint, &[a, pulley.ground_a, pulley.ground_b, b]);
        }
        kind if kind.is_rotary() => {}
        _ => renderer.joint_line(joint, &[a, b]),
    }
    renderer.joint_anchor(joint, a);
    renderer.joint_anchor(joint, b);
}

fn zigzag(a: Vec2, b: Vec2) -> [Vec2; BENDS as usize + 1] {
    let swing = (b - a).perp() * Fx::from_ratio(1, 16);
    core::array::from_fn(|bend| {
        let on_axis = a.lerp(b, Fx::from_ratio(bend as i32, BENDS));
        match bend as i32 {
            ..2 => on_axis,
            bend if bend > BENDS - 2 => on_axis,
            bend if bend % 2 == 0 => on_axis + swing,
            _ => on_axis - swing,
        }
    })
}
