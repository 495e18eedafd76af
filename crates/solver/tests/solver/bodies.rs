//! Mass, forces, damping and velocity rules, against Newton's laws.

use crate::common::*;
use fixmunk_math::{Fx, Rng, Vec2, Wide, WideVec2, fx, vec2, wide, wide_vec2};
use fixmunk_solver::limits::WORLD_EDGE;
use fixmunk_solver::{
    BodyDef, BodyKind, Handlers, Moment, Settings, ShapeDef, SimdLevel, Space, Velocity,
};
use std::f64::consts::PI;

/// The mass, moment and centre of gravity of a body with these shapes.
fn inertia(body: BodyDef, shapes: &[ShapeDef]) -> (f64, f64, Vec2) {
    let mut space = weightless();
    let id = space.add_body(body).unwrap();
    shapes.iter().for_each(|shape| _ = space.add_shape(id, shape.clone()).unwrap());
    let body = space.body(id).unwrap();
    (body.mass().to_f64(), body.moment().unwrap().to_f64(), body.center_of_gravity())
}

#[track_caller]
fn assert_inertia(found: (f64, f64, Vec2), mass: f64, moment: f64, centre: Vec2) {
    assert_near(found.0 / mass, 1.0, 1e-4);
    assert_near(found.1 / moment, 1.0, 1e-4);
    assert_eq!(found.2, centre);
}

#[test]
fn mass_moment_and_centre_come_from_the_shapes() {
    let free = BodyDef::dynamic();
    assert_inertia(
        inertia(free, &[ShapeDef::circle(2).density(3)]),
        12.0 * PI,
        24.0 * PI,
        Vec2::ZERO,
    );
    assert_inertia(inertia(free, &[ShapeDef::rectangle(30, 40)]), 1200.0, 25e4, Vec2::ZERO);
    let rod = ShapeDef::segment(vec2(0, 0), vec2(6, 0)).mass(2);
    assert_inertia(inertia(free, &[rod]), 2.0, 6.0, vec2(3, 0));
    let dumbbell =
        [unit_box().mass(3), unit_box().offset(vec2(4, 0)), ShapeDef::circle(9).density(0)];
    let moment = 4.0 / 6.0 + 3.0 + 9.0;
    assert_inertia(inertia(free, &dumbbell), 4.0, moment, Vec2::X);
    assert_inertia(inertia(free.mass(8), &dumbbell), 8.0, 2.0 * moment, Vec2::X);
    assert_inertia(inertia(free.moment(Moment::Given(wide!(7))), &dumbbell), 4.0, 7.0, Vec2::X);
    assert_inertia(
        inertia(free.center_of_gravity(Vec2::ZERO), &dumbbell),
        4.0,
        moment + 4.0,
        Vec2::ZERO,
    );
}

#[test]
fn a_shape_reports_its_own_share() {
    let mut space = weightless();
    let body = add(&mut space, at(5.0, 5.0), ShapeDef::rectangle(2, 4).offset(Vec2::X).density(3));
    let shape = space.shape(shape_of(&space, body)).unwrap();
    assert_eq!(
        (shape.area(), shape.mass(), shape.center_of_gravity()),
        (wide!(8), wide!(24), Vec2::X)
    );
    assert_near(shape.moment().to_f64(), 40.0, 1e-6);
    assert_eq!((shape.bounds().min, shape.bounds().max), (vec2(5, 3), vec2(7, 7)));
}

#[test]
fn a_body_spins_about_its_centre_of_gravity() {
    let mut space = weightless();
    let body = add(&mut space, at(0.0, 0.0).center_of_gravity(vec2(2, 0)).spin(Fx::PI), unit_box());
    run(&mut space, 60);
    assert_eq!(space.body(body).unwrap().world_center(), vec2(2, 0));
    assert_near(state(&space, body).x, 4.0, 1e-3);
}

#[test]
fn a_box_topples_only_if_its_centre_of_gravity_overhangs_and_it_can_turn() {
    for (x, moment, topples) in [
        (0.4, Moment::FromShapes, false),
        (0.6, Moment::FromShapes, true),
        (0.6, Moment::Infinite, false),
    ] {
        let mut space = earth();
        add_floor(&mut space);
        let body = at(0.0, 0.5).center_of_gravity(xy(x, 0.3)).moment(moment);
        let body = add(&mut space, body, unit_box().friction(1));
        run(&mut space, 120);
        assert_eq!(state(&space, body).angle.abs() > 0.01, topples, "{x} {moment:?}");
    }
}

