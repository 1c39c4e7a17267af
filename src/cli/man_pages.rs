//! `xqa manual`: the man pages and shell completions, for packagers.

use crate::base::error::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A folder laid out like /usr/share
    #[arg(value_name = "DIR")]
    share: PathBuf,
}

pub fn run(args: Args) -> Result<u8> {
    let folder =
        |name| fs_err::create_dir_all(args.share.join(name)).map(|()| args.share.join(name));
    clap_mangen::generate_to(super::Cli::command(), folder("man/man1")?)?;
    for (shell, place, name) in [
        (Shell::Bash, "bash-completion/completions", "xqa"),
        (Shell::Zsh, "zsh/vendor-completions", "_xqa"),
        (Shell::Fish, "fish/vendor_completions.d", "xqa.fish"),
    ] {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut super::Cli::command(), "xqa", &mut script);
        fs_err::write(folder(place)?.join(name), script)?;
    }
    Ok(0)
}
