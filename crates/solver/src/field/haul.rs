//! The movers that a survey has found.

use super::leaf::Leaves;
use super::survey::Group;
use crate::Space;
use crate::broad_phase::{Finds, sift};
use crate::lanes::{FAN, Lanes};
use crate::store::Marks;
use alloc::vec::Vec;
use core::ops::{BitOr, Range};

/// Movers, region by region. Their order within a region must reach no result.
#[derive(Default)]
pub(super) struct Haul {
    movers: Vec<u32>,
    /// Where each region's movers start, and last where all end.
    starts: Vec<usize>,
    /// The regions in which a mover may be twice, one bit each.
    may_repeat: u64,
    seen: Marks,
}

impl Haul {
    #[inline]
    pub fn movers(&self) -> &[u32] {
        &self.movers[..self.starts.last().copied().unwrap_or(0)]
    }

    /// The places of each region's [movers](Self::movers).
    #[inline]
    pub fn shares(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.array_windows().map(|&[start, end]| start..end)
    }

    /// Lists the mover of each shape that is `inside`. A region with no visit is left ending at 0.
    #[inline(always)]
    pub fn collect(
        &mut self,
        lanes: impl Lanes,
        group: &Group,
        visits: &Finds,
        leaves: &Leaves,
        inside: &[u8],
    ) {
        self.movers.resize(self.movers.len().max(FAN * inside.len()), 0);
        self.starts.clear();
        self.starts.resize(group.regions().len() + 1, 0);
        let (movers, ends) = (&mut self.movers[..], &mut self.starts[1..]);
        let (by_node, mut end) = (leaves.by_node(), 0_u32);
        for ((node, seeker), &inside) in visits.iter().zip(inside) {
            let kept = lanes.keep(by_node[node as usize].movers, inside.into());
            movers[end as usize..end as usize + FAN].copy_from_slice(&kept);
            end += inside.count_ones();
            ends[seeker] = end as usize;
        }
        let linked =
            |(node, seeker): (u32, usize)| u64::from(by_node[node as usize].is_linked) << seeker;
        self.may_repeat =
            if leaves.any_linked { visits.iter().map(linked).fold(0, BitOr::bitor) } else { 0 };
    }

    /// Takes out repeats and ignored bodies.
    pub fn close_up(&mut self, group: &Group, space: &Space) {
        let (mut read, mut written) = (0, 0);
        for (number, (end, region)) in self.starts[1..].iter_mut().zip(group.regions()).enumerate()
        {
            let mut own = read..read.max(*end);
            read = own.end;
            if self.may_repeat >> number & 1 == 1 || region.ignored.is_some() {
                self.seen.clear();
                let mut is_new = self.seen.marker(space.movers.slots());
                let is_wanted =
                    |slot| is_new(slot) & (Some(space.movers[slot].key) != region.ignored);
                own.end = own.start + sift(&mut self.movers[own.clone()], is_wanted).len();
            }
            if own.start != written {
                self.movers.copy_within(own.clone(), written);
            }
            written += own.len();
            *end = written;
        }
    }
}
