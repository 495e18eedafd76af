//! Outlines, rotation, offsets, tile objects, templates, types and names.

use std::f64::consts::PI;

use fixmunk_level::World;
use fixmunk_math::{Fx, fx, vec2, wide};
use fixmunk_solver::{BodyKind, Geometry};
use fixmunk_tiled::Role;

use crate::support::*;

fn world_of(content: &str) -> World {
    world(&map(&objects(content)))
}

#[test]
fn a_rectangle_is_a_wall_at_twenty_pixels_a_metre_from_the_bottom_left() {
    let world =
        world(&plain_map(&objects(r#"<object name="a" x="20" y="100" width="60" height="20"/>"#)));
    let wall = world.body("a").unwrap();
    assert_eq!((wall.kind(), wall.position()), (BodyKind::Static, vec2(fx!(2.5), fx!(2.5))));
    assert_eq!(area(&world, "a"), 3.0);
}

#[test]
fn a_decimal_at_the_far_end_of_a_wide_map_keeps_every_bit() {
    // As an f32, this x would be 0.0006 pixels, or 2 raw units, further right.
    let level =
        level(&plain_map(&objects(r#"<object name="a" x="22799.3334" y="160"><point/></object>"#)));
    assert_eq!(level.markers.get("a").unwrap().1.position, vec2(fx!(1139.96667), 0));
}

#[test]
fn a_rectangle_turns_clockwise_about_its_top_left_corner() {
    for kind in ["static", "dynamic"] {
        for degrees in [30.0, 90.0, -90.0, 180.0, -17.5, 725.0_f64] {
            let attributes =
                format!(r#"name="a" x="50" y="60" width="40" height="10" rotation="{degrees}""#);
            let world = world_of(&object(&attributes, &[("bodyType", kind)]));
            let (sin, cos) = degrees.to_radians().sin_cos();
            let covers = |u: f64, v: f64| {
                is_solid(&world, 50.0 + u * cos - v * sin, 60.0 + u * sin + v * cos)
            };
            assert!(covers(0.01, 0.01) && covers(39.99, 9.99), "{kind} at {degrees}");
            assert!(
                !covers(-0.01, 5.0)
                    && !covers(20.0, -0.01)
                    && !covers(40.01, 5.0)
                    && !covers(20.0, 10.01)
            );
        }
    }
}

#[test]
fn a_long_wall_at_a_right_angle_is_exactly_upright() {
    let world =
        world_of(r#"<object name="a" x="50" y="0" width="8800" height="10" rotation="90"/>"#);
    assert_eq!(extent(&world, "a"), [40.0, 0.0, 50.0, 8800.0]);
}

#[test]
fn ellipses_and_capsules_fill_their_boxes() {
    for (tag, width, height, expected, share) in [
        ("ellipse", 20.0, 20.0, 100.0 * PI, 1.0),
        ("ellipse", 40.0, 20.0, 200.0 * PI, 0.993),
        ("capsule", 40.0, 20.0, 400.0 + 100.0 * PI, 1.0),
        ("capsule", 20.0, 40.0, 400.0 + 100.0 * PI, 1.0),
    ] {
        let world = world_of(&format!(
            r#"<object name="a" x="5" y="7" width="{width}" height="{height}"><{tag}/></object>"#
        ));
        assert_close(&extent(&world, "a"), &[5.0, 7.0, 5.0 + width, 7.0 + height]);
        assert!((share - 1e-6..1.0 + 1e-6).contains(&(area(&world, "a") / expected)), "{tag}");
    }
}

#[test]
fn a_concave_polygon_keeps_its_hollow_and_a_crossed_one_both_its_halves() {
    let cup = world_of(
        r#"<object name="a" x="10" y="10"><polygon points="0,0 10,0 10,20 20,20 20,0 30,0 30,30 0,30"/></object>"#,
    );
    assert_eq!(
        (area(&cup, "a"), is_solid(&cup, 25.0, 20.0), is_solid(&cup, 25.0, 35.0)),
        (700.0, false, true)
    );
    let bow = world_of(r#"<object name="a"><polygon points="0,0 20,20 20,0 0,20"/></object>"#);
    assert_eq!(
        (area(&bow, "a"), is_solid(&bow, 10.0, 3.0), is_solid(&bow, 3.0, 10.0)),
        (200.0, false, true)
    );
}

#[test]
fn a_polyline_is_open_and_a_flat_rectangle_is_a_line() {
    let world = world_of(
        r#"<object name="a" x="10" y="10"><polyline points="0,0 30,0 30,0 30,20"/></object>
           <object name="b" x="10" y="50" width="30"/>"#,
    );
    let lines = |name| {
        let shapes = world.body(name).unwrap().shapes();
        shapes.filter(|shape| matches!(shape.def().geometry, Geometry::Segment(..))).count()
    };
    assert_eq!((lines("a"), extent(&world, "a")), (2, [10.0, 10.0, 40.0, 30.0]));
    assert_eq!((lines("b"), extent(&world, "b")), (1, [10.0, 50.0, 40.0, 50.0]));
}

#[test]
fn offsets_of_groups_and_layers_add_up() {
    let world = world(&map(&format!(
        r#"{TILESET}<group offsetx="10" offsety="1"><group offsetx="20.5" visible="0">
             <objectgroup offsety="2"><object name="a" x="1" y="4" width="2" height="2"/></objectgroup>
             {}</group></group>"#,
        layer(1, &[1])
    )));
    assert_eq!(extent(&world, "a"), [31.5, 7.0, 33.5, 9.0]);
    assert_eq!(extent(&world, "tiles"), [30.5, 1.0, 46.5, 17.0]);
}

#[test]
fn a_tile_object_is_anchored_bottom_left_and_stretched() {
    for solid_or_bare in [1, 6] {
        let world = world_of(&format!(
            r#"<object name="a" gid="{solid_or_bare}" x="32" y="64" width="32" height="48"/>"#
        ));
        assert_eq!(extent(&world, "a"), [32.0, 16.0, 64.0, 64.0]);
    }
    let turned = world_of(
        r#"<object name="a" gid="1" x="32" y="64" width="32" height="48" rotation="90"/>"#,
    );
    assert_eq!(extent(&turned, "a"), [32.0, 64.0, 80.0, 96.0]);
    let unsized_ramp = world_of(r#"<object name="a" gid="1073741826" x="32" y="64"/>"#);
    assert_eq!(extent(&unsized_ramp, "a"), [32.0, 48.0, 48.0, 56.0]);
    let squashed_ball =
        world_of(r#"<object name="a" gid="5" x="32" y="64" width="32" height="16"/>"#);
    assert_close(&extent(&squashed_ball, "a"), &[32.0, 48.0, 64.0, 64.0]);
}

#[test]
fn a_tileset_may_align_offset_and_fit_its_objects() {
    for (attributes, child, expected) in [
        (r#"objectalignment="center""#, "", [16.0, 40.0, 48.0, 88.0]),
        (r#"objectalignment="topright""#, "", [0.0, 64.0, 32.0, 112.0]),
        (r#"fillmode="preserve-aspect-fit""#, "", [32.0, 24.0, 64.0, 56.0]),
        ("", r#"<tileoffset x="1" y="2"/>"#, [34.0, 22.0, 66.0, 70.0]),
    ] {
        let world = world(&map(&format!(
            r#"<tileset firstgid="1" tilewidth="16" tileheight="16" {attributes}>{child}</tileset>
               <objectgroup><object name="a" gid="1" x="32" y="64" width="32" height="48"/></objectgroup>"#
        )));
        assert_eq!(extent(&world, "a"), expected, "{attributes}{child}");
    }
}

#[test]
fn an_object_overrides_its_template_whose_tile_is_numbered_in_its_own_tileset() {
    let template = format!(
        r#"<template><tileset firstgid="7" source="../art/set.tsx"/>{}</template>"#,
        object(
            r#"name="ramp" gid="8" width="32" height="32""#,
            &[("friction", "0.5"), ("restitution", "0.25")]
        )
    );
    let instances = map(&format!(
        r#"<objectgroup><object id="1" template="kit/ramp.tx" x="0" y="32"/>{}</objectgroup>"#,
        object(
            r#"name="big" template="kit\ramp.tx" x="50" y="64" width="64""#,
            &[("Friction", "1")]
        )
    ));
    let files = [("map.tmx", &*instances), ("kit/ramp.tx", &template), ("art/set.tsx", TILESET)];
    let world = World::new(import_files(&files).unwrap().level, 0).unwrap();
    let surface = |name| {
        let shape = world.body(name).unwrap().shapes().next().unwrap();
        (shape.def().friction, shape.def().elasticity)
    };
    assert_eq!(
        (extent(&world, "ramp"), surface("ramp")),
        ([0.0, 16.0, 32.0, 32.0], (fx!(0.5), fx!(0.25)))
    );
    assert_eq!(
        (extent(&world, "big"), surface("big")),
        ([50.0, 48.0, 114.0, 64.0], (Fx::ONE, fx!(0.25)))
    );
}

#[test]
fn body_properties_come_from_the_object_before_its_layer() {
    let world = world(&map(&format!(
        "<objectgroup>{}{}{}{}</objectgroup>",
        properties(&[("bodyType", "Dynamic"), ("density", "2")]),
        object(r#"name="a" width="2" height="3""#, &[("density", "")]),
        object(r#"name="b" x="9" width="2" height="3""#, &[("Density", ".5")]),
        object(r#"name="c" x="19" width="2" height="3""#, &[("body_type", "kinematic")]),
    )));
    assert_eq!(["a", "b"].map(|name| world.body(name).unwrap().mass()), [wide!(12), wide!(3)]);
    assert_eq!(world.body("c").unwrap().kind(), BodyKind::Kinematic);
}

#[test]
fn a_parts_name_in_any_case_places_it_in_the_middle_of_the_box() {
    let own_part = r#"{"format": 1, "bodies": {"it": {"shapes": [{"circle": 1}]}}}"#;
    let map = map(&objects(
        r#"<object name="a" type="Aidans-Cooler" x="10" y="20" width="4" height="2" rotation="90"/>
           <object name="b" class="PEBBLE" gid="2147483654" x="50" y="60"/>"#,
    ));
    let level = import_files(&[("map.tmx", &map), ("parts/pebble.json", own_part)]).unwrap().level;
    let [a, b] = ["a", "b"].map(|name| level.parts.get(name).unwrap().1);
    assert_eq!(
        (&*a.part, a.position, a.angle, a.flip),
        ("aidans-cooler", vec2(9, 138), (-Fx::FRAC_PI_2).into(), false)
    );
    assert_eq!((&*b.part, b.position, b.flip), ("pebble", vec2(58, 108), true));
    assert_eq!(fixmunk_level::Level::from_json(&level.to_json()).unwrap(), level);
}

#[test]
fn other_types_and_points_become_markers_and_are_counted() {
    let map = map(&objects(
        &[
            object(
                r#"name="door" type="Exit" x="10" y="20" width="4" height="2""#,
                &[("To", "deck 2")],
            ),
            object(r#"id="4" type="exit" width="4" height="2""#, &[]),
            object(r#"name="imp" type="Enemy" width="4" height="2""#, &[("bodyType", "dynamic")]),
            r#"<object name="spot" x="3" y="4"><point/></object><object name="old" x="3"/>"#.into(),
            r#"<object name="note" width="9" height="9"><text>Hi &amp; bye</text></object>"#.into(),
        ]
        .concat(),
    ));
    let import = import_files(&[("map.tmx", &map)]).unwrap();
    assert!(import.level.markers.names().eq(["door", "exit-4", "imp", "note", "old", "spot"]));
    assert!(import.level.bodies.names().eq(["imp"]));
    let door = import.level.markers.get("door").unwrap().1;
    assert_eq!(
        (door.kind.as_deref(), door.position, door.size),
        (Some("Exit"), vec2(12, 139), vec2(4, 2))
    );
    assert_eq!(door.properties.get("To").unwrap().1, "deck 2");
    let counts: Vec<_> =
        import.types.iter().map(|kind| (kind.name.as_deref(), kind.role, kind.count)).collect();
    assert_eq!(
        counts,
        [(None, Role::Marker, 3), (Some("Enemy"), Role::Body, 1), (Some("Exit"), Role::Marker, 2)]
    );
}

#[test]
fn no_object_is_lost_to_a_repeated_name() {
    let names = [(1, "a"), (2, "a"), (3, "a-1"), (4, ""), (4, ""), (6, "x/y"), (7, "tiles")];
    let walls = names
        .map(|(id, name)| format!(r#"<object id="{id}" name="{name}" width="1" height="1"/>"#));
    let level = level(&map(&objects(&walls.concat())));
    assert!(
        level.bodies.names().eq(["a-1", "a-1-1", "a-2", "tiles-7", "wall-4", "wall-4-5", "x-y"])
    );
}
