//! `xqa review`

use crate::error::Result;
use crate::report::say;
use crate::review::{Dialog, Selection, review};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The colour of differences
    #[arg(short = 'C', long, alias = "color", default_value = "red")]
    colour: String,
}

pub fn run(args: Args) -> Result<u8> {
    let (cases, status) = args.selection.cases()?;
    if cases.is_empty() {
        say("Nothing to review.");
        return Ok(status);
    }
    crate::runner::catch_signals()?;
    Ok(review(cases, &mut Dialog::open(&args.colour)?)?.max(status))
}
