//! `xqa diff`

use crate::base::error::Result;
use crate::report::{self, say};
use crate::results::{DEFAULT_FOLDER, SUMMARY_FILE};
use crate::suite::Root;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "REV")]
    old: String,
    /// [default: the working tree]
    #[arg(value_name = "REV")]
    new: Option<String>,
    /// Where the report goes
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    results: PathBuf,
}

pub fn run(args: Args) -> Result<u8> {
    let options = report::Options { folder: args.results.clone(), ..Default::default() };
    let status = Root::of(&fs_err::canonicalize(".")?, &Default::default())
        .and_then(|root| crate::review::diff(&root, &args.old, args.new.as_deref(), options))
        .inspect_err(|error| report::report_false_start(&args.results, error))?;
    say(format_args!("For a pull request: {}", args.results.join(SUMMARY_FILE).display()));
    Ok(status)
}
