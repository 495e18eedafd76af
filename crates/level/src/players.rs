//! Players: their seats, their controls and where they end up.

use fixmunk_math::{Digest, Fx, Vec2};
use fixmunk_parts::{Instance, Key, Parts};
use fixmunk_solver::Space;
use serde::{Deserialize, Serialize};

use crate::Error;

/// One player's controls. The default is hands off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// From −1 to 1: the share of the thruster's force, forwards.
    pub thrust: Fx,
    /// From −1 to 1: the share of the thruster's torque, anticlockwise.
    pub turn: Fx,
}

impl Input {
    pub(crate) fn check(self) -> Result<(), Error> {
        let controls = [("thrust", self.thrust), ("turn", self.turn)];
        match controls.into_iter().find(|(_, value)| value.abs() > Fx::ONE) {
            Some((control, value)) => Err(Error::InputOutOfRange { control, value }),
            None => Ok(()),
        }
    }
}

/// The place of one player. The level's players come first, in the order of their names.
///
/// Their parts are there from the start and take inputs at once, so a local game needs no joins.
/// A guest's part comes with its join and goes with its leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    /// The [number](Instance::number) of the copy that it flies.
    pub copy: Option<u32>,
    /// Whether someone has joined it.
    pub taken: bool,
    /// The controls that it holds.
    pub input: Input,
}

impl Seat {
    pub(crate) fn instance<'a>(&self, parts: &'a Parts) -> Option<Instance<'a>> {
        parts.owner_of(Key::join(self.copy?, 0))
    }

    /// Fires the thruster for the coming step.
    pub(crate) fn fire(&self, parts: &Parts, space: &mut Space) -> Option<()> {
        let copy = self.instance(parts)?;
        let (thruster, frame) = (copy.part().thruster.as_ref()?, copy.frame());
        let body = copy.body(space, &thruster.body)?;
        let forwards = body.rotation() * frame.mirrored(thruster.direction).direction()?;
        let mut body = space.body_mut(body.id()).ok()?;
        body.apply_force(forwards.scale_wide(frame.force(thruster.force) * self.input.thrust));
        body.apply_torque(frame.torque(thruster.torque) * self.input.turn);
        Some(())
    }

    pub(crate) fn standing(&self, parts: &Parts, space: &Space) -> Option<Standing> {
        let copy = self.instance(parts)?;
        let body = copy.body(space, &copy.part().thruster.as_ref()?.body)?;
        Some(Standing { name: copy.name().into(), position: body.position() })
    }

    pub(crate) fn mix_into(&self, digest: Digest) -> Digest {
        let halves = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let Input { thrust, turn } = self.input;
        let controls = halves(thrust.raw() as u32, turn.raw() as u32);
        digest.pair(halves(self.copy.unwrap_or(0), self.taken.into()), controls)
    }
}

/// The result of a match in a world, which has no rules: where the players are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Outcome {
    /// Each player that has a part, in the order of seats.
    pub players: Vec<Standing>,
}

/// Where one player is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Standing {
    /// The name of the player's copy.
    pub name: String,
    /// The position of the body that its thruster pushes.
    pub position: Vec2,
}
