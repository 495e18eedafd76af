//! One connection to a room, and how much it may send.

use std::time::Duration;

use fixmunk_replay::Player;

use crate::TickRate;

/// A client sends at most an input a tick and a few pings a second. It is allowed twice that.
const SPARE_MESSAGES_A_SECOND: u32 = 10;

/// After a stall, this much of its allowance may arrive at once.
const BURST: Duration = Duration::from_secs(5);

/// A heal costs the room up to a second's ticks, so each client gets one in this time.
const HEAL_INTERVAL: Duration = Duration::from_secs(1);

/// What one message uses of a client's allowance.
#[derive(Clone, Copy)]
pub(super) struct MessageCost(Duration);

impl MessageCost {
    pub fn at(tick_rate: u32) -> Self {
        Self(
            TickRate::new(tick_rate.saturating_add(SPARE_MESSAGES_A_SECOND).saturating_mul(2))
                .time_of(1),
        )
    }

    pub fn messages_in_a_burst(self) -> usize {
        usize::try_from(BURST.as_nanos() / self.0.as_nanos()).unwrap_or(usize::MAX)
    }
}

pub(super) struct Member {
    pub player: Option<Player>,
    pub heard_at: Duration,
    /// When its messages so far would have been paid for, at the allowed rate.
    paid_until: Duration,
    pub desync: Option<u64>,
    next_heal_at: Duration,
}

impl Member {
    pub fn new(player: Option<Player>, now: Duration) -> Self {
        Self { player, heard_at: now, paid_until: now, desync: None, next_heal_at: now }
    }

    /// Counts a message, and says whether it is within the allowance.
    pub fn hear(&mut self, cost: MessageCost, now: Duration) -> bool {
        self.heard_at = now;
        self.paid_until = self.paid_until.max(now) + cost.0;
        self.paid_until <= now + BURST
    }

    /// The tick of a desync that is to be healed now.
    pub fn take_desync(&mut self, now: Duration) -> Option<u64> {
        let tick = self.desync.take_if(|_| now >= self.next_heal_at)?;
        self.next_heal_at = now + HEAL_INTERVAL;
        Some(tick)
    }
}
