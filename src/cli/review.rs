//! `xqa review`

use crate::base::error::Result;
use crate::report::say;
use crate::review::{CaseFilter, review};
use crate::ui::Dialog;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: CaseFilter,
    /// The colour of differences
    #[arg(short = 'C', long, alias = "color", default_value = "red")]
    colour: String,
}

pub fn run(mut args: Args) -> Result<u8> {
    // A person sees each difference, so none is taken unawares.
    args.selection.earlier = true;
    let (cases, status) = args.selection.cases(&[])?;
    if cases.is_empty() {
        say("Nothing to review.");
        return Ok(status);
    }
    crate::base::interrupt::catch_signals()?;
    Ok(review(cases, &mut Dialog::open(&args.colour)?)?.max(status))
}
