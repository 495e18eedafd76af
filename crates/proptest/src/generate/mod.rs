//! Draws valid things at random. Each number names its usual range and its legal one.

mod body;
mod bystanders;
mod edit;
mod joint;
mod level;
mod scene;

use std::ops::RangeInclusive;

use fixmunk_math::{Angle, Fx, Rng, Vec2, Wide, vec2};

use crate::Recipe;

const ANY: RangeInclusive<Fx> = Fx::MIN..=Fx::MAX;
const POSITIVE: RangeInclusive<Fx> = Fx::ZERO..=Fx::MAX;
const SHARE: RangeInclusive<Fx> = Fx::ZERO..=Fx::ONE;
const ANY_WIDE: RangeInclusive<Wide> = Wide::MIN..=Wide::MAX;
const POSITIVE_WIDE: RangeInclusive<Wide> = Wide::ZERO..=Wide::MAX;

/// A source of random things that follow a recipe.
pub(crate) struct Dice<'a> {
    rng: Rng,
    recipe: &'a Recipe,
    /// The units in a metre.
    unit: Fx,
}

impl<'a> Dice<'a> {
    pub fn new(seed: u64, recipe: &'a Recipe) -> Self {
        Self { rng: Rng::new(seed, 0, 0), recipe, unit: Fx::ONE }
    }

    fn one_in(&mut self, times: u64) -> bool {
        self.rng.below(times) == 0
    }

    fn sometimes<T>(&mut self, one_in: u64, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(one_in).then(|| draw(self))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.below(choices.len() as u64) as usize].clone()
    }

    fn count(&mut self, range: &RangeInclusive<u32>) -> u32 {
        let choices = u64::from(range.end().saturating_sub(*range.start())) + 1;
        range.start() + self.rng.below(choices) as u32
    }

    /// Draws again and again, until the thing is accepted.
    pub fn until<T>(&mut self, mut draw: impl FnMut(&mut Self) -> Option<T>) -> T {
        (0..1000).find_map(|_| draw(self)).expect("the recipe asks for what the limits forbid")
    }

    /// Now and then, if the recipe allows: either end of a range, or a value of any magnitude in it.
    fn extreme(&mut self, min: i64, max: i64) -> Option<i64> {
        self.rng.chance(self.recipe.extremes).then(|| match self.rng.below(6) {
            0 => min,
            1 => max,
            _ => {
                let bits = min.unsigned_abs().max(max.unsigned_abs()).max(1).ilog2().min(62);
                let value =
                    self.rng.next_u64() as i64 >> (62 - self.rng.below(u64::from(bits) + 1));
                if min < 0 { value } else { value.saturating_abs() }.clamp(min, max)
            }
        })
    }

    fn whole(&mut self, usual: &[u32], legal: RangeInclusive<u32>) -> u32 {
        let extreme = self.extreme((*legal.start()).into(), (*legal.end()).into());
        extreme.map_or_else(|| self.pick(usual), |value| value as u32)
    }

    pub fn fx(&mut self, usual: RangeInclusive<Fx>, legal: RangeInclusive<Fx>) -> Fx {
        let extreme = self.extreme(legal.start().raw().into(), legal.end().raw().into());
        extreme.map_or_else(|| self.rng.fx_in(usual), |raw| Fx::from_raw(raw as i32))
    }

    fn wide(&mut self, usual: RangeInclusive<Fx>, legal: RangeInclusive<Wide>) -> Wide {
        let extreme = self.extreme(legal.start().raw(), legal.end().raw());
        extreme.map_or_else(|| self.rng.fx_in(usual).into(), Wide::from_raw)
    }

    /// `usual` is in metres.
    fn length(&mut self, usual: RangeInclusive<Fx>, legal: RangeInclusive<Fx>) -> Fx {
        self.fx(*usual.start() * self.unit..=*usual.end() * self.unit, legal)
    }

    /// Each component is usually within `usual` metres, and always within `legal` units.
    fn vector(&mut self, usual: Fx, legal: Fx) -> Vec2 {
        vec2(
            self.length(-usual..=usual, -legal..=legal),
            self.length(-usual..=usual, -legal..=legal),
        )
    }

    fn direction(&mut self) -> Vec2 {
        self.until(|dice| Some(dice.vector(Fx::ONE, Fx::MAX)).filter(|&way| way != Vec2::ZERO))
    }

    fn angle(&mut self) -> Angle {
        let extreme = self.extreme(i64::MIN, i64::MAX);
        extreme.map_or_else(|| self.rng.fx_in(-Fx::PI..=Fx::PI).into(), Angle::from_raw)
    }
}
