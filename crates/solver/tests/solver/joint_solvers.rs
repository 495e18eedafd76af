//! Joints in 32-bit lanes, against the same joints in 64 bits.

use crate::common::*;
use fixmunk_math::{Fx, Rng, Vec2, Wide, fx, vec2};
use fixmunk_solver::{
    BodyDef, BodyId, BodyKind, DampedRotarySpring, DampedSpring, Gear, Groove, JointDef, JointKind,
    Pin, Pivot, Prismatic, RotaryLimit, Settings, ShapeDef, SimpleMotor, Slide, Space, Weld,
};

const KINDS: u64 = 11;

/// Two moving boxes, or one and a static or kinematic one, `metre` apart.
fn pair(rng: &mut Rng, space: &mut Space, metre: i32) -> [BodyId; 2] {
    let first = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][rng.below(3) as usize];
    [(first, 0), (BodyKind::Dynamic, metre)].map(|(kind, x)| {
        let [turn, spin, across, up] = [(); 4].map(|()| rng.fx_in(-Fx::ONE..Fx::ONE));
        let [mass, width, height] = [(); 3].map(|()| rng.fx_in(fx!(0.6)..fx!(2)));
        let speed = if kind == BodyKind::Static { 0 } else { 3 };
        let def = BodyDef::new(kind).at(vec2(x, 0)).angle(turn / 5).mass(mass * mass);
        let def = def.velocity(vec2(across, up) * (speed * metre)).spin(spin * speed);
        add(space, def, ShapeDef::rectangle(width * metre, height * metre).group(1))
    })
}

fn joint(kind: u64, rng: &mut Rng, space: &Space, [a, b]: [BodyId; 2], metre: i32) -> JointKind {
    let [a, b] = [a, b].map(|body| space.body(body).unwrap());
    let [x, y, share] = [(); 3].map(|()| rng.fx_in(fx!(0.1)..fx!(0.4)));
    let Pivot { anchor_a, anchor_b } = Pivot::at(a, b, vec2(x + x, y) * metre);
    let (track, apart) = (rng.direction().scale(share * metre), Vec2::ZERO);
    let (stiffness, damping) = (Wide::from(share * 800), Wide::from(y * 3));
    let (play, area) = (share * metre, metre * metre);
    match kind {
        0 => Pin { anchor_a, anchor_b: apart, distance: None }.into(),
        1 => Slide { anchor_a, anchor_b: apart, min: play / 4, max: play * 3 }.into(),
        2 => DampedSpring { anchor_a, anchor_b: apart, rest_length: play * 2, stiffness, damping }
            .into(),
        3 => Pivot { anchor_a, anchor_b }.into(),
        4 => Weld { anchor_a, anchor_b, angle: None }.into(),
        5 => Groove { groove_a: anchor_a - track, groove_b: anchor_a + track, anchor_b }.into(),
        6 => {
            Prismatic { anchor_a, anchor_b, axis: track, min: Some(-play), max: None, angle: None }
                .into()
        }
        7 => RotaryLimit { min: -x * 2, max: y * 2 }.into(),
        8 => Gear { phase: Fx::ZERO, ratio: share * 6 }.into(),
        9 => SimpleMotor { rate: (x - y) * 20 }.into(),
        _ => DampedRotarySpring {
            rest_angle: x,
            stiffness: stiffness / 4 * area,
            damping: damping * area,
        }
        .into(),
    }
}

/// Where body `b` ends, and the joint's last impulse, in metres.
fn outcome(seed: u64, in_lanes: bool) -> [f64; 6] {
    let mut rng = Rng::new(seed, 0, 0);
    let (metre, substeps) = ([1, 20, 100][rng.below(3) as usize], 2 << rng.below(4));
    let (gravity, length_unit) = (vec2(0, -10 * metre), metre.into());
    let mut space =
        Space::new(Settings { gravity, length_unit, substeps, ..Settings::default() }).unwrap();
    let [a, b] = pair(&mut rng, &mut space, metre);
    // A body's joints leave the lanes once they have taken all 64 colours. These have no strength.
    for _ in 0..if in_lanes { 0 } else { 64 } {
        space.add_joint(JointDef::new(a, b, SimpleMotor::default()).max_force(0)).unwrap();
    }
    let mut def = JointDef::new(a, b, joint(seed % KINDS, &mut rng, &space, [a, b], metre));
    if rng.below(3) == 0 {
        let lever = if def.properties.kind.is_rotary() { metre } else { 1 };
        def = def.max_force(Wide::from(rng.fx_in(fx!(10)..fx!(80))) * (metre * lever));
        def = def.max_bias(rng.fx_in(-Fx::ONE..fx!(2)).max(Fx::ZERO) * (metre / lever));
    }
    let joint = space.add_joint(def).unwrap();
    run(&mut space, 20);
    let (end, impulse, metre) =
        (state(&space, b), space.joint(joint).unwrap().impulse(), f64::from(metre));
    let [x, y, angular] =
        [impulse.linear.x, impulse.linear.y, impulse.angular].map(|part| part.to_f64() / metre);
    [end.x / metre, end.y / metre, end.angle, x, y, angular / metre]
}

#[test]
fn every_kind_of_joint_moves_alike_in_lanes_and_in_64_bits() {
    let mut kinds_that_differ = std::collections::BTreeSet::new();
    for seed in 0..40 * KINDS {
        let (lanes, block) = (outcome(seed, true), outcome(seed, false));
        let apart = |(a, b): (&f64, f64)| (a - b).abs() / b.abs().max(0.4);
        let widest = lanes.iter().zip(block).map(apart).fold(0.0, f64::max);
        // A spring's damper is tuned once a tick in lanes, and once a substep in 64 bits.
        let share = if seed % KINDS == 2 { 0.05 } else { 0.01 };
        assert!(widest <= share, "seed {seed}: {lanes:?} against {block:?}");
        kinds_that_differ.extend((widest > 0.0).then_some(seed % KINDS));
    }
    assert_eq!(kinds_that_differ.len() as u64, KINDS, "some kind never ran in lanes");
}
