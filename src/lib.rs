//! xqa plays a script against an unmodified X11 program, records what it shows and prints, and
//! later fails when either changes.
//!
//! The library exists for the `xqa` binary and its tests; it is not a stable interface, and only
//! what those use is public. ARCHITECTURE.md has the map.

// These macros panic when a write fails; `report::streams` does not.
#![warn(clippy::print_stdout, clippy::print_stderr)]

// Each module may use only those above it. `tests/layout.rs` reads the order from here, and the
// blank lines keep rustfmt from sorting it.
pub mod base;

pub mod model;

pub mod pairwise;

pub mod settings;

pub mod script;

pub mod suite;

pub mod visual;

pub mod results;

pub mod judge;

mod probe;

mod desktop;

mod toolkits;

mod session;

mod play;

mod classic;

pub mod history;

pub mod report;

mod ui;

mod runner;

mod cluster;

mod review;

mod capture;

pub mod flow;

mod serve;

mod shell;

pub mod cli;

pub use desktop::Folder;
