//! Who holds which seat, and the commands that follow from their coming, playing and going.

use std::collections::BTreeMap;
use std::time::Duration;

use fixmunk_replay::{Action, Command, Player, Simulation};

use crate::input_queue::InputQueue;
use crate::protocol::Ticket;

/// The most players in a room.
pub const MAX_PLAYERS: u8 = 8;

struct Seat<I> {
    ticket: Ticket,
    /// Whether the game has been told of the join.
    has_joined: bool,
    /// When the seat is to be given up, if its player is away.
    kept_until: Option<Duration>,
    /// Whether the controls are to be let go in the next tick.
    hands_off: bool,
    inputs: InputQueue<I>,
}

/// What a tick did with one player's inputs.
#[derive(Clone, Default)]
pub(super) struct Receipt {
    pub settled: u32,
    pub refusal: Option<String>,
}

pub(super) type Receipts = [Receipt; MAX_PLAYERS as usize];

pub(super) struct Seats<S: Simulation> {
    taken: BTreeMap<Player, Seat<S::Input>>,
    count: u8,
    secret: [u8; 32],
    tickets_issued: u64,
}

impl<S: Simulation> Seats<S> {
    pub fn new(count: u8, secret: [u8; 32]) -> Self {
        Self { taken: BTreeMap::new(), count: count.min(MAX_PLAYERS), secret, tickets_issued: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.taken.is_empty()
    }

    /// Takes the first seat that is free here, and that the game lets a player join.
    pub fn take(&mut self, state: &S) -> Option<(Player, Ticket)> {
        let player = (0..self.count).map(Player).find(|player| {
            !self.taken.contains_key(player) && state.check(&Command::join(*player)).is_ok()
        })?;
        self.tickets_issued += 1;
        let ticket =
            Ticket(blake3::keyed_hash(&self.secret, &self.tickets_issued.to_le_bytes()).into());
        let inputs = InputQueue::default();
        self.taken.insert(
            player,
            Seat { ticket, has_joined: false, kept_until: None, hands_off: false, inputs },
        );
        Some((player, ticket))
    }

    pub fn holder_of(&self, ticket: Ticket) -> Option<Player> {
        self.taken.iter().find(|(_, seat)| seat.ticket == ticket).map(|(&player, _)| player)
    }

    /// The player's connection is gone or new. The seat is kept until `kept_until`, or for good.
    pub fn reset(&mut self, player: Player, kept_until: Option<Duration>) {
        if let Some(seat) = self.taken.get_mut(&player) {
            (seat.kept_until, seat.hands_off, seat.inputs) =
                (kept_until, seat.has_joined, InputQueue::default());
        }
    }

    pub fn inputs(&mut self, player: Player) -> Option<&mut InputQueue<S::Input>> {
        self.taken.get_mut(&player).map(|seat| &mut seat.inputs)
    }

    /// The legal commands of the coming tick.
    pub fn commands(&mut self, state: &S, now: Duration) -> (Vec<Command<S::Input>>, Receipts) {
        let (mut commands, mut receipts) = (Vec::new(), Receipts::default());
        self.taken.retain(|&player, seat| {
            let stays = seat.kept_until.is_none_or(|until| now < until);
            let waiting = seat.inputs.len();
            let action = if stays {
                seat.next_action(state.tick())
            } else {
                seat.has_joined.then_some(Action::Leave)
            };
            let receipt = &mut receipts[usize::from(player.0)];
            receipt.settled = (waiting - seat.inputs.len()) as u32;
            if let Some(command) = action.map(|action| Command { player, action }) {
                match state.check(&command) {
                    Ok(()) => commands.push(command),
                    Err(error) => {
                        receipt.refusal = (receipt.settled > 0).then(|| error.to_string())
                    }
                }
            }
            stays
        });
        (commands, receipts)
    }
}

impl<I: Default> Seat<I> {
    fn next_action(&mut self, tick: u64) -> Option<Action<I>> {
        if !std::mem::replace(&mut self.has_joined, true) {
            Some(Action::Join)
        } else if std::mem::take(&mut self.hands_off) {
            Some(Action::Input(I::default()))
        } else {
            self.inputs.take_due(tick).map(Action::Input)
        }
    }
}
