//! Scenes and queries at the limits, with overflow checks on.

use fixmunk_level::World;
use fixmunk_math::{Aabb, Angle, Fx, Rng, Vec2, vec2};
use fixmunk_proptest::strategy::{sandbox_run, world_run};
use fixmunk_proptest::{Physical, Recipe, Run, Search, Violation, check};
use fixmunk_solver::{Probe, Query, SimdLevel};

/// Plays on the scalar lanes, which alone check for overflow.
fn stays_in_range<S: Physical>(run: &Run<S>) -> Result<(), Violation> {
    let mut state = run.start()?;
    state.space_mut().set_simd(SimdLevel::Scalar);
    (0..run.ticks).try_for_each(|tick| run.advance(&mut state, tick).map(drop))
}

#[test]
fn levels_at_the_limits_stay_in_range() {
    Search::new(300).assert(world_run(Recipe::extreme(), 12), stays_in_range::<World>);
}

#[test]
fn scenes_at_the_limits_stay_in_range() {
    Search::new(1000).assert(sandbox_run(Recipe::extreme(), 12), stays_in_range);
}

#[test]
#[ignore = "slow"]
fn a_hundred_thousand_levels_stay_in_range() {
    let recipe =
        Recipe { bodies: 1..=6, joints: 0..=3, parts: 0..=1, players: 0..=1, ..Recipe::default() };
    Search::new(100_000).assert(world_run(recipe, 8), stays_in_range::<World>);
}

#[test]
fn every_state_at_the_limits_can_be_saved_and_loaded() {
    Search::new(150).assert(sandbox_run(Recipe::extreme(), 8), check::saving_is_invisible);
}

#[test]
fn instruction_sets_agree_at_the_limits() {
    Search::new(60).assert(sandbox_run(Recipe::extreme(), 8), check::backends_agree);
}

#[test]
fn any_query_is_answered_nearest_first() {
    Search::new(300).assert(sandbox_run(Recipe::extreme(), 2), |run| {
        let mut rng = Rng::new(run.seed, 0, 0);
        let mut number = || match rng.below(5) {
            0 => Fx::MIN,
            1 => Fx::MAX,
            _ => Fx::from_raw(rng.next_u32() as i32 >> rng.below(32)),
        };
        run.watch(|sandbox| {
            let space = sandbox.space();
            for shape in space.shapes().take(6) {
                let [from, to]: [Vec2; 2] = [(); 2].map(|()| vec2(number(), number()));
                let (radius, angle) = (number(), Angle::from(number()));
                let hits = space.segment_query(from, to, radius, Query::ALL);
                assert!(hits.is_sorted_by_key(|hit| hit.distance));
                assert_eq!(
                    space.segment_query_first(from, to, radius, Query::ALL),
                    hits.first().copied()
                );
                let near = space.point_query(from, radius, Query::ALL);
                assert!(near.is_sorted_by_key(|hit| hit.distance));
                assert_eq!(
                    space.point_query_nearest(from, radius, Query::ALL),
                    near.first().copied()
                );
                space.box_query(Aabb::new(from, to), Query::ALL);
                shape.point_query(from);
                shape.segment_query(from, to, radius);
                let probe = Probe::new(&shape.def().geometry, shape.def().radius).unwrap();
                space.shape_query(&probe, from, angle, Query::ALL);
                space.shape_cast(&probe, from, angle, to, Query::ALL);
            }
            for arbiter in space.arbiters() {
                _ = (arbiter.points().count(), arbiter.total_impulse(), arbiter.energy_lost());
            }
            space.joints().for_each(|joint| _ = (joint.impulse(), joint.world_anchors()));
            Ok(())
        })
    });
}
