//! Keeps a joint together when its anchor is far from a body's centre.
//!
//! Whatever is solved after such a joint sees only the body's own small moment, and may spin it.
//! The long arm makes a wide gap of that, and the spring that closes the gap adds energy. So the
//! substep's motion is corrected by Newton's method, which changes no velocity.

use super::block::Block;
use super::row::{Row, Rows};
use crate::Space;
use crate::body::Pose;
use crate::lanes::PLAIN;
use crate::long::round;
use crate::solve::Bodies;
use fixmunk_math::{Wide, wide};

/// The error, in kernel units, that a substep may add.
const SLACK: Wide = wide!(0.005);
const PASSES: u32 = 8;

impl Space {
    /// Mends how the bodies have moved in this substep, and their `poses` with it.
    ///
    /// A joint that is sound does nothing, so the passes that others need never reach it.
    pub(super) fn mend_motion(&self, blocks: &[Block], poses: &mut [Pose], bodies: &mut Bodies) {
        for pass in 0..PASSES {
            let mut all_sound = true;
            for block in blocks.iter().filter(|block| block.is_fragile()) {
                let Some(change) = block.correction(poses, pass) else { continue };
                all_sound = false;
                for (side, change) in change.chunks(3).enumerate() {
                    let mover = &self.movers[block.movers[side]];
                    if mover.is_dynamic() {
                        let travel = bodies.divert(mover.row, change);
                        poses[block.gauge.poses[side]] =
                            mover.pose_after(PLAIN, travel, &self.units);
                    }
                }
            }
            if all_sound {
                return;
            }
        }
    }
}

impl Block {
    fn is_fragile(&self) -> bool {
        (self.overhang > Wide::ONE || self.rows().iter().any(Row::is_long_armed))
            && !self.tuning.lags()
    }

    /// The change in its bodies' motion that takes back what `poses` add to its error.
    fn correction(&self, poses: &[Pose], pass: u32) -> Option<[i64; 6]> {
        // Turning is what makes Newton's method fail, so later passes rely on it ever less.
        let (mut rows, mut tuning) = ([Row::default(); 3], self.tuning);
        tuning.weights.iter_mut().for_each(|[_, turning]| *turning >>= 2 * pass.saturating_sub(1));
        let mut len =
            self.gauge.measure(poses, &mut { self.strain.notch }, Rows::new(&mut rows, &tuning));

        let mut excess = [Wide::ZERO; 3];
        // A lock's row comes first. What it lets through is wider at the anchors.
        let slacks = [SLACK / self.overhang.max(Wide::ONE), SLACK, SLACK];
        for (((excess, now), before), slack) in
            excess.iter_mut().zip(&rows).zip(self.rows()).zip(slacks)
        {
            // Its spring takes a quarter of an error away in each substep.
            let allowed = before.error.abs() * 3 / 4 + slack;
            *excess = now.error - now.error.clamp(-allowed, allowed);
        }
        if excess.iter().zip(slacks).all(|(excess, slack)| excess.abs() <= slack) {
            return None;
        }
        len -= usize::from(rows[len - 1].is_range && excess[len - 1] == Wide::ZERO);
        let speeds = excess.map(|excess| -excess * tuning.substeps_per_second);
        Some(response_to(&rows[..len], speeds).map(|change| round(change, 16)))
    }
}

/// The least change in two bodies' velocities that gives these rows these `speeds`, in Q32.32.
fn response_to(rows: &[Row], mut speeds: [Wide; 3]) -> [i64; 6] {
    for (index, row) in rows.iter().enumerate() {
        speeds[index] -= row.through_earlier(&speeds[..index]);
    }
    let (mut impulses, mut change) = ([Wide::ZERO; 3], [0; 6]);
    for (index, row) in rows.iter().enumerate().rev() {
        let impulse = row.mass * speeds[index] - Row::through_later(rows, index, &impulses);
        impulses[index] = impulse.clamp(-row.max_impulse, row.max_impulse);
        row.add_response(impulses[index], &mut change);
    }
    change
}
