//! Each promise, on generated scenes with edits and handlers.

use fixmunk_proptest::strategy::sandbox_run;
use fixmunk_proptest::{Recipe, Run, Sandbox, Search, Violation, check};

fn holds(check: fn(&Run<Sandbox>) -> Result<(), Violation>) {
    Search::new(60).assert(sandbox_run(Recipe::default(), 40), check);
}

#[test]
fn a_scene_repeats() {
    holds(check::repeatable);
}

#[test]
fn rollback_on_every_tick_is_invisible() {
    holds(check::rollback_is_invisible);
}

#[test]
fn saving_on_every_tick_is_invisible() {
    holds(check::saving_is_invisible);
}

#[test]
fn a_shifted_scene_runs_alike() {
    holds(check::shift_does_not_matter);
}

#[test]
fn the_order_of_calls_does_not_matter() {
    holds(check::order_does_not_matter);
}

#[test]
fn bystanders_do_not_matter() {
    holds(check::bystanders_do_not_matter);
}

#[test]
fn a_pasted_copy_runs_alike() {
    holds(check::pasted_copy_runs_alike);
}

#[test]
fn brute_force_and_every_instruction_set_agree() {
    holds(check::backends_agree);
}
