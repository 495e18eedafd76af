//! Tests of the solver through its public API.

mod arbiters;
mod bodies;
mod bounces;
mod changes;
mod chipmunk;
mod common;
mod contacts;
mod continuous;
mod convex_pairs;
mod events;
mod fields;
mod handlers;
mod joint_solvers;
mod joints;
mod limits;
mod long_arms;
mod minkowski;
mod one_way;
mod queries;
mod refusals;
mod rigs;
mod seams;
mod sleep;
mod snapshots;
mod strained_joints;
