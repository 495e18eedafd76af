//! Every feature of a leak, through levels and parts.

use fixmunk_leak::{Drain, Falloff, LeakDef, Pulse, Tank, Turbulence};
use fixmunk_level::{Level, World};
use fixmunk_math::{Fx, Wide, fx, vec2, wide};
use fixmunk_solver::Filter;

use crate::level;

const BOTTLE: &str = r#""definitions": {"bottle": {"format": 1,
    "bodies": {"it": {"mass": 10, "shapes": [{"circle": 0.5, "group": "glass"}]},
               "cap": {"position": [2, 0], "shapes": [{"circle": 0.1, "group": "glass"}]}},
    "leaks": {"jet": {"body": "it", "origin": [0.5, 0], "length": 3, "width": 1, "force": 20,
                      "group": "glass", "tank": {"impulse": 30, "left": 15}}}}}"#;

fn after(ticks: u32, level: Level) -> World {
    let mut world = World::new(level, 0).unwrap();
    (0..ticks).for_each(|_| world.step());
    world
}

#[test]
fn every_field_is_read_and_written() {
    let level = level(
        r#""leaks": {"all": {"length": 4, "width": 0, "force": -2, "origin": [1, 2], "angle": 1,
            "end_width": 3, "falloff": {"curve": [1, 0.5]}, "recoil": 0.5, "shadows": true,
            "tank": {"impulse": 9, "left": 4, "drain": "steady"}, "on": false, "group": 5, "mask": 6,
            "pulse": {"on": 1, "off": 2, "delay": 3},
            "turbulence": {"strength": 1, "veer": 0, "period": 2, "stream": 8}},
          "near": {"length": 1, "width": 1, "force": 1, "falloff": {"inverse_square": 2}, "turbulence": {}}}"#,
    );
    let expected = LeakDef {
        end_width: Some(fx!(3)),
        falloff: Falloff::Curve(vec![Fx::ONE, Fx::HALF]),
        recoil: Fx::HALF,
        shadows: true,
        tank: Some(Tank { impulse: wide!(9), left: Some(wide!(4)), drain: Drain::Steady }),
        pulse: Some(Pulse { on: fx!(1), off: fx!(2), delay: fx!(3) }),
        turbulence: Some(Turbulence {
            strength: Fx::ONE,
            veer: Fx::ZERO,
            period: fx!(2),
            stream: 8,
        }),
        on: false,
        filter: Filter { group: 5, mask: 6, ..Filter::ALL },
        ..LeakDef::new(vec2(1, 2), Fx::ONE, 4, 0, -2)
    };
    assert_eq!(level.leaks.get("all").unwrap().1.def, expected);
    assert_eq!(Level::from_json(&level.to_json()).unwrap(), level);
}

#[test]
fn a_parts_leak_is_mirrored_and_scaled_and_spares_its_own_group() {
    let copy = r#""length_unit": 10, "parts": {"a": {"part": "bottle", "flip": true}}"#;
    let world = after(200, level(&format!("{BOTTLE}, {copy}")));
    assert!((world.body("a/it").unwrap().velocity() - vec2(15, 0)).length() < fx!(0.01));
    assert_eq!(world.body("a/cap").unwrap().velocity(), vec2(0, 0));
}

#[test]
fn a_saved_level_keeps_what_is_left_in_each_tank() {
    let things = r#""parts": {"a": {"part": "bottle"}},
        "leaks": {"own": {"origin": [0, 9], "length": 1, "width": 1, "force": 5, "tank": {"impulse": 30}}}"#;
    let world = after(30, level(&format!("{BOTTLE}, {things}")));
    let saved = after(0, Level::from_json(&world.to_level().unwrap().to_json()).unwrap());
    let left = |world: &World| -> Vec<Wide> {
        world.leaks().iter().filter_map(|leak| leak.impulse_left()).collect()
    };
    assert_eq!(left(&saved), left(&world));
    assert_ne!(left(&saved), left(&after(0, (**world.level()).clone())));
}

#[test]
fn a_renamed_and_moved_copy_gusts_as_its_original() {
    let scene = |name: &str, x: i32| {
        let body =
            format!(r#""{name}crate": {{"position": [{x}.5, 0], "shapes": [{{"box": [1, 1]}}]}}"#);
        let size = r#""length": 30, "width": 9, "force": 3, "turbulence": {}"#;
        (body, format!(r#""{name}pipe": {{"origin": [{x}, 0], {size}}}"#))
    };
    let [(body, leak), (body_copy, leak_copy)] = [scene("", 1), scene("copy-", 901)];
    let world = after(
        120,
        level(&format!(r#""bodies": {{{body}, {body_copy}}}, "leaks": {{{leak}, {leak_copy}}}"#)),
    );
    let [original, copy] = ["crate", "copy-crate"].map(|name| world.body(name).unwrap().position());
    assert_eq!(copy - original, vec2(900, 0));
    assert_ne!(original.y, Fx::ZERO);
}
