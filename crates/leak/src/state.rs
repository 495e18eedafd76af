//! A leak's valve, clock and tank, and the force that they let out in a tick.

use fixmunk_math::{Digest, Fx, Wide};
use serde::{Deserialize, Serialize};

use crate::{LeakDef, LeakEventKind, Tank};

/// What changes from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct State {
    pub on: bool,
    pub blowing: bool,
    /// The ticks for which it has been switched on.
    pub clock: u64,
    /// The impulse left in its tank, or 0 without one.
    pub left: Wide,
    /// The force at its mouth in the last tick.
    pub thrust: Wide,
}

impl State {
    pub fn new(def: &LeakDef) -> Self {
        Self {
            on: def.on,
            blowing: def.on
                && def.pulse.is_none_or(|pulse| pulse.delay == Fx::ZERO)
                && def.tank.is_none_or(|tank| tank.left != Some(Wide::ZERO)),
            clock: 0,
            left: def.tank.map_or(Wide::ZERO, Tank::at_start),
            thrust: Wide::ZERO,
        }
    }

    /// Passes a tick in which only the clock changes.
    pub fn hold(&mut self) {
        self.clock = self.clock.saturating_add(self.on.into());
    }

    /// Sets the thrust of this tick, and returns the angle by which the push veers.
    ///
    /// A leak that is not `placed`, because its body is missing, waits as if it were off.
    pub fn advance(
        &mut self,
        def: &LeakDef,
        placed: bool,
        seed: u64,
        tick_rate: u32,
        mut report: impl FnMut(LeakEventKind),
    ) -> Fx {
        let (running, clock) = (self.on && placed, self.clock);
        self.clock = clock.saturating_add(running.into());
        let blowing = running
            && (def.tank.is_none() || self.left > Wide::ZERO)
            && def.pulse.is_none_or(|pulse| pulse.is_open(clock, tick_rate));
        if blowing != self.blowing {
            report(if blowing { LeakEventKind::Start } else { LeakEventKind::Stop });
        }
        (self.blowing, self.thrust) = (blowing, Wide::ZERO);
        if !blowing {
            return Fx::ZERO;
        }
        let mut veer = Fx::ZERO;
        self.thrust = def.force;
        if let Some(turbulence) = def.turbulence {
            let gust = turbulence.gust(seed, stream_of(def, turbulence.stream), clock, tick_rate);
            self.thrust *= gust.gain;
            veer = gust.veer;
        }
        if let Some(tank) = def.tank {
            self.thrust = tank.draw(self.thrust, &mut self.left, tick_rate);
            if self.left == Wide::ZERO {
                report(LeakEventKind::Empty);
            }
        }
        veer
    }
}

/// The random stream of a leak, from only what a moved or renamed copy shares with it.
fn stream_of(def: &LeakDef, stream: u64) -> u64 {
    Digest::new(stream)
        .pair(def.angle.raw() as u64, def.force.raw() as u64)
        .pair(def.length.raw() as u64, def.width.raw() as u64)
        .finish()
}
