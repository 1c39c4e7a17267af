//! `xqa prune`

use crate::base::error::Result;
use crate::base::source::shown;
use crate::base::text::{plural, printable};
use crate::report::{say, warn};
use crate::review::Survey;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Remove the files that are listed
    #[arg(long, visible_alias = "delete")]
    remove: bool,
    /// Take all baselines below DIR to belong to this suite and platform alone
    #[arg(long, value_name = "DIR")]
    claim: Vec<PathBuf>,
    #[command(flatten)]
    suite: crate::suite::Options,
}

pub fn run(args: Args) -> Result<u8> {
    let Survey { unused, doubtful } = Survey::take(&args.suite, &args.claim)?;
    for file in &unused {
        if args.remove {
            fs_err::remove_file(file)?;
        }
        say(shown(file));
    }
    for folder in doubtful {
        warn(format!(
            "Left alone, since it may be another platform's or suite's (see --claim): {}",
            printable(&shown(&folder))
        ));
    }
    match (plural(unused.len(), "unused baseline file"), args.remove) {
        _ if unused.is_empty() => warn("No unused baseline."),
        (files, true) => warn(format!("Removed {files}.")),
        (files, false) => warn(format!("{files}; add --remove to remove them.")),
    }
    Ok(0)
}
