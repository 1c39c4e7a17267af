//! `xqa init`: start a suite, with a first test of the user's own program.

use super::launch::{preamble, require_new, script_for};
use crate::error::Result;
use crate::report::say;
use crate::runner;
use crate::suite::{self, Flags, Suite};
use std::io::Write;
use std::path::Path;

const SETTINGS: &str = "\
# This folder is the root of an xqa suite. Baselines go to visuals/; commit them.
visuals = \"visuals\"
";

#[derive(clap::Args)]
pub struct Args {
    /// The program to test, and its arguments
    #[arg(value_name = "PROGRAM", trailing_var_arg = true, allow_hyphen_values = true)]
    program: Vec<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let script = (!args.program.is_empty()).then(|| script_for(&args.program));
    script.as_deref().map(require_new).transpose()?;
    if !fs_err::canonicalize(".")?.ancestors().any(|folder| folder.join("xqa.toml").exists()) {
        fs_err::write("xqa.toml", SETTINGS)?;
        let ignored = std::fs::read(".gitignore").unwrap_or_default();
        if !String::from_utf8_lossy(&ignored).contains("xqa-results") {
            let gap = if ignored.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
            writeln!(
                fs_err::File::options().create(true).append(true).open(".gitignore")?,
                "{gap}xqa-results/"
            )?;
        }
        say("Wrote xqa.toml.");
    }
    match script {
        Some(script) => first_test(&script, &args.program),
        None => {
            say("`xqa init PROGRAM` makes a first test of a program.");
            Ok(0)
        }
    }
}

fn first_test(script: &Path, program: &[String]) -> Result<u8> {
    let (options, name) = (suite::Options::default(), script.display());
    let hints = format!(
        "\n# `xqa tree {name}` lists the widgets. Add steps such as these, then record with `xqa -r`:\n\
         # Click \"OK\"\n# Menu \"File\" \"Open...\"\n# InputString \"hello\"\n# CompareVisual window:\n"
    );
    fs_err::write(
        script,
        preamble(script, program, &[], &options)? + "CompareScreen as start\n" + &hints,
    )?;
    say(format!("Wrote {name}."));
    let suite = Suite::find(&[script.into()], &options)?;
    suite.require_sound()?;
    let flags = Flags { record: true, ..Flags::default() };
    runner::run(&suite, &runner::Options { flags, ..Default::default() })
}
