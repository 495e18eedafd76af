//! Elastic impacts, resolved at their moment within the substep, before the other constraints.
//!
//! Impacts go in rounds. A round takes every elastic contact that would close in this substep and
//! solves them together, so a table that lands on two legs does not spin. The next round takes the
//! impacts that those have caused, so Newton's cradle passes its momentum down the line.
//!
//! An impact that no later one disturbs is *held* through the substep. A ball therefore bounces off
//! a crate on the floor, or a paddle on a hinge, as off something supported.

use super::MAX_IMPULSE;
use super::batch::Batch;
use super::batches::{Batches, Seat};
use super::impact::Impact;
use super::kernel::{Pair, Pass};
use crate::lanes::{BATCH, Backend, Int, Lanes, Quad, Window};
use crate::long::{self, limit};
use crate::macros::both;
use crate::solve::Bodies;
use crate::store::NONE;
use crate::units::Units;
use alloc::vec::Vec;

/// The most rounds in a substep, and the most sweeps over the impacts of one round.
const ROUNDS: u32 = 32;
const SWEEPS: usize = 8;
/// An impact bounces only if it is faster than this many substeps of its contact's load, or of
/// the acceleration into it. Anything slower is a resting contact, settling.
const SUBSTEPS_OF_LOAD: i32 = 8;
/// The whole of a substep.
const WHOLE: i64 = 1 << 16;

/// A dynamic body that has had an impact in this substep.
struct Struck {
    row: u32,
    before: Quad,
    /// The share of the substep that passes before its first impact.
    time: i64,
    /// The first and the last round in which it had one.
    rounds: [u32; 2],
    /// The clock when an impact last changed its velocity.
    changed: u32,
}

/// The impacts of one substep.
#[derive(Default)]
pub(crate) struct Bounces {
    /// For each body's row, the first of its elastic contacts: a turn times two, plus the side.
    first: Vec<u32>,
    next: Vec<u32>,
    /// For each body's row, its place in `struck`.
    places: Vec<u32>,
    struck: Vec<Struck>,
    impacts: Vec<Impact>,
    /// The turns of the contacts that may be about to bounce.
    suspects: Vec<u32>,
    any_elastic: bool,
    /// Counts the pushes of this substep that have changed something, from 1.
    clock: u32,
}

/// Picks out the contacts that may be about to bounce.
struct Detect<'a> {
    velocities: &'a [Quad],
    speeds: [i32; 2],
    suspects: &'a mut Vec<u32>,
}

/// The least speed at which a contact bounces, given its load.
#[inline(always)]
fn threshold<L: Lanes>(at: Window<L>, load: Int<L>, [least, most]: [i32; 2]) -> Int<L> {
    (load * at.constant(SUBSTEPS_OF_LOAD << 8)).round_within(8, most).max(at.constant(least))
}

impl Batch {
    /// Negative where a point is fast enough to bounce, and reaches its gap in this substep.
    #[inline(always)]
    fn spare<L: Lanes, const TWO: bool>(
        &self,
        at: Window<L>,
        velocities: &[Quad],
        limits: [i32; 2],
    ) -> Int<L> {
        let speeds = Pair::read(at, self, velocities).normal_speeds::<TWO>(at, &self.lanes.rows);
        let ([first, second, _], gaps) =
            (self.lanes.rows.impulses::<L, TWO>(at), self.lanes.rows.gaps::<L, TWO>(at));
        let slowest = threshold(at, first + second, limits);
        let [first, second] =
            both!(point => speeds[point] + gaps[point].max(slowest) - at.constant(1));
        // A lane of one point has no second mass.
        if TWO {
            first.min(second.if_negative(-at.get(&self.lanes.rows.second.row.mass)))
        } else {
            first
        }
    }
}

impl Pass for Detect<'_> {
    #[inline(always)]
    fn run<L: Lanes, const TWO: bool>(&mut self, at: Window<L>, batch: &mut Batch) {
        if batch.elastic {
            let spare = batch.spare::<L, TWO>(at, self.velocities, self.speeds);
            for lane in at.where_negative(spare).below(batch.len) {
                self.suspects.push(batch.first_turn + lane as u32);
            }
        }
    }
}

