//! Begin and separate events, whatever is removed or changed.

use std::assert_matches;

use crate::common::*;
use crate::minkowski::{Figure, within_square};
use fixmunk_math::{Fx, Rng, Vec2, fx, vec2, wide_vec2};
use fixmunk_solver::{
    BodyDef, BodyId, BodyKind, Collision, Command, Event, Filter, Handlers, JointDef, Party,
    ShapeDef, Slide, Space,
};
use std::collections::BTreeSet;

/// Steps, and returns the bodies of each separation and whether it was a removal.
fn separations(space: &mut Space, ticks: u32) -> Vec<(BodyId, BodyId, bool)> {
    let mut found = Vec::new();
    for _ in 0..ticks {
        space.step();
        found.extend(space.events().iter().filter_map(|event| match *event {
            Event::Separate { a, b, removed } => Some((a.body, b.body, removed)),
            _ => None,
        }));
    }
    found
}

fn add_sensor(space: &mut Space) -> BodyId {
    add(space, BodyDef::fixed(), ShapeDef::rectangle(20, 20).sensor().collision_type(1))
}

#[test]
fn a_new_body_does_not_inherit_the_events_of_a_removed_one() {
    let mut space = weightless();
    let sensor = add_sensor(&mut space);
    let [a, b, c] = [-3.0, 0.0, 3.0].map(|x| add(&mut space, at(x, 0.0), unit_box()));
    assert_eq!(separations(&mut space, 5), []);
    space.remove_body(b).unwrap();
    add(&mut space, at(50.0, 0.0), unit_box());
    assert_eq!(separations(&mut space, 5), [(b, sensor, true)]);
    space.remove_body(sensor).unwrap();
    assert_eq!(separations(&mut space, 5), [(a, sensor, true), (c, sensor, true)]);
}

#[test]
fn a_sleeper_stays_in_its_sensor_and_falls_when_its_platform_goes() {
    let mut space = sleepy();
    add_sensor(&mut space);
    let platform = add_floor(&mut space);
    let sleeper = add(&mut space, at(0.0, 0.5), unit_box());
    assert_eq!(separations(&mut space, 120), []);
    assert!(space.body(sleeper).unwrap().is_sleeping());
    space.remove_body(platform).unwrap();
    assert_eq!(separations(&mut space, 30), [(sleeper, platform, true)]);
    assert_near(state(&space, sleeper).y, 0.5 - 1.25, 0.02);
}

#[test]
fn removals_cascade_through_separate_handlers() {
    let mut space = weightless();
    (0..4).for_each(|x| _ = add(&mut space, at(x.into(), 0.0), unit_box().collision_type(x)));
    let mut handlers = Handlers::<Vec<[u64; 2]>>::new();
    handlers.pair(0, 1).post_solve(|collision, _| {
        let first = collision.parties()[0].body;
        collision.defer(Command::RemoveBody(first));
        collision.defer(Command::RemoveBody(first));
    });
    handlers.default_handler().separate(|collision, log| {
        assert!(collision.is_removal() && collision.bodies().is_none());
        log.push(collision.parties().map(|party| party.body_key));
        collision.parties().iter().for_each(|it| collision.defer(Command::RemoveBody(it.body)));
    });
    let mut log = Vec::new();
    run_with(&mut space, 1, &handlers, &mut log);
    assert_eq!((space.body_count(), space.events().len()), (0, 6));
    run_with(&mut space, 3, &handlers, &mut log);
    assert_eq!(log, [[0, 1], [1, 2], [2, 3]]);
}

