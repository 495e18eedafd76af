//! The direction and length of a raw vector, without a division or a square root.

use crate::Rot;

const STEPS_PER_UNIT_BITS: u32 = 7;

/// `1 / sqrt(i / 128)` in Q31, for `i / 128` from 1 to 8. The entries below 1 are unused.
static INVERSE_ROOTS: [u32; 1025] = {
    let mut table = [0; 1025];
    let mut i = 1 << STEPS_PER_UNIT_BITS;
    while i < table.len() {
        table[i] = ((1_u128 << (62 + STEPS_PER_UNIT_BITS)) / i as u128).isqrt() as u32;
        i += 1;
    }
    table
};

#[inline]
const fn high_product(a: u64, b: u64) -> u64 {
    ((a as u128 * b as u128) >> 64) as u64
}

/// `1 / sqrt(square)` in Q33, for a Q60 `square` from 1 to under 8.
///
/// Interpolating the table gives 17 bits, and one Newton step, `r + r (1 − square r²) / 2`, doubles
/// them.
#[inline]
fn inverse_root(square: u64) -> u64 {
    const STEP_SHIFT: u32 = 60 - STEPS_PER_UNIT_BITS;
    let index = (square >> STEP_SHIFT) as usize % 1024;
    let (above, below) = (u64::from(INVERSE_ROOTS[index]), u64::from(INVERSE_ROOTS[index + 1]));
    let past_entry = u64::from((square >> (STEP_SHIFT - 32)) as u32);
    let guess = above - (((above - below) * past_entry) >> 32);

    let error_q34 = (1 << 34) - (high_product(square, guess * guess) >> 24) as i64;
    (guess << 2).wrapping_add_signed((guess as i64 * error_q34 + (1 << 32)) >> 33)
}

impl Rot {
    /// The direction and the length of the vector (`x`, `y`), or `None` for (0, 0).
    ///
    /// The components may be in any one format, and the length is in that format too. The
    /// direction is within 2 units of Q2.30. The length is within half a unit plus one part in
    /// 2²⁹, and saturates. Both are exact on the axes, and symmetric when a sign is flipped or
    /// the components are swapped.
    #[inline]
    pub fn normalize(x: i64, y: i64) -> Option<(Self, i64)> {
        let (across, up) = (x.unsigned_abs(), y.unsigned_abs());
        let either = across | up;
        if either == 0 {
            return None;
        }
        // Scale the longer component to between 1 and 2 in Q30.
        let zeros = either.leading_zeros();
        let (a, b) = (across << zeros >> 33, up << zeros >> 33);
        let square = a * a + b * b;
        let inverse = inverse_root(square);
        let unit = |scaled: u64, signed: i64| {
            let size = ((scaled * inverse + (1 << 32)) >> 33) as i32;
            if signed < 0 { -size } else { size }
        };

        let length_q60 = high_product(square << 1, inverse << 30);
        let length = if across == 0 || up == 0 {
            either
        } else if zeros > 3 {
            ((length_q60 >> (zeros - 4)) + 1) >> 1
        } else {
            length_q60.saturating_mul(1 << (3 - zeros))
        };
        Some((Self::from_raw(unit(a, x), unit(b, y)), length.min(i64::MAX as u64) as i64))
    }
}