impl Bounces {
    /// Links each body to its elastic contacts.
    pub fn prepare(&mut self, batches: &Batches, bodies: &Bodies) {
        let elastic = batches.solved().filter(|batch| batch.elastic);
        self.any_elastic = elastic.clone().next().is_some();
        if !self.any_elastic {
            return;
        }
        self.first.clear();
        self.first.resize(bodies.len(), NONE);
        self.places.resize(bodies.len(), NONE);
        self.next.resize(2 * BATCH * batches.solved().len(), NONE);
        for batch in elastic {
            for lane in 0..batch.len {
                both!(side => {
                    let link = 2 * (batch.first_turn as usize + lane) + side;
                    self.next[link] = core::mem::replace(&mut self.first[batch.row(side, lane)], link as u32);
                });
            }
        }
    }

    /// Whether any contact of this tick is elastic.
    pub fn are_possible(&self) -> bool {
        self.any_elastic
    }

    /// Resolves the impacts of this substep. The velocities include its gravity and no warm start.
    pub fn resolve(
        &mut self,
        (backend, units): (Backend, &Units),
        batches: &mut Batches,
        bodies: &mut Bodies,
    ) {
        let speeds = units.bounce_speeds;
        self.clock = 1;
        batches.sweep(
            backend,
            Detect { velocities: &bodies.velocity, speeds, suspects: &mut self.suspects },
        );
        for round in 0..ROUNDS {
            if self.suspects.is_empty() {
                break;
            }
            self.suspects.sort_unstable();
            self.suspects.dedup();
            let start = self.impacts.len();
            while let Some(turn) = self.suspects.pop() {
                self.examine(units, batches, bodies, batches.seat_of(turn), round);
            }
            self.settle(start, batches, bodies);
            self.impacts[start..]
                .iter_mut()
                .for_each(|impact| impact.rub(batches, &mut bodies.velocity));
            self.suspect_neighbours(round, batches, bodies, speeds);
        }
        self.suspects.clear();
        self.keep_undisturbed(batches);
    }

    /// Holds the undisturbed impacts to their targets. They take no part in the warm start.
    pub fn hold(&mut self, batches: &Batches, bodies: &mut Bodies) {
        for impact in &mut self.impacts {
            let (batch, lane) = batches.at(impact.seat);
            let rows = both!(side => batch.row(side, lane));
            bodies.outside_warm_start(rows, |velocities| _ = impact.push(batches, velocities));
        }
    }

    /// Makes each struck body travel at its old velocity until its impact.
    pub fn delay(&self, bodies: &mut Bodies) {
        for Struck { row, before, time, .. } in &self.struck {
            let (moved, travel) =
                (&mut bodies.moved[*row as usize], &mut bodies.travel[*row as usize]);
            for axis in 0..3 {
                let change =
                    long::round((i64::from(before[axis]) - i64::from(moved[axis])) * time, 16)
                        as i32;
                (moved[axis], travel[axis]) = (moved[axis] + change, travel[axis] + change);
            }
        }
    }

    /// Ends the substep.
    pub fn finish(&mut self, batches: &mut Batches) {
        self.impacts.drain(..).for_each(|impact| impact.report(batches));
        self.struck.drain(..).for_each(|struck| self.places[struck.row as usize] = NONE);
    }

    /// Solves the impacts from `start` on together. Each is pushed again only if one of its bodies
    /// has been changed since.
    fn settle(&mut self, start: usize, batches: &Batches, bodies: &mut Bodies) {
        for _ in 0..SWEEPS {
            let before = self.clock;
            for impact in &mut self.impacts[start..] {
                let (batch, lane) = batches.at(impact.seat);
                let places = both!(side => self.places[batch.row(side, lane)] as usize);
                let changed =
                    both!(side => self.struck.get(places[side]).map_or(0, |struck| struck.changed));
                if impact.settled >= changed[0].max(changed[1]).max(1) {
                    continue;
                }
                impact.settled = self.clock;
                if impact.push(batches, &mut bodies.velocity) {
                    self.clock += 1;
                    // One push is exact for a lone point, and not always for two.
                    impact.settled += u32::from(!batch.has_two_points(lane));
                    both!(side => self.struck.get_mut(places[side]).map(|struck| struck.changed = self.clock));
                }
            }
            if self.clock == before {
                return;
            }
        }
    }