#[test]
fn an_infinite_moment_keeps_its_spin_whatever_pushes_it() {
    let mut space = weightless();
    let body = add(&mut space, at(0.0, 0.0).moment(Moment::Infinite).spin(2), unit_box());
    let mut pushed = space.body_mut(body).unwrap();
    pushed.apply_impulse_at(wide_vec2(3, 0), vec2(0, 1));
    pushed.apply_torque(50);
    run(&mut space, 60);
    let body = space.body(body).unwrap();
    assert_eq!((body.spin(), body.angle().to_f64(), body.moment()), (fx!(2), 2.0, None));
    assert_eq!(body.kinetic_energy(), wide!(4.5));
}

#[test]
fn impulses_act_alike_at_every_mass() {
    for mass in [wide!(0.001), wide!(1), wide!(10000), wide!(100000000)] {
        let mut space = weightless();
        let body = add(&mut space, at(7.0, 7.0).mass(mass), unit_box());
        space.body_mut(body).unwrap().apply_impulse_at(wide_vec2(mass, 0), xy(7.0, 6.5));
        space.step();
        assert_near(state(&space, body).vx, 1.0, 1e-4);
        assert_near(state(&space, body).spin, 3.0, 1e-4);
        assert_near((space.body(body).unwrap().kinetic_energy() / mass).to_f64(), 0.5 + 0.75, 1e-4);
    }
}

#[test]
fn a_force_lasts_one_tick() {
    let mut space = weightless();
    let body = add(&mut space, at(0.0, 0.0).mass(2), unit_box());
    let mut pushed = space.body_mut(body).unwrap();
    pushed.apply_force(wide_vec2(0, 999));
    pushed.set_force(wide_vec2(60, 0));
    pushed.apply_force_at(wide_vec2(60, 0), xy(0.0, 0.5));
    assert_eq!((pushed.get().force(), pushed.get().torque()), (wide_vec2(120, 0), wide!(-30)));
    run(&mut space, 5);
    assert_near(state(&space, body).vx, 1.0, 1e-4);
    assert_near(state(&space, body).spin, -1.5, 1e-3);
}

#[test]
fn local_forces_and_impulses_turn_with_the_body() {
    let mut space = weightless();
    let body = add(&mut space, at(3.0, 4.0).angle(Fx::FRAC_PI_2), unit_box());
    let mut pushed = space.body_mut(body).unwrap();
    pushed.apply_impulse_at_local_point(wide_vec2(1, 0), xy(0.0, 0.5));
    pushed.apply_force_at_local_point(wide_vec2(0, 2), xy(0.5, 0.0));
    let body = pushed.get();
    assert!(body.force().to_vec2().distance(vec2(-2, 0)) < fx!(0.001));
    assert_near(body.torque().to_f64(), 1.0, 1e-3);
    assert!(body.velocity_at_local_point(xy(0.0, 0.5)).distance(xy(0.0, 2.5)) < fx!(0.001));
}

#[test]
fn gravity_scale_and_damping_belong_to_each_dynamic_body() {
    let mut space = Space::new(Settings { damping: Fx::HALF, ..earth_settings() }).unwrap();
    let thrown = |y| at(0.0, y).velocity(vec2(8, 0)).spin(8).gravity_scale(0);
    let bodies = [
        thrown(0.0),
        thrown(10.0).damping(Fx::HALF),
        thrown(20.0).spin_damping(fx!(0.25)),
        thrown(30.0).gravity_scale(1).with(|body| body.kind = BodyKind::Kinematic),
        thrown(40.0).gravity_scale(-2),
    ];
    let bodies = bodies.map(|body| add(&mut space, body, unit_box()));
    run(&mut space, 60);
    let rise = 20.0 * 0.5 / 2_f64.ln();
    let expected =
        [[4.0, 0.0, 4.0], [2.0, 0.0, 4.0], [4.0, 0.0, 1.0], [8.0, 0.0, 8.0], [4.0, rise, 4.0]];
    for (end, [vx, vy, spin]) in bodies.map(|body| state(&space, body)).into_iter().zip(expected) {
        assert_near(end.vx, vx, 1e-3);
        assert_near(end.vy, vy, vy / 100.0);
        assert_near(end.spin, spin, 1e-3);
    }
}

