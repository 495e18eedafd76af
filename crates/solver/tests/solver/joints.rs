//! Joints under load, against the laws of mechanics.

use crate::common::*;
use fixmunk_math::{Vec2, vec2, wide};
use fixmunk_solver::{
    BodyDef, DampedRotarySpring, DampedSpring, Gear, Groove, JointDef, JointKind, Pin, Pivot,
    Settings, ShapeDef, SimpleMotor, Slide, Space, Weld,
};

/// Kinetic plus potential energy, under a gravity of −10.
fn energy(space: &Space) -> f64 {
    let of = |body: fixmunk_solver::Body| {
        body.kinetic_energy().to_f64()
            + 10.0 * body.mass().to_f64() * body.world_center().y.to_f64()
    };
    space.bodies().filter(|body| body.moment().is_some()).map(of).sum()
}

#[test]
fn a_light_chain_holds_a_heavy_bob() {
    for (roped, substeps, most) in [(true, 4, 10.1), (false, 4, 11.3), (false, 8, 10.8)] {
        let mut space = Space::new(Settings { substeps, ..earth_settings() }).unwrap();
        let ceiling = space.add_body(BodyDef::fixed()).unwrap();
        let (mut last, mut anchor_a) = (ceiling, Vec2::ZERO);
        for link in 0..20 {
            let shape = ShapeDef::rectangle(num(0.5), num(0.1)).group(1);
            let body =
                add(&mut space, at(0.25 + 0.5 * f64::from(link), 0.0).mass(wide!(0.1)), shape);
            space
                .add_joint(JointDef::new(last, body, Pivot { anchor_a, anchor_b: xy(-0.25, 0.0) }))
                .unwrap();
            (last, anchor_a) = (body, xy(0.25, 0.0));
        }
        let bob = add(&mut space, at(10.0, 0.0).mass(10), ShapeDef::circle(num(0.5)).group(1));
        space.add_joint(JointDef::new(last, bob, Pivot { anchor_a, ..Pivot::default() })).unwrap();
        if roped {
            space
                .add_joint(JointDef::new(
                    ceiling,
                    bob,
                    Slide { max: 10.into(), ..Slide::default() },
                ))
                .unwrap();
        }
        let (mut reach, mut highest) = (0.0_f64, 0.0_f64);
        for _ in 0..1200 {
            space.step();
            let now = state(&space, bob);
            (reach, highest) = (reach.max(now.x.hypot(now.y)), highest.max(energy(&space)));
        }
        // The bob can drop 10 m, and the links half that.
        assert!(
            reach <= most && highest < 11.0,
            "roped {roped}, {substeps} substeps: {reach} m, {highest} J"
        );
    }
}

#[test]
fn a_pendulum_keeps_its_energy() {
    let rod = xy(-1.0, 0.0);
    let kinds: [(JointKind, f64); 4] = [
        (Pin::default().into(), 0.1),
        (Slide { max: 1.into(), ..Slide::default() }.into(), 0.1),
        (Pivot { anchor_b: rod, ..Pivot::default() }.into(), 0.05),
        (Pivot { anchor_b: rod, ..Pivot::default() }.into(), 0.4),
    ];
    for (kind, radius) in kinds {
        let mut space = earth();
        let ceiling = space.add_body(BodyDef::fixed()).unwrap();
        let bob = add(&mut space, at(1.0, 0.0).mass(1), ShapeDef::circle(num(radius)));
        space.add_joint(JointDef::new(ceiling, bob, kind)).unwrap();
        for tick in 0..1200 {
            space.step();
            // It can drop by 10 J.
            assert!(
                (-0.5..0.1).contains(&energy(&space)),
                "{kind:?}, tick {tick}: {} J",
                energy(&space)
            );
        }
    }
}

#[test]
fn an_undamped_spring_keeps_its_period_and_amplitude() {
    let mut space = weightless();
    let wall = space.add_body(BodyDef::fixed()).unwrap();
    let body = add(&mut space, at(3.0, 0.0), unit_box());
    let spring = DampedSpring {
        rest_length: 2.into(),
        stiffness: wide!(39.4784176),
        ..DampedSpring::default()
    };
    space.add_joint(JointDef::new(wall, body, spring)).unwrap();
    run(&mut space, 600);
    assert_near(state(&space, body).x, 3.0, 0.005);
}

#[test]
fn a_spring_too_stiff_for_the_substep_stays_calm() {
    for stiffness in [wide!(50000), wide!(300000), wide!(1000000000)] {
        let mut space = earth();
        let ceiling = space.add_body(BodyDef::fixed()).unwrap();
        let body = add(&mut space, at(0.0, -2.1), unit_box());
        let spring = DampedSpring { rest_length: 2.into(), stiffness, ..DampedSpring::default() };
        space.add_joint(JointDef::new(ceiling, body, spring)).unwrap();
        run(&mut space, 120);
        assert_near(state(&space, body).y, -2.0, 0.001);
    }
}

#[test]
fn a_rotary_spring_reports_the_change_in_angular_momentum() {
    for angle in [0.5, -0.5] {
        let mut space = weightless();
        let wall = space.add_body(BodyDef::fixed()).unwrap();
        let body = add(&mut space, at(0.0, 0.0).angle(num(angle)).mass(3), unit_box());
        let spring = DampedRotarySpring {
            stiffness: wide!(40),
            damping: wide!(1),
            ..DampedRotarySpring::default()
        };
        let joint = space.add_joint(JointDef::new(wall, body, spring)).unwrap();
        space.step();
        let momentum = 0.5 * state(&space, body).spin;
        assert!(momentum * angle < -0.1);
        assert_near(space.joint(joint).unwrap().impulse().angular.to_f64(), momentum, 1e-4);
    }
}

