//! `xqa init`: start a suite, with a first test of the user's own program.

use super::launch::{launch_only, preamble, require_new, require_program, script_for};
use crate::base::error::Result;
use crate::report::say;
use crate::runner;
use crate::suite::{self, Flags, Suite};
use std::io::Write;
use std::path::Path;

const SETTINGS: &str = "\
# This folder is the root of an xqa suite. Baselines go to visuals/; commit them.
visuals = \"visuals\"
";

const DRIVERS: &str = "\
Wrote .gitattributes. To have git show and merge the pictures of baselines, run in each clone:
  git config diff.xqa.textconv 'xqa vis list --long'
  git config merge.xqa.driver 'xqa vis merge %O %A %B'";

#[derive(clap::Args)]
pub struct Args {
    /// The program to test, and its arguments
    #[arg(value_name = "PROGRAM", trailing_var_arg = true, allow_hyphen_values = true)]
    program: Vec<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let script = (!args.program.is_empty()).then(|| script_for(&args.program));
    let text = script.as_deref().map(|script| first_script(script, &args.program)).transpose()?;
    if !fs_err::canonicalize(".")?.ancestors().any(|folder| folder.join("xqa.toml").exists()) {
        fs_err::write("xqa.toml", SETTINGS)?;
        add_line(".gitignore", "xqa-results", "xqa-results/")?;
        say("Wrote xqa.toml.");
    }
    let has_attributes = |folder: &Path| {
        std::fs::read_to_string(folder.join(".gitattributes"))
            .is_ok_and(|it| it.contains("merge=xqa"))
    };
    if !fs_err::canonicalize(".")?.ancestors().any(has_attributes) {
        // Line ends are left as the program printed them.
        add_line(".gitattributes", "merge=xqa", "*.vis -text diff=xqa merge=xqa\n*.prt -text")?;
        say(DRIVERS);
    }
    match script.zip(text) {
        Some((script, text)) => record(&script, &text),
        None => {
            say("`xqa init PROGRAM` makes a first test of a program.");
            Ok(0)
        }
    }
}

/// Adds to a file of the user's, unless that has `sign` already.
fn add_line(file: &str, sign: &str, line: &str) -> Result<()> {
    let text = std::fs::read(file).unwrap_or_default();
    if !String::from_utf8_lossy(&text).contains(sign) {
        let gap = if text.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
        writeln!(fs_err::File::options().create(true).append(true).open(file)?, "{gap}{line}")?;
    }
    Ok(())
}

/// Fails before anything is written if the script could not be played.
fn first_script(script: &Path, program: &[String]) -> Result<String> {
    require_new(script)?;
    require_program(&program[0])?;
    let (options, name) = (suite::Options::default(), script.display());
    let hints = format!(
        "\n# `xqa tree {name}` lists the widgets. Add steps such as these, then record with `xqa -r`:\n\
         # Click \"OK\"\n# Menu \"File\" \"Open...\"\n# InputString \"hello\"\n# CompareVisual window:\n"
    );
    let text = preamble(script, program, &[], &options)? + "CompareScreen as start\n" + &hints;
    launch_only(script, &text, &options)?;
    Ok(text)
}

fn record(script: &Path, text: &str) -> Result<u8> {
    fs_err::write(script, text)?;
    say(format!("Wrote {}.", script.display()));
    let suite = Suite::find(&[script.into()], &suite::Options::default())?;
    suite.require_sound()?;
    let flags = Flags { record: true, ..Flags::default() };
    runner::run(&suite, &runner::Options { flags, ..Default::default() })
}
