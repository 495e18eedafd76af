//! The colours and line widths of everything that is drawn.

use std::fmt::{self, Display};

use fixmunk_solver::{BodyKind, Shape};

/// Red, green, blue and opacity, from the highest byte down.
#[derive(Clone, Copy)]
pub struct Colour(u32);

impl Colour {
    pub const BACKDROP: Self = Self(0x18202eff);
    const CLEAR: Self = Self(0);

    pub fn bytes(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }

    /// Its opacity, from 0 to 1.
    pub fn opacity(self) -> f32 {
        f32::from(self.bytes()[3]) / 255.0
    }

    const fn faded(self, opacity: u8) -> Self {
        Self(self.0 & !0xff | opacity as u32)
    }
}

/// As `#rrggbb`, without its opacity.
impl Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0 >> 8)
    }
}

/// How a path is painted. Lines have round ends, and their `width` is in pixels at any zoom.
#[derive(Clone, Copy)]
pub struct Ink {
    pub fill: Colour,
    pub line: Colour,
    pub width: f32,
}

const GAS: Colour = Colour(0x8fdcffff);
const DYNAMIC: [u32; 6] = [0xf2a65aff, 0x6cc5a1ff, 0xee7b88ff, 0x74a9f0ff, 0xe6d06cff, 0xb99af0ff];

impl Ink {
    pub const JOINT: Self = Self::line(Colour(0xd5dcecff), 1.0);
    pub const ANCHOR: Self = Self::line(Colour(0xd5dcecff), 3.5);
    pub const ROPE: Self = Self::line(Colour(0xd9b382ff), 1.5);
    pub const CONTACT: Self = Self::line(Colour(0xff4040ff), 4.0);
    pub const JET: Self = Self { fill: GAS.faded(0x1c), line: Colour::CLEAR, width: 1.0 };
    pub const STREAK: Self = Self::line(GAS.faded(0xa0), 1.0);
    pub const MOUTH: Self = Self::line(GAS, 2.0);

    const fn line(line: Colour, width: f32) -> Self {
        Self { fill: Colour::CLEAR, line, width }
    }

    /// A dynamic body keeps one colour, which dims while it sleeps. A sensor is nearly clear.
    pub fn of(shape: Shape<'_>) -> Self {
        let body = shape.body();
        let colour = Colour(match body.kind() {
            BodyKind::Static => 0x7686a0ff,
            BodyKind::Kinematic => 0x5fd0d8ff,
            BodyKind::Dynamic => DYNAMIC[(body.key() % DYNAMIC.len() as u64) as usize],
        });
        let (fill, line) = match (shape.def().sensor, body.is_sleeping()) {
            (true, _) => (0x18, 0x70),
            (false, true) => (0x38, 0x90),
            (false, false) => (0xa0, 0xff),
        };
        Self { fill: colour.faded(fill), line: colour.faded(line), width: 1.0 }
    }
}
