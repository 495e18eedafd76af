//! Exact decimal text, and serialization: raw integers in binary formats, text in readable ones.

use core::fmt::{self, Display, Formatter};
use core::marker::PhantomData;
use core::str::FromStr;

use crate::ParseNumberError;

/// Writes the shortest decimal that is nearer to `raw / 2^fraction_bits` than to its neighbours.
///
/// The `Display` of `fixed` 1.31 cannot serve: it sometimes stops a digit early, and prints the
/// raw fraction 26,215 / 65,536 as 0.4, which reads back as 26,214.
pub(crate) fn write_shortest(
    formatter: &mut Formatter<'_>,
    raw: i64,
    fraction_bits: u32,
) -> fmt::Result {
    let size = u128::from(raw.unsigned_abs());
    let (mut places, mut scale) = (0, 1);
    let mut digits = loop {
        let nearest = (size * scale + (1 << (fraction_bits - 1))) >> fraction_bits;
        if 2 * (nearest << fraction_bits).abs_diff(size * scale) < scale {
            break nearest;
        }
        (places, scale) = (places + 1, scale * 10);
    };
    let mut text = [b'.'; 24];
    let point = text.len() - 1 - places;
    let mut start = text.len();
    while digits > 0 || start >= point + usize::from(places == 0) {
        start -= 1;
        if start != point || places == 0 {
            text[start] = b'0' + (digits % 10) as u8;
            digits /= 10;
        }
    }
    formatter.pad_integral(raw >= 0, "", str::from_utf8(&text[start..]).map_err(|_| fmt::Error)?)
}

/// Writes `(x, y)`, passing the formatter's precision on to both.
pub(crate) fn write_pair<T: Display>(formatter: &mut Formatter<'_>, x: T, y: T) -> fmt::Result {
    formatter.write_str("(")?;
    x.fmt(formatter)?;
    formatter.write_str(", ")?;
    y.fmt(formatter)?;
    formatter.write_str(")")
}

pub(crate) struct DecimalVisitor<T>(pub PhantomData<T>);

impl<T: FromStr<Err = ParseNumberError>> serde::de::Visitor<'_> for DecimalVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_str("a decimal number in a string")
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

macro_rules! debug_as_display {
    ($Type:ident) => {
        impl core::fmt::Debug for $Type {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                core::fmt::Display::fmt(self, formatter)
            }
        }
    };
}

/// Implements printing, parsing and serde for a newtype round the `fixed` type `$Fixed`.
macro_rules! decimal_text {
    ($Type:ident, $Fixed:ident, $Raw:ident) => {
        /// Prints the shortest decimal that parses back to the same bits.
        impl core::fmt::Display for $Type {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                if formatter.precision().is_some() {
                    return core::fmt::Display::fmt(&self.0, formatter);
                }
                $crate::text::write_shortest(formatter, self.0.to_bits().into(), $Fixed::FRAC_NBITS)
            }
        }

        $crate::text::debug_as_display!($Type);

        /// Rounds the decimal once, to nearest with ties away from zero.
        impl core::str::FromStr for $Type {
            type Err = $crate::ParseNumberError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let raw = $crate::parse::parse(text, $Fixed::INT_NBITS, $Fixed::FRAC_NBITS)?;
                Ok(Self($Fixed::from_bits(raw as $Raw)))
            }
        }

        impl serde::Serialize for $Type {
            #[inline]
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    self.0.to_bits().serialize(serializer)
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $Type {
            #[inline]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    let visitor = $crate::text::DecimalVisitor(core::marker::PhantomData);
                    deserializer.deserialize_str(visitor)
                } else {
                    $Raw::deserialize(deserializer).map(|raw| Self($Fixed::from_bits(raw)))
                }
            }
        }
    };
}

pub(crate) use {debug_as_display, decimal_text};
