//! Proposes the pairs whose swept boxes overlap. A brute-force search gives the same pairs, so none
//! of this is saved.
//!
//! Each moving shape has a *roomy* box that it stays inside for some ticks. The *near* list holds
//! every pair without a contact whose roomy boxes overlap, so a tick only scans that list, and only
//! a shape that outgrows its box searches the trees. A pair is listed already exactly when the two
//! old boxes overlapped, which saves looking it up.

mod build;
mod cast;
mod crowd;
mod finds;
mod harvest;
mod leaves;
mod pairs;
mod proxy;
mod tree;

pub(crate) use cast::{Beam, Sight};
pub(crate) use finds::Finds;
pub(crate) use harvest::{Harvest, sift};
pub(crate) use leaves::{Closeness, Descent};
pub(crate) use pairs::{Candidate, Search};
pub(crate) use proxy::{Cover, Proxy, Site};
pub(crate) use tree::Bounds;

use crate::body::{GROUND, Mover};
use crate::contact::Clearance;
use crate::lanes::{Backend, PLAIN, Quad, Simd, with_lanes};
use crate::macros::clone_in_place;
use crate::narrow_phase::Step;
use crate::shape::ShapeRecord;
use crate::store::{NONE, Paged, Slab};
use crate::units::Units;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{ControlFlow, Index};
use fixmunk_math::Aabb;
use pairs::Near;
use tree::Tree;

/// A body is checked for loose boxes once in this many ticks.
pub(crate) const TICKS_BETWEEN_TURNS: u64 = 32;

/// Proxies, with a tree of their roomy boxes.
#[derive(Default)]
pub(crate) struct Layer {
    pub proxies: Slab<Proxy>,
    pub tree: Tree,
}

clone_in_place!(Layer { proxies, tree });

impl Layer {
    /// Visits every proxy whose box overlaps `bounds`, and some others near it.
    #[inline(always)]
    pub fn each_near(&self, backend: Backend, bounds: Aabb, mut visit: impl FnMut(u32)) {
        with_lanes!(backend, lanes => self.tree.search(lanes, bounds, |index| {
            visit(index);
            ControlFlow::Continue(())
        }));
    }

    fn live(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.proxies.slots() as u32).filter(|&index| self.proxies[index].shape != NONE)
    }
}

/// A proxy whose roomy box has changed since pairs were last found.
#[derive(Clone, Copy)]
struct Moved {
    index: u32,
    /// The box for which its pairs are listed.
    listed: Aabb,
}

/// See the module's description.
#[derive(Default)]
pub(crate) struct BroadPhase {
    pub moving: Layer,
    /// Copies of the space share it until one of them changes it.
    pub fixed: Arc<Layer>,
    near: Vec<Near>,
    moved: Vec<Moved>,
    fixed_changed: bool,
    /// The ticks for which pairs will still be found without the near list.
    crowded_for: u8,
}

clone_in_place!(BroadPhase { moving, fixed, near, moved, fixed_changed, crowded_for });

impl Index<Site> for BroadPhase {
    type Output = Proxy;

    #[inline(always)]
    fn index(&self, site: Site) -> &Proxy {
        let layer = if site.is_fixed() { &self.fixed } else { &self.moving };
        &layer.proxies[site.index()]
    }
}

impl BroadPhase {
    pub fn insert(&mut self, mut proxy: Proxy, mover: &mut Mover, units: &Units) -> Site {
        let fixed = proxy.mover == GROUND;
        proxy.swept = proxy.resting(units);
        (proxy.roomy, proxy.next) = (proxy.swept, mover.first_proxy);
        let layer = if fixed { Arc::make_mut(&mut self.fixed) } else { &mut self.moving };
        let index = layer.proxies.insert(proxy);
        layer.tree.insert(index, proxy.roomy);
        let site = if fixed { Site::fixed(index) } else { Site::moving(index) };
        if !fixed {
            mover.first_proxy = index;
        }
        self.refresh(site);
        site
    }

    pub fn remove(&mut self, site: Site, mover: &mut Mover) {
        self.refresh(site);
        let (index, layer) = (site.index(), self.layer_mut(site));
        layer.tree.remove(index);
        layer.proxies.remove(index);
        layer.proxies[index].shape = NONE;
        let next = layer.proxies[index].next;
        if mover.first_proxy == index && !site.is_fixed() {
            mover.first_proxy = next;
        } else if let Some((before, _)) =
            { self.proxies_of(mover).find(|(_, proxy)| proxy.next == index) }
        {
            self.moving.proxies[before.index()].next = next;
        }
    }

    /// Puts `proxy` in the place of another of the same shape.
    pub fn replace(&mut self, site: Site, proxy: Proxy, units: &Units) {
        self.refresh(site);
        let (layer, swept) = (self.layer_mut(site), proxy.resting(units));
        let old = &mut layer.proxies[site.index()];
        let Proxy { fresh, moved, next, contacts, .. } = *old;
        *old = proxy;
        (old.swept, old.roomy, old.fresh, old.moved, old.next, old.contacts) =
            (swept, swept, fresh, moved, next, contacts);
        layer.tree.update(site.index(), swept);
        layer.tree.churn += 1;
        self.refresh(site);
    }

