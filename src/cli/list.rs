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
}

pub fn run(args: Args) -> Result<u8> {
    let suite = Suite::find(&args.paths, &args.suite)?;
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
        _ => suite.require_sound().map(|()| 0),
    }
}
