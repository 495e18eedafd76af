//! Behaviour in Rust.

use fixmunk_level::{Level, LevelFile, Mod, Modded, World};
use fixmunk_math::{Fx, Wide};
use fixmunk_parts::text::Source;
use fixmunk_parts::{Catalogue, Hook, Hooks, Need};
use fixmunk_replay::{Recorder, Simulation, Verifier};

use crate::{motion, run, world};

/// A ball drifts onto the switch after about 50 ticks.
fn fan_and_switch() -> World {
    world(
        r#""bodies": {"ball": {"position": [0, 6], "velocity": [0, -1], "shapes": [{"circle": 0.1}]}},
        "parts": {"fan": {"part": "fan", "links": {"switch": "plate"}},
                  "plate": {"part": "switch", "position": [0, 5]},
                  "load": {"part": "crate", "position": [2, 0]}}"#,
    )
}

#[test]
fn a_switch_turns_a_fan_on_for_good() {
    let mut world = fan_and_switch();
    let blur =
        |world: &World| world.sprites().iter().find(|sprite| sprite.id == "blur").unwrap().opacity;
    run(&mut world, 40);
    assert_eq!((motion(&world, "load/box").velocity.x, blur(&world)), (Fx::ZERO, 0));
    run(&mut world, 80);
    assert!(motion(&world, "load/box").velocity.x > Fx::HALF);
    assert_eq!(blur(&world), 255);
}

#[test]
fn a_flipped_fan_without_a_switch_blows_to_the_left() {
    let mut world = world(
        r#""parts": {"fan": {"part": "fan", "flip": true}, "load": {"part": "crate", "position": [-2, 0]}}"#,
    );
    run(&mut world, 60);
    assert!(motion(&world, "load/box").velocity.x < -Fx::HALF);
}

#[test]
fn a_hooks_state_is_in_the_snapshot_and_the_checksum() {
    let mut world = fan_and_switch();
    run(&mut world, 120);
    let restored = World::from_bytes(&world.to_bytes()).unwrap();
    assert_eq!(restored.parts().get("plate").unwrap().variable("on"), Some(Wide::ONE));
    let switch = |on| {
        crate::world(&format!(
            r#""parts": {{"s": {{"part": "switch", "state": {{"variables": {{"on": {on}}}}}}}}}"#
        ))
    };
    assert_ne!(switch(0).checksum(), switch(1).checksum());
}

#[test]
fn links_and_needs_are_checked() {
    let refusal = |fields: &str| {
        Level::from_json(&format!(r#"{{"format": 1, {fields}}}"#)).unwrap_err().fault.to_string()
    };
    let fan = |links| refusal(&format!(r#""parts": {{"f": {{"part": "fan", "links": {links}}}}}"#));
    assert!(fan(r#"{"swich": "f"}"#).starts_with("parts.f.links.swich: there is no link"));
    assert!(fan(r#"{"switch": "g"}"#).starts_with("parts.f.links.switch: there is no copy"));
    let windless = r#""parts": {"f": {"part": "x"}}, "definitions": {"x": {"format": 1, "hook": {"name": "fan"}}}"#;
    assert_eq!(refusal(windless), r#"parts.f.part.hook: there is no leak named "wind""#);
}

struct Clocks;

impl Mod for Clocks {
    const GAME: &str = "clocks";

    fn hooks() -> Hooks {
        let clock = Hook {
            needs: &[Need::Variable("age")],
            run: |part| part.set_variable("age", part.variable("age") + Wide::ONE),
        };
        Hooks::stock().with("clock", clock)
    }
}

#[test]
fn a_games_own_hook_runs_under_the_verifier_and_is_refused_where_it_is_not_registered() {
    let text = r#"{"format": 1, "parts": {"c": {"part": "clock"}},
        "definitions": {"clock": {"format": 1, "hook": {"name": "clock", "variables": {"age": 0}}}}}"#;
    let level = Source::new(text).parse::<LevelFile>().unwrap().resolve(&Catalogue::new()).unwrap();
    let mut game = Modded::<Clocks>::start(&level, 0).unwrap();
    let mut recorder = Recorder::new(Vec::new(), &level, 0, &game).unwrap().keyframe_every(4);
    for _ in 0..10 {
        game.play(&[]).unwrap();
        recorder.record(&[], &game).unwrap();
    }
    let restored = Modded::<Clocks>::from_bytes(&game.to_bytes()).unwrap();
    assert_eq!(restored.world.parts().get("c").unwrap().variable("age"), Some(10.into()));
    assert!(
        Verifier::<Modded<Clocks>>::for_any_level().verify(&recorder.finish().unwrap()).is_ok()
    );
    for refusal in [World::start(&level, 0), World::from_bytes(&game.to_bytes())] {
        assert!(refusal.unwrap_err().to_string().contains(r#"no registered hook named "clock""#));
    }
}