#[test]
fn a_sensor_pushes_each_sleeper_once_and_again_after_a_rollback() {
    let mut space = sleepy();
    add_floor(&mut space);
    let boxes = [-3.0, 0.0, 3.0].map(|x| add(&mut space, at(x, 0.5), unit_box().collision_type(2)));
    run(&mut space, 60);
    let falling = BodyDef::kinematic().at(vec2(0, 3)).velocity(vec2(0, -3));
    add(&mut space, falling, ShapeDef::rectangle(10, 1).sensor().collision_type(1));
    assert!(boxes.iter().all(|&body| space.body(body).unwrap().is_sleeping()));
    let mut handlers = Handlers::new();
    handlers.pair(1, 2).begin(|collision, ()| {
        collision.defer(Command::ApplyImpulse(collision.parties()[1].body, wide_vec2(1, 0)));
        true
    });
    let saved = space.clone();
    let checksums = [(); 2].map(|()| {
        space.clone_from(&saved);
        run_with(&mut space, 60, &handlers, &mut ());
        boxes.iter().for_each(|&body| assert_near(state(&space, body).vx, 1.0, 1e-3));
        space.checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn a_bullet_that_crosses_a_thin_sensor_in_one_tick_begins_and_separates() {
    for kind in [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut space = weightless();
        let bullet =
            add(&mut space, at(-7.0, 0.0).velocity(vec2(300, 0)), ShapeDef::circle(fx!(0.05)));
        let gate = add(
            &mut space,
            BodyDef::new(kind),
            ShapeDef::segment(vec2(0, -1), vec2(0, 1)).sensor(),
        );
        run(&mut space, 2);
        assert_matches!(space.events(), [Event::Begin { speed, .. }] if *speed == fx!(300));
        assert_eq!(separations(&mut space, 3), [(bullet, gate, false)]);
        assert_eq!(state(&space, bullet).vx, 300.0);
    }
}

#[test]
fn a_body_that_reaches_the_edge_of_the_world_is_reported_once() {
    let mut space = earth();
    let body = add(&mut space, at(0.0, -16_383.0), unit_box());
    let events = (0..120).flat_map(|_| {
        space.step();
        space.events().to_vec()
    });
    assert_eq!(events.collect::<Vec<_>>(), [Event::ReachedEdge { body, key: 0 }]);
}

/// The pairs that have begun and not separated, with all that selects their handlers.
#[derive(Default, Debug, PartialEq)]
struct Ledger(BTreeSet<[(u64, u64, u32, bool); 2]>);

impl Ledger {
    fn note(&mut self, parties: [Party; 2], begins: bool) {
        let mut pair = parties.map(|it| (it.body_key, it.shape_key, it.collision_type, it.sensor));
        pair.sort_unstable();
        let balanced = if begins { self.0.insert(pair) } else { self.0.remove(&pair) };
        assert!(balanced, "{pair:?} is out of turn, with begins = {begins}");
    }
}

#[test]
fn every_begin_gets_one_separate_whatever_is_changed() {
    let mut handlers = Handlers::<(Ledger, Rng)>::new();
    let meddle = |collision: &mut Collision, (_, rng): &mut (Ledger, Rng)| {
        match rng.below(200) {
            0 => collision.ignore(),
            1 => collision.defer(Command::RemoveShape(collision.parties()[0].shape)),
            _ => {}
        }
        rng.below(10) > 0
    };
    handlers
        .default_handler()
        .begin(move |collision, data| {
            data.0.note(collision.parties(), true);
            meddle(collision, data)
        })
        .pre_solve(meddle)
        .separate(|collision, data| data.0.note(collision.parties(), false));
    let mut contacts = 0;
    for seed in 0..20 {
        let (mut space, mut polled) = (sleepy(), Ledger::default());
        let mut data = (Ledger::default(), Rng::new(seed, 0, 0));
        add_floor(&mut space);
        for _ in 0..400 {
            change_something(&mut space, &mut data.1);
            run_with(&mut space, 1, &handlers, &mut data);
            for event in space.events() {
                if let Event::Begin { a, b, .. } | Event::Separate { a, b, .. } = *event {
                    polled.note([a, b], matches!(event, Event::Begin { .. }));
                }
            }
            let mut touching = Ledger::default();
            space.arbiters().for_each(|arbiter| touching.note(arbiter.parties(), true));
            assert_eq!((&data.0, &polled), (&touching, &touching));
            contacts += space.contact_count();
        }
    }
    assert!(contacts > 20_000, "{contacts}");
}

fn change_something(space: &mut Space, rng: &mut Rng) {
    let kind = [BodyKind::Dynamic, BodyKind::Static, BodyKind::Kinematic][rng.below(3) as usize];
    let (place, flag) = (within_square(rng, 3) + vec2(0, 3), rng.below(2) == 0);
    let figure = Figure::random(rng, fx!(1.5), place);
    let shapes: Vec<_> = space.shapes().skip(1).map(|it| (it.id(), it.body().id())).collect();
    if shapes.len() < 20 {
        figure.add_to(space, BodyKind::Dynamic);
        return;
    }
    let [(shape, body), (_, other)] =
        [(); 2].map(|()| shapes[rng.below(shapes.len() as u64) as usize]);
    let mut def = space.shape(shape).unwrap().def().clone();
    let command = match rng.below(24) {
        0 => Command::RemoveBody(body),
        1 => Command::RemoveShape(shape),
        2 => Command::AddShape(body, unit_box().offset(Vec2::X)),
        3 => Command::SetPosition(body, place),
        4 => Command::SetAngle(body, figure.angle.into()),
        5 | 6 => Command::Sleep(body),
        7 | 8 => return set_kind(space, body, kind),
        9 if body != other => {
            let rope = Slide { max: Fx::from_int(50), ..Slide::default() };
            Command::AddJoint(JointDef::new(body, other, rope).collide_bodies(false))
        }
        10 => space.joints().next().map_or(Command::Wake(body), |it| Command::RemoveJoint(it.id())),
        choice => {
            match choice {
                11 => def.collision_type += 1,
                12 => def.sensor = flag,
                13 => def.filter = if flag { Filter::ALL } else { Filter::NONE },
                14 => def.one_way = flag.then_some(Vec2::Y),
                15 => def.friction = Fx::HALF,
                16 => (def.geometry, def.radius) = (figure.geometry, figure.radius),
                _ => return,
            }
            Command::UpdateShape(shape, def)
        }
    };
    space.apply(command).unwrap();
}

#[test]
fn a_bullet_begins_nothing_with_what_is_behind_the_wall_that_stops_it() {
    let ghosts = [BodyKind::Static, BodyKind::Kinematic].map(|kind| {
        let mut space = weightless();
        add(&mut space, at(-1.0, 0.0).velocity(vec2(300, 0)), ShapeDef::circle(fx!(0.05)));
        add(&mut space, BodyDef::new(kind), unit_box());
        add(&mut space, at(2.0, 0.0), unit_box());
        add(&mut space, BodyDef::fixed().at(xy(3.5, 0.0)), unit_box().sensor());
        space.step();
        space.events().len() - 1
    });
    assert_eq!(ghosts, [0; 2]);
}
