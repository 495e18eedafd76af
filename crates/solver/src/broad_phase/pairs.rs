//! Keeps the near list true, and picks this tick's candidates from it.

use super::tree::Entry;
use super::{BroadPhase, Harvest, Moved, Site, sift};
use crate::Space;
use crate::contact::Clearance;
use crate::lanes::{Four, Lanes, Simd, with_lanes};
use crate::limits::CROWD;
use crate::macros::both;
use crate::store::NONE;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::ControlFlow;
use fixmunk_math::Aabb;

/// With more near pairs than this for each shape, the list is given up for a while.
const NEAR_PAIRS_PER_SHAPE: usize = 64;
/// With more shapes than this, the near list is kept roughly in the order of their memory.
const MANY_SHAPES: usize = 32_768;
const CROWDED_TICKS: u8 = 32;

/// A pair without a contact whose roomy boxes overlap.
#[derive(Clone, Copy)]
pub(super) struct Near {
    pub sites: [Site; 2],
    pub clearance: Clearance,
}

impl From<[Site; 2]> for Near {
    fn from(sites: [Site; 2]) -> Self {
        Self { sites, clearance: Clearance::default() }
    }
}

/// A pair without a contact whose swept boxes overlap.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub sites: [Site; 2],
    /// Its place in the near list, or `NONE`.
    pub place: u32,
}

/// The buffers of the search for pairs.
#[derive(Default)]
pub(crate) struct Search {
    pub candidates: Vec<Candidate>,
    found: Vec<[Site; 2]>,
    /// How many pairs have joined the near list since it was last put in the order of memory.
    unsorted: usize,
    entries: Vec<Entry>,
    harvest: Harvest,
    pub(super) counts: Vec<u32>,
    pub(super) witnesses: Vec<Site>,
    /// How many shapes are crowded in this tick.
    pub(super) crowded: usize,
}

impl Search {
    /// The pairs that have been looked at, counted in the same way whichever search ran.
    pub fn work(&self) -> usize {
        self.candidates.len() + self.crowded * CROWD
    }
}

impl Space {
    /// Finds this tick's candidates, in an order that must reach no result.
    pub(crate) fn find_pairs(&mut self, search: &mut Search) {
        let broad = &mut self.broad_phase;
        if broad.moving.tree.needs_build() {
            broad.moving.tree.build(&mut search.entries);
        }
        if broad.fixed.tree.needs_build() {
            Arc::make_mut(&mut broad.fixed).tree.build(&mut search.entries);
        }
        self.review_near_list();
        search.found.clear();
        search.crowded = 0;
        if self.broad_phase.crowded_for == 0 && self.discover(search).is_continue() {
            with_lanes!(self.backend, lanes => self.scan_near_list(lanes.simd(), search));
            self.thin_crowds(search);
        } else {
            self.broad_phase.near.clear();
            self.broad_phase.crowded_for = if self.broad_phase.crowded_for == 0 {
                CROWDED_TICKS
            } else {
                self.broad_phase.crowded_for
            };
            search.candidates.clear();
            self.search_directly(search);
        }
        let broad = &mut self.broad_phase;
        for Moved { index, .. } in broad.moved.drain(..) {
            let proxy = &mut broad.moving.proxies[index];
            (proxy.moved, proxy.fresh) = (NONE, proxy.shape == NONE);
        }
    }

    /// The two shapes in the order that a contact has them, if they may touch.
    #[inline]
    pub(crate) fn pairing(&self, [a, b]: [Site; 2]) -> Option<[Site; 2]> {
        let (mover_a, mover_b) = (self.broad_phase[a].mover, self.broad_phase[b].mover);
        let (shape_a, shape_b) = (self.shape_at(a), self.shape_at(b));
        if mover_a == mover_b || !shape_a.def.filter.accepts(shape_b.def.filter) {
            return None;
        }
        let (mover_a, mover_b) = (&self.movers[mover_a], &self.movers[mover_b]);
        if (mover_a.jointed || mover_b.jointed)
            && self.joint_forbids(shape_a.body.0.slot, shape_b.body.0.slot)
        {
            return None;
        }
        Some(if (mover_a.kind, shape_a.rank) < (mover_b.kind, shape_b.rank) {
            [a, b]
        } else {
            [b, a]
        })
    }

    /// The same, if either is awake and they have no contact yet.
    #[inline]
    pub(super) fn new_pairing(&self, sites: [Site; 2]) -> Option<[Site; 2]> {
        let awake = sites.iter().any(|&site| self.broad_phase[site].awake);
        (awake && self.contact_between(sites).is_none()).then(|| self.pairing(sites))?
    }

