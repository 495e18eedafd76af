//! Saves a running world as a level.

use std::collections::BTreeSet;

use fixmunk_parts::{
    BodySpec, Fault, Instance, JointSpec, Key, LeakSpec, Motion, Placement, Ranked, Rope, RopeSpec,
    Surface,
};
use fixmunk_solver::{Body, BodyDef};

use crate::{Level, World};

impl World {
    /// A level that starts as this world is now, as far as its elements are marked *saved*. The
    /// others return to their definitions.
    ///
    /// Unlike a snapshot it drops hidden state, such as contacts, so it runs on alike but not
    /// bit for bit. Guests are left out, as is whatever code added to the space without a name.
    pub fn to_level(&self) -> Result<Level, Fault> {
        let start = Self::with_hooks(self.level.clone(), self.seed, self.parts.hooks().clone())?;
        let (own, guests) = self.seats.split_at(self.level.players.len());
        let numbers = |seats: &[crate::Seat]| seats.iter().filter_map(|seat| seat.copy).collect();
        let (players, guests): (BTreeSet<u32>, BTreeSet<u32>) = (numbers(own), numbers(guests));
        let copies: Vec<_> =
            self.parts.iter().filter(|copy| !guests.contains(&copy.number())).collect();
        let placements = |of_players: bool| {
            let chosen =
                copies.iter().filter(|copy| players.contains(&copy.number()) == of_players);
            chosen
                .map(|copy| (copy.name().into(), self.saved_placement(copy)))
                .collect::<Ranked<_>>()
        };
        let definition = |copy: &Instance<'_>| (copy.placement().part.clone(), copy.part().clone());
        let (level, players) = (&self.level, placements(true));
        let for_guests = level.definitions.get(Level::GUEST_PART).filter(|_| players.is_empty());
        let for_guests = for_guests.map(|(_, part)| (Level::GUEST_PART.into(), part.clone()));
        let mut saved = Level {
            settings: *self.space.settings(),
            air_density: level.air_density,
            guests: if players.is_empty() == level.players.is_empty() { level.guests } else { 0 },
            bodies: survivors(&level.bodies, |key, spec| self.saved_body(key, spec)),
            joints: survivors(&level.joints, |key, spec| {
                let joint = if spec.saved { self } else { &start }.space.joint_with_key(key)?;
                Some(JointSpec { properties: *joint.properties(), ..spec.clone() })
            }),
            leaks: survivors(&level.leaks, |key, spec| self.saved_leak(key, spec)),
            definitions: copies.iter().map(definition).chain(for_guests).collect(),
            parts: placements(false),
            players,
            ropes: self.saved_ropes(&start),
            markers: level.markers.clone(),
        };
        drop_loose_ends(&mut saved, self)?;
        Ok(saved)
    }

    fn saved_placement(&self, copy: &Instance<'_>) -> Placement {
        let placement = copy.saved(&self.space, &self.leaks);
        let links = survivors(&placement.links, |_, target| {
            self.parts.get(target).ok().map(|_| target.clone())
        });
        Placement { links, ..placement }
    }

    fn saved_body(&self, key: u64, spec: &BodySpec) -> Option<BodySpec> {
        let (body, mut spec) = (self.space.body_with_key(key), spec.clone());
        if spec.saved {
            let Motion { position, angle, velocity, spin } = Motion::of(body?);
            spec.def = BodyDef { position, angle, velocity, spin, ..spec.def };
            spec.def.properties.kind = body?.kind();
        }
        for shape in body.into_iter().flat_map(Body::shapes) {
            let defined = spec.shapes.get_mut(Key::split(shape.key()).owner as usize);
            if let Some(defined) =
                defined.filter(|defined| defined.saved && Key::split(shape.key()).rank == 0)
            {
                Surface::of(shape.def()).give_to(&mut defined.def);
            }
        }
        Some(spec)
    }

    fn saved_leak(&self, key: u64, spec: &LeakSpec) -> Option<LeakSpec> {
        let mut spec = spec.clone();
        if spec.saved {
            let leak = self.leaks.get(key)?;
            spec.def.on = leak.is_on();
            if let Some(tank) = &mut spec.def.tank {
                tank.left = leak.impulse_left().filter(|&left| left != tank.impulse);
            }
        }
        Some(spec)
    }

    /// Ropes between saved attachments as they are now, and the others as they were at the `start`.
    fn saved_ropes(&self, start: &Self) -> Ranked<RopeSpec> {
        let is_saved = |rope: &&Rope| rope.knots().all(|knot| knot.saved);
        let whole =
            self.ropes.iter().filter(is_saved).filter(|rope| rope.joint(&self.space).is_some());
        let kept = whole.map(|rope| (rope, self.space.tick()));
        let reset = start.ropes.iter().filter(|rope| !is_saved(rope)).map(|rope| (rope, 0));
        let entry = |(rope, elapsed): (&Rope, u64)| {
            let spec = RopeSpec {
                length: Some(rope.length()),
                slack: Default::default(),
                cut_at: rope.spec().cut_at.map(|tick| tick.saturating_sub(elapsed)),
                ..rope.spec().clone()
            };
            (rope.name().to_owned(), spec)
        };
        kept.chain(reset).map(entry).collect()
    }
}

/// What `save` makes of each of a level's own things, given its key.
fn survivors<T>(things: &Ranked<T>, save: impl Fn(u64, &T) -> Option<T>) -> Ranked<T> {
    let entry = |(rank, name, thing): (u32, &str, &T)| {
        Some((name.to_owned(), save(Key::join(Key::LEVEL, rank), thing)?))
    };
    things.iter().filter_map(entry).collect()
}

/// Drops the joints, leaks and ropes that name something which was not saved.
fn drop_loose_ends(level: &mut Level, world: &World) -> Result<(), Fault> {
    let (joints, leaks) = (std::mem::take(&mut level.joints), std::mem::take(&mut level.leaks));
    let ropes = std::mem::take(&mut level.ropes);
    let bare = World::with_hooks(level.clone(), 0, world.parts.hooks().clone())?;
    let exists = |name: &String| {
        bare.names().knot(name).is_ok_and(|knot| bare.space.body_with_key(knot.body).is_some())
    };
    level.joints = survivors(&joints, |_, joint| {
        (exists(&joint.a) && exists(&joint.b)).then(|| joint.clone())
    });
    level.leaks = survivors(&leaks, |_, leak| leak.body.iter().all(exists).then(|| leak.clone()));
    level.ropes = survivors(&ropes, |_, rope| {
        [&rope.from, &rope.to].into_iter().chain(&rope.over).all(exists).then(|| rope.clone())
    });
    Ok(())
}
