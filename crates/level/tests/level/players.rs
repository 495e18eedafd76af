//! Seats, thrusters, the bot and files of inputs.

use fixmunk_level::{Error, Event, Input, Pilot, World, bot_input};
use fixmunk_math::{Fx, fx, vec2};
use fixmunk_parts::text::Source;
use fixmunk_replay::{Command, Player, Simulation};

use crate::{assert_near, motion, run, world};

const CREW: &str = r#""players": {"tom": {"part": "astronaut"}, "ann": {"part": "astronaut", "position": [9, 0], "angle": 1.5708}}"#;

fn thrust(thrust: Fx) -> Input {
    Input { thrust, turn: Fx::ZERO }
}

#[test]
fn thrust_is_held_and_pushes_towards_the_helmet() {
    let mut world = world(CREW);
    let turn = Input { thrust: Fx::ZERO, turn: Fx::ONE };
    world
        .play(&[Command::input(Player(0), thrust(fx!(0.25))), Command::input(Player(1), turn)])
        .unwrap();
    run(&mut world, 59);
    assert_near(motion(&world, "ann/suit").velocity.x, -0.25 * 840.0 / 70.0, 0.001);
    assert!(motion(&world, "tom/suit").spin > Fx::ONE);
}

#[test]
fn illegal_commands_are_refused() {
    let mut world = world(&format!(r#"{CREW}, "guests": 1"#));
    world.play(&[Command::join(Player(0))]).unwrap();
    for (command, refusal) in [
        (Command::join(Player(0)), Error::SeatTaken(Player(0))),
        (Command::leave(Player(1)), Error::SeatEmpty(Player(1))),
        (Command::input(Player(2), Input::default()), Error::SeatEmpty(Player(2))),
        (Command::join(Player(3)), Error::NoSuchSeat(Player(3))),
        (
            Command::input(Player(0), thrust(Fx::MIN)),
            Error::InputOutOfRange { control: "thrust", value: Fx::MIN },
        ),
    ] {
        assert_eq!(world.check(&command), Err(refusal));
    }
}

#[test]
fn any_level_seats_eight_and_a_guest_comes_and_goes_with_its_part() {
    for (fields, own) in [(CREW, 2), (r#""damping": 1"#, 0)] {
        let mut world = world(fields);
        let everyone =
            |act: fn(Player) -> Command<Input>| Vec::from_iter((0..8).map(Player).map(act));
        world.play(&everyone(Command::join)).unwrap();
        assert_eq!((world.body_count(), &world.events()[7]), (8, &Event::Join(Player(7))));
        world.play(&everyone(|player| Command::input(player, thrust(Fx::ONE)))).unwrap();
        assert_eq!(world.outcome().players[7].name, "guest-7");
        assert_eq!(World::from_bytes(&world.to_bytes()).unwrap().checksum(), world.checksum());
        world.play(&everyone(Command::leave)).unwrap();
        assert_eq!(world.body_count(), own);
        assert!(world.seats().iter().all(|seat| seat.input == Input::default()));
    }
}

#[test]
fn the_bot_depends_on_the_seed_and_stays_legal() {
    let inputs = |seed| Vec::from_iter((0..2000).map(|tick| bot_input(seed, tick)));
    assert_ne!(inputs(1), inputs(2));
    let world = world(CREW);
    assert!(
        inputs(1).into_iter().all(|input| world.check(&Command::input(Player(0), input)).is_ok())
    );
}

#[test]
fn a_line_of_inputs_holds_from_its_tick_until_the_next() {
    let mut world = world(CREW);
    let lines =
        "{\"tick\": 40, \"player\": 1}\r\n\n{\"tick\": 10, \"player\": \"tom\", \"thrust\": 0.5}\n";
    let mut pilot = Pilot::script(&Source::new(lines), &world).unwrap();
    for _ in 0..60 {
        world.play(pilot.commands(&world)).unwrap();
        assert_eq!(motion(&world, "tom/suit").velocity.y > Fx::ZERO, world.tick() > 10);
    }
    assert_near(motion(&world, "tom/suit").velocity.y, 3.0, 0.001);
    assert_eq!(motion(&world, "ann/suit").velocity.x, Fx::ZERO);
}

#[test]
fn a_bad_line_of_inputs_is_named() {
    for (line, refusal) in [
        (r#"{"tick": 1, "player": "tim"}"#, r#"player: there is no player named "tim""#),
        (r#"{"tick": 1, "player": 0, "thrust": 2}"#, "thrust is 2, but must be from -1 to 1"),
        (r#"{"tick": 0, "player": "ann", "turn": 1}"#, "player 0 has another input at tick 0"),
        (r#"{"tick": -1}"#, "tick: found -1"),
        (r#"{"tick": 1}"#, "missing field `player`"),
    ] {
        let source = Source::new(format!("{{\"tick\": 0, \"player\": 0}}\n\n{line}"));
        let message = Pilot::script(&source, &world(CREW)).unwrap_err().to_string();
        assert!(message.starts_with(&format!("line 3: {refusal}")), "{message}");
    }
}

#[test]
fn guests_in_a_level_without_players_start_in_its_middle_and_clear_of_everything() {
    let wall = |x: i32, size: &str| {
        format!(r#"{{"kind": "static", "position": [{x}, 50], "shapes": [{{"box": {size}}}]}}"#)
    };
    let walls = [wall(90, "[1, 20]"), wall(110, "[1, 20]"), wall(100, "[3, 3]")];
    let mut world =
        world(&format!(r#""bodies": {{"a": {}, "b": {}, "c": {}}}"#, walls[0], walls[1], walls[2]));
    world.play(&Vec::from_iter((0..8).map(Player).map(Command::join))).unwrap();
    assert_eq!(world.space().contact_count(), 0);
    let mut guests = world.outcome().players.into_iter();
    assert!(guests.all(|guest| guest.position.distance(vec2(100, 50)) < fx!(7)));
}