    /// Marks the shapes whose listed pairs can no longer be trusted.
    fn review_near_list(&mut self) {
        let broad = &mut self.broad_phase;
        if core::mem::take(&mut broad.fixed_changed) {
            // These were not where the static shape looked for its neighbours.
            for place in 0..broad.moved.len() {
                broad.refresh(Site::moving(broad.moved[place].index));
            }
        }
        if self.brute_force {
            broad.crowded_for = 2;
        }
        if broad.crowded_for == 1 {
            (0..broad.moving.proxies.slots() as u32)
                .for_each(|index| broad.refresh(Site::moving(index)));
        }
        broad.crowded_for = broad.crowded_for.saturating_sub(1);
    }

    /// Finds the pairs that have become near. Breaks if there are too many to list.
    fn discover(&mut self, Search { found, harvest, .. }: &mut Search) -> ControlFlow<()> {
        let broad = &self.broad_phase;
        let most =
            NEAR_PAIRS_PER_SHAPE * (broad.moving.proxies.len() + broad.fixed.proxies.len() + 64);
        let mut wear = 0;
        with_lanes!(self.backend, lanes => {
            for (place, &moved) in broad.moved.iter().enumerate() {
                let proxy = &broad.moving.proxies[moved.index];
                if proxy.moved == place as u32 && proxy.shape != NONE {
                    self.discover_around(lanes, moved, harvest, found);
                    wear += core::mem::take(&mut harvest.nodes_visited);
                }
                if broad.near.len() + found.len() > most {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        })?;
        self.broad_phase.moving.tree.wear += wear;
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn discover_around<L: Lanes>(
        &self,
        lanes: L,
        moved: Moved,
        harvest: &mut Harvest,
        found: &mut Vec<[Site; 2]>,
    ) {
        let (broad, site, simd) = (&self.broad_phase, Site::moving(moved.index), lanes.simd());
        let proxy = &broad[site];
        broad.fixed.tree.search(lanes, proxy.roomy, |index| {
            if !moved.listed.overlaps(broad.fixed.proxies[index].roomy) {
                self.list(site, Site::fixed(index), found);
            }
            ControlFlow::Continue(())
        });
        let was_near = |listed: Aabb| {
            let [a, b] = both!(side => Four::from_box(simd, [moved.listed, listed][side]));
            let shared = a.max(b);
            shared.overlaps(shared)
        };
        let near = broad.moving.tree.harvest(lanes, proxy.roomy, harvest);
        let new = sift(
            near,
            #[inline(always)]
            |index| {
                let other = &broad.moving.proxies[index];
                // Of two that have both moved, the earlier in the list reports the pair.
                let earlier =
                    &broad.moved[(other.moved as usize).min(broad.moved.len() - 1)].listed;
                let listed = select_unpredictable(other.moved == NONE, &other.roomy, earlier);
                (other.moved > proxy.moved) & !was_near(*listed)
            },
        );
        new.iter().for_each(|&index| self.list(site, Site::moving(index), found));
    }

    #[inline(never)]
    fn list(&self, a: Site, b: Site, found: &mut Vec<[Site; 2]>) {
        found.extend(self.new_pairing([a, b]));
    }

    /// Drops the pairs that are no longer near, adds those just found, and picks the candidates.
    #[inline(always)]
    fn scan_near_list(&mut self, simd: impl Simd, search: &mut Search) {
        let BroadPhase { near, moving, fixed, .. } = &mut self.broad_phase;
        if search.unsorted > near.len().max(MANY_SHAPES) / 2 {
            search.unsorted = 0;
            if moving.proxies.len() > MANY_SHAPES {
                near.sort_unstable_by_key(|pair| pair.sites[0].index());
            }
        }
        let (layers, old) = ([moving.proxies.as_slice(), fixed.proxies.as_slice()], near.len());
        near.extend(search.found.iter().copied().map(Near::from));
        search.unsorted += search.found.len();
        // Every pair is written, and the counts say which stay: a branch would be mispredicted.
        search.candidates.resize(near.len(), Candidate { sites: [Site::NONE; 2], place: NONE });
        let (pairs, candidates) = (&mut near[..], &mut search.candidates[..]);
        let (mut kept, mut picked) = (0, 0);
        for place in 0..pairs.len() {
            let sites = pairs[place].sites;
            let Some(a) = layers[0].get(sites[0].index() as usize) else { continue };
            let b = &layers[usize::from(sites[1].is_fixed())][sites[1].index() as usize];
            let [is_near, is_swept] = a.overlaps(simd, b);
            let stays = (place >= old) | !(a.fresh | b.fresh) & (a.awake | b.awake) & is_near;
            pairs[kept] = pairs[place];
            candidates[picked] = Candidate { sites, place: kept as u32 };
            kept += usize::from(stays);
            picked += usize::from(stays & is_swept);
        }
        near.truncate(kept);
        search.candidates.truncate(picked);
    }
}
