//! Force fields: finds the moving bodies in a region and pushes them, in one call.

use super::{Probe, Query};
use crate::Space;
use crate::broad_phase::{Harvest, Proxy, Site, sift};
use crate::lanes::{Four, Lanes, Simd, with_lanes};
use crate::long::{Length, Long, raw};
use crate::macros::both;
use crate::narrow_phase::Gap;
use crate::shape::{Corner, Placed};
use alloc::vec::Vec;
use fixmunk_math::{Rot, Vec2, WideVec2};

/// More than rounding can move a point of a shape, in raw units.
const DOUBT: Length = 8;

/// The buffers of [`Space::apply_field`].
#[derive(Default)]
pub(crate) struct FieldBuffers {
    harvest: Harvest,
    /// The key and the mover of each shape in the field.
    inside: Vec<(u64, u32)>,
}

impl Space {
    /// Calls `force` with the key and the centre of gravity of each body that a probe overlaps or
    /// touches, once and in key order, and applies what it returns there. Static bodies are left
    /// out. A body that gets no force is not woken.
    pub fn apply_field(
        &mut self,
        probe: &Probe,
        (position, rotation): (Vec2, Rot),
        query: Query,
        mut force: impl FnMut(u64, Vec2) -> WideVec2,
    ) {
        self.find_in_field(probe, (position, rotation), query);
        for index in 0..self.local.field.inside.len() {
            let (key, mover) = self.local.field.inside[index];
            let force = force(key, self.movers[mover].motion.position);
            if force != WideVec2::ZERO {
                self.push(mover, |mover| mover.motion.force += force);
            }
        }
    }

    fn find_in_field(&mut self, probe: &Probe, (position, rotation): (Vec2, Rot), query: Query) {
        let FieldBuffers { mut harvest, mut inside } = core::mem::take(&mut self.local.field);
        let (probe, layer) = (probe.0.placed(position, rotation), &self.broad_phase.moving);
        inside.clear();
        with_lanes!(self.backend, lanes => {
            let (bounds, fence) = (probe.bounds(lanes.simd()), Fence::new(lanes.simd(), &probe));
            let near = layer.tree.harvest(lanes, bounds, &mut harvest);
            let likely = sift(near, #[inline(always)] |index| fence.is_none_or(|fence| fence.may_hold(&layer.proxies[index])));
            for &index in likely {
                let (site, proxy) = (Site::moving(index), &layer.proxies[index]);
                let is_inside = fence.is_some_and(|fence| fence.surely_holds(proxy))
                    || proxy.bounds.overlaps(bounds) && self.touches(&probe, site);
                if is_inside && self.sees(query, site) {
                    inside.push((self.movers[proxy.mover].key, proxy.mover));
                }
            }
        });
        inside.sort_unstable_by_key(|&(key, _)| key);
        inside.dedup();
        self.local.field = FieldBuffers { harvest, inside };
    }

    #[inline(never)]
    fn touches(&self, probe: &Placed, site: Site) -> bool {
        Gap::within(probe, &self.placed(site), 0, 0).is_ok_and(|gap| gap.separation <= 0)
    }
}

/// The edges of a probe of four sharp corners, which settle most shapes by their centres alone.
#[derive(Clone, Copy)]
struct Fence<S: Simd> {
    /// The probe's centre, and each edge's normal and distance from there. Lengths are quartered,
    /// so that any two points are in range.
    centre: [Four<S>; 2],
    normals: [Four<S>; 2],
    distances: Four<S>,
    /// Whether no corner is acute, so that what lies over only one edge is nearest to that edge.
    is_blunt: bool,
}

impl<S: Simd> Fence<S> {
    #[inline(always)]
    fn new(simd: S, probe: &Placed) -> Option<Self> {
        let corners: &[_; 4] = probe.corners.try_into().ok().filter(|_| probe.radius == 0)?;
        let Long { x, y } = Some(probe.centre).filter(|centre| centre.span() < 1 << 31)?;
        let across = Four::new(simd, corners.each_ref().map(|edge| edge.normal.cos_raw()));
        let up = across.with(corners.each_ref().map(|edge| edge.normal.sin_raw()));
        let (cos, sin) = (up.all(probe.rot.cos_raw()), up.all(probe.rot.sin_raw()));
        let points = both!(axis => up.with(corners.each_ref().map(|Corner { point, .. }| [point.x, point.y][axis].raw())));
        let bends = (across.times(across.turned()) + up.times(up.turned())).round(31);
        Some(Self {
            centre: [up.all(x as i32 >> 2), up.all(y as i32 >> 2)],
            normals: [
                (across.times(cos) + up.times(-sin)).round(30),
                (across.times(sin) + up.times(cos)).round(30),
            ],
            distances: (across.times(points[0]) + up.times(points[1])).round(32),
            is_blunt: up.all(0).at_most(bends),
        })
    }

    /// How far a shape's centre is outside each edge.
    #[inline(always)]
    fn heights(&self, proxy: &Proxy) -> Four<S> {
        let x = self.distances.all(proxy.centre.x.raw() >> 2) - self.centre[0];
        let y = self.distances.all(proxy.centre.y.raw() >> 2) - self.centre[1];
        (x.times(self.normals[0]) + y.times(self.normals[1])).round(30) - self.distances
    }

    #[inline(always)]
    fn may_hold(&self, proxy: &Proxy) -> bool {
        self.heights(proxy).at_most(self.distances.all((proxy.outer.raw() >> 2) + DOUBT as i32))
    }

    #[inline(always)]
    fn surely_holds(&self, proxy: &Proxy) -> bool {
        let heights = self.heights(proxy) + self.distances.all(DOUBT as i32);
        let reach = if self.is_blunt { raw(proxy.core) >> 2 } else { 0 };
        heights.at_most(heights.all(reach as i32)) & (heights.count_above(heights.all(0)) <= 1)
    }
}
