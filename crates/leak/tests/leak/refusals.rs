//! Bad definitions, bad saves, and values at the limits.

use fixmunk_leak::{Falloff, LeakDef, LeakError, Leaks, Pulse, Tank, Turbulence, limits};
use fixmunk_math::{Angle, Fx, Vec2, Wide, fx, vec2};
use fixmunk_solver::{BodyDef, Settings, ShapeDef};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::rig::{Rig, pipe, seeded};

#[test]
fn a_bad_definition_is_refused_by_the_name_of_its_field() {
    let gusts = Turbulence { strength: fx!(2), ..Turbulence::default() };
    for (leak, cause) in [
        (LeakDef { length: Fx::ZERO, ..pipe() }, "length is 0"),
        (LeakDef { width: fx!(-1), ..pipe() }, "width is -1"),
        (LeakDef { width: Fx::ZERO, end_width: Some(Fx::ZERO), ..pipe() }, "width is 0"),
        (LeakDef { end_width: Some(fx!(9000)), ..pipe() }, "end_width is 9000"),
        (LeakDef { origin: vec2(0, 20_000), ..pipe() }, "origin y is 20000"),
        (LeakDef { recoil: fx!(2), ..pipe() }, "recoil is 2"),
        (LeakDef { falloff: Falloff::Curve(vec![Fx::ONE]), ..pipe() }, "in a curve is 1"),
        (LeakDef { tank: Some(Tank::new(0)), ..pipe() }, "impulse is 0"),
        (LeakDef { pulse: Some(Pulse::new(1, 0)), ..pipe() }, "off is 0"),
        (LeakDef { turbulence: Some(gusts), ..pipe() }, "strength is 2"),
    ] {
        let mut leaks = Leaks::new();
        let message = leaks.add(0, leak).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(leaks, Leaks::new());
    }
}

#[test]
fn keys_and_the_count_are_checked() {
    let mut leaks = Leaks::new();
    (0..limits::MAX_LEAKS as u64).try_for_each(|key| leaks.add(key, pipe())).unwrap();
    assert_eq!(leaks.add(3, pipe()), Err(LeakError::RepeatedKey(3)));
    assert_eq!(leaks.add(u64::MAX, pipe()), Err(LeakError::TooMany));
    assert_eq!(leaks.remove(u64::MAX), Err(LeakError::UnknownKey(u64::MAX)));
    assert_eq!(leaks.switch(u64::MAX, true), Err(LeakError::UnknownKey(u64::MAX)));
}

#[test]
fn a_save_that_no_run_can_reach_is_refused() {
    let mut rig = Rig::with(LeakDef { tank: Some(Tank::new(5)), ..pipe() });
    rig.leaks.add(1, pipe()).unwrap();
    for (field, value, cause) in [
        ("/leaks/1/key", json!(0), "keys are out of order"),
        ("/leaks/0/inside", json!([2, 2]), "bodies are out of order"),
        ("/leaks/0/state/left", json!("6"), "tank"),
        ("/leaks/0/def/length", json!("0"), "length is 0"),
        ("/parted", json!([[1, 0], [0, 0]]), "removals are out of order"),
    ] {
        let mut save = serde_json::to_value(&rig.leaks).unwrap();
        *save.pointer_mut(field).unwrap() = value;
        let message = serde_json::from_value::<Leaks>(save).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

fn extreme<T: Copy + std::fmt::Debug + 'static>(
    range: std::ops::RangeInclusive<T>,
    usual: T,
) -> impl Strategy<Value = T> {
    select(vec![*range.start(), *range.end(), usual])
}

prop_compose! {
    fn extreme_leak()(
        (length, width) in (extreme(limits::SIZE, Fx::ONE), extreme(limits::SIZE, Fx::ONE)),
        end_width in prop::option::of(extreme(Fx::ZERO..=*limits::SIZE.end(), Fx::ONE)),
        force in extreme(limits::FORCE, Wide::EPSILON),
        impulse in prop::option::of(extreme(limits::IMPULSE, Wide::ONE)),
        time in extreme(limits::DURATION, Fx::ONE),
        corner in extreme(fx!(-16384)..=fx!(16384), Fx::ZERO),
        (angle, shadows, carried, curved) in any::<(i64, bool, bool, bool)>(),
    ) -> LeakDef {
        LeakDef {
            body: carried.then_some(0),
            end_width,
            shadows,
            falloff: if curved { Falloff::Curve(vec![-Fx::ONE; 256]) } else { Falloff::InverseSquare(width) },
            tank: impulse.map(Tank::new),
            pulse: Some(Pulse::new(time, time)),
            turbulence: Some(Turbulence { strength: Fx::ONE, veer: Fx::PI, period: time, stream: 0 }),
            ..LeakDef::new(Vec2::splat(corner), Angle::from_raw(angle), length, width, force)
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_leak_at_its_limits_runs_and_keeps_its_thrust_in_bounds(
        leak in extreme_leak(),
        tick_rate in extreme(1..=1000, 60),
        size in extreme(fx!(0.01)..=fx!(2000), Fx::ONE),
    ) {
        let mut rig = Rig::new(Settings { tick_rate, ..Settings::default() });
        rig.add(BodyDef::dynamic().key(0).at(leak.origin), [ShapeDef::circle(size)]);
        rig.add(BodyDef::dynamic().at(leak.origin), [ShapeDef::rectangle(size, size)]);
        let most = 2.0 * leak.force.abs().to_f64() + 1e-6;
        rig.leaks.add(0, leak).unwrap();
        prop_assert!(rig.thrusts(4).iter().all(|thrust| thrust.abs() <= most));
    }
}
