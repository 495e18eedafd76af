//! Leaks, tested against their formulas, mechanics and the promises of determinism.

mod events;
mod flow;
mod invariance;
mod push;
mod rays;
mod refusals;
mod rig;
mod shadows;
