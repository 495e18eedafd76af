//! The one rounding rule, on raw integers: to nearest, with ties away from zero.
//!
//! Negating the input negates the result, so a mirrored scene gives mirrored results.

/// `value / 2^bits`, for `bits` in `1..64` and `value` at least `2^(bits - 1)` below `i64::MAX`.
#[inline]
pub const fn shift(value: i64, bits: u32) -> i64 {
    value.wrapping_add((1 << (bits - 1)) + (value >> 63)) >> bits
}

/// [`shift`] for 128 bits.
#[inline]
pub const fn shift_wide(value: i128, bits: u32) -> i128 {
    value.wrapping_add((1 << (bits - 1)) + (value >> 127)) >> bits
}

/// `dividend / divisor`, saturating. A zero divisor gives `i64::MAX`, `i64::MIN` or 0, by the
/// sign of the dividend.
#[inline]
pub const fn divide(dividend: i64, divisor: i64) -> i64 {
    let size = divisor.unsigned_abs();
    let quotient = match (dividend.unsigned_abs() + size / 2).checked_div(size) {
        Some(quotient) => quotient,
        None if dividend == 0 => 0,
        None => u64::MAX,
    };
    if (dividend ^ divisor) < 0 {
        0_i64.saturating_sub_unsigned(quotient)
    } else {
        0_i64.saturating_add_unsigned(quotient)
    }
}

/// [`divide`] for 128 bits.
#[inline]
pub const fn divide_wide(dividend: i128, divisor: i128) -> i128 {
    let size = divisor.unsigned_abs();
    let quotient = match (dividend.unsigned_abs() + size / 2).checked_div(size) {
        Some(quotient) => quotient,
        None if dividend == 0 => 0,
        None => u128::MAX,
    };
    if (dividend ^ divisor) < 0 {
        0_i128.saturating_sub_unsigned(quotient)
    } else {
        0_i128.saturating_add_unsigned(quotient)
    }
}

/// The integer nearest to the square root.
#[inline]
pub const fn sqrt(square: u64) -> u64 {
    let root = square.isqrt();
    root + (square - root * root > root) as u64
}

/// [`sqrt`] for 128 bits.
#[inline]
pub const fn sqrt_wide(square: u128) -> u128 {
    let root = square.isqrt();
    root + (square - root * root > root) as u128
}
