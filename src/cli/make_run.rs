//! `xqa make-run`

use crate::base::error::Result;
use crate::report::print_line;
use std::io::Write;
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
    let executable = std::fs::Permissions::from_mode(0o777);
    let mut file = tempfile::Builder::new().permissions(executable).tempfile_in(&args.folder)?;
    file.write_all(script.as_bytes())?;
    let path = args.folder.join("RUN");
    file.persist(&path).map_err(|cause| cause.error)?;
    print_line(format!("Wrote {}", path.display()));
    Ok(0)
}
