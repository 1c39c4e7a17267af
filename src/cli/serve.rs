//! `xqa serve`

use crate::base::error::{Error, Result};
use crate::play;
use crate::report;
use crate::runner;
use crate::serve::VERSION;
use crate::suite;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Fail unless this version of the protocol is spoken
    #[arg(long, value_name = "N", default_value_t = VERSION)]
    protocol: u32,
    /// Record the baselines of the tests
    #[arg(short, long)]
    record: bool,
    /// Compare no pictures, and output only where it has a baseline
    #[arg(short = 'c', long, conflicts_with = "record")]
    no_pictures: bool,
    /// Watch the tests in a window
    #[arg(long)]
    show: bool,
    /// Where the results go
    #[arg(long, value_name = "DIR", default_value = crate::results::DEFAULT_FOLDER)]
    results: PathBuf,
    #[command(flatten)]
    suite: suite::Options,
}

pub fn run(Args { protocol, record, no_pictures, show, results, suite }: Args) -> Result<u8> {
    if protocol != VERSION {
        let why = format!("this xqa speaks version {VERSION} of the protocol, not {protocol}");
        return Err(Error::Input(why));
    }
    let options = runner::Options {
        flags: suite::Flags { record, no_pictures, ..Default::default() },
        player: play::Options { show, ..Default::default() },
        report: report::Options { folder: results, ..Default::default() },
        ..Default::default()
    };
    crate::serve::serve(suite, options)
}
