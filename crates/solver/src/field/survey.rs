//! Finds the moving bodies in each of a group of regions, a leaf of the broad phase at a time.

use super::Region;
use super::leaf::Leaves;
use crate::broad_phase::{Finds, Site, sift};
use crate::lanes::{FAN, Lanes, Simd, prefetch, with_lanes};
use crate::narrow_phase::{Gap, ROUNDING};
use crate::store::Marks;
use crate::{Filter, Space};
use alloc::vec::Vec;
use core::ops::Range;
use fixmunk_math::Aabb;

/// The buffers of a survey.
#[derive(Default)]
pub(super) struct Survey {
    boxes: Vec<Aabb>,
    visits: [Finds; 2],
    leaves: Leaves,
    /// The proxies that their centres and radii leave in doubt, each with its region.
    doubts: Finds,
    /// Region by region.
    movers: Vec<u32>,
    hauls: Vec<Haul>,
    seen: Marks,
}

/// What has been found in one region.
struct Haul {
    movers: Range<usize>,
    /// Whether a mover may be there twice.
    may_repeat: bool,
}

impl Survey {
    /// Until the last [`Self::run`], no shape may move, or change its leaf. Waking does neither.
    pub fn start(&mut self) {
        self.leaves.forget();
    }

    /// The movers in all regions, and where each region's are. Their order must reach no result.
    pub fn run(
        &mut self,
        space: &Space,
        regions: &[&Region],
    ) -> (&[u32], impl Iterator<Item = Range<usize>> + use<'_>) {
        self.boxes.clear();
        for region in regions {
            self.boxes.push(region.place.bounds);
            region.bodies.prefetch();
        }
        with_lanes!(space.backend, lanes => {
            self.judge_leaves(lanes, space, regions);
            self.settle_doubts(lanes.simd(), space, regions);
        });
        let end = self.close_up(space, regions);
        (&self.movers[..end], self.hauls.iter().map(|haul| haul.movers.clone()))
    }

    /// Lists the movers that are surely in each region, and leaves a gap for those in doubt.
    #[inline(always)]
    fn judge_leaves(&mut self, lanes: impl Lanes, space: &Space, regions: &[&Region]) {
        let layer = &space.broad_phase.moving;
        let visits = layer.tree.leaves(
            lanes,
            &self.boxes,
            &mut self.visits,
            #[inline(always)]
            |seeker, boxes| regions[seeker].place.fence.judge_boxes(lanes, boxes),
        );
        let leaves = self.leaves.gather(lanes, layer, visits.found());
        self.movers.resize(self.movers.len().max(FAN * visits.found().len()), 0);
        self.hauls.clear();
        let (mut doubts, movers) = (self.doubts.refill(visits.found().len()), &mut self.movers[..]);
        let (mut visits, mut end) = (visits.iter().peekable(), 0);
        for (seeker, region) in regions.iter().enumerate() {
            let (start, first_doubt, fence, mut linked) =
                (end, doubts.len(), region.place.fence, 0);
            let seen = if region.query.filter.accepts(Filter::ALL) { u32::MAX } else { 0 };
            while let Some((node, _)) = visits.next_if(|visit| visit.1 == seeker) {
                let leaf = &leaves[node as usize];
                let verdict = fence.judge(lanes, &leaf.discs);
                let sure = verdict.overlaps & leaf.plain & seen;
                movers[end..end + FAN].copy_from_slice(&lanes.keep(leaf.movers, sure));
                end += sure.count_ones() as usize;
                doubts.add(lanes, leaf.proxies, verdict.may_overlap & !sure, seeker);
                linked |= verdict.may_overlap & leaf.linked;
            }
            self.hauls.push(Haul { movers: start..end, may_repeat: linked != 0 });
            end += doubts.len() - first_doubt;
        }
    }

    #[inline(always)]
    fn settle_doubts(&mut self, simd: impl Simd, space: &Space, regions: &[&Region]) {
        for &proxy in self.doubts.found() {
            space.placed(Site::moving(proxy)).corners.first().into_iter().for_each(prefetch);
        }
        for (proxy, seeker) in self.doubts.iter() {
            let (site, region, haul) =
                (Site::moving(proxy), regions[seeker], &mut self.hauls[seeker]);
            let is_inside = space.sees(region.query, site)
                && (region.place.fence.judge_corners(simd, &space.placed(site)))
                    .unwrap_or_else(|| space.touches(region, site));
            self.movers[haul.movers.end] = space.broad_phase[site].mover;
            haul.movers.end += usize::from(is_inside);
        }
    }

    /// Takes out repeats, ignored bodies and gaps, and counts the movers that are left.
    fn close_up(&mut self, space: &Space, regions: &[&Region]) -> usize {
        let mut end = 0;
        for (Haul { movers, may_repeat }, region) in self.hauls.iter_mut().zip(regions) {
            if *may_repeat || region.ignored.is_some() {
                self.seen.clear();
                let mut is_new = self.seen.marker(space.movers.slots());
                let is_wanted =
                    |slot| is_new(slot) & (Some(space.movers[slot].key) != region.ignored);
                movers.end = movers.start + sift(&mut self.movers[movers.clone()], is_wanted).len();
            }
            if movers.start != end {
                self.movers.copy_within(movers.clone(), end);
            }
            *movers = end..end + movers.len();
            end = movers.end;
        }
        end
    }
}

impl Space {
    #[inline(never)]
    fn touches(&self, region: &Region, site: Site) -> bool {
        self.broad_phase[site].bounds.overlaps(region.place.bounds)
            && Gap::within(&region.placed(), &self.placed(site), 0, 2 * ROUNDING)
                .is_ok_and(|gap| gap.separation <= 0)
    }
}
