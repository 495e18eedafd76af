//! How names become the solver's keys.

/// The two halves of the key of a body, joint or leak.
///
/// Ranks follow names, and so do the numbers of a level's copies. The order of keys among a group
/// of things therefore depends only on the order of their names: not on their order in the file, on
/// a common prefix, or on what else there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// The number of the copy of a part that it belongs to, or [`Key::LEVEL`].
    pub owner: u32,
    /// Its rank there.
    pub rank: u32,
}

impl Key {
    /// The owner of what a level holds directly.
    pub const LEVEL: u32 = 0;
    /// The owner of the first rope's joint. Copies of parts are numbered below it.
    pub(crate) const FIRST_ROPE: u32 = 1 << 31;

    /// The solver's key for the thing of `owner` at `rank`.
    pub fn join(owner: u32, rank: u32) -> u64 {
        u64::from(owner) << 32 | u64::from(rank)
    }

    /// The halves of one of the solver's keys.
    pub fn split(key: u64) -> Self {
        Self { owner: (key >> 32) as u32, rank: key as u32 }
    }
}
