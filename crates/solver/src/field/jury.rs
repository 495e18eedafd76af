//! Decides which shapes of each [visit](super::survey) are in its region.

use super::Region;
use super::fence::Verdict;
use super::leaf::Leaves;
use super::survey::Group;
use crate::Space;
use crate::broad_phase::{Cover, Finds, Site};
use crate::lanes::{FAN, Lanes, prefetch};
use crate::narrow_phase::{Gap, ROUNDING};
use crate::store::Word;
use alloc::vec::Vec;

/// For each visit, three sets of its shapes. The lists are padded to whole words.
#[derive(Default)]
pub(super) struct Jury {
    may_overlap: Vec<u8>,
    overlaps: Vec<u8>,
    /// Those that the region is sure to see.
    seen: Vec<u8>,
    /// The shapes that are in the first set but not in both others: each one's bit, and its proxy.
    doubts: Vec<(u32, u32)>,
}

impl Jury {
    /// Settles most shapes by their centres and radii.
    #[inline(always)]
    pub fn judge_discs(
        &mut self,
        lanes: impl Lanes,
        group: &Group,
        visits: &Finds,
        leaves: &Leaves,
    ) {
        let len = visits.nodes().len();
        for sets in [&mut self.may_overlap, &mut self.overlaps, &mut self.seen] {
            sets.resize(len.next_multiple_of(8), 0);
        }
        self.may_overlap[len..].fill(0);
        let (by_node, sets) =
            (leaves.by_node(), self.may_overlap.iter_mut().zip(&mut self.overlaps));
        for ((node, seeker), (may_overlap, overlaps)) in visits.iter().zip(sets) {
            Verdict { may_overlap: *may_overlap, overlaps: *overlaps } =
                group[seeker].place.fence.judge(lanes, &by_node[node as usize].discs);
        }
        self.seen.fill(u8::MAX);
        let pierced = |region: &Region| Cover::pierced_by(region.query.filter);
        if leaves.any_covered || group.regions().iter().any(|region| pierced(region).is_none()) {
            for ((node, seeker), seen) in visits.iter().zip(&mut self.seen) {
                *seen = by_node[node as usize].exposed(pierced(&group[seeker]));
            }
        }
    }

    /// Settles the rest, and gives each visit's shapes that are in its region.
    #[inline(always)]
    pub fn settle_doubts(
        &mut self,
        lanes: impl Lanes,
        group: &Group,
        visits: &Finds,
        space: &Space,
    ) -> &[u8] {
        self.list_doubts(visits, space);
        for &(_, proxy) in &self.doubts {
            space.placed(Site::moving(proxy)).corners.first().into_iter().for_each(prefetch);
        }
        for &(bit, proxy) in &self.doubts {
            let (visit, site) = (bit as usize / FAN, Site::moving(proxy));
            let (region, own) = (&group[visits.seeker(visit)], 1 << (bit as usize % FAN));
            let overlaps = &mut self.overlaps[visit];
            let is_inside = space.sees(region.query, site)
                && (*overlaps & own != 0
                    || (region.place.fence.judge_corners(lanes.simd(), &space.placed(site)))
                        .unwrap_or_else(|| space.touches(region, site)));
            *overlaps = *overlaps & !own | if is_inside { own } else { 0 };
        }
        &self.overlaps
    }

    #[inline(always)]
    fn list_doubts(&mut self, visits: &Finds, space: &Space) {
        let (tree, nodes) = (&space.broad_phase.moving.tree, visits.nodes());
        let [may_overlap, overlaps, seen] = [&self.may_overlap, &self.overlaps, &self.seen]
            .map(|sets| sets.as_chunks().0.iter().map(|&sets| u64::from_le_bytes(sets)));
        self.doubts.clear();
        for (index, ((may_overlap, overlaps), seen)) in
            may_overlap.zip(overlaps).zip(seen).enumerate()
        {
            for bit in Word::new(index, may_overlap & !(overlaps & seen)) {
                self.doubts.push((bit, tree.items(nodes[bit as usize / FAN])[bit as usize % FAN]));
            }
        }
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
