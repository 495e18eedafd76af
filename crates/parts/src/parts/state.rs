//! Captures the saved elements of a copy, and gives them to a new one.

use std::collections::BTreeMap;

use fixmunk_leak::{Leaks, Tank};
use fixmunk_math::Wide;
use fixmunk_solver::{Body, BodyDef, Shape, Space};

use crate::cells::Memory;
use crate::frame::body_id;
use crate::{
    At, Cause, Fault, Instance, JointSpec, Key, Motion, Part, PartState, Placement, Ranked,
    ShapeSpec, Surface,
};

/// Gives a copy that has just been built the state in its placement.
pub(super) fn restore(
    memory: &mut Memory,
    space: &mut Space,
    leaks: &mut Leaks,
    number: u32,
    part: &Part,
    placement: &Placement,
) -> Result<(), Fault> {
    let (state, key) = (&placement.state, |rank| Key::join(number, rank));
    if !state.shapes.is_empty() {
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        for (id, _, piece) in named_pieces(space, number, part) {
            by_id.entry(id).or_default().push(piece.id());
        }
        each(&state.shapes, "shapes", |id, surface| {
            for &piece in
                by_id.get(id).ok_or_else(|| Cause::unknown("shape", id, by_id.keys().copied()))?
            {
                space.update_shape(piece, |def| surface.give_to(def))?;
            }
            Ok(())
        })?;
    }
    each(&state.joints, "joints", |id, changed| {
        let (rank, defined) = part.joints.find("joint", id)?;
        let Some(joint) = space.joint_with_key(key(rank)).map(|joint| joint.id()) else {
            return Ok(());
        };
        match changed {
            None => Ok(space.remove_joint(joint)?),
            Some(changed) if (&changed.a, &changed.b) == (&defined.a, &defined.b) => {
                Ok(space.update_joint(joint, |properties| *properties = changed.properties)?)
            }
            Some(_) => Err(Cause::invalid("it must join the same bodies as in the part")),
        }
    })?;
    each(&state.bodies, "bodies", |id, motion| {
        let body = body_id(space, key(part.bodies.find("body", id)?.0), id)?;
        match motion {
            None => Ok(space.remove_body(body)?),
            Some(motion) => Ok(motion.moved(placement.position).give_to(space, body)?),
        }
    })?;
    each(&state.leaks, "leaks", |id, &on| {
        Ok(leaks.switch(key(part.leaks.find("leak", id)?.0), on)?)
    })?;
    each(&state.tanks, "tanks", |id, &left| {
        let key = key(part.leaks.find("leak", id)?.0);
        let tank = leaks.get(key).and_then(|leak| leak.def().tank);
        let full = tank.ok_or_else(|| Cause::invalid("that leak has no tank"))?.impulse;
        if !(Wide::ZERO..=full).contains(&left) {
            Err(Cause::invalid(format_args!("it must be from 0 to {full}")))?;
        }
        Ok(leaks.fill(key, left)?)
    })?;
    each(&state.sprites, "sprites", |id, &opacity| {
        let (rank, sprite) = part.sprites.find("sprite", id)?;
        memory.opacities.set(key(rank), opacity, sprite.opacity);
        Ok(())
    })?;
    each(&state.variables, "variables", |name, &value| {
        let hook = part.hook.as_ref().ok_or_else(|| Cause::invalid("the part has no hook"))?;
        let (rank, &defined) = hook.variables.find("variable", name)?;
        memory.variables.set(key(rank), value, defined);
        Ok(())
    })
}

fn each<T>(
    items: &Ranked<T>,
    section: &str,
    mut visit: impl FnMut(&str, &T) -> Result<(), Cause>,
) -> Result<(), Fault> {
    items.iter().try_for_each(|(_, id, item)| visit(id, item).at_item(section, id))
}

/// A copy's shapes in the solver that were made from one with an id, with that id and definition.
fn named_pieces<'p, 's>(
    space: &'s Space,
    number: u32,
    part: &'p Part,
) -> impl Iterator<Item = (&'p str, &'p ShapeSpec, Shape<'s>)> {
    part.bodies.iter().flat_map(move |(rank, _, spec)| {
        let pieces =
            space.body_with_key(Key::join(number, rank)).into_iter().flat_map(Body::shapes);
        pieces.filter_map(move |piece| {
            let shape = spec.shape_with_key(piece.key())?;
            Some((shape.id.as_deref()?, shape, piece))
        })
    })
}

/// The items for which `change` has a value, with that value.
fn changes<T, U>(items: &Ranked<T>, change: impl Fn(u32, &T) -> Option<U>) -> Ranked<U> {
    items.iter().filter_map(|(rank, id, item)| Some((id.into(), change(rank, item)?))).collect()
}

impl Instance<'_> {
    /// The placement that makes this copy again, with its *saved* elements as they are now and the
    /// rest as they are defined.
    pub fn saved(&self, space: &Space, leaks: &Leaks) -> Placement {
        let (part, frame, placement) = (self.part(), self.frame(), self.placement());
        let key = |rank| Key::join(self.number(), rank);
        let bodies = changes(&part.bodies, |rank, spec| {
            let BodyDef { position, angle, velocity, spin, .. } = frame.body(spec);
            let now = space.body_with_key(key(rank)).map(Motion::of);
            (spec.saved && now != Some(Motion { position, angle, velocity, spin }))
                .then(|| now.map(|motion| motion.moved(-placement.position)))
        });
        let joints = changes(&part.joints, |rank, spec| {
            let now = space.joint_with_key(key(rank)).map(|joint| *joint.properties());
            (spec.saved && now != Some(frame.joint(spec.properties)))
                .then(|| now.map(|properties| JointSpec { properties, ..spec.clone() }))
        });
        let shapes = named_pieces(space, self.number(), part).filter_map(|(id, spec, piece)| {
            let (now, defined) = (Surface::of(piece.def()), Surface::of(&spec.def));
            let defined = Surface { velocity: frame.vector(defined.velocity), ..defined };
            (spec.saved && now != defined).then(|| (id.to_owned(), now))
        });
        let hook = part.hook.as_ref().filter(|hook| hook.saved);
        let variable = |rank, _: &_| self.memory.variables.get(key(rank));
        let state = PartState {
            bodies,
            joints,
            shapes: shapes.collect(),
            leaks: changes(&part.leaks, |rank, spec| {
                Some(leaks.get(key(rank))?.is_on()).filter(|&on| spec.saved && on != spec.def.on)
            }),
            tanks: changes(&part.leaks, |rank, spec| {
                let leak = leaks.get(key(rank)).filter(|_| spec.saved)?;
                leak.impulse_left()
                    .filter(|&left| Some(left) != leak.def().tank.map(Tank::at_start))
            }),
            sprites: changes(&part.sprites, |rank, spec| {
                self.memory.opacities.get(key(rank)).filter(|_| spec.saved)
            }),
            variables: hook.map_or_default(|hook| changes(&hook.variables, variable)),
        };
        Placement { state, ..placement.clone() }
    }
}
