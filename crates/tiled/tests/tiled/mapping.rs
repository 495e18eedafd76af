//! A game's own types.

use fixmunk_level::World;
use fixmunk_math::{vec2, wide};
use fixmunk_solver::BodyKind;

use crate::support::*;

fn mapped(mapping: &str, content: &str) -> World {
    let files = [("map.tmx", &*plain_map(content)), ("mapping.json", mapping)];
    World::new(import_files(&files).unwrap().level, 0).unwrap()
}

#[test]
fn a_type_may_be_a_crate_whose_property_scales_its_mass() {
    let mapping = r#"{"format": 1, "types": {
        "Light": {"is": "body", "mass_scale": "Weight", "properties": {"density": 3}},
        "Heavy": {"is": "part", "part": "aidans-cooler", "mass_scale": "Weight"}
    }}"#;
    let world = mapped(
        mapping,
        &objects(
            &[
                object(r#"name="a" type="light" width="40" height="20""#, &[("weight", ".25")]),
                object(r#"name="b" type="Light" width="40" height="20""#, &[("Weight", "")]),
                object(r#"name="c" type="Heavy""#, &[("Weight", "4")]),
                object(r#"name="d" type="Heavy""#, &[]),
            ]
            .concat(),
        ),
    );
    let mass = |name| world.body(name).unwrap().mass();
    assert_eq!((mass("a"), mass("b")), (wide!(1.5), wide!(6)));
    assert_close(
        &[(mass("c/tub") / mass("d/tub")).to_f64(), (mass("c/wheel") / mass("d/wheel")).to_f64()],
        &[4.0; 2],
    );
    assert_eq!(world.body("a").unwrap().kind(), BodyKind::Dynamic);
}

#[test]
fn an_object_without_a_type_is_mapped_by_its_name() {
    let tom = objects(r#"<object name="Tom" gid="6" x="20" y="100" width="40" height="60"/>"#);
    let world = mapped(r#"{"format": 1, "types": {"Tom": {"is": "player"}}}"#, &tom);
    assert!(world.level().players.names().eq(["Tom"]) && world.level().bodies.is_empty());
    assert_eq!(world.body("Tom/suit").unwrap().position(), point(2.0, 4.5));
}

#[test]
fn a_mapping_sets_scales_and_gravity_unless_the_map_does() {
    let mapping = r#"{"format": 1,
        "properties": {"pixels_per_metre": 10, "force_scale": 2, "gravity_y": -10, "gravity_x": 1},
        "types": {"Vent": {"is": "leak", "properties": {"Force": "3", "Shadows": true}}}}"#;
    let vent = objects(r#"<object name="v" type="Vent" width="50" height="10"/>"#);
    let world = mapped(mapping, &(properties(&[("GravityX", "2")]) + &vent));
    let leak = &world.level().leaks.get("v").unwrap().1.def;
    assert_eq!((leak.length, leak.force, leak.shadows), (5.into(), wide!(6), true));
    assert_eq!(world.level().settings.gravity, vec2(2, -10));
}

#[test]
fn a_mapping_may_leave_out_layers_and_types_and_take_a_name_from_a_part() {
    let mapping = r#"{"format": 1, "ignore_layers": ["clouds"],
        "types": {"Decal": {"is": "nothing"}, "Switch": {"is": "marker"}}}"#;
    let world = mapped(
        mapping,
        r#"<group name="Clouds"><objectgroup><object width="9" height="9"/></objectgroup></group>
           <objectgroup><object type="Decal" width="9" height="9"/><object id="2" type="Switch"/></objectgroup>"#,
    );
    assert_eq!(world.bodies().count(), 0);
    assert!(world.level().markers.names().eq(["Switch-2"]));
}
