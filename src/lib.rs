//! xqa plays a script against an unmodified X11 program, records what it shows and prints, and
//! later fails when either changes.
//!
//! Data flows one way: files → suite → runner → player on a desktop → results → reports.
//! The library exists for the `xqa` binary and its tests; it is not a stable interface.

// These macros panic when a write fails; `report::streams` does not.
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod classic;

pub mod capture;

pub mod claim;

pub mod cli;

pub mod cluster;

pub mod desktop;

pub mod error;

pub mod generate;

pub mod geometry;

pub mod history;

pub mod judge;

pub mod report;

pub mod results;

pub mod review;

/// The supervisor's view of the probe, which `build.rs` compiles on its own.
pub mod probe {
    mod shared;
    pub mod table_view;
    pub use shared::*;

    pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/probe.so"));

    /// The same for the library that classic tests get besides.
    pub mod motif {
        mod contract;
        pub use contract::*;

        pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/motif.so"));
    }
}

pub mod motif;

pub mod player;

pub mod runner;

pub mod script;

pub mod settings;

pub mod source;

pub mod suite;

pub mod viewer;

pub mod visual;

pub mod widgets;
