//! Each promise, in a bare space with edits and handlers, and in a world with parts and leaks.

use fixmunk_math::Rng;
use fixmunk_proptest::strategy::{sandbox_run, world_run};
use fixmunk_proptest::{Physical, Recipe, Sandbox, Search, Violation, check};

macro_rules! promises {
    ($($name:ident: $check:ident,)*) => {
        mod space {
            use super::*;
            $(#[test]
            fn $name() {
                Search::new(50).assert(sandbox_run(Recipe::default(), 40), check::$check);
            })*
        }

        mod world {
            use super::*;
            $(#[test]
            fn $name() {
                Search::new(12).assert(world_run(Recipe::default(), 30), check::$check);
            })*
        }
    };
}

promises! {
    repeats: repeatable,
    hides_a_rollback_on_every_tick: rollback_is_invisible,
    hides_a_save_on_every_tick: saving_is_invisible,
    runs_alike_when_shifted: shift_does_not_matter,
    runs_alike_whatever_the_order_of_calls: order_does_not_matter,
    runs_alike_among_bystanders: bystanders_do_not_matter,
    runs_alike_as_a_pasted_copy: pasted_copy_runs_alike,
    runs_alike_by_brute_force_and_on_every_instruction_set: backends_agree,
    pairs_its_events: events_pair_up,
}

#[test]
fn a_scene_runs_alike_in_a_space_where_another_has_run() {
    Search::new(30).assert(sandbox_run(Recipe::default(), 30), |run| {
        let mut used = run.start()?;
        (0..run.ticks).try_for_each(|tick| run.advance(&mut used, tick).map(drop))?;
        let mut space = used.space().clone();
        for body in Vec::from_iter(space.bodies().map(|body| body.id())) {
            space.remove_body(body).map_err(Violation::at(0))?;
        }
        space.step();
        space.set_settings(run.level.settings).map_err(Violation::at(0))?;
        run.level
            .add_shuffled_to(&mut space, &mut Rng::new(run.seed, 0, 0))
            .map_err(Violation::at(0))?;
        check::runs_alike(run, Sandbox::from(space))
    });
}
