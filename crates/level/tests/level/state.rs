//! Snapshots, checksums and differences.

use fixmunk_level::{Input, World};
use fixmunk_math::{Fx, Rng, Vec2, fx};
use fixmunk_parts::{Catalogue, Placement};
use fixmunk_replay::{Command, Player, Simulation};

use crate::{fixture, run, world};

fn running(name: &str) -> World {
    let mut world = World::new(fixture(name), 0).unwrap();
    run(&mut world, 150);
    world
}

#[test]
fn restoring_undoes_every_edit() {
    let mut world = running("contraption");
    let (saved, ball) = (world.clone(), world.body("cargo/ball").unwrap().id());
    world.remove_part("cargo").unwrap();
    world.cut_rope("tow").unwrap();
    world.place_part("new", &Catalogue::new().part("fan").unwrap(), &Placement::of("fan")).unwrap();
    run(&mut world, 5);
    world.clone_from(&saved);
    assert_eq!(world.body("cargo/ball").unwrap().id(), ball);
    assert_eq!(world.to_bytes(), saved.to_bytes());
}

#[test]
fn an_edited_world_goes_on_alike_from_its_bytes() {
    let mut world = running("contraption");
    world.remove_part("cargo").unwrap();
    world.rearrange_part("fan", Placement::flipped).unwrap();
    let mut restored = World::from_bytes(&world.to_bytes()).unwrap();
    assert_eq!(run(&mut restored, 100), run(&mut world, 100));
    assert_eq!((restored.checksum(), restored.to_bytes()), (world.checksum(), world.to_bytes()));
}

#[test]
fn corrupt_bytes_are_refused_or_harmless() {
    let bytes = running("contraption").to_bytes();
    let mut dice = Rng::new(1, 0, 0);
    for _ in 0..1500 {
        let (mut spoilt, place) = (bytes.clone(), dice.below(bytes.len() as u64) as usize);
        assert!(World::from_bytes(&bytes[..place]).is_err());
        spoilt[place] = dice.next_u32() as u8;
        if let Ok(mut world) = World::from_bytes(&spoilt) {
            _ = world.play(&[Command::join(Player(1))]);
            run(&mut world, 2);
            _ = (world.sprites(), world.checksum(), world.to_level());
            world.ropes().iter().for_each(|rope| _ = rope.points(world.space()));
        }
    }
}

#[test]
fn the_checksum_covers_what_only_a_later_tick_shows() {
    let checksum = |fields: &str| {
        let bodies = r#""a": {"mass": 1}, "b": {"mass": 1}"#;
        world(&format!(r#""bodies": {{{bodies}}}, {fields}"#)).checksum()
    };
    let rope = |more| checksum(&format!(r#""ropes": {{"r": {{"from": "a", "to": "b"{more}}}}}"#));
    assert_ne!(rope(""), rope(r#", "cut_at": 9"#));
    assert_ne!(checksum(r#""guests": 1"#), checksum(r#""guests": 2"#));
    let mut held = [0, 1].map(|_| world(r#""players": {"tom": {"part": "astronaut"}}"#));
    held[0].play(&[Command::join(Player(0))]).unwrap();
    held[1].play(&[Command::input(Player(0), Input::default())]).unwrap();
    assert_ne!(held[0].checksum(), held[1].checksum());
}

#[test]
fn a_difference_is_named_by_body_and_field() {
    let a = running("major-tom");
    assert_eq!(a.first_difference(&a.clone()), None);
    let path = |change: &dyn Fn(&mut World)| {
        let mut b = a.clone();
        change(&mut b);
        a.first_difference(&b).unwrap().path
    };
    let (body, hinge) = (a.body("crate-07/box").unwrap(), a.joint("hatch-hinge").unwrap().id());
    let nudged = body.velocity() + Vec2::new(Fx::ZERO, Fx::EPSILON);
    assert_eq!(
        path(&|b| b.space_mut().body_mut(body.id()).unwrap().set_velocity(nudged).unwrap()),
        "bodies.crate-07/box.velocity.y"
    );
    assert_eq!(path(&|b| b.remove_part("crate-09").unwrap()), "bodies.crate-09/box");
    let damping =
        path(&|b| b.space_mut().update_body(body.id(), |body| body.damping = fx!(0.5)).unwrap());
    assert!(
        damping.starts_with("bodies.crate-07/box.") && damping.ends_with("damping"),
        "{damping}"
    );
    assert!(
        path(&|b| b.space_mut().update_joint(hinge, |joint| joint.user_data = 1).unwrap())
            .starts_with("joints.hatch-hinge.")
    );
    assert_eq!(
        path(&|b| b.leaks_mut().switch(a.leak_key("fuel").unwrap(), false).unwrap()),
        "leaks.fuel.state.on"
    );
}
