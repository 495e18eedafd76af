//! Forces that change with time: tanks, pulses, turbulence and switches.

use fixmunk_leak::{Drain, LeakDef, LeakEventKind, Pulse, Tank, Turbulence};
use fixmunk_math::{Fx, Wide, fx, vec2};
use fixmunk_solver::{BodyDef, Settings, ShapeDef};
use proptest::prelude::*;

use crate::rig::{Rig, assert_near, pipe, seeded};

fn with_tank(drain: Drain) -> LeakDef {
    LeakDef { tank: Some(Tank { drain, ..Tank::new(50) }), ..pipe() }
}

fn gusty() -> LeakDef {
    LeakDef { turbulence: Some(Turbulence::default()), ..pipe() }
}

#[test]
fn a_punctured_tank_ends_with_the_leaks_impulse_and_then_coasts() {
    for drain in [Drain::Fading, Drain::Steady] {
        let mut rig = Rig::with(LeakDef { body: Some(9), origin: vec2(1, 0), ..with_tank(drain) });
        let tank = rig.add(BodyDef::dynamic().key(9).mass(10), [ShapeDef::rectangle(2, 1)]);
        assert_eq!(rig.run(320), [LeakEventKind::Empty, LeakEventKind::Stop]);
        let velocity = rig.body(tank).velocity();
        assert_near(
            [velocity.x, velocity.y].map(|speed| 10.0 * speed.to_f64()),
            [-50.0, 0.0],
            0.05,
        );
        rig.run(100);
        assert_eq!((rig.body(tank).velocity(), rig.body(tank).spin()), (velocity, Fx::ZERO));
    }
}

#[test]
fn a_steady_tank_holds_its_force_and_a_fading_one_falls_evenly() {
    let steady = Rig::with(with_tank(Drain::Steady)).thrusts(300);
    assert_near([steady[0], steady[149], steady[150]], [20.0, 20.0, 0.0], 1e-5);
    let fading = Rig::with(with_tank(Drain::Fading)).thrusts(301);
    assert_near([0, 75, 150, 225, 300].map(|tick| fading[tick]), [20.0, 15.0, 10.0, 5.0, 0.0], 0.1);
}

#[test]
fn a_refilled_tank_blows_as_it_did_at_first() {
    let mut rig = Rig::with(with_tank(Drain::Fading));
    let first = rig.thrusts(400);
    assert_eq!(rig.leaks.get(0).unwrap().impulse_left(), Some(Wide::ZERO));
    rig.leaks.fill(0, Wide::MAX).unwrap();
    assert_eq!(rig.thrusts(400), first);
}

#[test]
fn a_tank_that_starts_part_full_blows_as_one_that_ran_down_so_far() {
    let mut run_down = Rig::with(with_tank(Drain::Fading));
    run_down.run(100);
    let left = run_down.leaks.get(0).unwrap().impulse_left();
    let mut part_full = Rig::with(LeakDef { tank: Some(Tank { left, ..Tank::new(50) }), ..pipe() });
    assert_eq!(part_full.thrusts(300), run_down.thrusts(300));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_tank_gives_exactly_its_impulse_through_pulses_and_gusts(
        force in prop_oneof![-1_000_000..-1, 1..1_000_000],
        tick_rate in 1..200_u32,
        steady: bool,
    ) {
        let impulse = Wide::from(i32::abs(force)) / 3;
        let drain = if steady { Drain::Steady } else { Drain::Fading };
        let mut rig = Rig::new(Settings { tick_rate, ..Settings::default() });
        let pulse = Some(Pulse::new(fx!(0.1), fx!(0.05)));
        let tank = Some(Tank { drain, ..Tank::new(impulse) });
        rig.leaks.add(0, LeakDef { force: force.into(), tank, pulse, ..gusty() }).unwrap();
        let given = rig.thrusts(4 * tick_rate).iter().sum::<f64>() / f64::from(tick_rate);
        assert_near([given], [f64::from(force) / 3.0], 1e-6);
    }
}

#[test]
fn a_pulse_keeps_whole_ticks_for_ever() {
    let pulse = Pulse { on: fx!(0.1), off: fx!(0.2), delay: fx!(0.05) };
    let thrusts = Rig::with(LeakDef { pulse: Some(pulse), ..pipe() }).thrusts(20_000);
    for (tick, thrust) in thrusts.into_iter().enumerate() {
        let open = tick >= 3 && (tick - 3) % 18 < 6;
        assert_eq!(thrust, if open { 20.0 } else { 0.0 }, "tick {tick}");
    }
}

#[test]
fn switching_off_pauses_the_pulse_the_gusts_and_the_tank() {
    let (pulse, tank) = (Some(Pulse::new(fx!(0.5), fx!(0.1))), Some(Tank::new(50)));
    let mut straight = Rig::with(LeakDef { pulse, tank, ..gusty() });
    straight.run(20);
    let mut paused = straight.clone();
    paused.leaks.switch(0, false).unwrap();
    assert_eq!(paused.thrusts(7), [0.0; 7]);
    paused.leaks.switch(0, true).unwrap();
    assert_eq!(paused.thrusts(100), straight.thrusts(100));
}

#[test]
fn gusts_are_smooth_bounded_and_average_to_the_force() {
    let thrusts = Rig::with(gusty()).thrusts(30_000);
    assert!(thrusts.iter().all(|thrust| (10.0..=30.0).contains(thrust)));
    assert!(thrusts.iter().any(|&thrust| thrust < 11.0) && thrusts.iter().any(|&t| t > 29.0));
    let steepest = 1.5 * 20.0 / 15.0;
    assert!(thrusts.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= steepest));
    assert_near([thrusts.iter().sum::<f64>() / 30_000.0], [20.0], 0.4);
}

#[test]
fn gusts_veer_both_ways_within_their_angle() {
    let mut rig = Rig::with(gusty());
    let anvil = BodyDef::dynamic().at(vec2(5, 0)).mass(1_000_000_000);
    let anvil = rig.add(anvil, [ShapeDef::circle(1)]);
    let (mut least, mut most) = (0.0_f64, 0.0_f64);
    for _ in 0..2000 {
        let [x, y, _] = rig.load_on(anvil);
        (least, most) = (least.min(y.atan2(x)), most.max(y.atan2(x)));
        rig.step();
    }
    assert_near([least, most], [-0.19, 0.19], 0.0101);
}

#[test]
fn the_seed_the_stream_and_the_leaks_form_each_change_the_gusts() {
    let gusts = |seed, leak| Rig { seed, ..Rig::with(leak) }.thrusts(30);
    let other_stream = Some(Turbulence { stream: 1, ..Turbulence::default() });
    let usual = gusts(1, gusty());
    assert_eq!(gusts(1, gusty()), usual);
    assert_ne!(gusts(2, gusty()), usual);
    assert_ne!(gusts(1, LeakDef { turbulence: other_stream, ..gusty() }), usual);
    assert_ne!(gusts(1, LeakDef { length: fx!(11), ..gusty() }), usual);
}