#[test]
fn max_speed_gives_a_terminal_velocity() {
    let mut space = earth();
    let body = add(&mut space, at(0.0, 0.0).with(|body| body.max_speed = Some(fx!(3))), unit_box());
    run(&mut space, 120);
    assert_near(state(&space, body).vy, -3.0 - 10.0 / 60.0, 1e-3);
}

#[test]
fn a_velocity_rule_keeps_a_moon_in_orbit() {
    let (mut space, mut handlers) = (weightless(), Handlers::new());
    let moon = add(&mut space, at(10.0, 0.0).velocity(vec2(0, 10)), unit_box());
    handlers.velocity_rule(moon, |body, usual, ()| {
        // The pull is spread over the tick, so it is taken at the middle of it.
        let place = body.position() + body.velocity() / 160;
        let pull = place.direction().unwrap().scale((wide!(1000) / place.length_squared()).to_fx());
        Velocity { linear: usual.linear - pull / 60, ..usual }
    });
    for _ in 0..1200 {
        run_with(&mut space, 1, &handlers, &mut ());
        assert_near(space.body(moon).unwrap().position().length().to_f64(), 10.0, 0.05);
    }
}

#[test]
fn a_velocity_rule_holds_in_the_tick_that_wakes_its_body() {
    let (mut space, mut handlers) = (earth(), Handlers::new());
    let floater = add(&mut space, at(0.0, 0.0), unit_box());
    handlers.velocity_rule(floater, |body, _, ()| Velocity {
        linear: body.velocity(),
        spin: body.spin(),
    });
    space.body_mut(floater).unwrap().sleep();
    add(
        &mut space,
        at(-1.5, 0.0).velocity(vec2(5, 0)).gravity_scale(0),
        ShapeDef::circle(Fx::HALF).mass(1),
    );
    run_with(&mut space, 30, &handlers, &mut ());
    assert_near(state(&space, floater).vx, 2.5, 0.01);
    assert_near(state(&space, floater).vy, 0.0, 1e-3);
    handlers.remove_velocity_rule(floater);
    run_with(&mut space, 6, &handlers, &mut ());
    assert_near(state(&space, floater).vy, -1.0, 0.01);
}

#[test]
fn a_velocity_rule_is_held_to_the_speed_limit_and_outlives_its_body() {
    let (mut space, mut handlers) = (earth(), Handlers::new());
    add_floor(&mut space);
    let body =
        add(&mut space, at(0.0, 0.5).velocity(Vec2::splat(Fx::MIN)).spin(Fx::MIN), unit_box());
    handlers
        .velocity_rule(body, |_, _, ()| Velocity { linear: Vec2::splat(Fx::MAX), spin: Fx::MAX });
    space.body_mut(body).unwrap().apply_torque(Wide::MAX);
    run_with(&mut space, 9, &handlers, &mut ());
    assert_eq!(space.body(body).unwrap().velocity(), vec2(400, 400));
    space.remove_body(body).unwrap();
    let heir = add(&mut space, at(0.0, 50.0), unit_box());
    run_with(&mut space, 6, &handlers, &mut ());
    assert_eq!(space.body(heir).unwrap().velocity(), vec2(0, -1));
}

#[test]
fn shapes_added_together_make_the_same_body_as_when_added_in_turn() {
    let beads =
        || (0..40).map(|i| ShapeDef::circle(num(0.1 + f64::from(i) / 50.0)).offset(vec2(i, i % 3)));
    let [mut together, mut in_turn] = [earth(), earth()];
    let [body, twin] = [&mut together, &mut in_turn]
        .map(|space| add(space, at(1.0, 2.0).angle(num(0.7)), unit_box()));
    let added: Vec<_> = beads().map(|bead| in_turn.add_shape(twin, bead).unwrap()).collect();

    let before = together.to_bytes();
    let refused = together.add_shapes(body, beads().chain([unit_box().key(7)])).unwrap_err();
    assert_eq!((refused.index, refused.cause), (40, fixmunk_solver::Error::RepeatedKey(7)));
    assert_eq!(together.to_bytes(), before);

    assert_eq!(together.add_shapes(body, beads()).unwrap(), added);
    assert_eq!(together.to_bytes(), in_turn.to_bytes());
}

