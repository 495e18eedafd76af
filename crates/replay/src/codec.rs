//! The one `bincode` configuration that files and messages use: little-endian, with
//! variable-length integers. Games may use it for their own state.

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use serde::{Deserialize, Serialize};

/// The most bytes that one value may decode to, counting each integer at its full width.
pub const DECODE_LIMIT: usize = 64 << 20;

fn configuration() -> impl Config {
    config::standard().with_limit::<DECODE_LIMIT>()
}

/// Why a value could not be encoded or decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodecError {
    /// The value's `Serialize` failed, or needs a self-describing format.
    #[error("cannot be encoded: {0}")]
    Unencodable(String),
    /// The bytes are not a value of this type.
    #[error("cannot be decoded: {0}")]
    Malformed(String),
    /// The bytes claim more than [`DECODE_LIMIT`].
    #[error("decodes to more than {DECODE_LIMIT} bytes")]
    TooLarge,
}

/// Encodes `value`.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, CodecError> {
    bincode::serde::encode_to_vec(value, configuration())
        .map_err(|error| CodecError::Unencodable(error.to_string()))
}

/// Decodes a value that fills `bytes`.
pub fn decode<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> Result<T, CodecError> {
    let value = take(&mut bytes)?;
    match bytes.len() {
        0 => Ok(value),
        spare => Err(CodecError::Malformed(format!("{spare} bytes are left over"))),
    }
}

/// Decodes a value from the front of `bytes`, and leaves the rest there.
pub fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, CodecError> {
    let (value, used) =
        bincode::serde::borrow_decode_from_slice(bytes, configuration()).map_err(|error| {
            match error {
                DecodeError::LimitExceeded | DecodeError::OutsideUsizeRange(_) => {
                    CodecError::TooLarge
                }
                DecodeError::UnexpectedEnd { .. } => {
                    CodecError::Malformed("it ends too soon".into())
                }
                DecodeError::OtherString(cause) => CodecError::Malformed(cause),
                other => CodecError::Malformed(other.to_string()),
            }
        })?;
    *bytes = &bytes[used..];
    Ok(value)
}
