//! `xqa accept`

use crate::base::error::{Error, Result};
use crate::judge::Taking;
use crate::report::say;
use crate::review::CaseFilter;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: CaseFilter,
    /// Take only the differences that have this cause, as the report lists it
    #[arg(long, value_name = "ID", conflicts_with_all = ["picture", "output"])]
    cause: Vec<String>,
    /// Take only the picture of this name
    #[arg(long, value_name = "NAME")]
    picture: Vec<String>,
    /// Take only the output
    #[arg(long)]
    output: bool,
    /// Keep each old picture, as a second right answer
    #[arg(long)]
    also: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let (mut cases, mut status) = args.selection.cases(&args.cause)?;
    let labels = || cases.iter().flat_map(|case| case.pending.open_labels());
    if let Some(name) = args.picture.iter().find(|name| !labels().any(|label| label == *name)) {
        let hint = crate::base::source::suggestion(name, labels());
        return Err(Error::Input(format!("no picture named {name} differs{hint}")));
    }
    let takes_all = args.picture.is_empty() && !args.output;
    let mut has_taken = false;
    for case in &mut cases {
        let taking = if args.also { Taking::Also } else { Taking::Replace };
        let choice = match args.cause.is_empty() {
            true => Some(case.pending.everything(taking)),
            false => case.of_causes(&args.cause, taking),
        };
        let Some(mut choice) = choice else { continue };
        if !takes_all {
            choice.pictures.retain(|label, _| args.picture.contains(label));
            choice.output &= args.output;
        }
        if takes_all || choice.output || !choice.pictures.is_empty() {
            status = status.max(case.accept(&choice));
            has_taken = true;
        }
    }
    if !has_taken && status == 0 {
        say("Nothing to accept.");
    }
    Ok(status)
}
