//! `xqa list`

use crate::base::error::{Blame, Error, Result};
use crate::report::print_line;
use crate::suite::{Options, Secrets, Suite};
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
    if args.json {
        suite.tests.iter_mut().for_each(|test| Secrets::of(test, None).conceal_in(test));
        print_line(
            serde_json::to_string_pretty(&suite.tests).blame(Error::Input, "a test's path")?,
        );
    } else if !suite.tests.is_empty() {
        let names = suite.tests.iter().map(|test| test.name.replace(char::is_control, "?"));
        print_line(names.collect::<Vec<_>>().join("\n"));
    }
    soundness.map(|()| 0)
}
