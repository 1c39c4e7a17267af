//! `xqa list`

use crate::error::{Blame, Error, Result};
use crate::suite::{Options, Suite};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Folders, scripts or tests [default: .]
    paths: Vec<PathBuf>,
    /// Print all that is known of each test, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    suite: Options,
    #[command(flatten)]
    selection: crate::runner::Selection,
}

pub fn run(args: Args) -> Result<u8> {
    let mut suite = Suite::find(&args.paths, &Options { skips_steps: true, ..args.suite })?;
    let soundness = suite.require_sound();
    if !suite.tests.is_empty() {
        args.selection.apply(&mut suite.tests, crate::results::DEFAULT_FOLDER.as_ref())?;
    }
    let mut text = String::new();
    if args.json {
        text = serde_json::to_string_pretty(&suite.tests).blame(Error::Input, "a test's path")?;
        text.push('\n');
    } else {
        for test in &suite.tests {
            text.extend(test.name.chars().map(|it| if it.is_control() { '?' } else { it }));
            text.push('\n');
        }
    }
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => soundness.map(|()| 0),
    }
}
