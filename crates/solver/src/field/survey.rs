//! Finds the moving bodies in each of a group of regions, a leaf of the broad phase at a time.
//!
//! A *visit* is a leaf that a region reaches. Each stage is one loop over all the visits.

use super::Region;
use super::haul::Haul;
use super::jury::Jury;
use super::leaf::Leaves;
use crate::Space;
use crate::broad_phase::Descent;
use crate::lanes::with_lanes;
use core::ops::Index;

/// Some regions, by number.
pub(super) struct Group<'a> {
    /// The places past `len` repeat a region, so that a number needs no check.
    regions: [&'a Region; Group::MOST],
    len: usize,
}

impl<'a> Group<'a> {
    pub const MOST: usize = 64;

    /// Of the first few `regions`, unless there are none.
    #[inline]
    pub fn new(mut regions: impl Iterator<Item = &'a Region>) -> Option<Self> {
        let mut group = Self { regions: [regions.next()?; Group::MOST], len: 1 };
        for (place, region) in group.regions[1..].iter_mut().zip(regions) {
            (*place, group.len) = (region, group.len + 1);
        }
        Some(group)
    }

    #[inline(always)]
    pub fn regions(&self) -> &[&'a Region] {
        &self.regions[..self.len]
    }
}

impl Index<usize> for Group<'_> {
    type Output = Region;

    #[inline(always)]
    fn index(&self, number: usize) -> &Region {
        self.regions[number % Group::MOST]
    }
}

/// The buffers of a survey.
#[derive(Default)]
pub(super) struct Survey {
    descent: Descent,
    leaves: Leaves,
    jury: Jury,
    haul: Haul,
}

impl Survey {
    /// Until the last [`Self::run`], no shape may move, or change its leaf. Waking does neither.
    pub fn start(&mut self) {
        self.leaves.forget();
    }

    pub fn run(&mut self, space: &Space, group: &Group) -> &Haul {
        let layer = &space.broad_phase.moving;
        with_lanes!(space.backend, lanes => {
            let visits = layer.tree.leaves(
                lanes,
                group.regions().iter().map(|region| region.place.is_in_world),
                &mut self.descent,
                #[inline(always)]
                |seeker, boxes, closeness| group[seeker].place.corridor.judge(lanes, boxes, closeness),
            );
            self.leaves.gather(lanes, layer, visits.nodes());
            // The next stage reads nothing new, so it has time to spare for this.
            group.regions().iter().for_each(|region| region.bodies.prefetch());
            self.jury.judge_discs(lanes, group, visits, &self.leaves);
            let inside = self.jury.settle_doubts(lanes, group, visits, space);
            self.haul.collect(lanes, group, visits, &self.leaves, inside);
        });
        self.haul.close_up(group, space);
        &self.haul
    }
}
