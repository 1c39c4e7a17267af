//! `xqa merge`

use crate::base::error::Result;
use crate::report;
use crate::results::DEFAULT_FOLDER;
use crate::runner;
use crate::suite;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The results folder of each shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// Where the joined results go
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    results: PathBuf,
}

pub fn run(args: Args) -> Result<u8> {
    let root = suite::Root::of(&fs_err::canonicalize(".")?, &Default::default())?;
    runner::merge(
        &args.shards,
        report::Options { folder: args.results, ..Default::default() }.for_suite(&root, 0),
    )
}
