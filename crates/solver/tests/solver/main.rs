//! Tests of the solver through its public API.

mod chipmunk;
mod common;
mod contacts;
