//! Each check finds the fault that it is for, and a failure shrinks and is saved.

use std::sync::atomic::{AtomicI32, Ordering};

use fixmunk_level::World;
use fixmunk_math::{Rng, Vec2, fx, vec2, wide_vec2};
use fixmunk_proptest::proptest::prelude::Just;
use fixmunk_proptest::{
    Arranged, Edit, Happening, Physical, Recipe, Run, Sandbox, SandboxError, Scene, Search,
    Violation, check, strategy,
};
use fixmunk_replay::{Command, Difference, Simulation, Verifier};
use fixmunk_solver::{BodyId, BodyKind, SimdLevel, Space};

const COUNTS_CALLS: u8 = 0;
const FORGETS_TO_SAVE: u8 = 1;
const READS_POSITIONS: u8 = 2;
const READS_HANDLES: u8 = 3;
const COUNTS_BODIES: u8 = 4;
const READS_THE_BACKEND: u8 = 5;
const TELEPORTS: u8 = 6;
const STEPS_TWICE: u8 = 7;
const PANICS: u8 = 8;

/// A game of its own, which pushes its bodies by something that it should not look at.
#[derive(Clone)]
struct Faulty<const FAULT: u8> {
    sandbox: Sandbox,
    age: i32,
}

impl<const FAULT: u8> Faulty<FAULT> {
    fn meddle(&mut self, id: BodyId) {
        static CALLS: AtomicI32 = AtomicI32::new(0);
        let space = self.sandbox.space_mut();
        let position = space.body(id).unwrap().position();
        let push = match FAULT {
            COUNTS_CALLS => CALLS.fetch_add(1, Ordering::Relaxed) % 101,
            FORGETS_TO_SAVE => self.age,
            READS_POSITIONS => position.y.to_int() % 101,
            READS_HANDLES => id.index() as i32,
            COUNTS_BODIES => space.body_count() as i32,
            READS_THE_BACKEND => i32::from(space.simd() == SimdLevel::Scalar),
            _ => 0,
        };
        let mut body = space.body_mut(id).unwrap();
        body.apply_impulse(wide_vec2(push, 0) / fixmunk_math::Wide::from(100));
        if FAULT == TELEPORTS {
            body.set_position(position - vec2(0, id.index() as i32 % 2)).unwrap();
        }
    }
}

impl<const FAULT: u8> Simulation for Faulty<FAULT> {
    const GAME: &'static str = "faulty";
    const PHYSICS_REVISION: u32 = 1;
    type Level = Scene;
    type Input = Edit;
    type Event = Happening;
    type Outcome = ();
    type Error = SandboxError;

    fn start(scene: &Scene, seed: u64) -> Result<Self, SandboxError> {
        Ok(Self { sandbox: Sandbox::start(scene, seed)?, age: 0 })
    }

