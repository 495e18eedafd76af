//! Bodies that enter and leave, and leaks that start and stop.

use fixmunk_leak::LeakEventKind::{Enter, Leave, Start, Stop};
use fixmunk_leak::{LeakDef, Pulse};
use fixmunk_math::{fx, vec2};
use fixmunk_solver::{BodyDef, ShapeDef};

use crate::rig::{Rig, pipe};

#[test]
fn a_body_that_crosses_enters_once_and_leaves_once() {
    let mut rig = Rig::with(pipe());
    let halves = [-1, 1].map(|y| ShapeDef::circle(fx!(0.5)).offset(vec2(0, y)));
    let body = rig.add(BodyDef::dynamic().at(vec2(2, -5)).velocity(vec2(0, 20)), halves);
    assert_eq!(rig.run(15), [Enter { body }]);
    assert_eq!(rig.leaks.get(0).unwrap().bodies(), [body]);
    assert_eq!(rig.run(60), [Leave { body, removed: false }]);
    assert_eq!(rig.space.contact_count(), 0);
}

#[test]
fn kinematic_bodies_are_tracked_but_not_pushed_and_static_ones_are_neither() {
    let mut rig = Rig::with(pipe());
    rig.add(BodyDef::fixed().at(vec2(2, 0)), [ShapeDef::circle(1)]);
    let body = rig.add(BodyDef::kinematic().at(vec2(5, 0)), [ShapeDef::circle(1)]);
    assert_eq!(rig.run(10), [Enter { body }]);
    assert_eq!(rig.body(body).position(), vec2(5, 0));
}

#[test]
fn removing_a_body_and_then_the_leak_parts_each_body_once() {
    let mut rig = Rig::with(LeakDef { on: false, ..pipe() });
    let [a, b, c] = [2.0, 4.0, 6.0].map(|x| rig.add_crate(x, 0.0));
    assert_eq!(rig.step(), [a, b, c].map(|body| Enter { body }));
    rig.remove(b);
    rig.add_crate(4.0, 50.0);
    assert_eq!(rig.run(3), [Leave { body: b, removed: true }]);
    rig.leaks.remove(0).unwrap();
    assert_eq!(rig.run(3), [a, c].map(|body| Leave { body, removed: true }));
}

#[test]
fn a_leak_waits_while_its_body_is_missing() {
    let mut rig = Rig::with(LeakDef { body: Some(9), ..pipe() });
    let body = rig.add_crate(5.0, 0.0);
    let carrier = rig.add(BodyDef::dynamic().key(9), [ShapeDef::circle(1)]);
    assert_eq!(rig.step(), [Enter { body }]);
    rig.remove(carrier);
    assert_eq!(rig.run(3), [Stop, Leave { body, removed: true }]);
    assert_eq!(rig.load_on(body), [0.0; 3]);
    rig.add(BodyDef::fixed().key(9), []);
    assert_eq!(rig.step(), [Start, Enter { body }]);
}

#[test]
fn pulses_and_switches_report_starts_and_stops() {
    let mut rig = Rig::with(LeakDef { pulse: Some(Pulse::new(1, 1)), ..pipe() });
    assert_eq!(rig.run(150), [Stop, Start]);
    rig.leaks.switch(0, false).unwrap();
    assert_eq!(rig.run(200), [Stop]);
}
