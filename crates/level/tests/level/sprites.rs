//! Sprites and bounding boxes.

use fixmunk_level::World;
use fixmunk_math::{Aabb, Angle, fx, vec2};
use fixmunk_parts::Sprite;

use crate::{assert_near, run, world};

/// After a second, its body has moved from (11, 0) to (12, 0) and turned a quarter.
fn vane() -> World {
    let mut world = world(
        r#""parts": {"v": {"part": "vane", "position": [10, 0]}},
        "definitions": {"vane": {"format": 1,
        "bodies": {"b": {"mass": 1, "position": [1, 0], "velocity": [1, 0], "spin": 1.5708}},
        "attachments": {"tip": {"body": "b", "offset": [2, 0]}},
        "sprites": {
            "both": {"image": "i", "size": [2, 1], "offset": [1, 0], "moves_with": "b", "turns_with": "b", "layer": 5},
            "moves": {"image": "i", "size": [1, 1], "offset": [1, 0], "moves_with": "b", "in_bounds": false},
            "turns": {"image": "i", "size": [1, 1], "offset": [1, 0], "turns_with": "b", "in_bounds": false, "layer": -1},
            "neither": {"image": "i", "size": [1, 1], "offset": [1, 0], "opacity": 9, "in_sheet": true},
            "tied": {"image": "i", "size": [1, 1], "attachment": "tip", "in_bounds": false},
            "fixed": {"image": "i", "size": [1, 1], "moves_with": "b", "turns_with": "b", "after_physics": false, "in_bounds": false}}}}"#,
    );
    run(&mut world, 60);
    world
}

#[test]
fn sprites_follow_what_they_name_in_draw_order() {
    let world = vane();
    let expected = [
        ("turns", 10.0, 1.0, 1.57),
        ("fixed", 11.0, 0.0, 0.0),
        ("moves", 13.0, 0.0, 0.0),
        ("neither", 11.0, 0.0, 0.0),
        ("tied", 12.0, 2.0, 0.0),
        ("both", 12.0, 1.0, 1.57),
    ];
    assert_eq!(world.sprites().len(), expected.len());
    for (sprite, (id, x, y, angle)) in world.sprites().into_iter().zip(expected) {
        assert_eq!((sprite.copy, sprite.id), ("v", id));
        assert_eq!(
            (sprite.opacity, sprite.spec.in_sheet),
            if id == "neither" { (9, true) } else { (255, false) }
        );
        assert_near(sprite.position.x, x, 0.001);
        assert_near(sprite.position.y, y, 0.001);
        assert_near(sprite.angle.to_fx(), angle, 0.001);
    }
}

#[test]
fn the_bounding_box_is_of_the_sprites_that_count_or_else_of_the_shapes() {
    let vane = vane();
    let Aabb { min, max } = vane.parts().get("v").unwrap().bounds(vane.space());
    for (found, expected) in [(min.x, 10.5), (min.y, -0.5), (max.x, 12.5), (max.y, 2.0)] {
        assert_near(found, expected, 0.001);
    }
    let bare = world(
        r#""parts": {"p": {"part": "peg", "position": [5, 0]}},
        "definitions": {"peg": {"format": 1, "bodies": {"b": {"shapes": [{"circle": 1}]}}}}"#,
    );
    assert_eq!(
        bare.parts().get("p").unwrap().bounds(bare.space()),
        Aabb::new(vec2(4, -1), vec2(6, 1))
    );
}

#[test]
fn lettering_never_reads_backwards() {
    let world = world(
        r#""parts": {"a": {"part": "aidans-cooler"}, "b": {"part": "aidans-cooler", "flip": true}}"#,
    );
    let sprites = world.sprites();
    let with = |image: &str| -> Vec<&Sprite<'_>> {
        sprites.iter().filter(|sprite| sprite.spec.image == image).collect()
    };
    let seen = |sprite: &&Sprite<'_>| (sprite.position.x, sprite.angle, sprite.mirrored);
    let labels: Vec<_> = with("cooler-label").iter().map(seen).collect();
    assert_eq!(labels, [(fx!(0.08), Angle::ZERO, false), (fx!(-0.08), Angle::ZERO, false)]);
    assert_eq!(Vec::from_iter(with("cooler-tub").iter().map(|tub| tub.mirrored)), [false, true]);
}
