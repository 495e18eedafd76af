//! Ropes: weightless, slack or taut, and over any number of fixed pulleys.
//!
//! A rope is one joint of the solver: a slide joint, or a pulley joint between its first and last
//! pulleys. It has been cut exactly when that joint is gone, so it needs no state of its own.

mod damping;
mod drawing;
mod ropes;

use fixmunk_math::{Fx, Vec2, Wide, fx};
use fixmunk_solver::{Body, BodyKind, Joint, JointDef, JointKind, Pulley, Slide, Space};
use serde::{Deserialize, Serialize};

pub use ropes::Ropes;

use crate::frame::body_id;
use crate::{At, Cause, Fault};

/// The definition of a rope. [`RopeText`](crate::text::RopeText) describes the fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they are those of `RopeText`")]
pub struct RopeSpec {
    pub from: String,
    pub to: String,
    pub over: Vec<String>,
    pub from_offset: Vec2,
    pub to_offset: Vec2,
    pub length: Option<Fx>,
    pub slack: Fx,
    pub damping: Fx,
    pub break_force: Option<Wide>,
    pub cut_at: Option<u64>,
}

impl RopeSpec {
    /// The default share of its swing that a body which damps ropes keeps each second.
    pub const DAMPING: Fx = fx!(0.25);

    /// A rope that is just taut between two attachments or bodies.
    pub fn between(from: impl Into<String>, to: impl Into<String>) -> Self {
        crate::text::RopeText { from: from.into(), to: to.into(), ..Default::default() }.resolve()
    }
}

/// A point of a body to which a rope is tied, or over which it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Knot {
    /// The body's key.
    pub body: u64,
    /// The point, in the body's frame.
    pub anchor: Vec2,
    /// Whether the body damps ropes.
    pub damps: bool,
    /// Whether a saved level keeps the tying and cutting of ropes here.
    pub saved: bool,
}

/// A rope that has been tied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rope {
    name: String,
    spec: RopeSpec,
    joint_key: u64,
    ends: [Knot; 2],
    pulleys: Vec<Knot>,
    length: Fx,
    /// The share of its swing that a damping end loses in a tick.
    swing_loss: Fx,
}

impl Rope {
    /// Looks the rope's names up, and adds its joint.
    fn tie(
        space: &mut Space,
        joint_key: u64,
        name: &str,
        spec: &RopeSpec,
        knot_of: impl Fn(&str) -> Result<Knot, Cause>,
    ) -> Result<Self, Fault> {
        let find = |name: &str, offset| {
            let knot = knot_of(name)?;
            let body = body_id(space, knot.body, name)?;
            Ok::<_, Cause>((Knot { anchor: knot.anchor + offset, ..knot }, body))
        };
        let (from, a) = find(&spec.from, spec.from_offset).at("from")?;
        let (to, b) = find(&spec.to, spec.to_offset).at("to")?;
        let mut pulleys = Vec::new();
        for (index, name) in spec.over.iter().enumerate() {
            let (knot, body) = find(name, Vec2::ZERO).at_item("over", index)?;
            if space.body(body)?.kind() != BodyKind::Static {
                let rule = Cause::invalid("a rope can run only over a static body");
                return Err(rule).at_item("over", index);
            }
            pulleys.push(knot);
        }
        if !(Fx::ZERO..=Fx::ONE).contains(&spec.damping) {
            return Err(Cause::invalid("it must be from 0 to 1")).at("damping");
        }
        let kept = Wide::from(spec.damping).nth_root(space.settings().tick_rate);
        let mut rope = Self {
            name: name.into(),
            spec: spec.clone(),
            joint_key,
            ends: [from, to],
            pulleys,
            length: Fx::ZERO,
            swing_loss: Fx::ONE - kept.to_fx(),
        };
        let path = rope.path(space).unwrap_or_default();
        rope.length = spec.length.unwrap_or_else(|| length_of(&path)) + spec.slack;
        let mut joint = JointDef::new(a, b, rope.joint_kind(&path)?).key(joint_key);
        joint.properties.break_force = spec.break_force;
        space.add_joint(joint)?;
        Ok(rope)
    }

    fn joint_kind(&self, path: &[Vec2]) -> Result<JointKind, Fault> {
        let [anchor_a, anchor_b] = self.ends.map(|end| end.anchor);
        let pulleys = path.get(1..path.len().saturating_sub(1)).unwrap_or_default();
        let free = self.length - length_of(pulleys);
        if free < Fx::ZERO || self.length == Fx::MAX {
            let rule = format!("it must be from {} to under {}", length_of(pulleys), Fx::MAX);
            return Err(Cause::Invalid(rule)).at("length");
        }
        Ok(match (pulleys.first(), pulleys.last()) {
            (Some(&ground_a), Some(&ground_b)) => {
                let (ratio, length) = (Fx::ONE, Some(free));
                Pulley { anchor_a, anchor_b, ground_a, ground_b, ratio, length }.into()
            }
            _ => Slide { anchor_a, anchor_b, min: Fx::ZERO, max: free }.into(),
        })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it was tied from.
    pub fn spec(&self) -> &RopeSpec {
        &self.spec
    }

    /// Its whole length, slack included.
    pub fn length(&self) -> Fx {
        self.length
    }

    /// Its start, its pulleys and its end.
    pub fn knots(&self) -> impl Iterator<Item = &Knot> {
        let [from, to] = &self.ends;
        [from].into_iter().chain(&self.pulleys).chain([to])
    }

    /// Its joint, unless it has been cut.
    pub fn joint<'s>(&self, space: &'s Space) -> Option<Joint<'s>> {
        space.joint_with_key(self.joint_key)
    }

    /// The mean force with which it pulled in the last tick. It is 0 when slack or cut.
    pub fn tension(&self, space: &Space) -> Wide {
        let impulse = self.joint(space).map_or(Wide::ZERO, |joint| joint.impulse().linear.length());
        impulse * space.settings().tick_rate as i32
    }

    /// Where its knots are, unless a body has been removed.
    fn path(&self, space: &Space) -> Option<Vec<Vec2>> {
        self.knots().map(|knot| Some(knot.find(space)?.1)).collect()
    }

    /// Removes its joint, and says whether it still had one.
    fn cut(&self, space: &mut Space) -> bool {
        self.joint(space).map(|joint| joint.id()).is_some_and(|id| space.remove_joint(id).is_ok())
    }
}

impl Knot {
    /// Its body and its place in the world.
    fn find<'s>(&self, space: &'s Space) -> Option<(Body<'s>, Vec2)> {
        space.body_with_key(self.body).map(|body| (body, body.local_to_world(self.anchor)))
    }
}

fn length_of(path: &[Vec2]) -> Fx {
    path.windows(2).map(|span| span[0].distance(span[1])).sum()
}
