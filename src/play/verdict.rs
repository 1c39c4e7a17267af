//! A whole play, with a judge.

use super::Player;
use super::phases::{Failure, Production, Reached};
use super::sightings::Sightings;
use crate::base::error::Result;
use crate::desktop::files;
use crate::judge::{Ending, Judge, Mode, Setup};
use crate::results::Verdict;
use crate::script::Command;
use crate::visual::Digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Played {
    pub failures: Vec<Failure>,
    pub is_setup_failure: bool,
    /// Why a tentative test is no test after all.
    pub left_out: Option<String>,
    pub verdict: Verdict,
    pub notes: Vec<String>,
    /// The scripts that were played, by their paths from the suite's root.
    pub sources: BTreeMap<String, Digest>,
}

impl Player<'_> {
    pub(super) fn note_loaded_files(&mut self) {
        self.judge.iter_mut().for_each(|judge| judge.note_loaded_files(|| self.session.pids()));
    }

    /// Adds a line of `-T` to the output.
    pub(super) fn trace(&mut self, line: &str) {
        self.judge.iter_mut().for_each(|judge| judge.trace(self.session.output(), line));
    }

    /// Adds a line to the output that is neither stored nor compared.
    pub(super) fn remark(&mut self, line: &str) {
        self.judge.iter_mut().for_each(|judge| judge.remark(self.session.output(), line));
    }
}

impl Production<'_> {
    /// `port` is the one of `${port}`, which varies as process ids do.
    pub fn play(mut self, judge: Judge, setup: &Setup, port: Option<u16>) -> Played {
        self.player.judge = Some(judge);
        let is_new = setup.mode != Mode::Confirm && !self.player.test.vis.exists();
        let mut played = Played::default();
        if setup.mode == Mode::Record {
            self.player.sightings = Sightings::of(self.script);
        }
        let (verdict, late) = self.run(
            |_| true,
            |production, reached| {
                production.conclude(reached, is_new, &mut played);
                let printed = production.player.session.output().len();
                if played.failures.is_empty() && played.left_out.is_none() {
                    played
                        .failures
                        .extend(production.run_out(setup.mode).err().map(|error| (error, None)));
                }
                production.verdict(port, printed, played.failures.is_empty())
            },
        );
        played.failures.extend(late);
        played.notes = self.player.session.notes();
        match self.keep_files(setup).and(verdict) {
            Ok(verdict) => played.verdict = verdict,
            Err(error) => played.failures.push((error, None)),
        }
        if !played.failures.is_empty() || !played.verdict.problems.is_empty() {
            played.notes.extend(self.player.session.withheld());
        }
        played
    }

    /// A whole play that has no baseline, and leaves no files.
    pub fn play_unjudged(mut self) -> Played {
        let mut played = Played::default();
        let ((), late) = self.run(
            |_| true,
            |production, reached| {
                production.conclude(reached, false, &mut played);
                if played.failures.is_empty() {
                    played
                        .failures
                        .extend(production.run_out(Mode::Compare).err().map(|it| (it, None)));
                }
            },
        );
        played.failures.extend(late);
        played
    }

    /// All that follows the last step, but for the clean-up.
    fn conclude(&mut self, reached: Reached, is_new: bool, played: &mut Played) {
        let outcome = match reached {
            Reached::SetUp(failure) => {
                played.is_setup_failure = failure.0.is_verdict();
                Err(failure)
            }
            Reached::Steps(executed) => self.review(executed, is_new),
        };
        match outcome {
            Ok(None) => played.failures.extend(self.assess().err()),
            Ok(left_out) => (played.left_out, self.player.judge) = (left_out, None),
            Err(failure) => played.failures.push(failure),
        }
    }

    /// What is printed in the run-out is kept, but not compared.
    fn run_out(&mut self, mode: Mode) -> Result<()> {
        let Player { session, sightings, .. } = &mut self.player;
        sightings.notes().for_each(|note| session.note(note));
        if self.dialect.is_over() {
            return Ok(());
        }
        let printed = session.output().len();
        let outcome = session.run_out();
        if let Some(late @ [_, ..]) = session.output().get(printed..) {
            fs_err::write(session.folder().kept().join("run-out.log"), late)?;
        }
        let last = self.script.commands().last();
        if outcome? && mode == Mode::Record && matches!(last, Some(Command::Compare { .. })) {
            session.note("the screen changed after the last picture and then rested, so that picture may be early; put `WaitFor` or `WaitStill` in front of it".into());
        }
        Ok(())
    }

    /// Compares the first `printed` bytes of the output.
    fn verdict(&mut self, port: Option<u16>, printed: usize, complete: bool) -> Result<Verdict> {
        self.player.note_loaded_files();
        let Some(judge) = self.player.judge.take() else { return Ok(Verdict::default()) };
        let session = &mut self.player.session;
        let output = &Vec::from_iter(session.output().iter().copied().take(printed));
        let with_seen = |real: &Path| {
            let real = real.to_string_lossy().into_owned();
            (session.as_seen(&real), real)
        };
        let desktop = &with_seen(&session.folder().seen_part()).0;
        let folders = self.player.test.folder.ancestors().map(with_seen);
        let aliases = &Vec::from_iter(folders.filter(|(seen, real)| seen != real));
        let pids = &session.pids();
        let ending = Ending { pids, port, desktop, aliases, complete, ..Ending::of(output) };
        judge.finish(ending, || session.environment())
    }

    fn keep_files(&self, setup: &Setup) -> Result<()> {
        let kept = self.player.session.folder().kept();
        match fs_err::read_dir(&kept)?.next() {
            Some(_) => files::copy(&kept, &setup.folder.join("files")),
            None => Ok(()),
        }
    }
}
