//! Saving, restoring and rolling back.

use std::assert_matches;

use crate::common::*;
use fixmunk_math::{Aabb, Rng, fx, vec2, wide, wide_vec2};
use fixmunk_solver::{
    BodyDef, BodyId, DampedSpring, Error, Event, JointDef, LoadError, NotSaved, Pin, Query,
    RollbackRing, Settings, ShapeDef, Space,
};

fn add_wall_of_boxes(space: &mut Space, columns: u32, rows: u32) -> Vec<BodyId> {
    let place =
        |index: u32| at(f64::from(index % columns) * 1.05, f64::from(index / columns) + 0.5);
    (0..columns * rows)
        .map(|index| add(space, place(index), unit_box().friction(fx!(0.5))))
        .collect()
}

/// Loads the bytes of every tick into a fresh space, and follows each copy to the end.
fn assert_every_save_runs_alike(mut space: Space, ticks: u32) -> Vec<Event> {
    let (mut copies, mut events) = (Vec::<Space>::new(), Vec::new());
    let impulses = |space: &Space| Vec::from_iter(space.joints().map(|joint| joint.impulse()));
    for _ in 0..ticks {
        let copy = Space::from_bytes(&space.to_bytes()).unwrap();
        assert_eq!((copy.checksum(), impulses(&copy)), (space.checksum(), impulses(&space)));
        copies.push(copy);
        space.step();
        events.extend(space.events());
        for copy in &mut copies {
            copy.step();
            assert_eq!((copy.checksum(), copy.events()), (space.checksum(), space.events()));
        }
    }
    events
}

fn add_pusher(space: &mut Space, x: f64) {
    add(space, BodyDef::kinematic().at(xy(x, 1.6)).velocity(vec2(3, 0)), ShapeDef::rectangle(1, 3));
}

#[test]
fn a_pusher_and_a_wall_of_boxes_run_alike_from_every_save() {
    let mut space = earth();
    add_floor(&mut space);
    add_wall_of_boxes(&mut space, 3, 4);
    add_pusher(&mut space, -2.0);
    let events = assert_every_save_runs_alike(space, 90);
    assert!(
        events.iter().any(|event| matches!(event, Event::Begin { speed, .. } if *speed > fx!(2.9)))
    );
}

#[test]
fn sleepers_springs_and_a_ball_in_a_sensor_run_alike_from_every_save() {
    let mut space =
        Space::new(Settings { sleep_after: Some(fx!(0.2)), ..earth_settings() }).unwrap();
    let floor = add_floor(&mut space);
    let boxes = add_wall_of_boxes(&mut space, 2, 2);
    add_pusher(&mut space, -5.0);
    let bob = add(&mut space, at(20.0, 5.0), ShapeDef::circle(fx!(0.5)));
    let spring =
        DampedSpring { anchor_a: vec2(20, 8), stiffness: wide!(20), ..DampedSpring::default() };
    space.add_joint(JointDef::new(floor, bob, spring)).unwrap();
    add(&mut space, BodyDef::fixed().at(vec2(30, 0)), ShapeDef::circle(4).sensor());
    add(&mut space, at(30.0, 1.0), ShapeDef::circle(fx!(0.5)));

    let mut ahead = space.clone();
    let asleep_after = |ticks| {
        run(&mut ahead, ticks);
        ahead.body(boxes[0]).unwrap().is_sleeping()
    };
    assert_eq!([60, 40].map(asleep_after), [true, false]);
    let events = assert_every_save_runs_alike(space, 100);
    assert_eq!(
        events.iter().filter(|event| matches!(event, Event::Begin { b, .. } if b.sensor)).count(),
        1
    );
}

#[test]
fn rolling_back_seven_ticks_after_wrong_inputs_leaves_no_trace() {
    let mut straight = earth();
    add_floor(&mut straight);
    let place = |index: i32| {
        at(
            f64::from(index % 25) * 0.99 + f64::from(index / 25 % 2) * 0.3,
            f64::from(index / 25) + 0.5,
        )
    };
    let balls: Vec<_> = (0..500)
        .map(|index| add(&mut straight, place(index), ShapeDef::circle(fx!(0.5))))
        .collect();
    let play = |space: &mut Space, seed: u64| {
        let mut rng = Rng::new(seed, 0, space.tick());
        let (ball, push) = (balls[rng.below(500) as usize], wide_vec2(rng.int_in(-20..=20), 20));
        space.body_mut(ball).unwrap().apply_impulse(push);
        space.step();
    };
    let answers = |space: &Space| {
        let (from, to) = (vec2(-5, 1), vec2(30, 9));
        (
            space.box_query(Aabb::new(from, to), Query::ALL),
            space.segment_query(from, to, 0, Query::ALL),
        )
    };

    let (mut rolled, mut ring) = (straight.clone(), RollbackRing::new(8));
    for tick in 0..40 {
        ring.save(tick, &rolled);
        (0..7).for_each(|_| play(&mut rolled, 1));
        ring.restore(tick, &mut rolled).unwrap();
        play(&mut rolled, 0);
        play(&mut straight, 0);
        assert_eq!(rolled.checksum(), straight.checksum());
        assert_eq!(answers(&rolled), answers(&straight));
    }
    assert_eq!(ring.restore(31, &mut rolled), Err(NotSaved(31)));
}

#[test]
fn a_loaded_space_gives_the_same_handles_and_refuses_the_old_ones() {
    let mut space = earth();
    let old = add_wall_of_boxes(&mut space, 10, 1);
    [7, 2, 5].into_iter().for_each(|index| space.remove_body(old[index]).unwrap());
    let mut loaded = Space::from_bytes(&space.to_bytes()).unwrap();
    assert_eq!(add_wall_of_boxes(&mut space, 4, 1), add_wall_of_boxes(&mut loaded, 4, 1));
    assert_eq!(space.to_bytes(), loaded.to_bytes());
    for removed in [7, 2, 5].map(|index| old[index]) {
        assert_eq!(loaded.body(removed).err(), Some(Error::StaleBody(removed)));
    }
}

