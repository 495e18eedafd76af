//! Keeps the work bounded when very many shapes overlap, and holds the brute-force search.
//!
//! Of two moving shapes, the pair belongs to the one with the smaller swept box, or else the higher
//! key. A shape with more than [`CROWD`] such candidates drops them all for this tick.

use super::tree::Bounds;
use super::{Candidate, Layer, Search, Site};
use crate::Space;
use crate::lanes::with_lanes;
use crate::limits::CROWD;
use crate::store::NONE;
use core::ops::ControlFlow;

impl Space {
    /// Applies the rule to the candidates from the near list.
    pub(super) fn thin_crowds(&self, Search { candidates, counts, crowded, .. }: &mut Search) {
        if candidates.len() <= CROWD {
            return;
        }
        counts.resize(self.broad_phase.moving.proxies.slots(), 0);
        let owner = |&Candidate { sites: [a, b], .. }: &Candidate| {
            (!b.is_fixed()).then(|| if self.owns(a, b) { a } else { b }.index() as usize)
        };
        // Counting both ends is quicker, and nearly always shows that no shape is crowded.
        let (size, mut most) = (
            |site: Site| Bounds::from(self.broad_phase.moving.proxies[site.index()].swept).size(),
            0,
        );
        let pairs =
            || candidates.iter().map(|pair| pair.sites).filter(|sites| !sites[1].is_fixed());
        for [a, b] in pairs() {
            for (site, other) in [(a, b), (b, a)] {
                // Past half the limit, count only the pairs that it may own.
                let count = &mut counts[site.index() as usize];
                *count += u32::from(*count < CROWD as u32 / 2 || size(site) <= size(other));
                most = most.max(*count);
            }
        }
        if counts.len() < 8 * candidates.len() {
            counts.fill(0);
        } else {
            pairs().flatten().for_each(|site| counts[site.index() as usize] = 0);
        }
        if most > CROWD as u32 {
            candidates.iter().filter_map(owner).for_each(|index| counts[index] += 1);
            candidates
                .retain(|pair| owner(pair).is_none_or(|index| counts[index] as usize <= CROWD));
            *crowded = counts.iter().filter(|&&count| count as usize > CROWD).count();
            counts.fill(0);
        }
    }

    /// Finds the candidates with no near list, stopping as soon as a shape proves to be crowded.
    pub(super) fn search_directly(
        &self,
        Search { candidates, witnesses, crowded, .. }: &mut Search,
    ) {
        let broad = &self.broad_phase;
        witnesses.clear();
        for site in broad.moving.live().map(Site::moving) {
            let candidate = |other: Site| {
                let near = broad[site].swept.overlaps(broad[other].swept)
                    && (other.is_fixed() || self.owns(site, other));
                near.then(|| self.new_pairing([site, other]))?
                    .map(|sites| Candidate { sites, place: NONE })
            };
            // The shapes that crowded the last one usually crowd this one too.
            if !witnesses.is_empty() && witnesses.iter().all(|&other| candidate(other).is_some()) {
                *crowded += 1;
            } else {
                let start = candidates.len();
                self.walk(&broad.moving, site, &mut |index| {
                    candidates.extend(candidate(Site::moving(index)));
                    candidates.len() - start > CROWD
                });
                if candidates.len() - start > CROWD {
                    *crowded += 1;
                    witnesses.clear();
                    witnesses.extend(
                        candidates
                            .drain(start..)
                            .flat_map(|pair| pair.sites)
                            .filter(|&other| other != site),
                    );
                }
            }
            self.walk(&broad.fixed, site, &mut |index| {
                candidates.extend(candidate(Site::fixed(index)));
                false
            });
        }
    }

    /// Visits the proxies of `layer` that may be near `site`, until `visit` says that is enough.
    fn walk(&self, layer: &Layer, site: Site, visit: &mut dyn FnMut(u32) -> bool) {
        if self.brute_force {
            layer.live().any(visit);
            return;
        }
        with_lanes!(self.backend, lanes => layer.tree.search(lanes, self.broad_phase[site].swept, |index| {
            if visit(index) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }));
    }

    /// Whether the pair of two moving shapes belongs to `a`.
    fn owns(&self, a: Site, b: Site) -> bool {
        let size = |site: Site| Bounds::from(self.broad_phase[site].swept).size();
        size(a)
            .cmp(&size(b))
            .then_with(|| self.shape_at(b).rank.cmp(&self.shape_at(a).rank))
            .is_lt()
    }
}
