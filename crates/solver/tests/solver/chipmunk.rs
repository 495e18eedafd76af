//! Each of Chipmunk's ten joints moves as it does in Chipmunk, which was recorded in very fine
//! steps by `fixtures/chipmunk/record.py`.

use std::collections::BTreeMap;

use fixmunk_math::{Fx, Rot, Vec2, Wide, vec2};
use fixmunk_solver::{BodyDef, JointDef, JointKind, JointProperties, Moment, Settings, Space};
use serde::Deserialize;

const RECORDINGS: &str = include_str!("../../../../fixtures/chipmunk/trajectories.jsonl");

/// Both engines integrate to first order, so at equal rates their errors are of one size. fixmunk
/// may stray twice as far as Chipmunk does at its substep rate, plus 5 mm or 5 mrad.
fn tolerance(chipmunk_error: f64) -> f64 {
    2.0 * chipmunk_error + 0.005
}

/// How far Chipmunk's own peg leaves its groove in a recording that starts on it. Chipmunk solves
/// the groove as a pivot and drops part of the impulse, which no smaller step mends. It is 17 mm for
/// the tumbling pair. `joints::a_peg_stays_in_a_tumbling_groove` shows that fixmunk's stays in.
fn groove_error(recording: &Recording) -> f64 {
    let JointKind::Groove(groove) = recording.setup.joint else { return 0.0 };
    let along = (groove.groove_b - groove.groove_a).direction().unwrap();
    let aside = |pose: &[f64; 6]| {
        let [xa, ya, a, xb, yb, b] = pose.map(Fx::from_f64);
        let peg = vec2(xb - xa, yb - ya) + Rot::from_angle(b).rotate(groove.anchor_b);
        along.cross(Rot::from_angle(a).unrotate(peg) - groove.groove_a).abs().to_f64()
    };
    let starts_on_it = aside(&recording.poses[0]) < 0.1;
    if starts_on_it { recording.poses.iter().map(aside).fold(0.0, f64::max) } else { 0.0 }
}

#[derive(Deserialize)]
struct Recording {
    setup: Setup,
    ticks_a_sample: u32,
    /// By the number of substeps.
    chipmunk_errors: BTreeMap<u32, f64>,
    /// x, y and angle of `a`, then of `b`.
    poses: Vec<[f64; 6]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Setup {
    name: String,
    kind: String,
    joint: JointKind,
    a: Body,
    b: Body,
    gravity: Vec2,
    torque: Wide,
    max_force: Option<Wide>,
    max_bias: Option<Fx>,
    error_bias: Option<Wide>,
}

#[derive(Deserialize)]
struct Body {
    position: Vec2,
    angle: Fx,
    velocity: Vec2,
    spin: Fx,
    mass: Option<Wide>,
    moment: Wide,
}

impl Body {
    fn def(&self) -> BodyDef {
        let dynamic = |mass| BodyDef::dynamic().mass(mass).moment(Moment::Given(self.moment));
        let def = self.mass.map_or_else(BodyDef::fixed, dynamic);
        def.at(self.position).angle(self.angle).velocity(self.velocity).spin(self.spin)
    }
}

/// The greatest difference from the recording in any coordinate of any sample.
fn greatest_error(recording: &Recording, substeps: u32) -> f64 {
    let Setup { gravity, torque, max_force, max_bias, error_bias, .. } = recording.setup;
    let mut space = Space::new(Settings { gravity, substeps, ..Settings::default() }).unwrap();
    let [a, b] =
        [&recording.setup.a, &recording.setup.b].map(|body| space.add_body(body.def()).unwrap());
    let mut joint = JointDef::new(a, b, recording.setup.joint);
    joint.properties = JointProperties { max_force, max_bias, error_bias, ..joint.properties };
    space.add_joint(joint).unwrap();

    let mut greatest = 0.0_f64;
    for expected in &recording.poses {
        for _ in 0..recording.ticks_a_sample {
            space.body_mut(b).unwrap().apply_torque(torque);
            space.step();
        }
        let actual = [a, b].map(|id| space.body(id).unwrap()).map(|body| {
            [body.position().x.to_f64(), body.position().y.to_f64(), body.angle().to_f64()]
        });
        let errors =
            actual.as_flattened().iter().zip(expected).map(|(ours, theirs)| (ours - theirs).abs());
        greatest = errors.fold(greatest, f64::max);
    }
    greatest
}

fn assert_matches_chipmunk(kind: &str) {
    let all = RECORDINGS.lines().map(|line| serde_json::from_str::<Recording>(line).unwrap());
    let recordings: Vec<_> = all.filter(|recording| recording.setup.kind == kind).collect();
    assert!(recordings.len() >= 3);
    let mut mismatches = Vec::new();
    for recording in &recordings {
        for (&substeps, &chipmunk_error) in &recording.chipmunk_errors {
            let (error, allowed) = (
                greatest_error(recording, substeps),
                tolerance(chipmunk_error) + groove_error(recording),
            );
            let outcome = format!(
                "{}, {substeps} substeps: {error:.4} of {allowed:.4}",
                recording.setup.name
            );
            println!("{outcome}");
            mismatches.extend((error > allowed).then_some(outcome));
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

macro_rules! matches_chipmunk {
    ($($test:ident: $kind:ident),* $(,)?) => {$(
        #[test]
        fn $test() {
            assert_matches_chipmunk(stringify!($kind));
        }
    )*};
}

matches_chipmunk! {
    a_pin_moves_as_in_chipmunk: Pin,
    a_slide_moves_as_in_chipmunk: Slide,
    a_pivot_moves_as_in_chipmunk: Pivot,
    a_groove_moves_as_in_chipmunk: Groove,
    a_damped_spring_moves_as_in_chipmunk: DampedSpring,
    a_damped_rotary_spring_moves_as_in_chipmunk: DampedRotarySpring,
    a_rotary_limit_moves_as_in_chipmunk: RotaryLimit,
    a_ratchet_moves_as_in_chipmunk: Ratchet,
    a_gear_moves_as_in_chipmunk: Gear,
    a_simple_motor_moves_as_in_chipmunk: SimpleMotor,
}
