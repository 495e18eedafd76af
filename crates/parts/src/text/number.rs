//! JSON numbers that go straight from decimal text to fixed point, and back.

use std::fmt::{self, Display};

use fixmunk_math::{Angle, Fx, ParseNumberError, Vec2, Wide};
use fixmunk_solver::Moment;
use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::value::RawValue;

/// A value as JSON spells it: a bare number, or `[x, y]`. No float lies between text and bits.
///
/// It reads the text of the number itself, so it works only with `serde_json` on a borrowed
/// string, and not under `flatten` or `untagged`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Num<T>(pub T);

impl<T> From<T> for Num<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

/// Reads an optional field.
pub trait Given<T>: Sized {
    /// Its value, if it was given.
    fn value(self) -> Option<T>;

    /// Its value, or `default`.
    fn value_or(self, default: T) -> T {
        self.value().unwrap_or(default)
    }
}

impl<T> Given<T> for Option<Num<T>> {
    fn value(self) -> Option<T> {
        self.map(|number| number.0)
    }
}

/// Writes an optional field: `value`, unless it is the `default`.
pub fn unless<T: PartialEq, Text: From<T>>(value: T, default: T) -> Option<Text> {
    (value != default).then(|| value.into())
}

/// A value that is one JSON token.
pub trait Literal: Sized {
    /// The JSON Schema type of the token.
    const TYPE: &'static str;
    /// A string that may stand in place of a number.
    const WORD: Option<&'static str> = None;

    /// Parses the token, or says what was expected.
    fn read(token: &str) -> Result<Self, String>;

    /// The token.
    fn write(&self) -> String;
}

fn refusal(token: &str, reason: impl Display) -> String {
    format!("found {:.40}: {reason}", token.lines().next().unwrap_or_default())
}

macro_rules! decimals {
    ($($number:ty),*) => {$(
        impl Literal for $number {
            const TYPE: &'static str = "number";

            fn read(token: &str) -> Result<Self, String> {
                token.parse().map_err(|error: ParseNumberError| refusal(token, error))
            }

            fn write(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

macro_rules! whole_numbers {
    ($($number:ty),*) => {$(
        impl Literal for $number {
            const TYPE: &'static str = "integer";

            fn read(token: &str) -> Result<Self, String> {
                let digits = match token.split_once('.') {
                    Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
                    _ => token,
                };
                digits.parse().map_err(|_| {
                    let (min, max) = (Self::MIN, Self::MAX);
                    refusal(token, format_args!("expected a whole number from {min} to {max}"))
                })
            }

            fn write(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

decimals!(Fx, Wide, Angle);
whole_numbers!(u8, i32, u32, u64);

impl Literal for Moment {
    const TYPE: &'static str = "number";
    const WORD: Option<&'static str> = Some("infinite");

    fn read(token: &str) -> Result<Self, String> {
        match token {
            "\"infinite\"" => Ok(Self::Infinite),
            _ => Wide::read(token).map(Self::Given).map_err(|why| why + ", or \"infinite\""),
        }
    }

    fn write(&self) -> String {
        match self {
            Self::FromShapes => "null".into(),
            Self::Given(moment) => moment.write(),
            Self::Infinite => "\"infinite\"".into(),
        }
    }
}

impl<T: Literal> Serialize for Num<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.write()).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, T: Literal> Deserialize<'de> for Num<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::read(<&RawValue>::deserialize(deserializer)?.get()).map(Self).map_err(de::Error::custom)
    }
}

impl Serialize for Num<Vec2> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [Num(self.0.x), Num(self.0.y)].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Num<Vec2> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(PairVisitor)
    }
}

struct PairVisitor;

impl<'de> Visitor<'de> for PairVisitor {
    type Value = Num<Vec2>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("two numbers, as in [1, -0.5]")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let x = items.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let y = items.next_element()?.ok_or_else(|| de::Error::invalid_length(1, &self))?;
        let (Num(x), Num(y)) = (x, y);
        match items.next_element::<IgnoredAny>()? {
            None => Ok(Num(Vec2::new(x, y))),
            Some(_) => Err(de::Error::custom("too many values: expected two, as in [1, -0.5]")),
        }
    }
}

#[cfg(feature = "schema")]
mod schema {
    use std::borrow::Cow;

    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

    use super::{Literal, Num, Vec2};

    impl<T: Literal> JsonSchema for Num<T> {
        fn inline_schema() -> bool {
            true
        }

        fn schema_name() -> Cow<'static, str> {
            T::WORD.unwrap_or(T::TYPE).into()
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            match T::WORD {
                None => json_schema!({"type": T::TYPE}),
                Some(word) => json_schema!({"anyOf": [{"type": T::TYPE}, {"const": word}]}),
            }
        }
    }

    impl JsonSchema for Num<Vec2> {
        fn schema_name() -> Cow<'static, str> {
            "Pair".into()
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            json_schema!({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2})
        }
    }
}
