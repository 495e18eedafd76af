//! Peer-to-peer play through [`ggrs`], for a fixed set of players.
//!
//! `ggrs` sends every player's input on every frame, and needs each to encode to the same size.
//! [`Adapter`] turns those into commands, and serves its requests to save, load and advance.

use std::fmt::Debug;
use std::hash::Hash;
use std::io;
use std::marker::PhantomData;
use std::net::{SocketAddr, UdpSocket};

use fixmunk_replay::{Command, IllegalInput, Player, Simulation, Tape, codec};
pub use ggrs;
use ggrs::{Frame, GgrsRequest, InputStatus, Message, NonBlockingSocket, PredictRepeatLast};
use tracing::warn;

/// The `ggrs` configuration for the game `S`, with peers known by `Address`.
pub struct Config<S, Address = SocketAddr>(PhantomData<fn(S, Address)>);

impl<S, Address> ggrs::Config for Config<S, Address>
where
    S: Simulation<Input: Copy + Sync> + Sync,
    Address: Clone + Eq + Hash + Debug + Send + Sync + 'static,
{
    type Input = S::Input;
    type InputPredictor = PredictRepeatLast;
    type State = Adapter<S>;
    type Address = Address;
}

#[derive(Clone, Copy)]
enum Seat<I> {
    Holding(I),
    Left,
}

/// A game as `ggrs` drives it. The player with handle `n` joins as `Player(n)` in the first frame,
/// and leaves when `ggrs` finds them disconnected. Every peer leaves out an illegal input alike.
#[derive(Clone)]
pub struct Adapter<S: Simulation> {
    state: S,
    /// Empty before the first frame.
    seats: Vec<Seat<S::Input>>,
    /// The copies that `ggrs` saves have none.
    tape: Option<Tape<S>>,
}

impl<S: Simulation<Input: Copy + Sync> + Sync> Adapter<S> {
    /// Starts from `state`, which every peer builds from the same level and seed.
    pub fn new(state: S) -> Self {
        Self { state, seats: Vec::new(), tape: None }
    }

    /// The same, and it keeps a [`tape`](Self::tape) of the match.
    pub fn recording(state: S) -> Self {
        Self { tape: Some(Tape::new(state.clone())), ..Self::new(state) }
    }

    /// If it is [recording](Self::recording), the match so far. It ends with the session's
    /// `confirmed_frame`, since later frames rest on guesses.
    pub fn tape(&self, confirmed_frame: Frame) -> Option<Tape<S>> {
        let mut tape = self.tape.clone()?;
        let frames = u64::try_from(i64::from(confirmed_frame) + 1).unwrap_or(0);
        tape.rewind(tape.start().tick().saturating_add(frames));
        Some(tape)
    }

    /// The state to draw.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Does what a session's `advance_frame` asked for.
    pub fn handle<Address>(
        &mut self,
        requests: Vec<GgrsRequest<Config<S, Address>>>,
    ) -> Result<(), IllegalInput>
    where
        Address: Clone + Eq + Hash + Debug + Send + Sync + 'static,
    {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let saved = Self { seats: self.seats.clone(), ..Self::new(self.state.clone()) };
                    cell.save(frame, Some(saved), Some(self.state.checksum().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    if let Some(saved) = cell.data() {
                        self.state.clone_from(&saved.state);
                        self.seats.clone_from(&saved.seats);
                        self.tape.iter_mut().for_each(|tape| tape.rewind(saved.state.tick()));
                    }
                }
                GgrsRequest::AdvanceFrame { inputs } => self.advance(&inputs)?,
            }
        }
        Ok(())
    }

    fn advance(&mut self, inputs: &[(S::Input, InputStatus)]) -> Result<(), IllegalInput> {
        let players = (0..=u8::MAX).map(Player).zip(inputs);
        if self.seats.is_empty() {
            self.seats.resize(inputs.len(), Seat::Holding(S::Input::default()));
            return self.play(players.map(|(player, _)| Command::join(player)).collect());
        }
        let mut commands = Vec::new();
        for ((player, &(input, status)), seat) in players.zip(&mut self.seats) {
            let (command, next) = match *seat {
                Seat::Holding(_) if status == InputStatus::Disconnected => {
                    (Command::leave(player), Seat::Left)
                }
                Seat::Holding(held) if held != input => {
                    (Command::input(player, input), Seat::Holding(input))
                }
                _ => continue,
            };
            if self.state.check(&command).is_ok() {
                commands.push(command);
                *seat = next;
            }
        }
        self.play(commands)
    }

    fn play(&mut self, commands: Vec<Command<S::Input>>) -> Result<(), IllegalInput> {
        self.state.play(&commands)?;
        if let Some(tape) = &mut self.tape {
            tape.push(commands);
        }
        Ok(())
    }
}

/// A UDP socket for `ggrs` on an address of one's choice. That of `ggrs` listens on all of them.
pub struct Udp(UdpSocket);

impl Udp {
    /// Uses `socket`, and makes it non-blocking.
    pub fn new(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }
}

impl NonBlockingSocket<SocketAddr> for Udp {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        let sent = codec::encode(message)
            .map_err(io::Error::other)
            .and_then(|bytes| self.0.send_to(&bytes, address));
        if let Err(error) = sent {
            warn!(%error, %address, "a datagram was not sent");
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        const MOST_A_POLL: usize = 1024;
        let mut buffer = [0; 4096];
        let datagrams = std::iter::from_fn(|| {
            let (length, address) = self.0.recv_from(&mut buffer).ok()?;
            Some(codec::decode(&buffer[..length]).ok().map(|message| (address, message)))
        });
        datagrams.take(MOST_A_POLL).flatten().collect()
    }
}