    /// Records an impact if the contact in `seat` is about to have one.
    fn examine(
        &mut self,
        units: &Units,
        batches: &Batches,
        bodies: &Bodies,
        seat: Seat,
        round: u32,
    ) {
        let (batch, index) = batches.at(seat);
        let (at, elasticity) = (Window::lane(index), i64::from(batch.lanes.elasticity[index]));
        if elasticity == 0 {
            return;
        }
        let speeds = batch.speeds(at, &bodies.velocity);
        let pushes = batch.speeds(at, &bodies.push);
        let points = &[&batch.lanes.rows.first, &batch.lanes.rows.second]
            [..1 + usize::from(batch.has_two_points(index))];
        let load: i32 = points.iter().map(|point| point.row.impulse[index]).sum();
        let (mut bias, mut earliest) = ([0; 2], None::<i64>);
        for (place, point) in points.iter().enumerate() {
            let (gap, approach, push) = (point.gap[index].max(0), -speeds[place], -pushes[place]);
            let slowest = threshold(at, at.constant(load.max(push)), units.bounce_speeds).get();
            bias[place] = gap;
            if approach >= gap.max(slowest) {
                // A substep's velocity is that of its middle. Reflect the one at the impact itself.
                let time = i64::from(gap) * WHOLE / i64::from(approach);
                let late = long::round(i64::from(push) * (time - WHOLE / 2), 16);
                let rebound = long::round((i64::from(approach) + late) * elasticity, 16) + late;
                bias[place] = -limit(rebound.max(0), MAX_IMPULSE / 2);
                earliest = Some(earliest.map_or(time, |earliest| earliest.min(time)));
            }
        }
        let Some(time) = earliest else { return };
        self.impacts.push(Impact::new(seat, round, bias));
        let dynamic = (0..2).filter(|&side| batch.lanes.rows.share[side][index] != 0);
        self.strike(dynamic.map(|side| batch.row(side, index) as u32), time, round, bodies);
    }

    /// Notes an impact on some bodies. It comes no sooner than the earlier rounds that led to it.
    fn strike(
        &mut self,
        rows: impl Iterator<Item = u32> + Clone,
        time: i64,
        round: u32,
        bodies: &Bodies,
    ) {
        let known =
            rows.clone().filter_map(|row| self.struck.get(self.places[row as usize] as usize));
        let time = known
            .filter(|struck| struck.rounds[0] < round)
            .fold(time, |time, struck| time.max(struck.time));
        for row in rows {
            if let Some(struck) = self.struck.get_mut(self.places[row as usize] as usize) {
                (struck.time, struck.rounds[1]) = (struck.time.min(time), round);
            } else {
                self.places[row as usize] = self.struck.len() as u32;
                self.struck.push(Struck {
                    row,
                    before: bodies.velocity[row as usize],
                    time,
                    rounds: [round; 2],
                    changed: 0,
                });
            }
        }
    }

    /// Looks for impacts among the elastic contacts of the bodies that this round has struck.
    fn suspect_neighbours(
        &mut self,
        round: u32,
        batches: &Batches,
        bodies: &Bodies,
        limits: [i32; 2],
    ) {
        for struck in self.struck.iter().filter(|struck| struck.rounds[1] == round) {
            let mut link = self.first[struck.row as usize];
            while link != NONE {
                let (batch, lane) = batches.at(batches.seat_of(link / 2));
                let (at, velocities) = (Window::lane(lane), &bodies.velocity);
                let spare = match batch.two_points {
                    true => batch.spare::<_, true>(at, velocities, limits),
                    false => batch.spare::<_, false>(at, velocities, limits),
                };
                // Most are not closing, and a branch would be mispredicted.
                self.suspects.push(link / 2);
                self.suspects.truncate(self.suspects.len() - usize::from(spare.get() >= 0));
                link = self.next[link as usize];
            }
        }
    }

    fn keep_undisturbed(&mut self, batches: &mut Batches) {
        self.impacts.retain(|impact| {
            let (batch, lane) = batches.at(impact.seat);
            let struck =
                both!(side => self.struck.get(self.places[batch.row(side, lane)] as usize));
            let undisturbed =
                struck.iter().flatten().all(|struck| struck.rounds[1] == impact.round);
            if !undisturbed {
                impact.report(batches);
            }
            undisturbed
        });
    }
}
