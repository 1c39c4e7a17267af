//! `xqa shell`, and `xqa --debug`.

use super::launch::{folder_of, preamble, script_for, split_line};
use crate::base::error::{Error, Result};
use crate::base::source::{Source, shown};
use crate::report::say;
use crate::results::ResultsFolder;
use crate::shell::Opening;
use crate::suite::{self, Suite, Test};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// Play this script first: to its end, or up to and including LINE. It need not exist
    #[arg(value_name = "X.scr[:LINE]")]
    script: Option<String>,
    #[command(flatten)]
    suite: suite::Options,
    /// Start a new script with this program and its arguments
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<String>,
}

fn opening_of(test: &Test, last_line: usize, suite: suite::Options) -> Result<Opening> {
    if test.classic || !test.program.is_empty() {
        return Err(Error::Input(format!(
            "the shell needs a script with its own `Launch`, unlike {}",
            test.name
        )));
    }
    let (row, negative) = (test.row.clone(), test.negative.clone());
    Ok(Opening {
        path: test.script.clone(),
        text: Source::read(&test.script)?.text.clone(),
        variables: crate::script::Variables { row, negative, port: 0 },
        is_saved: true,
        last_line,
        suite,
    })
}

pub fn run(Args { script, suite, program }: Args) -> Result<u8> {
    let (given, last_line) = split_line(script.as_deref().unwrap_or("untitled.scr"));
    let last_line = last_line.unwrap_or(usize::MAX);
    let is_new = given.ends_with(".scr") && !Path::new(given).exists();
    if script.is_some() && program.is_empty() && !is_new {
        let found = Suite::find(&[given.into()], &suite)?;
        found.require_sound()?;
        return crate::shell::run(opening_of(&found.tests[0], last_line, suite)?);
    }
    let path =
        if script.is_none() && !program.is_empty() { script_for(&program) } else { given.into() };
    let text =
        if program.is_empty() { String::new() } else { preamble(&path, &program, &[], &suite)? };
    let path = folder_of(&path)?.join(path.file_name().unwrap_or_default());
    let variables = Default::default();
    crate::shell::run(Opening { path, text, variables, is_saved: false, last_line, suite })
}

/// Opens the shell at the first failure of a run that has ended.
pub fn debug(tests: &[Test], results: &Path, suite: suite::Options) -> Result<()> {
    let results = ResultsFolder(results.into()).load()?.tests;
    let mut failures = results.iter().filter(|result| !result.status.is_ok());
    let found = failures.find_map(|it| Some((it, tests.iter().find(|test| test.name == it.name)?)));
    let Some((result, test)) = found else { return Ok(()) };
    let places = result.problems.iter().filter_map(|problem| problem.place.as_ref());
    let origins = places.map(|place| place.callers.last().unwrap_or(place));
    let line = origins.filter(|it| it.file == shown(&test.script)).map(|it| it.line as usize).min();
    say(format!("\nPlaying {} again, up to its failure.", test.name));
    crate::shell::run(opening_of(test, line.map_or(usize::MAX, |it| it - 1), suite)?).map(drop)
}
