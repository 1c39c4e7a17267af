//! Desktops whose commands come one by one: from JSON, from Python and from the shell.

mod protocol;
mod python;
mod shell;
#[path = "../support/mod.rs"]
mod support;

use std::io::Write;
use std::process::Stdio;
use support::{Outcome, Suite};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn piped(suite: &Suite, arguments: &[&str], input: &str) -> Outcome {
    let mut command = suite.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap().into()
}
