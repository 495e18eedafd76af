//! Decimal text to raw fixed point, exactly, at run time or at compile time.
//!
//! The parser of `fixed` 1.31 cannot serve: it takes some near ties for ties, and reads 0.0000228,
//! which is 1.494 raw units of Q16.16, as 2.

/// Why a text is not a fixed-point number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseNumberError {
    /// The text is not a decimal number.
    #[error("expected a decimal number, such as 12, -0.5 or 1e-3")]
    Malformed,
    /// The number does not fit.
    #[error("the number is out of range: it must be at least -{limit} and less than {limit}")]
    OutOfRange {
        /// The magnitude at which the type's range ends.
        limit: u64,
    },
}

/// The nearest raw value in a signed format with so many bits before and after the point.
pub(crate) const fn parse(
    text: &str,
    whole_bits: u32,
    fraction_bits: u32,
) -> Result<i64, ParseNumberError> {
    let (negative, rest) = take_sign(text.as_bytes());
    let (whole, rest) = take_digits(rest);
    let (fraction, rest) =
        if let [b'.', rest @ ..] = rest { take_digits(rest) } else { (&[] as &[u8], rest) };
    let exponent = match exponent(rest) {
        Some(exponent) if !whole.is_empty() || !fraction.is_empty() => exponent,
        _ => return Err(ParseNumberError::Malformed),
    };

    let place = exponent - count_digits(fraction);
    let mut reader = Reader { fraction_bits, place, whole: 0, doubled_fraction: 0 };
    reader.read(fraction);
    reader.read(whole);
    let size = reader.finish();
    let limit = 1 << (whole_bits - 1);
    if size >= ((limit as u128) << fraction_bits) + negative as u128 {
        return Err(ParseNumberError::OutOfRange { limit });
    }
    Ok(if negative { (size as i64).wrapping_neg() } else { size as i64 })
}

const fn take_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// As in a Rust literal, underscores may follow the first digit.
const fn take_digits(text: &[u8]) -> (&[u8], &[u8]) {
    let mut end = 0;
    while end < text.len() && (text[end].is_ascii_digit() || (end > 0 && text[end] == b'_')) {
        end += 1;
    }
    text.split_at(end)
}

const fn count_digits(mut digits: &[u8]) -> i64 {
    let mut count = 0;
    while let [first, rest @ ..] = digits {
        count += first.is_ascii_digit() as i64;
        digits = rest;
    }
    count
}

/// The value of what follows the digits: nothing, or an exponent such as `e-3`.
const fn exponent(text: &[u8]) -> Option<i64> {
    let [b'e' | b'E', signed @ ..] = text else {
        return if text.is_empty() { Some(0) } else { None };
    };
    let (negative, unsigned) = take_sign(signed);
    let (digits @ [_, ..], []) = take_digits(unsigned) else { return None };
    let mut reader = Reader { fraction_bits: 0, place: 0, whole: 0, doubled_fraction: 0 };
    reader.read(digits);
    // The cap is more than any text has digits to make up for.
    let size = if reader.whole > 1 << 62 { 1 << 62 } else { reader.whole as i64 };
    Some(if negative { -size } else { size })
}

/// Sums digits from the least significant, which lets a fraction of any length be exact.
struct Reader {
    fraction_bits: u32,
    /// The power of ten of the next digit.
    place: i64,
    /// Saturates.
    whole: u64,
    /// Twice the raw value of the digits so far, if they began just after the point. Rounded down.
    doubled_fraction: u64,
}

impl Reader {
    const fn read(&mut self, mut digits: &[u8]) {
        while let [rest @ .., last] = digits {
            if last.is_ascii_digit() {
                self.push((*last - b'0') as u64);
            }
            digits = rest;
        }
    }

    const fn push(&mut self, digit: u64) {
        if self.place < 0 {
            self.doubled_fraction =
                ((digit << (self.fraction_bits + 1)) + self.doubled_fraction) / 10;
        } else {
            let power = if self.place < 20 { 10_u64.pow(self.place as u32) } else { u64::MAX };
            self.whole = self.whole.saturating_add(digit.saturating_mul(power));
        }
        self.place += 1;
    }

    /// The raw magnitude, to nearest with ties away from zero.
    const fn finish(mut self) -> u128 {
        while self.place < 0 && self.doubled_fraction > 0 {
            self.push(0);
        }
        ((self.whole as u128) << self.fraction_bits) + self.doubled_fraction.div_ceil(2) as u128
    }
}
