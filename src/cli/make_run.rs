//! `xqa make-run`

use crate::base::error::Result;
use crate::report::print_line;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

const TEMPLATE: &str = include_str!("make_run.sh");

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds the RUN.custom
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub fn run(args: Args) -> Result<u8> {
    let own = std::env::current_exe()?;
    let own = shlex::try_quote(&own.to_string_lossy()).unwrap_or_default().into_owned();
    let script = TEMPLATE
        .replace("MAKER", &own)
        .replace("ENTRIES\n", &crate::suite::expand_run_custom(&args.folder)?);
    let path = args.folder.join("RUN");
    super::generated::write(&path, &script)?;
    // Whoever may read it may run it.
    let mode = fs_err::metadata(&path)?.permissions().mode();
    fs_err::set_permissions(&path, std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
    print_line(format!("Wrote {}", path.display()));
    Ok(0)
}
