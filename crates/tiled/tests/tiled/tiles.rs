//! Tile layers: flips, sizes and merging.

use std::collections::BTreeSet;

use fixmunk_level::World;
use fixmunk_math::{Fx, fx, vec2};
use proptest::prelude::*;

use crate::support::*;

const HORIZONTAL: u32 = 1 << 31;
const VERTICAL: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;

fn tiled(width: usize, gids: &[u32]) -> World {
    world(&map(&format!("{TILESET}{}", layer(width, gids))))
}

fn shape_count(world: &World) -> usize {
    world.body("tiles").unwrap().shapes().count()
}

/// Where a point of a tile is drawn: diagonal flip first, then the two others.
fn flipped(gid: u32, (x, y): (i32, i32)) -> (i32, i32) {
    let (x, y) = if gid & DIAGONAL != 0 { (y, x) } else { (x, y) };
    (if gid & HORIZONTAL != 0 { 16 - x } else { x }, if gid & VERTICAL != 0 { 16 - y } else { y })
}

#[test]
fn a_triangle_under_all_eight_flips_gives_eight_triangles_of_its_area() {
    let triangles = (0..8).map(|flags| {
        let (gid, hexagonal_flag) = (2 | flags << 29, 1 << 28);
        let world = tiled(1, &[gid | hexagonal_flag]);
        assert_eq!((shape_count(&world), area(&world, "tiles")), (1, 64.0));
        let geometry = world.body("tiles").unwrap().shapes().next().unwrap().world_geometry();
        let corners: BTreeSet<_> =
            geometry.points().map(|p| (p.x.to_int(), 160 - p.y.to_int())).collect();
        assert_eq!(corners, [(0, 16), (16, 16), (16, 8)].map(|corner| flipped(gid, corner)).into());
        corners
    });
    assert_eq!(triangles.collect::<BTreeSet<_>>().len(), 8);
}

#[test]
fn a_block_a_slope_and_a_ledge_are_one_shape_each() {
    assert_eq!(shape_count(&tiled(200, &[1; 1000])), 1);
    assert_eq!(shape_count(&tiled(200, &[4; 200])), 1);
    let slope = format!("{TILESET}{}", layer(3, &[0, 0, 3, 0, 3, 1, 3, 1, 1]));
    for scale in ["1", "20", "7"] {
        let scale = properties(&[("PixelsPerMetre", scale)]);
        assert_eq!(shape_count(&world(&plain_map(&(scale + &slope)))), 1);
    }
}

#[test]
fn layers_merge_with_each_other_unless_their_surfaces_differ() {
    let (left, right) = (layer(2, &[1, 0]), layer(2, &[0, 1]));
    assert_eq!(shape_count(&world(&map(&format!("{TILESET}{left}{right}")))), 1);
    let rough =
        format!("{TILESET}{left}<group>{}{right}</group>", properties(&[("friction", "0.5")]));
    let world = world(&map(&rough));
    let frictions = world.body("tiles").unwrap().shapes().map(|shape| shape.def().friction);
    assert!(frictions.eq([Fx::ZERO, fx!(0.5)]));
}

#[test]
fn solid_fills_bare_tiles_and_clears_scenery() {
    let solid = |value, gid| {
        let group = format!(
            "{TILESET}<group>{}{}</group>",
            properties(&[("solid", value)]),
            layer(1, &[gid])
        );
        is_solid(&world(&map(&group)), 8.0, 8.0)
    };
    assert_eq!(
        [solid("", 6), solid("True", 6), solid("", 1), solid("false", 1)],
        [false, true, true, false]
    );
}

