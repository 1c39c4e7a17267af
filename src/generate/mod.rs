//! Generates tests.

pub mod pairwise;
