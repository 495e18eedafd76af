//! The joints that run in lanes, sixteen to a batch, in 32 bits.
//!
//! A joint comes here if its [`Form`] has a kernel and its numbers fit the lanes without loss. Any
//! other is a [`Block`](super::block::Block), which obeys the same law in 64 bits.

mod aim;
mod anchors;
mod axle;
mod hinge;
mod lock;
mod rod;
mod servo;
mod slider;
mod turn;
mod weld;

pub(super) use anchors::arms_are_short;

use super::tuning::Tuning;
use super::{Form, Goal, JointRecord};
use crate::Space;
use crate::body::GROUND;
use crate::lanes::{BATCH, Backend, Lanes, Quad, Window, each_window, with_lanes};
use crate::long::limit;
use crate::solve::Bodies;
use crate::units::{MAX_GAP, Units};
use aim::Aim;
use alloc::vec::Vec;
use anchors::{MAX_SPAN, Tie};
use axle::Axle;
use core::cell::LazyCell;
use fixmunk_math::{Fx, Wide};
use hinge::Hinges;
use rod::{Rod, Rods};
use servo::Servos;
use slider::{Sliders, Track};
use turn::Turns;
use weld::Welds;

/// The largest impulse of a row in a substep.
const MAX_IMPULSE: i32 = 1024 << 16;
/// The most that joints may make of a velocity between them. It is clamped further before the body moves.
const MAX_VELOCITY: i32 = 4096 << 16;

/// A batch of joints of one form that share no dynamic body. Unused lanes are zero, and do nothing.
trait Kernel: Default {
    fn len(&self) -> usize;
    /// Starts a tick. `index` is this batch's place among the others.
    fn prepare(&mut self, space: &Space, index: usize);
    fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]);
    /// Before the bodies move: closes each error like a stiff, damped spring.
    fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], units: &Units);
    /// Follows the bodies as they have `moved`, and turns the coming warm start with them.
    fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]);
    /// After the bodies have moved: takes back the speed that pushing gave.
    fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]);
    /// Ends the tick.
    fn store(&self, space: &mut Space);

    /// See [`Tuning::lags`].
    fn lags(&self) -> bool {
        false
    }
}

/// A joint that fits the lanes.
#[derive(Clone, Copy)]
pub(super) enum Laned {
    Hinge(Tie),
    Weld(Tie, Axle),
    Slider(Track, Aim, Option<Axle>),
    Servo(Tie, Aim),
    Rod(Rod),
    Turn(Axle, Aim),
}

/// Joints of one group and one colour may share a batch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Hinge,
    Weld,
    Slider { is_locked: bool },
    Servo,
    Rod { lags: bool },
    Turn { lags: bool },
}

impl Laned {
    pub fn new(space: &Space, joint: &JointRecord) -> Option<Self> {
        let (law, is_stiff) = (joint.properties.kind.law(), joint.properties.is_stiff());
        let movers = space.joint_states[joint.state].movers;
        let inertias = movers.map(|mover| &space.movers[mover].inertia);
        let tuning = LazyCell::new(|| Tuning::new(&joint.properties, inertias, &space.units));
        let goal = law.goal(Wide::ZERO);
        let lock = |angle| Axle::new(space, joint, &tuning, Goal::angle(Wide::ZERO, angle));
        let linear_aim = || Aim::new(law, &tuning, false, [Wide::ONE; 2]);
        match law.form() {
            Form::Point { lock: None } if is_stiff => Some(Self::Hinge(Tie::new(space, joint)?)),
            Form::Point { lock: None } => Some(Self::Servo(Tie::new(space, joint)?, linear_aim()?)),
            Form::Point { lock: Some(angle) } if is_stiff => {
                Some(Self::Weld(Tie::new(space, joint)?, lock(angle)?))
            }
            Form::Track { along, lock: angle } if is_stiff => {
                // A static end is held in the world's frame.
                let along = if movers[0] == GROUND {
                    space.pose(joint.bodies[0]).rot * along
                } else {
                    along
                };
                let lock = angle.map_or(Some(None), |angle| lock(angle).map(Some))?;
                Some(Self::Slider(
                    Track::new(Tie::new(space, joint)?, along, goal)?,
                    linear_aim()?,
                    lock,
                ))
            }
            Form::Distance => Rod::new(law, Tie::new(space, joint)?, &tuning, space).map(Self::Rod),
            Form::Turn { .. } => {
                let axle = Axle::new(space, joint, &tuning, goal)?;
                Some(Self::Turn(axle, Aim::new(law, &tuning, true, [axle.stiffness; 2])?))
            }
            _ => None,
        }
    }

    pub fn group(&self) -> Group {
        match self {
            Self::Hinge(_) => Group::Hinge,
            Self::Weld(..) => Group::Weld,
            Self::Slider(_, _, lock) => Group::Slider { is_locked: lock.is_some() },
            Self::Servo(..) => Group::Servo,
            Self::Rod(Rod { aim, .. }) => Group::Rod { lags: aim.lags },
            Self::Turn(_, aim) => Group::Turn { lags: aim.lags },
        }
    }

    pub fn movers(&self) -> [u32; 2] {
        match self {
            Self::Hinge(tie) | Self::Weld(tie, _) | Self::Servo(tie, _) => tie.movers,
            Self::Slider(Track { tie, .. }, ..) | Self::Rod(Rod { tie, .. }) => tie.movers,
            Self::Turn(axle, _) => axle.movers,
        }
    }

