//! `xqa run`, which is also what plain `xqa` does, and `xqa exec`.

use super::launch;
use crate::base::error::{Error, Result};
use crate::play;
use crate::report;
use crate::runner;
use crate::suite::{self, Flags, Suite};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Tests, or folders to find them under [default: .]
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    /// How many tests to play at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Start no more tests after the first failure
    #[arg(short = 'x', long)]
    fail_fast: bool,
    /// Stop at the first failure, and open the shell there
    #[arg(long, conflicts_with_all = ["wrap", "display"])]
    debug: bool,
    /// Play each test N times; all must pass
    #[arg(long, value_name = "N", default_value = "1", conflicts_with = "retries")]
    repeat: NonZeroU32,
    /// Play a failing test up to N more times; one that then passes is reported as flaky
    #[arg(long, value_name = "N")]
    retries: Option<String>,
    /// Fail a test that plays for longer, in real time
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<String>,
    /// Also write RUN_output and RUN_failures in the current folder, as QATS did
    #[arg(long)]
    run_logs: bool,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    selection: runner::Selection,
}

#[derive(clap::Args)]
pub struct ExecArgs {
    #[command(flatten)]
    common: Common,
    /// The program and its flags, as in RUN.custom. -S, -V, -O, -r, -b, -c, -m, -T, -D, -a, -W
    /// and -C are xqa's; all else, and all after `--`, goes to the program
    #[arg(
        value_name = "PROGRAM [FLAGS]",
        required = true,
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    words: Vec<String>,
}

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    suite: suite::Options,
    /// Run each program under COMMAND, such as "valgrind -q --error-exitcode=9"
    #[arg(long, value_name = "COMMAND")]
    wrap: Option<String>,
    /// Play on a running X server, in real time
    #[arg(long, value_name = ":N")]
    display: Option<String>,
    /// Watch the tests in a window, one at a time; -D sets the pace
    #[arg(long)]
    show: bool,
    /// Where the results go
    #[arg(long, value_name = "DIR", default_value = crate::results::DEFAULT_FOLDER)]
    results: PathBuf,
    /// Print every problem of a test, not only the first few
    #[arg(short, long)]
    verbose: bool,
}

/// The words of `--wrap`. Programs start in another folder, so the caller's paths become absolute.
fn wrapper(line: &str) -> Result<Vec<String>> {
    let mut words =
        shlex::split(line).ok_or_else(|| Error::Input("--wrap has an unclosed quote".into()))?;
    let Some((program, arguments)) = words.split_first_mut() else { return Ok(words) };
    if program.contains('/') {
        *program = launch::require_program(program)?.display().to_string();
    }
    for word in arguments {
        let (option, path) = launch::split_option(word);
        if (path.starts_with("./") || path.starts_with("../")) && Path::new(path).is_file() {
            *word = format!("{option}{}", std::path::absolute(path)?.display());
        }
    }
    Ok(words)
}

impl Common {
    fn options(&self, flags: Flags, jobs: usize) -> Result<runner::Options> {
        let wrap = wrapper(self.wrap.as_deref().unwrap_or_default())?;
        Ok(runner::Options {
            flags,
            jobs,
            player: play::Options {
                wrap,
                display: self.display.clone(),
                show: self.show,
                ..Default::default()
            },
            report: report::Options {
                folder: self.results.clone(),
                verbose: self.verbose,
                ..Default::default()
            },
            ..Default::default()
        })
    }
}

impl Args {
    pub(super) fn suite_options(&mut self) -> &mut suite::Options {
        &mut self.common.suite
    }

    /// Finds and selects the tests, and has `play` run them.
    pub fn run_with(
        self,
        usual_jobs: NonZeroUsize,
        play: impl FnOnce(&Suite, &runner::Options) -> Result<u8>,
    ) -> Result<u8> {
        let (results, writes_logs) = (self.common.results.clone(), self.run_logs);
        writes_logs.then(crate::classic::set_logs_aside).transpose()?;
        let status = self.select_and_play(usual_jobs, play);
        let status = status.inspect_err(|error| report::report_false_start(&results, error))?;
        if writes_logs && status.is_some() {
            crate::classic::write_logs(&crate::results::ResultsFolder(results))?;
        }
        Ok(status.unwrap_or(0))
    }

    /// Gives no status if `--failed` finds nothing to play.
    fn select_and_play(
        mut self,
        usual_jobs: NonZeroUsize,
        play: impl FnOnce(&Suite, &runner::Options) -> Result<u8>,
    ) -> Result<Option<u8>> {
        let shorthands = [("retries", self.retries), ("timeout", self.timeout)];
        let settings =
            shorthands.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        self.common.suite.settings.extend(settings);
        let mut suite = Suite::find(&self.paths, &self.common.suite)?;
        suite.tests.append(&mut suite.dropped);
        suite.require_sound()?;
        let mut options = self.common.options(self.flags, self.jobs.unwrap_or(usual_jobs).get())?;
        options.report.shard = self.selection.apply(&mut suite.tests, &self.common.results)?;
        if self.selection.failed && suite.tests.is_empty() {
            report::say("None of these tests failed in the last run.");
            return Ok(None);
        }
        (options.fail_fast, options.repeat, options.timings) =
            (self.fail_fast || self.debug, self.repeat.get(), self.selection.timings()?);
        let status = play(&suite, &options)?;
        if self.debug && status != 0 && !crate::base::interrupt::is_interrupted() {
            let debugged =
                super::shell::debug(&suite.tests, &self.common.results, self.common.suite);
            // The run's verdict and reports stand, whatever comes of the shell.
            _ = debugged.map_err(|error| report::warn(format!("xqa: {error}")));
        }
        Ok(Some(status))
    }
}

pub fn run(args: Args) -> Result<u8> {
    args.run_with(std::thread::available_parallelism()?, runner::run)
}

pub fn exec(args: ExecArgs) -> Result<u8> {
    let play = || {
        let suite = Suite::exec(&args.words, &args.common.suite)?;
        runner::run(&suite, &args.common.options(suite.tests[0].flags.clone(), 1)?)
    };
    play().inspect_err(|error| report::report_false_start(&args.common.results, error))
}
