//! Generates tests.

pub mod flow;
pub mod pairwise;
pub mod shrink;
