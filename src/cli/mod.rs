//! The command line: one thin file a command. Each `run` returns the exit status.

mod accept;
mod check;
mod list;
mod make_run;
mod pict;
mod prune;
mod review;
mod vis;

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
    /// Judge the last run's differences in a dialog
    Review(review::Args),
    /// Make the last run's differences the baselines
    Accept(accept::Args),
    /// List the baselines that no test uses, and remove them on request
    Prune(prune::Args),
    /// Look into .vis files
    Vis(vis::Args),
    /// Generate few rows that cover every pair of values in a model
    Pict(pict::Args),
}

fn dispatch(cli: Cli) -> Result<u8> {
    match cli.command {
        Command::List(args) => list::run(args),
        Command::Check(args) => check::run(args),
        Command::MakeRun(args) => make_run::run(args),
        Command::Review(args) => review::run(args),
        Command::Accept(args) => accept::run(args),
        Command::Prune(args) => prune::run(args),
        Command::Vis(args) => vis::run(args),
        Command::Pict(args) => pict::run(args),
    }
}

pub fn main() -> ExitCode {
    ExitCode::from(dispatch(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("xqa: {error}");
        error.exit_status()
    }))
}
