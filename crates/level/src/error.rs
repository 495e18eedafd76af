//! Why a world refused something.

use fixmunk_math::Fx;
use fixmunk_parts::Fault;
use fixmunk_replay::Player;

/// Why a [`World`](crate::World) refused a level, a command or saved bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An element of the level was refused.
    #[error(transparent)]
    Level(#[from] Fault),
    /// The level has fewer players and guests than that.
    #[error("the level has no seat for {0}")]
    NoSuchSeat(Player),
    /// Someone has joined there already.
    #[error("the seat of {0} is taken")]
    SeatTaken(Player),
    /// Nobody has joined there.
    #[error("{0} has not joined")]
    SeatEmpty(Player),
    /// A control lies outside −1 to 1.
    #[error("{control} is {value}, but must be from -1 to 1")]
    InputOutOfRange {
        /// `thrust` or `turn`.
        control: &'static str,
        /// The value given.
        value: Fx,
    },
    /// The bytes are not those of a world.
    #[error("the saved world is corrupt: {0}")]
    Corrupt(String),
}