#[test]
fn restoring_undoes_removals_additions_and_changes() {
    let mut space = earth();
    add_floor(&mut space);
    let boxes = add_wall_of_boxes(&mut space, 2, 2);
    let joint = space.add_joint(JointDef::new(boxes[0], boxes[1], Pin::default())).unwrap();
    let shape = space.body(boxes[2]).unwrap().shapes().next().unwrap().id();
    run(&mut space, 10);
    let (bytes, mut ring) = (space.to_bytes(), RollbackRing::new(1));
    ring.save(10, &space);

    for from_bytes in [false, true] {
        space.remove_body(boxes[0]).unwrap();
        let spawned = add(&mut space, at(0.0, 9.0), unit_box());
        space.update_shape(shape, |shape| shape.friction = fx!(0.1)).unwrap();
        run(&mut space, 5);
        if from_bytes {
            space.restore(&bytes).unwrap()
        } else {
            ring.restore(10, &mut space).unwrap()
        }

        assert_eq!(space.to_bytes(), bytes);
        assert_eq!(space.joint(joint).unwrap().a().id(), boxes[0]);
        assert_eq!(space.shape(shape).unwrap().def().friction, fx!(0.5));
        assert!(space.body(spawned).is_err());
    }
}

#[test]
fn corrupt_bytes_leave_a_live_space_untouched() {
    let mut space = earth();
    add_floor(&mut space);
    add_wall_of_boxes(&mut space, 2, 2);
    let old = space.to_bytes();
    run(&mut space, 10);
    let now = space.to_bytes();
    for place in 0..old.len() {
        let mut flipped = old.clone();
        flipped[place] ^= 1 << (place % 8);
        for bytes in [&flipped, &old[..place]] {
            assert_matches!(space.restore(bytes), Err(LoadError::Damaged | LoadError::NotASpace));
        }
    }
    assert_eq!(space.to_bytes(), now);
}

#[test]
fn keyed_boxes_fall_alike_in_any_order_and_in_a_used_space() {
    let fall = |mut space: Space, keys: &[u32]| {
        add(&mut space, BodyDef::fixed().key(100), ShapeDef::rectangle(400, 1).friction(1));
        for &key in keys {
            let body = at(
                f64::from(key % 4) * 1.1 + f64::from(key) * 0.03,
                2.0 + f64::from(key / 4) * 1.3,
            );
            add(
                &mut space,
                body.key(key.into()).spin(key as i32 % 3),
                unit_box().friction(fx!(0.5)),
            );
        }
        run(&mut space, 300);
        (Vec::from_iter(space.bodies().map(|body| body.def())), space.checksum())
    };
    let mut keys: Vec<u32> = (0..32).collect();
    let forwards = fall(earth(), &keys);
    keys.reverse();
    assert_eq!(fall(earth(), &keys), forwards);
    for seed in 0..20 {
        Rng::new(seed, 0, 0).shuffle(&mut keys);
        assert_eq!(fall(earth(), &keys), forwards);
    }

    let mut used = earth();
    let earlier = [vec![add_floor(&mut used)], add_wall_of_boxes(&mut used, 7, 7)].concat();
    run(&mut used, 50);
    earlier.into_iter().for_each(|body| used.remove_body(body).unwrap());
    assert_eq!(fall(used, &keys), forwards);
}

#[test]
fn a_space_can_be_cloned_and_shared_between_threads() {
    fn stepped_elsewhere<T: Clone + Send + Sync>(shared: &T, step: fn(&mut T)) -> T {
        let work = || {
            let mut own = shared.clone();
            step(&mut own);
            own
        };
        std::thread::scope(|scope| scope.spawn(work).join().unwrap())
    }
    let mut space = earth();
    add_wall_of_boxes(&mut space, 2, 2);
    let copy = stepped_elsewhere(&space, Space::step);
    space.step();
    assert_eq!(copy.to_bytes(), space.to_bytes());
}

/// 800 boxes that have settled beside a map of `tiles` static shapes.
fn boxes_on_a_map(tiles: i32) -> Space {
    let mut space = earth();
    add_floor(&mut space);
    let map = space.add_body(BodyDef::fixed()).unwrap();
    for tile in 1..tiles {
        space.add_shape(map, unit_box().offset(vec2(tile % 100, -10 - tile / 100))).unwrap();
    }
    let boxes = add_wall_of_boxes(&mut space, 160, 5);
    space.add_joint(JointDef::new(boxes[0], boxes[1], Pin::default())).unwrap();
    run(&mut space, 60);
    space
}

#[test]
fn a_copy_shares_its_map() {
    let [small, large] = [100, 10_000].map(|tiles| {
        let space = boxes_on_a_map(tiles);
        allocation_counter::measure(|| drop(space.clone())).bytes_total
    });
    // One pointer for each page of 64 shapes.
    assert!(large - small <= 10_000 / 64 * 8, "{small} and {large} bytes");
}

#[test]
fn stepping_saving_and_rolling_back_do_not_allocate_once_warm() {
    for tiles in [100, 10_000] {
        let (mut space, mut ring) = (boxes_on_a_map(tiles), RollbackRing::new(8));
        let mut play = || {
            for _ in 0..10 {
                let tick = space.tick();
                ring.save(tick, &space);
                space.step();
                ring.restore(tick, &mut space).unwrap();
                space.step();
                std::hint::black_box(space.checksum());
            }
        };
        play();
        assert_eq!(allocation_counter::measure(play).count_total, 0);
    }
}
