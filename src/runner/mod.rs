//! Plays a suite's tests side by side, and turns their plays into results.

pub mod against;
mod attempt;
mod conceal;
mod merge;
mod outcomes;
mod queue;
mod selection;
pub mod shards;
pub mod sources;
mod stage;
pub mod worker;

pub use attempt::{job_for, result_of, run_test, skipped};
pub use merge::{copy_files, merge};
pub use queue::{Listener, play_all};
pub use selection::Selection;
pub use stage::{Job, Live, Rehearsal, play_loaded};

use crate::base::error::Result;
use crate::base::interrupt::{catch_signals, is_interrupted};
use crate::desktop::executable;
use crate::judge::Mode;
use crate::play;
use crate::report::{self, Reporter};
use crate::results::{Purpose, TestResult};
use crate::suite::{Flags, Root, Suite};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Options {
    /// Those of the command line; an entry's own are added to them.
    pub flags: Flags,
    pub jobs: usize,
    pub fail_fast: bool,
    /// How many plays of each test must pass; 0 counts as 1.
    pub repeat: u32,
    pub player: play::Options,
    /// What to order the tests by, in place of the history's durations.
    #[serde(skip)]
    pub timings: Option<shards::Timings>,
    #[serde(skip)]
    pub report: report::Options,
    /// The old version, whose plays then take the place of the baselines.
    #[serde(skip)]
    pub against: Option<std::sync::Arc<against::Against>>,
    #[serde(skip)]
    pub stand_in: Option<worker::StandIn>,
}

impl Options {
    pub fn mode(&self) -> Mode {
        match self.flags {
            Flags { record: true, .. } => Mode::Record,
            Flags { ask: true, .. } => Mode::Ask,
            Flags { no_pictures: true, .. } => Mode::NoPictures,
            _ => Mode::Compare,
        }
    }

    pub fn needs_one_display(&self) -> bool {
        self.mode() == Mode::Ask || self.player.display.is_some() || self.player.show
    }

    pub fn for_report(&self, root: &Root, total: usize) -> report::Options {
        let purpose = self.report.purpose.or(Some(match self.mode() {
            Mode::Record => Purpose::Record,
            Mode::NoPictures => Purpose::NoPictures,
            _ => Purpose::Compare,
        }));
        report::Options { purpose, ..self.report.clone() }.for_suite(root, total)
    }

    /// Starts the reports of a run, and gives the durations by which to order it.
    pub fn begin(&self, suite: &Suite) -> Result<(Reporter, shards::Timings)> {
        catch_signals()?;
        let reporter = Reporter::start(self.for_report(&suite.root, suite.tests.len()))?;
        let recorded =
            || if suite.tests.len() > 1 { reporter.last_durations() } else { Default::default() };
        let timings = self.timings.clone().unwrap_or_else(recorded);
        Ok((reporter, timings))
    }
}

impl Listener for Reporter {
    fn started(&mut self, test: &str) -> PathBuf {
        Reporter::started(self, test);
        self.test_folder(test)
    }

    fn finished(&mut self, result: TestResult) -> Result<()> {
        Reporter::finished(self, result)
    }
}

/// Returns the exit status.
pub fn run(suite: &Suite, options: &Options) -> Result<u8> {
    if options.player.display.is_none() {
        executable::require("Xvfb", "xvfb")?;
    }
    if options.mode() == Mode::Ask {
        crate::ui::check_display(options.flags.colour.as_deref().unwrap_or_default())?;
    }
    options.player.show.then(crate::ui::Viewer::connect).transpose()?;
    let (mut reporter, timings) = options.begin(suite)?;
    play_all(&suite.tests, &timings, options, &mut reporter)?;
    if let Some(against) = &options.against {
        against.conclude(&mut reporter)?;
    }
    reporter.finish(is_interrupted())
}
