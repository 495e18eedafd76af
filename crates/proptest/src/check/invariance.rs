//! Checks that results depend on nothing but the bodies that take part.
//!
//! Each compares, to the bit and on every tick, each body's motion, contacts and joints, the
//! events in their order, and the answers to some queries.

use std::collections::BTreeMap;

use fixmunk_math::{Aabb, Fx, Rng, Vec2, fx, vec2};
use fixmunk_solver::limits::WORLD_EDGE;
use fixmunk_solver::{Body, BodyKind, SimdLevel, Space};

use super::repeat::{identical, same_checksum, same_events};
use super::sight::Lens;
use crate::generate::Dice;
use crate::physical::COPY;
use crate::{Arranged, Physical, Run, Violation};

/// The metres that are kept between things which must not meet, and from the world's edge.
const CLEARANCE: Fx = fx!(40);

/// `twin`, which was built in some other way, runs as the match does and has the same checksums.
pub fn runs_alike<S: Physical>(run: &Run<S>, twin: S) -> Result<(), Violation> {
    side_by_side(run, twin, |original, twin| {
        Lens::PLAIN.compare(original, twin)?;
        same_checksum(original, twin)?;
        same_events(original, twin)
    })
}

/// A brute-force search for pairs, and each instruction set of this machine, give the same bytes.
pub fn backends_agree<S: Physical>(run: &Run<S>) -> Result<(), Violation> {
    let levels = SimdLevel::available().map(|level| (level, level == SimdLevel::Scalar));
    levels.into_iter().try_for_each(|(level, brute_force)| {
        let mut twin = run.start()?;
        twin.space_mut().set_simd(level);
        twin.space_mut().set_brute_force(brute_force);
        side_by_side(run, twin, |original, twin| {
            let alike =
                identical(original, twin).and_then(|()| Lens::PLAIN.compare(original, twin));
            alike.map_err(|what| format!("with {level} and brute force {brute_force}, {what}"))
        })
    })
}

/// The match runs alike when its start is built by shuffled calls, with other handles.
pub fn order_does_not_matter<S: Arranged>(run: &Run<S>) -> Result<(), Violation> {
    let mut twin = run.start()?;
    twin.rebuild(&mut Rng::new(run.seed, 0, 0));
    runs_alike(run, twin)
}

/// Moving the level by a random offset moves every result by just that. The offset keeps the match
/// clear of the world's edge, so along an axis on which it reaches an edge there is none.
pub fn shift_does_not_matter<S: Arranged>(run: &Run<S>) -> Result<(), Violation> {
    let (Territory { bodies, .. }, mut rng) = (Territory::of(run)?, Rng::new(run.seed, 1, 0));
    let mut along = |min: Fx, max: Fx| {
        let (least, most) = (-WORLD_EDGE - min, WORLD_EDGE - max);
        if least < Fx::ZERO && most > Fx::ZERO { rng.fx_in(least..=most) } else { Fx::ZERO }
    };
    let offset = vec2(along(bodies.min.x, bodies.max.x), along(bodies.min.y, bodies.max.y));
    let (twin, lens) =
        (run.start_from(&S::shifted(&run.level, offset))?, Lens { offset, key: &Some });
    side_by_side(run, twin, |original, twin| {
        lens.compare(original, twin).map_err(|what| format!("shifted by {offset}, {what}"))?;
        same_events(original, twin)
    })
}

/// With a copy pasted above it, out of its reach, the level runs as it did and so does the copy.
/// Commands are left out. A match that leaves no room for a copy passes.
pub fn pasted_copy_runs_alike<S: Arranged<Level: Clone>>(run: &Run<S>) -> Result<(), Violation> {
    let run = &Run { commands: Vec::new(), ..run.clone() };
    let Territory { bodies, shapes } = Territory::of(run)?;
    let offset = vec2(0, shapes.size().y + Rng::new(run.seed, 2, 0).fx_in(Fx::ZERO..Fx::ONE));
    if !is_in_world(bodies.union(bodies.translated(offset))) {
        return Ok(());
    }
    let (alone, both) = (run.start()?, run.start_from(&S::pasted(&run.level, offset))?);
    let keys = |state: &S| -> BTreeMap<String, u64> {
        state.space().bodies().map(|body| (state.body_name(body.key()), body.key())).collect()
    };
    let (keys_alone, keys_both) = (keys(&alone), keys(&both));
    let halves = [("", Vec2::ZERO), (COPY, offset)].map(|(prefix, offset)| {
        let twin_key = |name| keys_both.get(&format!("{prefix}{name}")).copied();
        let pairs = keys_alone.iter().filter_map(|(name, &key)| Some((twin_key(name)?, key)));
        (prefix, offset, pairs.collect::<BTreeMap<u64, u64>>())
    });
    side_by_side(run, both, |original, both| {
        halves.iter().try_for_each(|(prefix, offset, keys)| {
            let lens = Lens { offset: *offset, key: &|key| keys.get(&key).copied() };
            lens.compare(original, both).map_err(|what| format!("{prefix}{what}"))
        })
    })
}

