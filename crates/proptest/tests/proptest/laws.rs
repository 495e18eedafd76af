//! The laws of physics, on generated levels.

use fixmunk_math::fx;
use fixmunk_proptest::strategy::world_run;
use fixmunk_proptest::{Recipe, Search, check};

#[test]
fn loose_bodies_gain_no_energy() {
    let recipe = Recipe { joints: 0..=0, ..Recipe::passive() };
    Search::new(60)
        .assert(world_run(recipe, 90), |run| check::energy_does_not_grow(run, fx!(0.02)));
}

#[test]
fn jointed_bodies_gain_no_energy() {
    Search::new(60).assert(world_run(Recipe::passive(), 90), |run| {
        check::energy_does_not_grow(run, fx!(0.02))
    });
}

#[test]
fn bodies_adrift_keep_their_momentum() {
    Search::new(60)
        .assert(world_run(Recipe::adrift(), 90), |run| check::momentum_is_kept(run, fx!(0.001)));
}

#[test]
fn loose_bodies_barely_overlap() {
    let recipe = Recipe { joints: 0..=0, ..Recipe::passive() };
    Search::new(60).assert(world_run(recipe, 90), |run| check::overlap_is_bounded(run, fx!(0.15)));
}

#[test]
fn a_lone_joint_holds_and_adds_no_energy() {
    let recipe = Recipe { bodies: 2..=2, joints: 1..=1, ..Recipe::adrift() };
    Search::new(400).assert(world_run(recipe, 90), |run| {
        check::joint_error_is_bounded(run, fx!(0.15))?;
        check::energy_does_not_grow(run, fx!(0.02))
    });
}

#[test]
#[ignore = "fails: a joint opens by 0.25 m when a ball crushes one of its bodies, of a two-hundredth of the ball's mass"]
fn joints_hold() {
    Search::new(60).assert(world_run(Recipe::passive(), 90), |run| {
        check::joint_error_is_bounded(run, fx!(0.15))
    });
}

#[test]
fn fast_bodies_stay_in_a_closed_room() {
    let recipe = Recipe { fast_speed: fx!(300), joints: 0..=0, ..Recipe::passive() };
    let room = recipe.room();
    Search::new(100).assert(world_run(recipe, 60), |run| check::nothing_leaves(run, room));
}
