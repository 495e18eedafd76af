//! Saved state: portable bytes, and a ring of copies for rollback.

mod image;
mod load;
mod ring;

pub use image::SpaceImage;
pub use load::LoadError;
pub use ring::{NotSaved, RollbackRing};

use crate::Space;
use alloc::vec::Vec;
use bincode::config::{self, Config};
use fixmunk_math::Digest;
use serde::Serialize;

/// Which results to expect. Any change to what a step computes raises it.
pub const PHYSICS_REVISION: u32 = 1;

/// The first bytes of a saved space. The format version follows, in one byte.
const MAGIC: &[u8] = b"FXSP";
const FORMAT: u8 = 1;
const MAX_BYTES: usize = 1 << 30;

/// The one configuration: little-endian, with integers of variable length.
fn config() -> impl Config {
    config::standard().with_limit::<MAX_BYTES>()
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, config())
        .expect("plain data can always be written to a vector")
}

fn seal(bytes: &[u8]) -> [u8; 8] {
    Digest::default().bytes(bytes).finish().to_le_bytes()
}

impl Space {
    /// All its state, as bytes that are the same on every machine. `docs/formats.md` specifies them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[FORMAT], &encode(&self.image())].concat();
        bytes.extend(seal(&bytes));
        bytes
    }

    /// The space that [`to_bytes`](Self::to_bytes) saved. It goes on exactly as the original does,
    /// and accepts the same handles. The bytes need not be trusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let (sealed, found) = bytes
            .split_last_chunk()
            .filter(|_| bytes.starts_with(MAGIC))
            .ok_or(LoadError::NotASpace)?;
        let (&format, payload) =
            sealed.get(MAGIC.len()..).and_then(<[u8]>::split_first).ok_or(LoadError::Damaged)?;
        if seal(sealed) != *found {
            return Err(LoadError::Damaged);
        }
        if format != FORMAT {
            return Err(LoadError::Format(format));
        }
        match bincode::serde::decode_from_slice(payload, config()) {
            Ok((image, used)) if used == payload.len() => Self::from_image(image),
            _ => Err(LoadError::Invalid("encoding")),
        }
    }

    /// Becomes the space that `bytes` hold, or else stays as it is. It keeps its instruction set.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        *self = Self {
            backend: self.backend,
            brute_force: self.brute_force,
            ..Self::from_bytes(bytes)?
        };
        Ok(())
    }
}
