//! Whether the programs are alive and well.

use super::{Session, last_lines};
use crate::base::error::{Error, Result};
use crate::desktop::{Crash, Owner};
use crate::toolkits;
use std::time::Duration;

/// How long a test goes on after its last step, so that a late crash or hang is seen.
const RUN_OUT: Duration = Duration::from_secs(3);
/// How long the screen must then have rested for a change to count as the end of something.
const REST: Duration = Duration::from_secs(1);

impl Session {
    /// `name` is as `ps` shows it, and so cut to 15 bytes.
    pub(super) fn may_crash(&self, name: &str) -> bool {
        let is_it = |it: &String| it == name || (name.len() == 15 && it.starts_with(name));
        self.settings.may_crash.iter().any(is_it)
    }

    /// Fails if any process has crashed since the last call, and no setting or `ExpectExit` allows it.
    pub(super) fn account_for_crashes(&mut self) -> Result<()> {
        self.update_programs();
        let crashes = &self.desktop.supervisor.crashes;
        let new = &crashes[std::mem::replace(&mut self.crashes_judged, crashes.len())..];
        let is_allowed = |it: &&Crash| {
            self.may_crash(&it.name) || self.programs.expects(it.pid, 128 + it.signal)
        };
        match new.iter().find(|it| !is_allowed(it)) {
            Some(crash) => Err(Error::Crashed(format!("{crash}{}", last_lines(self.output())))),
            None => Ok(()),
        }
    }

    /// Fails if a program has crashed, hangs, or has had an X error.
    pub fn require_health(&mut self) -> Result<()> {
        self.account_for_exits(Ok(()))?;
        if !self.desktop.supervisor.is_idle() {
            return Err(Error::Hung("time-out: the program is busy".into()));
        }
        let output = String::from_utf8_lossy(self.output());
        let marks = || toolkits::ALL.iter().filter_map(|it| it.x_error());
        if let Some(line) = output.lines().find(|line| marks().any(|it| line.contains(it))) {
            return Err(Error::Failed(format!("the program had an X error\n> {line}")));
        }
        let outcome = self.await_attention().map(drop).and_then(|()| self.require_shown_or_ended());
        self.account_for_exits(outcome)
    }

    /// Fails if no window has ever shown though a launched program that uses X still runs.
    fn require_shown_or_ended(&mut self) -> Result<()> {
        let uses_x = |pid| {
            let maps = std::fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
            memchr::memmem::find(&maps, b"/libxcb.so").is_some()
        };
        let mut processes = self.desktop.supervisor.processes();
        let is_wanted = self.windows.owners.is_empty()
            && processes.any(|it| matches!(it.owner, Owner::Program(_)) && uses_x(it.pid));
        drop(processes);
        if is_wanted { self.require_first_window() } else { Ok(()) }
    }

    /// Lets a little more time pass after the test, in which only a crash or a hang fails it. True if the
    /// screen changed and then rested.
    pub fn run_out(&mut self) -> Result<bool> {
        let outcome = self.watch_run_out();
        self.account_for_crashes()?;
        outcome
    }

    fn watch_run_out(&mut self) -> Result<bool> {
        self.end_haste()?;
        self.require_shown_or_ended()?;
        if self.is_paced() {
            return Ok(false);
        }
        let bounds = self.display().bounds();
        let (first, end) = (self.screen()?.hash(bounds), self.now() + RUN_OUT);
        self.wait(RUN_OUT - REST)?;
        let late = self.screen()?.hash(bounds);
        // Only a program that has drawn late is watched frame by frame.
        let has_rested =
            late != first && !self.wait_until(REST, |it| Ok(it.screen()?.hash(bounds) != late))?;
        self.wait(end.saturating_sub(self.now()))?;
        self.await_attention()?;
        Ok(has_rested)
    }

    /// Makes a session in which a test has failed fit to run clean-up commands.
    pub fn recover(&mut self) {
        self.desktop.recover();
        self.crashes_judged = self.desktop.supervisor.crashes.len();
        // A program that is not responding must not hold the clean-up back.
        (self.haste, self.owed) = (super::time::Haste::Lasting, super::Owed::Nothing);
        _ = self.release_all();
    }
}
