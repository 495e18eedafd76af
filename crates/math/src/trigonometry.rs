//! Sine, cosine and arctangent on raw integers.

use crate::{Fx, round};

/// π in Q60.
pub(crate) const PI_Q60: i64 = 0x3243_F6A8_885A_308D;
/// The turns in one raw unit of angle, `2⁻¹⁶ / 2π`, in Q128.
const TURNS_PER_RAW: u128 = 0x28BE_60DB_9391_054A_7F09_D5F4_7D4D;

const TABLE_BITS: u32 = 9;
const TABLE_SIZE: usize = 1 << TABLE_BITS;

/// The cosine and sine, in Q2.30, of evenly spaced angles round the circle.
static TABLE: [(i32, i32); TABLE_SIZE] = {
    const QUARTER: usize = TABLE_SIZE / 4;
    let mut table = [(0, 0); TABLE_SIZE];
    let mut i = 0;
    while i < TABLE_SIZE {
        table[i] = if i < QUARTER {
            (table_sine(QUARTER - i), table_sine(i))
        } else {
            (-table[i - QUARTER].1, table[i - QUARTER].0)
        };
        i += 1;
    }
    table
};

/// The sine of a table entry in the first quadrant, by its Taylor series.
const fn table_sine(index: usize) -> i32 {
    let angle = 2 * PI_Q60 as i128 * index as i128 / TABLE_SIZE as i128;
    let square = (angle * angle) >> 60;
    let (mut sum, mut term, mut n) = (0, angle, 1);
    while term != 0 {
        sum += term;
        term = -((term * square) >> 60) / ((n + 1) * (n + 2));
        n += 2;
    }
    round::shift_wide(sum, 30) as i32
}

/// What is left of a raw angle after its whole turns, in Q64 turns.
#[inline]
pub(crate) const fn phase(angle: u64) -> u64 {
    ((angle as u128).wrapping_mul(TURNS_PER_RAW) >> 64) as u64
}

/// The cosine and sine, in Q2.30, of a raw Q48.16 angle.
///
/// The nearest table entry is turned by the rest, `d`, which is under 0.0062 rad. There
/// `1 − d²/2` and `d − d³/6` are right to 0.06 of a unit.
#[inline]
pub(crate) fn cos_sin(angle: i64) -> (i32, i32) {
    const ONE_THIRD_Q16: i64 = 21_845;
    let phase = phase(angle.unsigned_abs());
    let nearest = phase.wrapping_add(1 << (63 - TABLE_BITS)) >> (64 - TABLE_BITS);
    let (cos, sin) = TABLE[nearest as usize];
    let (cos, sin) = (i64::from(cos), i64::from(sin));

    // Q32 table steps times 2π / TABLE_SIZE in Q37, to Q38 radians. The terms below are Q38 too.
    let steps = (phase << TABLE_BITS) as i64 >> 32;
    let rest = (steps * (PI_Q60 >> (22 + TABLE_BITS))) >> 31;
    let versine = (rest * rest) >> 39;
    let sine = rest - ((versine * ((rest * ONE_THIRD_Q16) >> 16)) >> 38);

    let turned_cos = cos + round::shift(-cos * versine - sin * sine, 38);
    let turned_sin = sin + round::shift(cos * sine - sin * versine, 38);
    (turned_cos as i32, if angle < 0 { -turned_sin } else { turned_sin } as i32)
}

/// The angle of the vector (`x`, `y`), whose components may be in any one format.
pub(crate) const fn atan2(y: i32, x: i32) -> Fx {
    const PI: i64 = PI_Q60 >> 30;
    let (across, up) = ((x as i64).abs(), (y as i64).abs());
    let (short, long) = if up > across { (across, up) } else { (up, across) };
    // Past 5/12, about tan(π/8), measure from the diagonal instead.
    let in_octant = if 12 * short > 5 * long {
        PI / 4 - small_atan(long - short, long + short)
    } else {
        small_atan(short, long)
    };
    let in_quadrant = if up > across { PI / 2 - in_octant } else { in_octant };
    let size = if x < 0 { PI - in_quadrant } else { in_quadrant };
    Fx::from_raw(round::shift(if y < 0 { -size } else { size }, 14) as i32)
}

/// The Q30 arctangent of a ratio from 0 to 5/12, by seven terms of its series.
const fn small_atan(rise: i64, run: i64) -> i64 {
    const ONE: i64 = 1 << 30;
    let slope = round::divide(rise << 30, run);
    let square = (slope * slope) >> 30;
    let (mut sum, mut n) = (0, 13);
    while n > 0 {
        sum = ONE / n - ((sum * square) >> 30);
        n -= 2;
    }
    (sum * slope) >> 30
}
