//! Joints that are pulled, spun or crowded to the ends of the solver's ranges.

use crate::common::*;
use fixmunk_math::{Fx, Vec2, fx, vec2, wide};
use fixmunk_solver::{
    BodyDef, BodyId, JointDef, JointKind, Pin, Pivot, RotaryLimit, Settings, ShapeDef, SimdLevel,
    SimpleMotor, Slide, Space, Weld,
};

/// A weightless space on the lanes that check for overflow, with its ground and a disc.
fn rig(tick_rate: u32, substeps: u32, disc: BodyDef) -> (Space, BodyId, BodyId) {
    let settings = Settings { tick_rate, substeps, ..*weightless().settings() };
    let mut space = Space::new(settings).unwrap();
    space.set_simd(SimdLevel::Scalar);
    let ground = space.add_body(BodyDef::fixed()).unwrap();
    let disc = add(&mut space, disc, ShapeDef::circle(1));
    (space, ground, disc)
}

fn spinning(spin: i32) -> BodyDef {
    BodyDef { spin: spin.into(), ..BodyDef::default() }
}

#[test]
fn many_joints_that_fight_over_one_body_stay_in_range() {
    let kinds: [fn(i32) -> JointKind; 4] = [
        |way| SimpleMotor { rate: Fx::from(100 * way) }.into(),
        |way| Pivot { anchor_a: vec2(10 * way, 0), anchor_b: vec2(0, 1) }.into(),
        |way| Weld { anchor_a: vec2(10 * way, 0), anchor_b: vec2(0, 1), angle: None }.into(),
        |way| {
            Pin { anchor_a: vec2(10 * way, 0), anchor_b: vec2(0, 1), distance: Some(Fx::ONE) }
                .into()
        },
    ];
    for (kind, count) in kinds.into_iter().flat_map(|kind| [(kind, 44), (kind, 100)]) {
        let (mut space, ground, hub) = rig(60, 4, BodyDef::default());
        for index in 0..count {
            let way = if index < count / 2 { 1 } else { -1 };
            space.add_joint(JointDef::new(ground, hub, kind(way))).unwrap();
        }
        let mut vector = space.clone();
        vector.set_simd(SimdLevel::Avx512);
        run(&mut space, 300);
        run(&mut vector, 300);
        assert_eq!(space.checksum(), vector.checksum());
    }
}

#[test]
fn a_fast_wheel_turns_freely_between_distant_stops() {
    for substeps in [4, 11, 32] {
        let (mut space, ground, wheel) = rig(60, substeps, spinning(390));
        let limit = RotaryLimit { min: fx!(-100), max: fx!(100) };
        space.add_joint(JointDef::new(ground, wheel, limit)).unwrap();
        run(&mut space, 10);
        assert_near(state(&space, wheel).spin, 390.0, 0.001);
        run(&mut space, 20);
        assert_near(space.body(wheel).unwrap().angle().to_fx().to_f64(), 100.0, 0.01);
    }
}

#[test]
fn a_wheel_far_past_its_stop_is_free_to_turn_back() {
    for way in [-1, 1] {
        let (mut space, ground, wheel) = rig(60, 4, spinning(5 * way));
        let limit = RotaryLimit { min: Fx::from(50 * way - 1), max: Fx::from(50 * way + 1) };
        let mut joint = JointDef::new(ground, wheel, limit);
        joint.properties.max_bias = Some(Fx::ZERO);
        space.add_joint(joint).unwrap();
        run(&mut space, 10);
        assert_near(state(&space, wheel).spin, f64::from(5 * way), 0.001);
    }
}

#[test]
fn a_weak_tether_pulls_along_its_line_however_far_it_is_dragged() {
    for (tick_rate, substeps) in [(60, 4), (240, 8), (1000, 8)] {
        let (mut space, ground, disc) =
            rig(tick_rate, substeps, BodyDef::default().velocity(vec2(150, 50)));
        let (anchor_a, anchor_b) = (Vec2::ZERO, Vec2::ZERO);
        let tether = Slide { anchor_a, anchor_b, min: Fx::ZERO, max: Fx::HALF };
        let mut joint = JointDef::new(ground, disc, tether);
        joint.properties.max_force = Some(wide!(300));
        space.add_joint(joint).unwrap();
        // Out to 130 m and most of the way back. A copy plans its joints afresh on every tick.
        for _ in 0..3 * tick_rate {
            let mut copy = space.clone();
            space.step();
            copy.step();
            assert_eq!(space.checksum(), copy.checksum());
        }
        let end = state(&space, disc);
        assert!((20.0..60.0).contains(&end.x), "{end:?}");
        assert_near(end.y, end.x / 3.0, 0.3);
    }
}
