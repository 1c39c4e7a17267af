//! Plays a suite's tests side by side, and turns their plays into results.

mod attempt;
pub mod worker;

pub use attempt::run_test;

use crate::desktop::{interrupt_flag, is_interrupted, kill_descendants};
use crate::error::Result;
use crate::judge::Mode;
use crate::player;
use crate::report::{self, Reporter};
use crate::suite::{Flags, Suite};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::sync::{Arc, Mutex};

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Those of the command line; an entry's own are added to them.
    pub flags: Flags,
    pub jobs: usize,
    pub player: player::Options,
    pub report: report::Options,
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
}

/// Makes Ctrl-C and its like end the work in good order.
pub fn catch_signals() -> Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(interrupt_flag()))?;
    }
    Ok(())
}

/// Returns the exit status.
pub fn run(suite: &Suite, options: &Options) -> Result<u8> {
    if options.player.display.is_none() {
        crate::desktop::executable::require("Xvfb", "xvfb")?;
    }
    if options.mode() == Mode::Ask {
        crate::review::check_display(options.flags.colour.as_deref().unwrap_or_default())?;
    }
    options.player.show.then(crate::viewer::Viewer::connect).transpose()?;
    catch_signals()?;
    // What a killed worker leaves behind comes here.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let report = report::Options {
        root: suite.root.folder.clone(),
        total: suite.tests.len(),
        ..options.report.clone()
    };
    let shared = Mutex::new((Reporter::start(report)?, suite.tests.iter()));
    let lock = || shared.lock().expect("no thread panics");
    let work = || loop {
        let (test, folder) = {
            let (reporter, queue) = &mut *lock();
            let Some(test) = queue.next().filter(|_| !is_interrupted()) else { return Ok(()) };
            reporter.started(&test.name);
            (test, reporter.test_folder(&test.name))
        };
        let result = run_test(test, options, &folder);
        lock().0.finished(result)?;
    };
    let is_shared_display =
        options.mode() == Mode::Ask || options.player.display.is_some() || options.player.show;
    let jobs = if is_shared_display { 1 } else { options.jobs.min(suite.tests.len()) };
    let outcome: Result<()> = std::thread::scope(|scope| {
        let others: Vec<_> = (1..jobs).map(|_| scope.spawn(work)).collect();
        others
            .into_iter()
            .fold(work(), |so_far, other| so_far.and(other.join().expect("no thread panics")))
    });
    kill_descendants();
    outcome?;
    shared.into_inner().expect("no thread panics").0.finish(is_interrupted())
}
