//! The two hashes that users see: of a level, and of a state.

use std::fmt::{self, Debug, Display};

use serde::{Deserialize, Serialize, Serializer};

use crate::codec::{self, CodecError};

/// Identifies a level: the BLAKE3 hash of its encoded bytes. Hexadecimal in text formats.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
pub struct Digest([u8; 32]);

impl Digest {
    /// The digest of `level`.
    pub fn of(level: &impl Serialize) -> Result<Self, CodecError> {
        Ok(Self::of_bytes(&codec::encode(level)?))
    }

    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    /// The digest of a saved state, which no level's can equal.
    pub(crate) fn of_state(bytes: &[u8]) -> Self {
        Self(blake3::derive_key("fixmunk saved state", bytes))
    }
}

impl Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0).to_hex())
    }
}

impl Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        text_or_bytes(self, &self.0, serializer)
    }
}

/// A state's [checksum](crate::Simulation::checksum). Sixteen hexadecimal digits in text formats,
/// and eight bytes in binary ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "[u8; 8]")]
pub struct Checksum(pub u64);

impl Checksum {
    /// The byte that stands for it on the ticks between whole checksums.
    pub fn low_byte(self) -> u8 {
        self.0.to_le_bytes()[0]
    }
}

impl From<[u8; 8]> for Checksum {
    fn from(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }
}

impl Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Serialize for Checksum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        text_or_bytes(self, &self.0.to_le_bytes(), serializer)
    }
}

fn text_or_bytes<S: Serializer>(
    text: &impl Display,
    bytes: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        serializer.collect_str(text)
    } else {
        bytes.serialize(serializer)
    }
}
