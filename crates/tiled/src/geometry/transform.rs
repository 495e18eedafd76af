//! Affine maps between the frames of tiles, objects, layers and the level.

use fixmunk_math::{Angle, Rot, Wide, WideVec2, round, wide_vec2};

use crate::read::{Object, PlacedTile};

/// Where the two axes and the origin go. Right angles and flips are exact.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    x: WideVec2,
    y: WideVec2,
    origin: WideVec2,
    /// Divides the result, since no number is exactly a twentieth.
    divisor: Wide,
}

impl Transform {
    fn axes(x: WideVec2, y: WideVec2) -> Self {
        Self { x, y, origin: WideVec2::ZERO, divisor: Wide::ONE }
    }

    pub fn scale(x: impl Into<Wide>, y: impl Into<Wide>) -> Self {
        Self::axes(wide_vec2(x, 0), wide_vec2(0, y))
    }

    /// From pixels, with y down, to metres, with y up.
    pub fn to_metres(pixels_per_metre: Wide) -> Self {
        Self { divisor: pixels_per_metre, ..Self::scale(1, -1) }
    }

    pub fn shift(origin: WideVec2) -> Self {
        Self { origin, ..Self::scale(1, 1) }
    }

    /// Turns x towards y, which on Tiled's screen is clockwise.
    pub fn turn(degrees: Wide) -> Self {
        let right_angle = Wide::from(90).raw();
        let rest = Wide::from_raw(degrees.raw().rem_euclid(right_angle));
        let mut x = Rot::from_angle(radians(rest)).scale_wide(Wide::ONE);
        for _quarter in 0..degrees.raw().div_euclid(right_angle).rem_euclid(4) {
            x = x.perp();
        }
        Self::axes(x, x.perp())
    }

    /// From an object's box, whose top-left corner is the origin, to its layer or its tile.
    pub fn object(object: &Object) -> Self {
        Self::shift(-object.anchor())
            .then(Self::turn(object.rotation))
            .then(Self::shift(object.position))
    }

    /// From a tile's image to the box in which Tiled draws it, whose top-left corner is the origin.
    pub fn tile(tile: &PlacedTile, size: WideVec2) -> Self {
        let (natural, flips) = (tile.size(), tile.flips);
        let (mut across, mut down) = (size.x / natural.x, size.y / natural.y);
        if tile.tileset.keeps_aspect {
            (across, down) = (across.min(down), across.min(down));
        }
        let stretch = Self::scale(across, down);
        let mut centred = Self::shift(-natural / 2).then(stretch);
        let mut centre = size / 2 + stretch.apply(tile.tileset.offset);
        if flips.diagonal {
            centred = centred.then(Self::axes(wide_vec2(0, 1), wide_vec2(1, 0)));
            // The turned image keeps the bottom-left corner of the box.
            centre += wide_vec2(1, 1) * ((size.y - size.x) / 2);
        }
        let sign = |flipped| if flipped { -1 } else { 1 };
        centred
            .then(Self::scale(sign(flips.horizontal), sign(flips.vertical)))
            .then(Self::shift(centre))
    }

    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self {
            x: next.undivided(self.x),
            y: next.undivided(self.y),
            origin: next.undivided(self.origin) + next.origin * self.divisor,
            divisor: self.divisor * next.divisor,
        }
    }

    pub fn apply(&self, point: WideVec2) -> WideVec2 {
        (self.origin + self.undivided(point)) / self.divisor
    }

    pub fn vector(&self, vector: WideVec2) -> WideVec2 {
        self.undivided(vector) / self.divisor
    }

    fn undivided(&self, vector: WideVec2) -> WideVec2 {
        self.x * vector.x + self.y * vector.y
    }
}

/// The angle nearest to so many degrees, less its whole turns.
pub fn radians(degrees: Wide) -> Angle {
    let half_turn = Wide::from(180);
    let mut degrees = Wide::from_raw(degrees.raw().rem_euclid(2 * half_turn.raw()));
    if degrees > half_turn {
        degrees -= half_turn * 2;
    }
    Angle::from_raw(round::shift(degrees.mul_div(Wide::PI, half_turn).raw(), 16))
}
