//! Sequences, variables, branches and tables, played on real programs.

mod mistakes;
mod playing;
#[path = "../support/mod.rs"]
mod support;

use support::Suite;

const DESK: &str = concat!("Launch wish ", env!("CARGO_MANIFEST_DIR"), "/tests/programs/desk.tcl");

fn desk(steps: &str) -> Suite {
    Suite::with_script(&format!("{DESK}\n{steps}"))
}
