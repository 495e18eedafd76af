//! Part files and the catalogue. Parts in motion are tested through levels, in `fixmunk-level`.

use std::assert_matches;

use fixmunk_leak::Leaks;
use fixmunk_math::{Fx, fx, vec2};
use fixmunk_parts::text::{PartFile, Source};
use fixmunk_parts::{Catalogue, Parts, Placement};
use fixmunk_solver::{Geometry, JointKind, Settings, Space};

fn refusal(text: &str) -> String {
    Catalogue::new().read(&Source::new(text)).unwrap_err().to_string()
}

/// The cooler's file, with one thing spoilt.
fn spoilt(good: &str, bad: &str) -> String {
    let text = Catalogue::built_in_text("aidans-cooler").unwrap();
    assert!(text.contains(good));
    refusal(&text.replacen(good, bad, 1))
}

#[test]
fn every_built_in_part_loads_has_its_artwork_and_reads_back() {
    let catalogue = Catalogue::new();
    for name in Catalogue::built_in() {
        let part = catalogue.part(name).unwrap();
        assert!(!part.sprites.is_empty(), "{name}");
        for sprite in part.sprites.values() {
            // A PNG's width and height are at bytes 16 and 20. The artwork has 200 pixels a metre.
            let png = Catalogue::artwork(&sprite.image).unwrap();
            let side = |at: usize| i32::from_be_bytes(png[at..at + 4].try_into().unwrap());
            let size = vec2(Fx::from_ratio(side(16), 200), Fx::from_ratio(side(20), 200));
            assert_eq!(size, sprite.size, "{}", sprite.image);
        }
        let written = Source::new(PartFile::of(&part).to_json());
        assert_eq!(catalogue.read(&written).unwrap(), *part, "{name}");
    }
}

#[test]
fn the_cooler_is_a_tub_a_handle_and_a_wheel() {
    let cooler = Catalogue::new().part("aidans-cooler").unwrap();
    assert_eq!(Vec::from_iter(cooler.bodies.names()), ["handle", "tub", "wheel"]);
    let kinds: Vec<_> = cooler.joints.values().map(|joint| joint.properties.kind).collect();
    assert_matches!(
        kinds[..],
        [JointKind::Pivot(_), JointKind::Pivot(_), JointKind::RotaryLimit(_)]
    );
    let forms =
        |id| cooler.bodies.get(id).unwrap().1.shapes.iter().map(|shape| &shape.def.geometry);
    assert!(forms("wheel").all(|form| matches!(form, Geometry::Circle(_))));
    assert_eq!(forms("tub").filter(|form| matches!(form, Geometry::Polygon(_))).count(), 4);
}

#[test]
fn a_missing_body_is_named_wherever_it_is_used() {
    let unknown = r#"there is no body named "tube": expected one of ["handle", "tub", "wheel"]"#;
    for (good, bad, place) in [
        (r#""a": "tub""#, r#""a": "tube""#, "line 27: joints.axle.a"),
        (r#""body": "handle""#, r#""body": "tube""#, "line 32: attachments.grip.body"),
        (
            r#""turns_with": "wheel""#,
            r#""turns_with": "tube""#,
            "line 40: sprites.wheel.turns_with",
        ),
    ] {
        assert_eq!(spoilt(good, bad), format!("{place}: {unknown}"));
    }
}

#[test]
fn a_repeated_id_is_named() {
    assert_eq!(
        spoilt(r#""hinge":"#, r#""axle":"#),
        r#"line 28: joints.axle: the name "axle" is repeated"#
    );
    assert_eq!(
        spoilt(r#""id": "foot""#, r#""id": "left""#),
        r#"line 11: bodies.tub.shapes[3].id: the name "left" is repeated"#
    );
}

#[test]
fn a_degenerate_polygon_is_named() {
    let foot = "[[0.3, -0.45], [0.38, -0.45], [0.42, -0.26], [0.26, -0.26]]";
    let place = "line 11: bodies.tub.shapes[3].polygon: ";
    assert_eq!(
        spoilt(foot, "[[0, 0], [1, 1], [2, 2]]"),
        format!("{place}a polygon needs three corners that are not in one line")
    );
    assert!(
        spoilt(foot, "[[0, 0], [1, 1], [1, 0], [0, 1]]")
            .starts_with(&format!("{place}the outline crosses"))
    );
}

#[test]
fn names_from_the_tables_and_the_solvers_limits_are_checked() {
    assert!(
        spoilt(r#""material": "rubber""#, r#""material": "ruber""#)
            .contains(r#"no material named "ruber""#)
    );
    assert!(
        spoilt(r#""sound": "rubber""#, r#""layers": ["mid"]"#).contains(r#"no layer named "mid""#)
    );
    assert!(
        spoilt(r#""mass": 0.5"#, r#""mass": -1"#).starts_with("line 16: bodies.handle: mass is -1")
    );
}

#[test]
fn a_part_may_bring_tables_of_its_own() {
    let text = r#"{"format": 1,
        "tables": {"materials": {"wood": {"friction": 2}}, "layers": {"roof": 5}, "collision_types": {"tile": 9}},
        "bodies": {"b": {"shapes": [{"circle": 1, "material": "wood", "layers": ["roof", "front"], "collision_type": "tile"}]}}}"#;
    let part = Catalogue::new().read(&Source::new(text)).unwrap();
    let def = &part.bodies.get("b").unwrap().1.shapes[0].def;
    assert_eq!(
        (def.friction, def.filter.mask, def.filter.categories, def.collision_type),
        (fx!(2), 33, 33, 9)
    );
}

#[test]
fn a_refused_copy_leaves_nothing_behind() {
    let (mut space, mut leaks) = (Space::new(Settings::default()).unwrap(), Leaks::new());
    let (cooler, mut parts) = (Catalogue::new().part("aidans-cooler").unwrap(), Parts::default());
    // Only the wheel, which comes last, lies past the world's edge.
    let outside = Placement::of("aidans-cooler").at(vec2(fx!(-16383.9), 0));
    let refusal = parts.place(&mut space, &mut leaks, "c", &cooler, &outside).unwrap_err();
    assert!(refusal.to_string().contains("wheel"), "{refusal}");
    assert_eq!((space.body_count(), space.shape_count(), parts.is_empty()), (0, 0, true));
}