/// Bystanders that come and go during the match change nothing in it. They have keys among the
/// match's own, and stand to its right at y = 0, on its floor if that reaches so far. The check ends
/// early if one comes near, and a match that leaves them no room passes.
pub fn bystanders_do_not_matter<S: Physical>(run: &Run<S>) -> Result<(), Violation> {
    let (Territory { bodies: taken, .. }, mut rng) =
        (Territory::of(run)?, Rng::new(run.seed, 3, 0));
    let (mut original, mut twin) = (run.start()?, run.start()?);
    let place = vec2(taken.max.x + CLEARANCE * original.space().settings().length_unit, 0);
    let mut bystanders = Vec::new();
    for tick in 0..run.ticks {
        if tick % 16 == 0 && is_in_world(Aabb::around(place).grown(place.x - taken.max.x)) {
            bystanders.extend(Dice::add_bystanders(rng.next_u64(), twin.space_mut(), place));
        } else if !bystanders.is_empty() && rng.chance(fx!(0.2)) {
            let key = bystanders[rng.below(bystanders.len() as u64) as usize];
            if let Some(body) = twin.space().body_with_key(key).map(|body| body.id()) {
                twin.space_mut().remove_body(body).map_err(Violation::at(tick))?;
            }
        }
        run.advance(&mut original, tick)?;
        run.advance(&mut twin, tick)?;
        let takes_part =
            |body: Body| body.kind() != BodyKind::Static && !bystanders.contains(&body.key());
        let meddles = |body: Body| {
            body.shapes().any(|shape| shape.bounds().overlaps(taken))
                || body.joints().any(|pin| takes_part(pin.a()))
        };
        if bystanders.iter().filter_map(|&key| twin.space().body_with_key(key)).any(meddles) {
            break;
        }
        let lens =
            Lens { offset: Vec2::ZERO, key: &|key| (!bystanders.contains(&key)).then_some(key) };
        lens.compare(&original, &twin).map_err(Violation::at(tick + 1))?;
    }
    Ok(())
}

fn side_by_side<S: Physical>(
    run: &Run<S>,
    mut twin: S,
    compare: impl Fn(&S, &S) -> Result<(), String>,
) -> Result<(), Violation> {
    let mut original = run.start()?;
    (0..run.ticks).try_for_each(|tick| {
        run.advance(&mut original, tick)?;
        run.advance(&mut twin, tick)?;
        compare(&original, &twin).map_err(Violation::at(tick + 1))
    })
}

fn is_in_world(bounds: Aabb) -> bool {
    Aabb::around(Vec2::ZERO).grown(WORLD_EDGE).contains(bounds)
}

/// Where a match goes, with clearance.
struct Territory {
    /// Around every origin and every moving shape.
    bodies: Aabb,
    /// Around the static shapes too.
    shapes: Aabb,
}

impl Territory {
    fn of<S: Physical>(run: &Run<S>) -> Result<Self, Violation> {
        let origin = Aabb::around(Vec2::ZERO);
        let mut territory = Self { bodies: origin, shapes: origin };
        run.watch(|state| {
            territory.cover(state.space());
            Ok(())
        })?;
        Ok(territory)
    }

    fn cover(&mut self, space: &Space) {
        let clearance = CLEARANCE * space.settings().length_unit;
        for body in space.bodies() {
            let origin = Aabb::from_points([body.position(), body.world_center()]);
            let whole = body.shapes().fold(origin, |whole, shape| whole.union(shape.bounds()));
            let own = if body.kind() == BodyKind::Static { origin } else { whole };
            self.bodies = self.bodies.union(own.grown(clearance));
            self.shapes = self.shapes.union(whole.grown(clearance));
        }
    }
}
