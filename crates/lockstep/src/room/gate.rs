//! Decides who may enter, before any room is started for them.

use fixmunk_replay::{Digest, Simulation, codec};

use crate::Dismissal;
use crate::protocol::{Build, Hello};

/// Checks a connection's first message.
#[derive(Clone, Debug)]
pub struct Gate {
    build: Build,
    level: Digest,
    token: Option<blake3::Hash>,
}

impl Gate {
    /// Admits clients of this build of `S` that expect `level` and show `token`.
    pub fn new<S: Simulation>(level: Digest, token: Option<&str>) -> Self {
        Self { build: Build::of::<S>(), level, token: token.map(hash) }
    }

    /// The [`Hello`] in `message`, if its sender may enter.
    pub fn check(&self, message: &[u8]) -> Result<Hello, Dismissal> {
        if codec::take::<Build>(&mut &*message).or(Err(Dismissal::Garbled))? != self.build {
            return Err(Dismissal::OtherBuild(self.build.clone()));
        }
        let hello: Hello = codec::decode(message).or(Err(Dismissal::Garbled))?;
        if self.token.is_some() && hello.token.as_deref().map(hash) != self.token {
            return Err(Dismissal::BadToken);
        }
        if hello.level.is_some_and(|level| level != self.level) {
            return Err(Dismissal::OtherLevel(self.level));
        }
        Ok(hello)
    }
}

/// Hashes compare in constant time.
fn hash(token: &str) -> blake3::Hash {
    blake3::hash(token.as_bytes())
}
