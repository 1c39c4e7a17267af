//! Phases, selection, history, shards, schedules and Slurm.

mod history;
mod phases;
mod schedule;
mod selection;
mod shards;
mod slurm;
#[path = "../support/mod.rs"]
mod support;

use support::Suite;
use xqa::results::{Results, ResultsFolder};

/// The cheapest test that passes.
const QUICK: &str = "Set wm none\nSet gl off\nSet screen 64x64\nLaunch true\n";

/// A suite whose tests lie in a folder of the Rust test's name, each `QUICK` and then its own lines.
fn suite_of(tests: &[(&str, &str)]) -> Suite {
    let suite = Suite::empty();
    for (name, lines) in tests {
        suite.write(&format!("{}/{name}.scr", suite.name), format!("{QUICK}{lines}"));
    }
    suite
}

fn results(suite: &Suite, folder: &str) -> Results {
    ResultsFolder(suite.path(folder)).load().unwrap()
}

/// Each test's own name and status, in the order in which they ended.
fn verdicts(suite: &Suite, folder: &str) -> Vec<String> {
    let tests = results(suite, folder).tests.into_iter();
    tests
        .map(|test| format!("{} {}", test.name.rsplit('/').next().unwrap(), test.status.words()))
        .collect()
}

fn sorted(mut lines: Vec<String>) -> Vec<String> {
    lines.sort();
    lines
}