    /// Has a shape's near pairs forgotten and found again.
    pub fn refresh(&mut self, site: Site) {
        if !site.is_fixed() {
            let place = self.note_move(site.index());
            (self.moved[place].listed, self.moving.proxies[site.index()].fresh) =
                (Aabb::EMPTY, true);
            return;
        }
        let mut around = Vec::new();
        self.moving.each_near(Backend::Scalar, self[site].roomy, |index| around.push(index));
        around.into_iter().for_each(|index| self.refresh(Site::moving(index)));
        self.fixed_changed = true;
    }

    /// The proxies of a moving body.
    #[inline(always)]
    pub fn proxies_of(&self, mover: &Mover) -> impl Iterator<Item = (Site, &Proxy)> + use<'_> {
        let at =
            |index| (index != NONE).then(|| (Site::moving(index), &self.moving.proxies[index]));
        core::iter::successors(at(mover.first_proxy), move |(_, proxy)| at(proxy.next))
    }

    /// Notes that a body has woken or gone to sleep.
    pub fn set_awake(&mut self, mover: &Mover, awake: bool, units: &Units) {
        let mut next = mover.first_proxy;
        while let Some(proxy) = self.moving.proxies.get_mut(next) {
            let (index, swept) = (core::mem::replace(&mut next, proxy.next), proxy.resting(units));
            (proxy.awake, proxy.swept) = (awake, swept);
            if !proxy.has_room_for(PLAIN, swept) {
                self.refit(PLAIN, index, swept, mover.step, units);
            }
            if awake {
                self.refresh(Site::moving(index));
            }
        }
    }

    /// Stretches a body's swept boxes over its predicted step. If it is its `turn`, a roomy box that
    /// dates from a faster time is made smaller.
    #[inline(always)]
    pub fn sweep(&mut self, simd: impl Simd, mover: &Mover, turn: bool, units: &Units) {
        let mut next = mover.first_proxy;
        while let Some(proxy) = self.moving.proxies.get_mut(next) {
            let swept = mover.step.sweep(simd, proxy.bounds, proxy.swing, units.part);
            let index = core::mem::replace(&mut next, proxy.next);
            proxy.swept = swept;
            let is_loose = turn && proxy.is_loose(mover.step, units);
            if is_loose || !proxy.has_room_for(simd, swept) {
                self.refit(simd, index, swept, mover.step, units);
                if is_loose {
                    self.moving.tree.tighten(index);
                }
            }
        }
    }

    /// Moves a body's proxies to where the body now is.
    #[inline(always)]
    pub fn follow(
        &mut self,
        simd: impl Simd,
        (mover, step): (&Mover, &Quad),
        shapes: &Paged<ShapeRecord>,
        units: &Units,
    ) {
        let mut next = mover.first_proxy;
        while let Some(proxy) = self.moving.proxies.get_mut(next) {
            let corners = if proxy.round { &[][..] } else { &shapes[proxy.shape].hull.corners };
            proxy.place(simd, &mover.pose(), corners);
            let (index, bounds) = (core::mem::replace(&mut next, proxy.next), proxy.bounds);
            if !proxy.has_room_for(simd, bounds) {
                self.refit(simd, index, bounds, Step::from_quad(*step), units);
            }
        }
    }

    /// Lists a pair whose contact has ended, if it is still near.
    pub fn relist(&mut self, sites: [Site; 2]) {
        if self[sites[0]].roomy.overlaps(self[sites[1]].roomy) && self.crowded_for == 0 {
            self.near.push(Near::from(sites));
        }
    }

    /// Strikes a candidate that has become a contact off the near list.
    pub fn unlist(&mut self, place: u32) {
        if let Some(pair) = self.near.get_mut(place as usize) {
            pair.sites[0] = Site::NONE;
        }
    }

    /// What is known of the pair at a place in the near list.
    #[inline(always)]
    pub fn clearance(&self, place: u32) -> Option<&Clearance> {
        self.near.get(place as usize).map(|pair| &pair.clearance)
    }

    pub fn set_clearance(&mut self, place: u32, clearance: Clearance) {
        if let Some(pair) = self.near.get_mut(place as usize) {
            pair.clearance = clearance;
        }
    }

    /// Makes a roomy box that covers `needed`.
    #[inline(always)]
    fn refit(&mut self, simd: impl Simd, index: u32, needed: Aabb, step: Step, units: &Units) {
        self.note_move(index);
        let proxy = &mut self.moving.proxies[index];
        proxy.roomy = proxy.room_around(simd, needed, step, units);
        self.moving.tree.update(index, proxy.roomy);
    }

    fn note_move(&mut self, index: u32) -> usize {
        let proxy = &mut self.moving.proxies[index];
        if proxy.moved == NONE {
            proxy.moved = self.moved.len() as u32;
            self.moved.push(Moved { index, listed: proxy.roomy });
        }
        proxy.moved as usize
    }

    fn layer_mut(&mut self, site: Site) -> &mut Layer {
        if site.is_fixed() { Arc::make_mut(&mut self.fixed) } else { &mut self.moving }
    }
}