#[test]
fn a_large_tile_grows_up_and_right_from_its_cell() {
    let square = r#"<objectgroup><object width="32" height="48"/></objectgroup>"#;
    for (attributes, gid, expected) in [
        ("", 1, [0.0, -32.0, 32.0, 16.0]),
        ("", 1 | DIAGONAL, [0.0, -16.0, 48.0, 16.0]),
        (r#"tilerendersize="grid""#, 1, [0.0, 0.0, 16.0, 16.0]),
    ] {
        let world = world(&map(&format!(
            r#"<tileset firstgid="1" tilewidth="99" tileheight="99" {attributes}>
                 <tile id="0"><image width="32" height="48"/>{square}</tile></tileset>{}"#,
            layer(1, &[gid])
        )));
        assert_eq!(extent(&world, "tiles"), expected);
    }
}

#[test]
fn a_crate_slides_over_a_floor_of_tiles_without_a_bump() {
    // Pillars hang below the floor, so that the floor cannot be one rectangle.
    let gids: Vec<u32> = (0..400).map(|cell| u32::from(cell < 200 || cell % 3 == 0)).collect();
    let cargo =
        object(r#"name="crate" x="20" y="-20" width="20" height="20""#, &[("bodyType", "dynamic")]);
    let gravity = properties(&[("GravityY", "-10")]);
    let mut world = world(&plain_map(&(gravity + &objects(&cargo) + &layer(200, &gids))));
    let id = world.body("crate").unwrap().id();
    (0..30).for_each(|_| world.step());
    world.space_mut().body_mut(id).unwrap().set_velocity(vec2(10, 0)).unwrap();
    for _ in 0..900 {
        world.step();
        let body = world.body("crate").unwrap();
        assert!(
            (body.velocity() - vec2(10, 0)).length() < fx!(0.01) && body.spin().abs() < fx!(0.01)
        );
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn merging_keeps_exactly_what_the_tiles_cover_and_leaves_no_seam_in_a_flat_surface(
        gids in prop::collection::vec((prop::sample::select(&[0, 1, 1, 1, 2, 3][..]), 0..8_u32), 36),
    ) {
        let gids: Vec<u32> = gids.into_iter().map(|(tile, flags)| tile | flags << 29).collect();
        let world = tiled(6, &gids);
        let mut expected_area = 0.0;
        for (cell, &gid) in (0..).zip(&gids) {
            expected_area += [0.0, 256.0, 64.0, 128.0][gid as usize & 3];
            for (x, y) in [(1, 2), (14, 1), (2, 13), (15, 14), (15, 10), (9, 13), (10, 8)] {
                let covered = [false, true, x + 2 * y > 32, x + y > 16][gid as usize & 3];
                let (x, y) = flipped(gid, (x, y));
                let (x, y) = (f64::from(cell % 6 * 16 + x), f64::from(cell / 6 * 16 + y));
                prop_assert_eq!(is_solid(&world, x, y), covered, "at {}, {}", x, y);
            }
        }
        assert_close(&[area(&world, "tiles")], &[expected_area]);

        // Round a seam, one half is solid and the other empty: opposite samples all differ.
        for shape in world.body("tiles").unwrap().shapes() {
            for corner in shape.world_geometry().points() {
                let ring = (0..32).map(|step| {
                    let (dy, dx) = (0.1 + f64::from(step) * std::f64::consts::PI / 16.0).sin_cos();
                    is_solid(&world, corner.x.to_f64() + dx, 160.0 - corner.y.to_f64() + dy)
                }).collect::<Vec<_>>();
                let is_flat = (0..16).all(|step| ring[step] != ring[step + 16]);
                let changes = ring.windows(2).filter(|pair| pair[0] != pair[1]).count();
                prop_assert!(!(is_flat && changes <= 2), "a seam at {}", corner);
            }
        }
    }
}

#[test]
fn tangled_shapes_that_touch_a_neighbours_edge_keep_their_area() {
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
        <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>
        <tile id="1"><objectgroup><object><polygon points="16,0 16,8 4,8 4,12"/></object>
          <object><polygon points="16,0 4,4 12,12 16,8 4,12 0,0"/></object></objectgroup></tile></tileset>"#;
    let area_of = |gids| area(&world(&map(&format!("{tileset}{}", layer(2, gids)))), "tiles");
    let (merged, alone) =
        (area_of(&[1, 1, 1, 2 | HORIZONTAL]), area_of(&[0, 0, 0, 2 | HORIZONTAL]));
    assert_close(&[merged], &[3.0 * 256.0 + alone]);
}
