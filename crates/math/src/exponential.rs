//! Exponentials, logarithms and powers, worked in Q60 and rounded once.

use crate::{Wide, round};

const BITS: u32 = 60;
const ONE: i64 = 1 << BITS;
/// How many more fraction bits the working format has than [`Wide`].
const GUARD_BITS: u32 = BITS - Wide::FRACTION_BITS;
const LN_2: i64 = ln_ratio(2, 1);

/// `1 / n!`. The next term is under 2⁻⁶⁰ for arguments within ±(ln 2)/2.
const EXP_SERIES: [i64; 15] = {
    let mut terms = [ONE; 15];
    let mut n = 1;
    while n < terms.len() {
        terms[n] = terms[n - 1] / n as i64;
        n += 1;
    }
    terms
};

/// `1 / (n + 1)`: the series of `ln(1 + u) / u` in `−u`, enough for `u` under 1/32.
const LN_SERIES: [i64; 11] = {
    let mut terms = [ONE; 11];
    let mut n = 1;
    while n < terms.len() {
        terms[n] = ONE / (n as i64 + 1);
        n += 1;
    }
    terms
};

/// The reciprocal and the logarithm of `1 + i/32`.
const LN_TABLE: [(i64, i64); 32] = {
    let mut table = [(0, 0); 32];
    let mut i = 0;
    while i < table.len() {
        let numerator = 32 + i as i128;
        table[i] = ((32 * ONE as i128 / numerator) as i64, ln_ratio(numerator, 32));
        i += 1;
    }
    table
};

/// `ln(a / b) = 2 artanh((a − b) / (a + b))`, for building the constants.
const fn ln_ratio(a: i128, b: i128) -> i64 {
    const EXTRA_BITS: u32 = 20;
    let mut power = ((a - b) << (BITS + EXTRA_BITS)) / (a + b);
    let (mut sum, mut n) = (0, 1);
    while power > 0 {
        sum += power / n;
        power = power * (a - b) * (a - b) / ((a + b) * (a + b));
        n += 2;
    }
    round::shift_wide(2 * sum, EXTRA_BITS) as i64
}

fn multiply(a: i64, b: i64) -> i64 {
    ((i128::from(a) * i128::from(b)) >> BITS) as i64
}

fn polynomial(coefficients: &[i64], x: i64) -> i64 {
    coefficients.iter().rfold(0, |sum, coefficient| coefficient + multiply(sum, x))
}

/// The logarithm, in Q60, of a positive raw Q32.32 number.
fn ln(raw: u64) -> i128 {
    let mantissa = (raw << raw.leading_zeros() >> (63 - BITS)) as i64;
    let (reciprocal, coarse) = LN_TABLE[(mantissa >> (BITS - 5)) as usize % 32];
    let rest = multiply(mantissa, reciprocal) - ONE;
    let fine = multiply(rest, polynomial(&LN_SERIES, -rest));
    (i128::from(raw.ilog2()) - 32) * i128::from(LN_2) + i128::from(coarse + fine)
}

/// e to the power of a Q60 number.
fn exp(power: i128) -> Wide {
    // Past ±24 the result is 0 or saturated.
    let power = power.clamp(-24 << BITS, 24 << BITS);
    let doublings = round::divide((power >> 8) as i64, LN_2 >> 8);
    let rest = power - i128::from(doublings) * i128::from(LN_2);
    let mantissa = i128::from(polynomial(&EXP_SERIES, rest as i64));
    let halvings = (i64::from(GUARD_BITS) + 32 - doublings) as u32;
    Wide::saturating_from_raw(round::shift_wide(mantissa << 32, halvings))
}

impl Wide {
    /// e to the power of the value.
    pub fn exp(self) -> Self {
        exp(i128::from(self.raw()) << GUARD_BITS)
    }

    /// The natural logarithm. Zero and negative numbers give `MIN`.
    pub fn ln(self) -> Self {
        if self <= Self::ZERO {
            return Self::MIN;
        }
        Self::saturating_from_raw(round::shift_wide(ln(self.raw().unsigned_abs()), GUARD_BITS))
    }

    /// The value to the power of `exponent`.
    ///
    /// Anything to the power of 0 is 1, and 0 to a negative power is `MAX`. A negative value
    /// needs a whole exponent, and gives 0 with any other.
    pub fn pow(self, exponent: Self) -> Self {
        if exponent == Self::ZERO {
            return Self::ONE;
        }
        if self == Self::ZERO {
            return if exponent < Self::ZERO { Self::MAX } else { Self::ZERO };
        }
        let size = exp(ln(self.raw().unsigned_abs()).saturating_mul(exponent.raw().into()) >> 32);
        let past_even = Self::from_raw(exponent.raw().rem_euclid(2 << 32));
        if self > Self::ZERO || past_even == Self::ZERO {
            size
        } else if past_even == Self::ONE {
            -size
        } else {
            Self::ZERO
        }
    }

    /// The `n`-th root, which turns a share kept each second into the share kept each tick.
    ///
    /// Zero and negative numbers give 0. An `n` of 0 counts as 1.
    pub fn nth_root(self, n: u32) -> Self {
        if self <= Self::ZERO {
            Self::ZERO
        } else if n <= 1 || self == Self::ONE {
            self
        } else {
            exp(ln(self.raw().unsigned_abs()) / i128::from(n))
        }
    }
}
