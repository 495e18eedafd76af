//! Macros for what the number and vector types have in common.

/// Implements a binary operator and its assigning form from one expression.
macro_rules! operator {
    ($left:ident: $Left:ident + $($rest:tt)*) => {
        $crate::operators::operator!(@ Add add AddAssign add_assign, $left: $Left, $($rest)*);
    };
    ($left:ident: $Left:ident - $($rest:tt)*) => {
        $crate::operators::operator!(@ Sub sub SubAssign sub_assign, $left: $Left, $($rest)*);
    };
    ($left:ident: $Left:ident * $($rest:tt)*) => {
        $crate::operators::operator!(@ Mul mul MulAssign mul_assign, $left: $Left, $($rest)*);
    };
    ($left:ident: $Left:ident / $($rest:tt)*) => {
        $crate::operators::operator!(@ Div div DivAssign div_assign, $left: $Left, $($rest)*);
    };
    (@ $Op:ident $op:ident $Assign:ident $assign:ident,
     $left:ident: $Left:ident, $right:ident: $Right:ident => $result:expr) => {
        impl core::ops::$Op<$Right> for $Left {
            type Output = Self;

            #[inline]
            fn $op(self, $right: $Right) -> Self {
                let $left = self;
                $result
            }
        }

        impl core::ops::$Assign<$Right> for $Left {
            #[inline]
            fn $assign(&mut self, right: $Right) {
                *self = core::ops::$Op::$op(*self, right);
            }
        }
    };
}

/// Implements negation and `Sum` for a type that has `ZERO`, `+` and `-`.
macro_rules! negate_and_sum {
    ($Type:ident) => {
        impl core::ops::Neg for $Type {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self::ZERO - self
            }
        }

        impl core::iter::Sum for $Type {
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                terms.fold(Self::ZERO, |sum, term| sum + term)
            }
        }
    };
}

/// Implements what every scalar has, for a newtype round the `fixed` type `$Fixed`.
macro_rules! scalar {
    ($Type:ident, $Fixed:ident, $Raw:ident, $Double:ident) => {
        impl $Type {
            /// 0.
            pub const ZERO: Self = Self::from_raw(0);
            /// 1.
            pub const ONE: Self = Self::from_int(1);
            /// 0.5.
            pub const HALF: Self = Self::from_raw(Self::ONE.raw() / 2);
            /// The least positive value: one raw unit.
            pub const EPSILON: Self = Self::from_raw(1);
            /// The least value.
            pub const MIN: Self = Self::from_raw($Raw::MIN);
            /// The greatest value.
            pub const MAX: Self = Self::from_raw($Raw::MAX);
            /// The number of bits after the binary point.
            pub const FRACTION_BITS: u32 = $Fixed::FRAC_NBITS;

            /// The value that is `raw` times [`Self::EPSILON`].
            #[inline]
            pub const fn from_raw(raw: $Raw) -> Self {
                Self($Fixed::from_bits(raw))
            }

            /// The value in units of [`Self::EPSILON`].
            #[inline]
            pub const fn raw(self) -> $Raw {
                self.0.to_bits()
            }

            /// [`Self::from_raw`] for a wider integer, clamped to the range.
            #[inline]
            pub const fn saturating_from_raw(raw: $Double) -> Self {
                if raw as $Raw as $Double == raw {
                    Self::from_raw(raw as $Raw)
                } else {
                    Self::from_raw((raw >> ($Double::BITS - 1)) as $Raw ^ $Raw::MAX)
                }
            }

            /// A whole number, clamped to the range.
            #[inline]
            pub const fn from_int(whole: i32) -> Self {
                Self::saturating_from_raw((whole as $Double) << Self::FRACTION_BITS)
            }

            /// The value of a number literal. Panics when it is out of range, so the literal
            /// macros call it at compile time.
            #[doc(hidden)]
            pub const fn from_literal(text: &str) -> Self {
                match $crate::parse::parse(text, $Fixed::INT_NBITS, $Fixed::FRAC_NBITS) {
                    Ok(raw) => Self::from_raw(raw as $Raw),
                    Err(_) => panic!("the literal is not a plain decimal within the type's range"),
                }
            }

            /// The magnitude. That of `MIN` is `MAX`.
            #[inline]
            pub const fn abs(self) -> Self {
                Self(self.0.saturating_abs())
            }

            /// −1, 0 or 1.
            #[inline]
            pub const fn signum(self) -> Self {
                Self(self.0.signum())
            }

            /// The nearest `f32`, for drawing.
            #[inline]
            pub fn to_f32(self) -> f32 {
                self.0.to_num()
            }

            /// The nearest `f64`, for drawing.
            #[inline]
            pub fn to_f64(self) -> f64 {
                self.0.to_num()
            }

            /// The nearest value (ties to even), clamped to the range. NaN gives 0.
            #[inline]
            pub fn from_f64(value: f64) -> Self {
                if value.is_nan() { Self::ZERO } else { Self($Fixed::saturating_from_num(value)) }
            }
        }

        impl From<i32> for $Type {
            #[inline]
            fn from(whole: i32) -> Self {
                Self::from_int(whole)
            }
        }

        $crate::operators::operator!(a: $Type + b: $Type => Self(a.0.saturating_add(b.0)));
        $crate::operators::operator!(a: $Type - b: $Type => Self(a.0.saturating_sub(b.0)));
        $crate::operators::operator!(a: $Type * b: i32 => Self(a.0.saturating_mul_int(b.into())));
        $crate::operators::operator!(a: $Type / b: i32 => {
            Self::saturating_from_raw($crate::round::divide(a.raw().into(), b.into()).into())
        });
        $crate::operators::negate_and_sum!($Type);
        $crate::text::decimal_text!($Type, $Fixed, $Raw);
    };
}

/// Implements what both vector types have, for a struct with the fields `x` and `y`.
macro_rules! vector {
    ($Type:ident, $Scalar:ident) => {
        impl $Type {
            /// (0, 0).
            pub const ZERO: Self = Self::new($Scalar::ZERO, $Scalar::ZERO);

            /// The vector (`x`, `y`).
            #[inline]
            pub const fn new(x: $Scalar, y: $Scalar) -> Self {
                Self { x, y }
            }

            /// The vector turned a quarter anticlockwise.
            #[inline]
            pub fn perp(self) -> Self {
                Self::new(-self.y, self.x)
            }
        }

        impl core::fmt::Display for $Type {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                $crate::text::write_pair(formatter, self.x, self.y)
            }
        }

        $crate::text::debug_as_display!($Type);
        $crate::operators::operator!(a: $Type + b: $Type => Self::new(a.x + b.x, a.y + b.y));
        $crate::operators::operator!(a: $Type - b: $Type => Self::new(a.x - b.x, a.y - b.y));
        $crate::operators::operator!(a: $Type * b: $Scalar => Self::new(a.x * b, a.y * b));
        $crate::operators::operator!(a: $Type / b: $Scalar => Self::new(a.x / b, a.y / b));
        $crate::operators::operator!(a: $Type * b: i32 => Self::new(a.x * b, a.y * b));
        $crate::operators::operator!(a: $Type / b: i32 => Self::new(a.x / b, a.y / b));
        $crate::operators::negate_and_sum!($Type);
    };
}

pub(crate) use {negate_and_sum, operator, scalar, vector};