    fn advance(&mut self, commands: &[Command<Edit>]) -> Result<(), SandboxError> {
        assert!(FAULT != PANICS || self.age < 3, "planted");
        let dynamic = self.space().bodies().filter(|body| body.kind() == BodyKind::Dynamic);
        Vec::from_iter(dynamic.map(|body| body.id())).into_iter().for_each(|id| self.meddle(id));
        self.age += 1;
        if FAULT == STEPS_TWICE {
            self.space_mut().step();
        }
        self.sandbox.advance(commands)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, SandboxError> {
        Ok(Self { sandbox: Sandbox::from_bytes(bytes)?, age: 0 })
    }

    fn tick(&self) -> u64 {
        self.sandbox.tick()
    }
    fn tick_rate(&self) -> u32 {
        self.sandbox.tick_rate()
    }
    fn check(&self, command: &Command<Edit>) -> Result<(), SandboxError> {
        self.sandbox.check(command)
    }
    fn events(&self) -> &[Happening] {
        self.sandbox.events()
    }
    fn outcome(&self) {}
    fn work(&self) -> u64 {
        self.sandbox.work()
    }
    fn body_count(&self) -> u64 {
        self.sandbox.body_count()
    }
    fn checksum(&self) -> u64 {
        self.sandbox.checksum()
    }
    fn to_bytes(&self) -> Vec<u8> {
        self.sandbox.to_bytes()
    }
    fn first_difference(&self, other: &Self) -> Option<Difference> {
        self.sandbox.first_difference(&other.sandbox)
    }
}

impl<const FAULT: u8> Physical for Faulty<FAULT> {
    fn space(&self) -> &Space {
        self.sandbox.space()
    }
    fn space_mut(&mut self) -> &mut Space {
        self.sandbox.space_mut()
    }
    fn body_name(&self, key: u64) -> String {
        self.sandbox.body_name(key)
    }
}

impl<const FAULT: u8> Arranged for Faulty<FAULT> {
    fn shifted(scene: &Scene, offset: Vec2) -> Scene {
        Sandbox::shifted(scene, offset)
    }
    fn pasted(scene: &Scene, offset: Vec2) -> Scene {
        Sandbox::pasted(scene, offset)
    }
    fn rebuild(&mut self, rng: &mut Rng) {
        self.sandbox.rebuild(rng)
    }
}

fn search(cases: u32) -> Search {
    Search { folder: env!("CARGO_TARGET_TMPDIR").into(), ..Search::new(cases) }
}

/// What `check` says of the game with this fault.
#[track_caller]
fn complaint<const FAULT: u8>(
    recipe: Recipe,
    check: impl Fn(&Run<Faulty<FAULT>>) -> Result<(), Violation>,
) -> String {
    let scenes = strategy::scene(Recipe { bodies: 3..=4, ..recipe });
    let runs = strategy::run(scenes, Just(Edit::default()), 40);
    search(20)
        .find(fixmunk_proptest::proptest::strategy::Strategy::no_shrink(runs), check)
        .expect("the fault went unseen")
        .cause
}

#[track_caller]
fn assert_says(complaint: String, words: &str) {
    assert!(complaint.contains(words), "{complaint}");
}

#[test]
fn hidden_state_is_found() {
    assert_says(
        complaint::<COUNTS_CALLS>(Recipe::passive(), check::repeatable),
        "checksums differ: bodies[",
    );
    assert_says(
        complaint::<COUNTS_CALLS>(Recipe::passive(), check::rollback_is_invisible),
        "differ",
    );
    assert_says(
        complaint::<FORGETS_TO_SAVE>(Recipe::passive(), check::saving_is_invisible),
        "at tick 2",
    );
}

#[test]
fn dependence_on_place_order_or_bystanders_is_found() {
    assert_says(
        complaint::<READS_POSITIONS>(Recipe::passive(), check::shift_does_not_matter),
        "shifted by",
    );
    assert_says(
        complaint::<READS_POSITIONS>(Recipe::passive(), check::pasted_copy_runs_alike),
        "copy-bodies.",
    );
    assert_says(
        complaint::<READS_HANDLES>(Recipe::passive(), check::order_does_not_matter),
        "bodies.",
    );
    assert_says(
        complaint::<COUNTS_BODIES>(Recipe::passive(), check::bystanders_do_not_matter),
        "bodies.",
    );
    if SimdLevel::detect() != SimdLevel::Scalar {
        assert_says(
            complaint::<READS_THE_BACKEND>(Recipe::passive(), check::backends_agree),
            "scalar",
        );
    }
}

#[test]
fn broken_laws_are_found() {
    let (passive, small) = (Recipe::passive, fx!(0.05));
    assert_says(
        complaint::<FORGETS_TO_SAVE>(passive(), |run| check::energy_does_not_grow(run, small)),
        "energy",
    );
    assert_says(
        complaint::<FORGETS_TO_SAVE>(Recipe::adrift(), |run| check::momentum_is_kept(run, small)),
        "momentum",
    );
    assert_says(
        complaint::<TELEPORTS>(passive(), |run| check::overlap_is_bounded(run, fx!(0.15))),
        "overlap",
    );
    assert_says(
        complaint::<TELEPORTS>(passive(), |run| check::joint_error_is_bounded(run, fx!(0.15))),
        "is out by",
    );
    assert_says(
        complaint::<TELEPORTS>(passive(), |run| check::nothing_leaves(run, passive().room())),
        "outside",
    );
    assert_says(complaint::<STEPS_TWICE>(passive(), check::events_pair_up), "at tick");
}

#[test]
fn a_panic_is_a_failure_whose_replay_ends_just_before_it() {
    let runs = strategy::run::<Faulty<PANICS>>(Just(Scene::default()), Just(Edit::default()), 40);
    let failure = search(1).find(runs, check::repeatable).unwrap();
    assert_eq!((failure.cause.as_str(), failure.run.ticks), ("planted", 4));
    let verifier = Verifier::<Faulty<PANICS>>::for_level(Scene::default()).unwrap();
    assert_eq!(verifier.verify(&std::fs::read(failure.saved.unwrap()).unwrap()).unwrap().ticks, 3);
}

#[test]
fn a_fault_that_needs_two_bodies_among_sixty_shrinks_to_those() {
    let recipe = Recipe { bodies: 60..=60, ..Recipe::default() };
    let is_ball = |shape: fixmunk_solver::Shape| {
        shape.body().kind() == BodyKind::Dynamic
            && matches!(shape.def().geometry, fixmunk_solver::Geometry::Circle(_))
    };
    let no_bouncy_balls_meet = |run: &Run<World>| {
        run.watch(|world| {
            let mut pairs =
                world.space().arbiters().filter(|arbiter| arbiter.elasticity() > fx!(0.2));
            let meet = pairs.any(|arbiter| {
                arbiter.shapes().is_some_and(|shapes| shapes.into_iter().all(is_ball))
            });
            if meet { Err("two bouncy balls meet".into()) } else { Ok(()) }
        })
    };
    let failure = search(20).find(strategy::world_run(recipe, 60), no_bouncy_balls_meet).unwrap();
    let (run, level) = (&failure.run, &failure.run.level);
    assert!(run.start().unwrap().body_count() <= 3, "{}", level.to_json());
    assert!(level.joints.is_empty() && level.leaks.is_empty() && run.commands.is_empty());
    let is_round =
        |position: Vec2| [position.x, position.y].iter().all(|part| part.to_string().len() <= 5);
    assert!(level.bodies.values().all(|body| is_round(body.def.position)), "{}", level.to_json());

    let replay = std::fs::read(failure.saved.unwrap()).unwrap();
    let accepted = Verifier::<World>::for_level(level.clone()).unwrap().verify(&replay).unwrap();
    assert_eq!(accepted.ticks, run.ticks);
}
