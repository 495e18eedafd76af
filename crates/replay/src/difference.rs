//! Finds the first field in which two serializable values differ.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use serde_content::{Data, Number, Serializer, Value};

/// A field in which two values differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The way to the field, such as `bodies.ball.velocity.x`.
    pub path: String,
    /// Its value in the first, or `absent`.
    pub a: String,
    /// Its value in the second, or `absent`.
    pub b: String,
}

impl Difference {
    /// Puts `parent` in front of the path.
    #[must_use]
    pub fn under(mut self, parent: &str) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        self.path = format!("{parent}{dot}{}", self.path);
        self
    }

    fn here(a: impl Display, b: impl Display) -> Self {
        Self { path: String::new(), a: a.to_string(), b: b.to_string() }
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "the value" } else { &self.path };
        write!(f, "{path}: {} against {}", self.a, self.b)
    }
}

/// The first field in which `a` and `b` differ, in the order that they serialize their fields.
///
/// Values are shown as in a human-readable format, and a map's keys become part of the path: to
/// have bodies named, serialize them as a map from their names. A value that fails to serialize
/// differs from every other.
///
/// ```
/// # use std::collections::BTreeMap;
/// let a = BTreeMap::from([("ball", [0, 5]), ("crate", [2, 0])]);
/// let b = BTreeMap::from([("ball", [0, 5]), ("crate", [2, 1])]);
/// let difference = fixmunk_replay::first_difference(&a, &b).unwrap();
/// assert_eq!(difference.to_string(), "crate[1]: 0 against 1");
/// ```
pub fn first_difference<T: Serialize + ?Sized>(a: &T, b: &T) -> Option<Difference> {
    match (Node::of(a), Node::of(b)) {
        (Ok(a), Ok(b)) => a.compare(&b),
        (a, b) => Some(Difference::here(describe_result(a), describe_result(b))),
    }
}

/// Shows `value` on one line, shortened.
pub(crate) fn describe(value: &impl Serialize) -> String {
    describe_result(Node::of(value))
}

fn describe_result(node: Result<Node, serde_content::Error>) -> String {
    node.map_or_else(|error| format!("unserializable ({error})"), |node| node.to_string())
}

/// Serde's data model, less the distinctions that a reader does not need.
#[derive(PartialEq)]
enum Node {
    Leaf(String),
    List(Vec<Node>),
    Record(Vec<(String, Node)>),
}

impl Node {
    fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, serde_content::Error> {
        Serializer::new().human_readable().serialize(value).map(Self::from)
    }

    fn list(values: Vec<Value<'_>>) -> Self {
        Self::List(values.into_iter().map(Self::from).collect())
    }

    fn compare(&self, other: &Self) -> Option<Difference> {
        match (self, other) {
            _ if self == other => None,
            (Self::List(a), Self::List(b)) => (0..a.len().max(b.len())).find_map(|index| {
                compare_present(a.get(index), b.get(index)).map(|d| d.under(&format!("[{index}]")))
            }),
            (Self::Record(a), Self::Record(b)) => compare_records(a, b),
            _ => Some(Difference::here(self, other)),
        }
    }
}

fn compare_present(a: Option<&Node>, b: Option<&Node>) -> Option<Difference> {
    match (a, b) {
        (Some(a), Some(b)) => a.compare(b),
        (Some(a), None) => Some(Difference::here(a, "absent")),
        (None, Some(b)) => Some(Difference::here("absent", b)),
        (None, None) => None,
    }
}

fn compare_records(a: &[(String, Node)], b: &[(String, Node)]) -> Option<Difference> {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same..], &b[same..]);
    let lacks = |fields: &[(String, Node)], key: &str| fields.iter().all(|(name, _)| name != key);
    let (key, in_a, in_b) = match (a.first(), b.first()) {
        (Some((key, a)), Some((other, b))) if key == other => (key, Some(a), Some(b)),
        (Some((key, node)), _) if lacks(b, key) => (key, Some(node), None),
        (_, Some((key, node))) if lacks(a, key) => (key, None, Some(node)),
        (Some((key, _)), Some((other, _))) => {
            return Some(Difference::here(key, other).under("(order)"));
        }
        _ => return None,
    };
    compare_present(in_a, in_b).map(|difference| difference.under(key))
}

impl From<Value<'_>> for Node {
    fn from(value: Value<'_>) -> Self {
        match value {
            Value::Unit => Self::List(Vec::new()),
            Value::Bool(flag) => Self::Leaf(flag.to_string()),
            Value::Number(number) => Self::Leaf(number_text(number)),
            Value::Char(letter) => Self::Leaf(letter.to_string()),
            Value::String(text) => Self::Leaf(text.into_owned()),
            Value::Bytes(bytes) => Self::list(bytes.iter().map(|&byte| byte.into()).collect()),
            Value::Seq(values) | Value::Tuple(values) => Self::list(values),
            Value::Map(entries) => Self::Record(
                entries
                    .into_iter()
                    .map(|(key, value)| (Self::from(key).to_string(), value.into()))
                    .collect(),
            ),
            Value::Option(None) => Self::Leaf("none".into()),
            Value::Option(Some(value)) => match Self::from(*value) {
                Self::Leaf(text) if text.starts_with("none") => {
                    Self::Leaf(format!("{text} (present)"))
                }
                node => node,
            },
            Value::Struct(fields) => fields.data.into(),
            Value::Enum(choice) => match choice.data {
                Data::Unit => Self::Leaf(choice.variant.into_owned()),
                data => Self::Record(vec![(choice.variant.into_owned(), data.into())]),
            },
        }
    }
}

impl From<Data<'_>> for Node {
    fn from(data: Data<'_>) -> Self {
        match data {
            Data::Unit => Self::List(Vec::new()),
            Data::NewType { value } => value.into(),
            Data::Tuple { values } => Self::list(values),
            Data::Struct { fields } => Self::Record(
                fields.into_iter().map(|(name, value)| (name.into_owned(), value.into())).collect(),
            ),
        }
    }
}

fn number_text(number: Number) -> String {
    macro_rules! text_of {
        ($($width:ident)*) => {
            match number {
                $(Number::$width(number) => number.to_string(),)*
                other => format!("{other:?}"),
            }
        };
    }
    text_of!(I8 U8 I16 U16 I32 U32 I64 U64 I128 U128)
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaf(text) => f.write_str(text),
            Self::List(items) => write!(f, "[{}]", abridge(items.iter().map(Self::to_string))),
            Self::Record(fields) => {
                write!(
                    f,
                    "{{{}}}",
                    abridge(fields.iter().map(|(name, node)| format!("{name}: {node}")))
                )
            }
        }
    }
}

fn abridge(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 6;
    let more = (items.len() > SHOWN).then(|| "…".to_owned());
    items.take(SHOWN).chain(more).collect::<Vec<_>>().join(", ")
}
