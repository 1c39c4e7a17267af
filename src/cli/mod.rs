//! The command line: one thin file a command. Each `run` returns the exit status.

mod check;
mod list;
mod make_run;

use crate::error::Result;
use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Record and compare what X11 programs show and print.
#[derive(Parser)]
#[command(name = "xqa", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Name the tests
    List(list::Args),
    /// Read the scripts and RUN.custom files without playing them
    Check(check::Args),
    /// Expand RUN.custom into an executable RUN
    MakeRun(make_run::Args),
}

fn dispatch(cli: Cli) -> Result<u8> {
    match cli.command {
        Command::List(args) => list::run(args),
        Command::Check(args) => check::run(args),
        Command::MakeRun(args) => make_run::run(args),
    }
}

pub fn main() -> ExitCode {
    ExitCode::from(dispatch(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("xqa: {error}");
        error.exit_status()
    }))
}
