//! Spares the exact test for a near pair that was apart and has hardly moved since.
//!
//! In a pile, as many pairs nearly touch as do. This is a cache: it only ever skips a test that
//! would have found nothing, so it is no part of the state.

use super::{Bearing, Meeting};
use crate::Space;
use crate::body::Mover;
use crate::broad_phase::{Candidate, Proxy};
use crate::long::{Length, Long, raw};
use crate::macros::both;
use fixmunk_math::Fx;

/// More than rounding can take from a separation, in raw units.
const DOUBT: Length = 32;

/// How far apart a pair was. The default knows nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clearance {
    bearing: Bearing,
    /// How far the pair may shift before it could meet.
    room: i32,
    /// For each body, more than a radian's turn can shift it, in whole units. It saturates.
    levers: [u16; 2],
}

impl Clearance {
    fn new(movers: [&Mover; 2], proxies: [&Proxy; 2], room: Length) -> Self {
        // An edge may turn against the far end of the other shape. The two boxes overlap.
        let across = |proxy: &&Proxy| {
            let Long { x, y } = Long::from(proxy.swept.max) - proxy.swept.min.into();
            x + y + raw(proxy.swing)
        };
        let lever = u16::try_from(((proxies.iter().map(across).sum::<Length>() + room) >> 16) + 1);
        lever.map_or_else(
            |_| Self::default(),
            |lever| Self {
                bearing: Bearing::new(movers[0].stance(), movers[1].stance()),
                room: room.clamp(0, i32::MAX.into()) as i32,
                levers: both!(side => if proxies[side].swing == Fx::ZERO { 0 } else { lever }),
            },
        )
    }

    /// Whether the pair is sure not to meet on its predicted steps.
    #[inline(always)]
    fn holds(&self, [a, b]: [&Mover; 2]) -> bool {
        let ahead = Bearing::new(a.ahead, b.ahead).0;
        let shift = Long::from(b.step.shift) - a.step.shift.into();
        let steps = [shift.x, shift.y, raw(a.step.turn), raw(b.step.turn)];
        // The way from where it was measured to the start of this tick, and on to the end.
        let way = |i: usize| {
            (i64::from(ahead[i].wrapping_sub(self.bearing.0[i])) - steps[i]).abs() + steps[i].abs()
        };
        let turning = way(2) * i64::from(self.levers[0]) + way(3) * i64::from(self.levers[1]);
        way(0) + way(1) + turning < i64::from(self.room)
    }
}

impl Space {
    /// Where a candidate touches now, or else where its predicted steps meet.
    #[inline(always)]
    pub(super) fn meet_candidate(&mut self, candidate: &Candidate) -> Option<Meeting> {
        let proxies = both!(side => &self.broad_phase[candidate.sites[side]]);
        let movers = both!(side => &self.movers[proxies[side].mover]);
        let known = self.broad_phase.clearance(candidate.place);
        if known.is_some_and(|known| known.holds(movers)) {
            return None;
        }
        let apart = match self.meet(candidate.sites, self.units.touch) {
            Ok(meeting) => return Some(meeting),
            Err(apart) => apart,
        };
        let clearance = Clearance::new(movers, proxies, apart - 2 * self.units.touch - DOUBT);
        self.broad_phase.set_clearance(candidate.place, clearance);
        None
    }
}