#[test]
fn a_joint_reports_the_weight_that_hangs_from_it() {
    let kinds: [JointKind; 2] =
        [Pin::default().into(), Pivot { anchor_b: vec2(0, 1), ..Pivot::default() }.into()];
    for kind in kinds {
        let mut space = earth();
        let ceiling = space.add_body(BodyDef::fixed()).unwrap();
        let body = add(&mut space, at(0.0, -1.0).mass(5), unit_box());
        let joint = space.add_joint(JointDef::new(ceiling, body, kind)).unwrap();
        run(&mut space, 60);
        assert_near(space.joint(joint).unwrap().impulse().linear.y.to_f64() * 60.0, 50.0, 0.05);
    }
}

#[test]
fn a_geared_pair_turns_for_two_hours_without_slipping() {
    for driven in [false, true] {
        let mut space = weightless();
        let frame = space.add_body(BodyDef::fixed()).unwrap();
        let wheels = [(0.0, 10), (3.0, -5)]
            .map(|(x, spin)| add(&mut space, at(x, 0.0).spin(spin), ShapeDef::circle(1)));
        space
            .add_joint(JointDef::new(
                wheels[0],
                wheels[1],
                Gear { phase: 0.into(), ratio: (-2).into() },
            ))
            .unwrap();
        if driven {
            space
                .add_joint(JointDef::new(wheels[0], frame, SimpleMotor { rate: 10.into() }))
                .unwrap();
        }
        run(&mut space, 2 * 3600 * 60);
        let [fast, slow] = wheels.map(|wheel| state(&space, wheel));
        assert_near(fast.angle, 72_000.0, 72.0);
        assert_near(slow.angle * -2.0, fast.angle, 1e-3);
    }
}

#[test]
fn a_peg_stays_in_a_tumbling_groove() {
    let mut space = weightless();
    let rail = add(
        &mut space,
        at(0.0, 0.0).velocity(xy(0.5, -1.0)).spin(1).mass(3),
        ShapeDef::circle(1).group(1),
    );
    let bead = add(&mut space, at(2.0, -0.5).velocity(xy(-0.5, 2.0)).spin(-2), unit_box().group(1));
    let groove = Groove { groove_a: vec2(-3, 0), groove_b: vec2(3, 0), anchor_b: xy(0.0, 0.5) };
    let joint = space.add_joint(JointDef::new(rail, bead, groove)).unwrap();
    for _ in 0..300 {
        space.step();
        let peg = space
            .body(rail)
            .unwrap()
            .world_to_local(space.joint(joint).unwrap().world_anchors()[1]);
        assert!(peg.y.abs() < num(0.002) && peg.x.abs() < num(3.002), "{peg}");
    }
}

#[test]
fn a_free_jointed_pair_keeps_its_momentum() {
    let (anchor_a, anchor_b) = (xy(1.0, 0.5), xy(-1.0, 0.5));
    let kinds: [JointKind; 2] =
        [Pivot { anchor_a, anchor_b }.into(), Pin { anchor_a, ..Pin::default() }.into()];
    for (kind, substeps) in kinds.into_iter().flat_map(|kind| [(kind, 4), (kind, 32)]) {
        let mut space = Space::new(Settings { substeps, ..Settings::default() }).unwrap();
        let a = add(
            &mut space,
            at(0.0, 0.0).velocity(xy(0.5, -1.0)).spin(1).mass(3),
            unit_box().group(1),
        );
        let b = add(&mut space, at(2.0, 0.0).velocity(xy(-0.5, 2.0)).spin(-2), unit_box().group(1));
        space.add_joint(JointDef::new(a, b, kind)).unwrap();
        run(&mut space, 600);
        let [a, b] = [a, b].map(|body| state(&space, body));
        assert_near(3.0 * a.vx + b.vx, 1.0, 0.03);
        assert_near(3.0 * a.vy + b.vy, -1.0, 0.03);
    }
}

#[test]
fn a_spring_keeps_its_law_however_far_it_is_stretched() {
    // It swings through 90 m each way, from far past what the lanes hold to well within it.
    let mut space = weightless();
    let post = space.add_body(BodyDef::fixed()).unwrap();
    let bob = add(&mut space, at(90.0, 0.0), unit_box());
    let spring = DampedSpring { stiffness: wide!(16), ..DampedSpring::default() };
    space.add_joint(JointDef::new(post, bob, spring)).unwrap();
    for tick in 1..=200 {
        // A copy plans its joints afresh.
        let mut copy = space.clone();
        space.step();
        copy.step();
        assert_eq!(copy.checksum(), space.checksum());
        assert_near(state(&space, bob).x, 90.0 * (4.0 * f64::from(tick) / 60.0).cos(), 1.0);
    }
}

#[test]
fn each_weld_of_a_cantilever_bears_the_weight_and_the_moment_beyond_it() {
    let mut space = earth();
    let mut last = space.add_body(BodyDef::fixed()).unwrap();
    let welds = [0.0, 1.0, 2.0].map(|x| {
        let link = add(&mut space, at(x + 0.5, 0.0), unit_box().group(1));
        let [a, b] = [std::mem::replace(&mut last, link), link];
        let weld = Weld::at(space.body(a).unwrap(), space.body(b).unwrap(), xy(x, 0.0));
        space.add_joint(JointDef::new(a, b, weld)).unwrap()
    });
    run(&mut space, 600);
    for (weld, links) in welds.into_iter().zip([3.0, 2.0, 1.0]) {
        let impulse = space.joint(weld).unwrap().impulse();
        assert_near(impulse.linear.y.to_f64() * 60.0, 10.0 * links, 0.05);
        assert_near(impulse.angular.to_f64() * 60.0, 5.0 * links * links, 0.05);
    }
    assert_near(state(&space, last).y, 0.0, 0.02);
}
