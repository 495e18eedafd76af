//! Tests of the solver through its public API.

mod common;
mod contacts;
