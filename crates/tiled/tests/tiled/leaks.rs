//! Rectangles of the type `Leak`.

use std::f64::consts::{FRAC_PI_2, PI};

use fixmunk_leak::{Drain, Falloff, LeakDef, Pulse, Tank, Turbulence};
use fixmunk_math::{Fx, fx, vec2, wide};

use crate::support::*;

fn leak_of(attributes: &str, values: &[(&str, &str)]) -> LeakDef {
    let leak = object(&format!(r#"name="it" x="40" y="20" {attributes}"#), values);
    level(&plain_map(&objects(&leak))).leaks.get("it").unwrap().1.def.clone()
}

fn summary(leak: &LeakDef) -> [f64; 6] {
    let (origin, angle) = (leak.origin, leak.angle.to_f64());
    [
        origin.x.to_f64(),
        origin.y.to_f64(),
        angle,
        leak.length.to_f64(),
        leak.width.to_f64(),
        leak.force.to_f64(),
    ]
}

#[test]
fn a_leak_blows_along_its_longer_side_from_the_opposite_edge() {
    for (width, height, force, expected) in [
        (80, 40, "3", [2.0, 6.0, 0.0, 4.0, 2.0, 60.0]),
        (80, 40, "-3", [6.0, 6.0, PI, 4.0, 2.0, 60.0]),
        (40, 80, "+3", [3.0, 3.0, FRAC_PI_2, 4.0, 2.0, 60.0]),
        (40, 80, "-3", [3.0, 7.0, -FRAC_PI_2, 4.0, 2.0, 60.0]),
        (40, 40, "", [3.0, 5.0, FRAC_PI_2, 2.0, 2.0, 20.0]),
    ] {
        let attributes = format!(r#"type="Leak" width="{width}" height="{height}""#);
        assert_close(&summary(&leak_of(&attributes, &[("Force", force)])), &expected);
    }
}

#[test]
fn a_turned_leak_turns_about_its_corner_and_a_direction_overrides_its_shape() {
    let turned = leak_of(r#"type="Leak" width="80" height="40" rotation="90""#, &[]);
    assert_close(&summary(&turned), &[1.0, 7.0, -FRAC_PI_2, 4.0, 2.0, 20.0]);
    let breach =
        leak_of(r#"type="Leak" width="80" height="40""#, &[("Direction", "Down"), ("Force", "-1")]);
    assert_close(&summary(&breach), &[4.0, 7.0, -FRAC_PI_2, 2.0, 4.0, -20.0]);
}

#[test]
fn the_type_may_be_an_attribute_a_class_or_a_property_in_any_case() {
    let size = r#"width="80" height="40""#;
    let usual = leak_of(&format!(r#"type="Leak" {size}"#), &[("Force", "-0.22")]);
    assert_eq!(usual.force, wide!(4.4));
    assert_eq!(leak_of(&format!(r#"type="" class="LEAK" {size}"#), &[("force", "-.22")]), usual);
    assert_eq!(leak_of(size, &[("TYPE", " leak "), ("FORCE", "-22e-2")]), usual);
}

#[test]
fn properties_give_every_kind_of_leak() {
    let values = [
        ("EndWidth", "100"),
        ("Falloff", "Inverse-Square"),
        ("Falloff Distance", "10"),
        ("Shadows", "True"),
        ("Recoil", "0.5"),
        ("Tank", "3"),
        ("Drain", "steady"),
        ("PulseOn", "0.25"),
        ("pulse_delay", "2"),
        ("Turbulence", "0.3"),
        ("Veer", "90"),
        ("GustPeriod", "1"),
        ("Stream", "7"),
        ("On", "false"),
    ];
    let attributes = r#"type="Leak" width="80" height="40""#;
    let expected = LeakDef {
        end_width: Some(fx!(5)),
        falloff: Falloff::InverseSquare(fx!(0.5)),
        shadows: true,
        recoil: Fx::HALF,
        tank: Some(Tank { drain: Drain::Steady, ..Tank::new(60) }),
        pulse: Some(Pulse { on: fx!(0.25), off: fx!(0.25), delay: fx!(2) }),
        turbulence: Some(Turbulence {
            strength: fx!(0.3),
            veer: Fx::FRAC_PI_2,
            period: Fx::ONE,
            stream: 7,
        }),
        on: false,
        ..LeakDef::new(vec2(2, 6), Fx::ZERO, 4, 2, 20)
    };
    assert_eq!(leak_of(attributes, &values), expected);
    let curve = leak_of(attributes, &[("Falloff", "1, .5, 1")]).falloff;
    assert_eq!(curve, Falloff::Curve(vec![Fx::ONE, Fx::HALF, Fx::ONE]));
}

#[test]
fn a_carried_leak_starts_where_it_is_drawn_and_drives_its_body() {
    let kinds = [("", "tank"), (r#"type="crate""#, "tank/box")];
    for ((kind, body), reference) in kinds.into_iter().zip(["9", "tank"]) {
        let tank = format!(
            r#"id="9" name="tank" {kind} x="40" y="30" width="20" height="20" rotation="90""#
        );
        let leak = r#"name="jet" type="Leak" x="40" y="35" width="80" height="10""#;
        let content =
            object(leak, &[("Body", reference)]) + &object(&tank, &[("bodyType", "dynamic")]);
        let mut world = world(&plain_map(&objects(&content)));
        let jet = world.leaks().iter().next().unwrap().jet(world.space()).unwrap();
        assert_close(
            &[jet.origin.x.to_f64(), jet.origin.y.to_f64(), jet.angle.to_f64()],
            &[2.0, 6.0, 0.0],
        );
        world.step();
        assert!(world.body(body).unwrap().velocity().x < Fx::ZERO);
    }
}
