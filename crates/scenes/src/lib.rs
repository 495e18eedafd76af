//! The scenes that tests, benchmarks and pictures share, as data that any engine can load.
//!
//! ```
//! let mut stage = fixmunk_scenes::pyramid(4).stage()?;
//! stage.step()?;
//! assert_eq!(stage.space.body_count(), 11);
//! # Ok::<(), fixmunk_solver::Error>(())
//! ```

#![deny(clippy::float_arithmetic)]

mod crowds;
mod linkages;
mod scene;
mod stacks;
mod stage;

pub use crowds::{
    arena, circles, drift, elastic_gas, hammers, hopper, mixed_polygons, small_world, tiles,
    tumbler,
};
pub use linkages::{bridge, chains, joint_grid, pin_net};
pub use scene::{Body, Joint, JointKind, Kick, Motion, Scene, Shape};
pub use stacks::{brick_wall, many_pyramids, pyramid, sleepers};
pub use stage::Stage;

/// A scene at a fixed size, under a name.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The name by which benchmarks report it.
    pub name: &'static str,
    /// Makes it.
    pub make: fn() -> Scene,
}

/// The ten scenes on which engines are compared.
pub const STANDARD: [Entry; 10] = [
    Entry { name: "pyramid-20", make: || pyramid(20) },
    Entry { name: "pyramid-100", make: || pyramid(100) },
    Entry { name: "many-pyramids", make: || many_pyramids(10, 10) },
    Entry { name: "tumbler", make: || tumbler(45) },
    Entry { name: "circles-1000", make: || circles(40, 25) },
    Entry { name: "circles-10000", make: || circles(200, 50) },
    Entry { name: "joint-grid", make: || joint_grid(60) },
    Entry { name: "drift-2000", make: || drift(50, 40) },
    Entry { name: "arena-64", make: || arena(8, 8, 10_000) },
    Entry { name: "sleepers", make: || sleepers(20, 100) },
];

/// Scenes of other kinds, which show whether a gain on [`STANDARD`] holds elsewhere.
pub const EXTRA: [Entry; 11] = [
    Entry { name: "arena-1000", make: || arena(40, 25, 500) },
    Entry { name: "mixed-polygons", make: || mixed_polygons(40, 25) },
    Entry { name: "brick-wall", make: || brick_wall(40, 25) },
    Entry { name: "bridge", make: || bridge(60) },
    Entry { name: "pin-net", make: || pin_net(30) },
    Entry { name: "elastic-gas", make: || elastic_gas(50, 40) },
    Entry { name: "tiles", make: || tiles(500, 300) },
    Entry { name: "small-world", make: || small_world(20) },
    Entry { name: "hopper", make: || hopper(60, 40) },
    Entry { name: "hammers", make: || hammers(30, 20) },
    Entry { name: "chains", make: || chains(30, 20) },
];

/// The entry of [`STANDARD`] or [`EXTRA`] with this name.
pub fn named(name: &str) -> Option<Entry> {
    STANDARD.into_iter().chain(EXTRA).find(|entry| entry.name == name)
}
