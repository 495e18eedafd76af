//! Finds the moving bodies in each of a group of regions, a leaf of the broad phase at a time.

use super::fence::Verdict;
use super::leaf::Leaves;
use super::{GROUP, Region};
use crate::broad_phase::{Site, Visits, sift};
use crate::lanes::{FAN, Lanes, prefetch, with_lanes};
use crate::narrow_phase::Gap;
use crate::store::NONE;
use crate::{Filter, Space};
use alloc::vec::Vec;
use fixmunk_math::Aabb;

/// The buffers of a survey.
#[derive(Default)]
pub(super) struct Survey {
    boxes: Vec<Aabb>,
    visits: [Visits; 2],
    leaves: Leaves,
    movers: Vec<u32>,
}

impl Survey {
    /// From now on, no shape may move until the last [`Self::run`].
    pub fn start(&mut self) {
        self.leaves.forget();
    }

    /// The movers in each region, in an order that must reach no result, and where each region's end.
    pub fn run(&mut self, space: &Space, regions: &[&Region]) -> (&[u32], [usize; GROUP]) {
        self.boxes.clear();
        for region in regions {
            self.boxes.push(region.place.bounds);
            region.bodies.first().into_iter().chain(region.bodies.last()).for_each(prefetch);
        }
        let ends = with_lanes!(space.backend, lanes => self.find(lanes, space, regions));
        (&self.movers[..ends[regions.len() - 1]], ends)
    }

    #[inline(always)]
    fn find(&mut self, lanes: impl Lanes, space: &Space, regions: &[&Region]) -> [usize; GROUP] {
        let layer = &space.broad_phase.moving;
        let visits = layer.tree.leaves(lanes, &self.boxes, &mut self.visits);
        let leaves = self.leaves.gather(lanes, layer, visits.nodes());
        self.movers.resize(self.movers.len().max(FAN * visits.nodes().len()), 0);
        let (mut ends, mut end, movers) = ([0; GROUP], 0, &mut self.movers[..]);
        let mut visits = visits.iter().peekable();
        for (seeker, region) in regions.iter().enumerate() {
            let (start, fence, mut may_repeat) = (end, region.place.fence, false);
            let seen = if region.query.filter.accepts(Filter::ALL) { u32::MAX } else { 0 };
            while let Some((node, _)) = visits.next_if(|visit| visit.1 == seeker) {
                let leaf = &leaves[node as usize];
                let verdict = fence.judge(lanes, &leaf.discs);
                let mut inside = verdict.may_overlap;
                if inside & !(verdict.overlaps & leaf.simple & seen) != 0 {
                    core::hint::cold_path();
                    inside = space.examine(region, node, verdict);
                    may_repeat |= inside & !leaf.simple != 0;
                }
                movers[end..end + FAN].copy_from_slice(&lanes.keep(leaf.movers, inside));
                end += inside.count_ones() as usize;
            }
            if may_repeat || region.ignored.is_some() {
                end = start + space.weed(&mut movers[start..end], region.ignored);
            }
            ends[seeker] = end;
        }
        ends
    }
}

impl Space {
    /// The shapes of a leaf that a region overlaps and sees, one bit each.
    #[inline(never)]
    fn examine(&self, region: &Region, node: u32, verdict: Verdict) -> u32 {
        let items = self.broad_phase.moving.tree.items(node);
        let (mut inside, mut rest) = (0, verdict.may_overlap);
        while rest != 0 {
            let place = rest.trailing_zeros();
            rest &= rest - 1;
            let site = Site::moving(items[place as usize]);
            let is_sure = verdict.overlaps >> place & 1 != 0;
            let is_inside =
                self.sees(region.query, site) && (is_sure || self.touches(region, site));
            inside |= u32::from(is_inside) << place;
        }
        inside
    }

    fn touches(&self, region: &Region, site: Site) -> bool {
        self.broad_phase[site].bounds.overlaps(region.place.bounds)
            && Gap::within(&region.placed(), &self.placed(site), 0, 0)
                .is_ok_and(|gap| gap.separation <= 0)
    }

    /// Moves each mover to the front once, unless it has the `ignored` key, and counts those.
    #[inline(never)]
    fn weed(&self, movers: &mut [u32], ignored: Option<u64>) -> usize {
        movers.sort_unstable();
        let mut last = NONE;
        let is_wanted = |mover| {
            core::mem::replace(&mut last, mover) != mover && Some(self.movers[mover].key) != ignored
        };
        sift(movers, is_wanted).len()
    }
}