#[test]
fn a_force_accelerates_any_mass_alike_either_way() {
    let mut rng = Rng::new(9, 0, 0);
    for _ in 0..2000 {
        let mass = Wide::from_raw(43 + (rng.next_u64() >> (13 + rng.below(51))) as i64);
        let force = mass * rng.fx_in(fx!(0.01)..fx!(1000));
        let [ahead, back] = [force, -force].map(|force| {
            let mut space = Space::new(Settings { tick_rate: 4, ..Settings::default() }).unwrap();
            let body = add(&mut space, BodyDef::dynamic().mass(mass), ShapeDef::circle(1));
            space.body_mut(body).unwrap().apply_force(wide_vec2(force, 0));
            space.step();
            space.body(body).unwrap().velocity().x
        });
        assert_eq!(ahead, -back);
        let expected = force.raw() as f64 / mass.raw() as f64 / 4.0;
        assert_near(ahead.to_f64(), expected, 2.5 * Fx::EPSILON.to_f64());
    }
}

#[test]
fn a_force_does_the_same_alone_in_a_crowd_and_with_a_torque() {
    let (mut rng, mut free_flights) = (Rng::new(10, 0, 0), 0);
    for level in (0..30).flat_map(|_| SimdLevel::available()) {
        let tick_rate = 1 + (rng.below(1000) >> rng.below(10)) as u32;
        let (substeps, gravity) = (1 + rng.below(32) as u32, vec2(0, -1));
        let length_unit = (rng.fx_in(fx!(0.1)..fx!(1000)) / (1 << rng.below(12))).max(fx!(0.1));
        let settings =
            Settings { tick_rate, substeps, length_unit, gravity, ..Settings::default() };
        let motions = |loads: &[(Wide, WideVec2)], torque: i32| {
            let mut space = Space::new(settings).unwrap();
            space.set_simd(level);
            let def = |mass| BodyDef::dynamic().mass(mass).moment(Moment::Infinite);
            let bodies: Vec<_> =
                loads.iter().map(|load| space.add_body(def(load.0)).unwrap()).collect();
            for _ in 0..10 {
                for (&body, &(_, force)) in bodies.iter().zip(loads) {
                    space.body_mut(body).unwrap().apply_force(force);
                    space.body_mut(body).unwrap().apply_torque(torque);
                }
                space.step();
            }
            let bodies = bodies.iter().map(|&body| space.body(body).unwrap());
            bodies.map(|body| (body.position(), body.velocity())).collect::<Vec<_>>()
        };
        // Some have no force, and some would pass the speed limit.
        let load = |_| {
            let mass = Wide::from_raw(43 + (rng.next_u64() >> (24 + rng.below(40))) as i64);
            let boost = [0, 1, 1, 1000][rng.below(4) as usize];
            let [x, y] = [(); 2].map(|()| mass * rng.fx_in(fx!(-1000)..fx!(1000)) * boost);
            (mass, wide_vec2(x, y))
        };
        let loads: Vec<_> = (0..150).map(load).collect();
        let together = motions(&loads, 0);
        assert_eq!(together, motions(&loads, 1));

        let (seconds, fastest) =
            (10.0 / f64::from(tick_rate), (length_unit.to_f64() * 400.0).min(30_000.0));
        // The solver works in a power of two of the space's units.
        let grain = Fx::EPSILON.to_f64() * (length_unit.to_f64() + 1.0) * 2.0;
        for (&(mass, force), &(position, velocity)) in loads.iter().zip(&together).step_by(7) {
            assert_eq!(motions(&[(mass, force)], 0), [(position, velocity)]);
            let axes =
                [(force.x, 0.0, position.x, velocity.x), (force.y, -1.0, position.y, velocity.y)];
            // The world's edge stops a body.
            for (force, gravity, _, speed) in
                axes.into_iter().filter(|axis| axis.2.abs() < WORLD_EDGE)
            {
                let free = (force.raw() as f64 / mass.raw() as f64 + gravity) * seconds;
                let tolerance = grain * (f64::from(substeps) + 10.0);
                assert_near(speed.to_f64(), free.clamp(-fastest, fastest), tolerance);
                free_flights += 1;
            }
        }
    }
    assert!(free_flights > 1000, "{free_flights}");
}
