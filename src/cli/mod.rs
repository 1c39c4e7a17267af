//! The command line: one thin file a command. Each `run` returns the exit status.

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
enum Command {}

fn dispatch(cli: Cli) -> Result<u8> {
    match cli.command {}
}

pub fn main() -> ExitCode {
    ExitCode::from(dispatch(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("xqa: {error}");
        error.exit_status()
    }))
}
