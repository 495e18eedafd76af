//! Tests of the solver through its public API.

mod bounces;
mod chipmunk;
mod common;
mod contacts;
mod continuous;
mod joints;
mod seams;