    /// Whether the lanes can hold its present stretch, if that must be asked on every tick. A pin or
    /// a slide seldom stretches, so while it is in the lanes [`Kernels::may_be_overstretched`] watches it.
    pub fn is_within_reach(&self, space: &Space) -> Option<bool> {
        match self {
            Self::Rod(Rod { tie, aim, .. }) if aim.is_spring() => {
                Some(tie.span(space) <= MAX_GAP / 2)
            }
            Self::Rod(Rod { tie, .. }) => (tie.span(space) > MAX_SPAN).then_some(false),
            Self::Slider(track, ..) => track.is_within_reach(space),
            Self::Turn(axle, aim) if aim.is_spring() => Some(axle.is_within_reach(space)),
            _ => None,
        }
    }
}

/// All the batches, in the order in which they are solved.
#[derive(Default)]
pub(super) struct Kernels {
    hinges: Vec<Hinges>,
    welds: Vec<Welds>,
    sliders: Vec<Sliders>,
    servos: Vec<Servos>,
    rods: Vec<Rods>,
    turns: Vec<Turns>,
}

/// Repeats `$body` with `$batches` as the batches of each form that has any.
macro_rules! each_form {
    ($kernels:expr, $batches:ident => $body:expr) => {{
        let Kernels { hinges, welds, sliders, servos, rods, turns } = $kernels;
        each_form!(@ $batches in hinges welds sliders servos rods turns => $body);
    }};
    (@ $batches:ident in $($form:ident)* => $body:expr) => {$(
        if !$form.is_empty() {
            let $batches = $form;
            $body;
        }
    )*};
}

/// Runs a method of [`Kernel`] on each window of each of the `$batches`.
macro_rules! sweep {
    ($backend:expr, $batches:expr, $method:ident($($argument:expr),*)) => {
        with_lanes!($backend, lanes => for batch in $batches {
            each_window!(lanes, batch.len(), at => batch.$method(at, $($argument),*));
        })
    };
}

impl Kernels {
    pub fn clear(&mut self) {
        each_form!(self, batches => batches.clear());
    }

    /// Makes batches of joints of one colour and one [`Group`].
    pub fn extend<'a>(&mut self, space: &Space, joints: impl Iterator<Item = &'a Laned>) {
        for (lane, joint) in (0..BATCH).cycle().zip(joints) {
            match *joint {
                Laned::Hinge(tie) => open(&mut self.hinges, lane).anchors.add(space, tie),
                Laned::Weld(tie, axle) => open(&mut self.welds, lane).add(space, tie, axle),
                Laned::Slider(track, aim, lock) => {
                    open(&mut self.sliders, lane).add(space, track, &aim, lock)
                }
                Laned::Servo(tie, aim) => open(&mut self.servos, lane).add(space, tie, &aim),
                Laned::Rod(rod) => open(&mut self.rods, lane).add(space, &rod),
                Laned::Turn(axle, aim) => open(&mut self.turns, lane).add(axle, &aim),
            }
        }
    }

    pub fn prepare(&mut self, space: &Space) {
        each_form!(self, batches => batches.iter_mut().enumerate().for_each(|(index, batch)| batch.prepare(space, index)));
    }

    /// Whether, as prepared, a rod may be past [`MAX_SPAN`].
    pub fn may_be_overstretched(&self) -> bool {
        self.rods.iter().any(|rods| rods.anchors.span() >= MAX_SPAN)
    }

    pub fn warm_start(&mut self, backend: Backend, velocities: &mut [Quad]) {
        each_form!(self, batches => sweep!(backend, batches, warm_start(velocities)));
    }

    pub fn push(&mut self, backend: Backend, velocities: &mut [Quad], units: &Units) {
        each_form!(self, batches => sweep!(backend, batches, push(velocities, units)));
    }

    /// Follows the bodies after they have moved, and relaxes.
    pub fn relax(&mut self, backend: Backend, bodies: &mut Bodies) {
        each_form!(self, batches => {
            let first_lagging = batches.partition_point(|batch| !batch.lags());
            follow(backend, &mut batches[..first_lagging], bodies);
            let velocities = &mut bodies.velocity[..];
            sweep!(backend, &mut *batches, relax(velocities));
            follow(backend, &mut batches[first_lagging..], bodies);
        });
    }

    pub fn store(&self, space: &mut Space) {
        each_form!(self, batches => batches.iter().for_each(|batch| batch.store(space)));
    }
}

fn follow(backend: Backend, batches: &mut [impl Kernel], bodies: &mut Bodies) {
    let (moved, unconstrained) = (&bodies.moved[..], &mut bodies.unconstrained[..]);
    if !batches.is_empty() {
        sweep!(backend, batches, follow(moved, unconstrained));
    }
}

/// A saved impulse, as the lanes hold it.
#[inline(always)]
fn loaded(impulse: Wide) -> i32 {
    limit(impulse.raw() >> 16, MAX_IMPULSE)
}

#[inline(always)]
fn stored(impulse: i32) -> Wide {
    Fx::from_raw(impulse).into()
}

/// The batch that `lane` goes into: a new one for the first.
fn open<T: Kernel>(batches: &mut Vec<T>, lane: usize) -> &mut T {
    let index = batches.len() - usize::from(lane > 0);
    batches.resize_with(index + 1, T::default);
    &mut batches[index]
}
