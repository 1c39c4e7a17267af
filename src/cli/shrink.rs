//! `xqa shrink`: cuts a failing script down to the steps that it needs to fail.

use super::launch::{only_test, require_new};
use crate::base::error::{Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::base::source::{Source, shown};
use crate::base::text::plural;
use crate::flow::shrink::Shrinker;
use crate::report::say;
use crate::results::{Problem, ProblemKind, Status};
use crate::runner::{self, run_test};
use crate::suite::{self, Flags, Test};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "X.scr")]
    script: PathBuf,
    /// The name of the short script, in the folder of the long one [default: X.shrunk.scr]
    #[arg(short, long, value_name = "NAME.scr")]
    output: Option<PathBuf>,
    #[command(flatten)]
    suite: suite::Options,
}

/// What two failures share if they are the same. A time-out tells of seconds and processes.
fn essence(problem: &Problem) -> impl PartialEq + use<> {
    let mut title = problem.message.lines().next().unwrap_or_default().to_owned();
    if problem.kind == crate::results::ProblemKind::Hang {
        title.retain(|letter| !letter.is_ascii_digit());
    }
    let step = problem.place.as_ref().map(|place| place.text.trim().to_owned());
    (problem.kind, title, step, problem.signature)
}

fn problems_of(test: &Test) -> Result<Vec<Problem>> {
    let flags = Flags { no_pictures: !test.vis.exists(), ..Flags::default() };
    let options = runner::Options { flags, ..runner::Options::default() };
    let result = run_test(test, &options, &tempfile::tempdir()?.path().join("results"));
    match result.problems.first() {
        _ if is_interrupted() => Err(Error::Interrupted),
        Some(problem) if result.status == Status::CouldNotWork => {
            Err(Error::Machine(problem.message.clone()))
        }
        _ => Ok(result.problems),
    }
}

pub fn run(args: Args) -> Result<u8> {
    let mut test = only_test(&args.script, &args.suite)?;
    (test.settings.retries, test.settings.filmstrip) = (0, false);
    let output = args.output.unwrap_or_else(|| args.script.with_extension("shrunk.scr"));
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
    if folder.is_some_and(|it| it.canonicalize().ok().as_ref() != Some(&test.folder)) {
        return Err(Error::Input(
            "-o must stay in the script's folder, where its paths start".into(),
        ));
    }
    let output = test.folder.join(output.file_name().unwrap_or_default());
    require_new(&output)?;
    crate::base::interrupt::catch_signals()?;
    let is_failure = |it: &Problem| it.kind != ProblemKind::Baseline;
    let failure = problems_of(&test)?.into_iter().find(is_failure).ok_or_else(|| {
        Error::Input(format!("{} does not fail, so there is nothing to keep", shown(&test.script)))
    })?;
    say(format!("Keeping: {}", failure.message.lines().next().unwrap_or_default()));

    // Beside the script, for its relative paths, but with an ending that no run picks up.
    let draft = tempfile::Builder::new().prefix(".xqa-shrink-").tempfile_in(&test.folder)?;
    let candidate = Test { script: draft.path().into(), ..test.clone() };
    let mut plays = 1;
    let fails = |text: &str| {
        plays += 1;
        fs_err::write(draft.path(), text)?;
        Ok(problems_of(&candidate)?.iter().any(|it| essence(it) == essence(&failure)))
    };
    let mut shrinker = Shrinker::new(&*Source::read(&test.script)?, &test.load_script(0)?, fails);
    let before = shrinker.step_count();
    let place = failure.place.as_ref().filter(|place| place.file == shown(&test.script));
    let outcome = shrinker.shrink(place.map_or(usize::MAX, |place| place.line as usize));
    let (text, after) = (shrinker.text(), shrinker.step_count());
    fs_err::write(&output, &text)?;
    let (before, plays) = (plural(before, "step"), plural(plays, "play"));
    say(format!("{text}{}: {after} of {before}, after {plays}", shown(&output)));
    outcome.map(|()| 0)
}
