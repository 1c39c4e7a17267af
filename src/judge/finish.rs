//! The verdict on a play that has ended.

use super::output::{lines, without_header};
use super::pending::{
    FIRST_OUTPUT_FILE, PENDING_OUTPUT_FILE, PENDING_VERSION, Row, discard, origin,
};
use super::pids::Ids;
use super::{Answer, Choice, Ending, Judge, Mode, Pending, Seen, Taking, baseline_problem};
use crate::base::error::Result;
use crate::base::source::shown;
use crate::results::{OUTPUT_FILE, Problem, Verdict};
use crate::visual::osf::Recording;
use crate::visual::{Checkpoint, Environment, TIMING_VERSION};
use std::io::ErrorKind;

impl Judge {
    /// `environment` is called only for a recording or a failure.
    pub fn finish(
        mut self,
        ending: Ending,
        environment: impl FnOnce() -> Environment,
    ) -> Result<Verdict> {
        let mut verdict = Verdict::default();
        match self.setup.mode {
            Mode::Record if ending.complete => self.finish_first_play(ending, environment())?,
            Mode::Record => {}
            Mode::Confirm => self.finish_second_play(ending)?,
            _ => self.finish_comparison(ending, environment, &mut verdict)?,
        }
        let mut next = 0;
        let printed = lines(ending.output).map(|line| {
            next += line.len();
            (next - line.len(), self.setup.secrets.conceal(line))
        });
        let output = [&self.with_remarks(printed, false), self.late_answers.as_bytes()];
        fs_err::write(self.setup.folder.join(OUTPUT_FILE), output.concat())?;
        if !ending.complete || !self.problems.is_empty() {
            verdict.filmstrip = self.film.write(&self.album)?;
        } else if !self.setup.mode.records() {
            discard(&self.setup.folder)?;
        }
        Ok(Verdict {
            problems: self.problems,
            notes: self.notes,
            advice: self.advice,
            loaded: self.loaded,
            ..verdict
        })
    }

    /// Why this play, which printed `output`, may not replace the baseline.
    fn refusal(&self, output: &[u8]) -> Option<String> {
        let has_header = |prt: &Vec<u8>| without_header(prt, output).len() < prt.len();
        let is_osfs = Recording::is_at(&self.setup.baseline.vis)
            || self.setup.classic
                && self.setup.shared.is_none()
                && self.snapshot.vis.is_err()
                && self.snapshot.prt.as_ref().is_ok_and(has_header);
        let osfs = (is_osfs && !self.setup.replaces_osf).then(|| {
            format!(
                "{} is one of OSF's recordings; record elsewhere with --visuals, or replace it \
                 with `xqa -r --replace-osf`",
                shown(&self.setup.baseline.prt)
            )
        });
        self.setup.refusal.clone().or(osfs)
    }

    fn pending(&self, rows: Vec<Row>, environment: Environment, ending: Ending) -> Pending {
        Pending {
            version: PENDING_VERSION,
            timing: TIMING_VERSION,
            baseline: self.setup.baseline.clone(),
            shared: self.setup.shared.clone(),
            refusal: self.refusal(ending.output),
            origin: origin(&self.setup.folder),
            fingerprint: self.snapshot.fingerprint(),
            environment,
            rows,
            vis_missing: self.vis_fault.is_some(),
            output_differs: false,
            pids: Vec::new(),
            port: None,
        }
    }

    /// Whether a checkpoint of this play passes against a recorded one.
    fn passes(&mut self, seen: &Seen, recorded: usize) -> bool {
        let shot = &seen.checkpoint.pictures[0];
        seen.passes == Some(recorded)
            || self.recorded.checkpoints[recorded].shot(shot.hash).is_some()
            || !seen.rules.is_exact()
                && (self.album.picture(shot))
                    .is_ok_and(|new| self.allows(recorded, &new, &seen.rules))
    }

    fn is_excused(&self, recorded: usize) -> bool {
        self.excused.contains(&self.recorded.checkpoints[recorded].name)
    }

    fn finish_first_play(&mut self, ending: Ending, environment: Environment) -> Result<()> {
        let seen = std::mem::take(&mut self.seen);
        let mut rows = Vec::new();
        for (old, new) in self.recorded.pair(&seen) {
            let Some(index) = new else {
                let kept = old.filter(|&old| self.is_excused(old) && !self.is_exposed(old));
                rows.extend(kept.map(|old| self.recorded.checkpoints[old].clone()));
                continue;
            };
            let mut checkpoint = seen[index].checkpoint.clone();
            if let Some(old) =
                old.filter(|&old| !self.is_exposed(old) && self.passes(&seen[index], old))
            {
                // Other right answers stay, and so does a picture that differs only under masks.
                let shot = checkpoint.pictures[0];
                let kept = self.recorded.checkpoints[old].pictures.iter();
                checkpoint.pictures =
                    kept.map(|&it| if it.hash == shot.hash { shot } else { it }).collect();
            }
            rows.push(checkpoint);
        }
        let row = |new: Checkpoint| Row {
            label: new.name.clone(),
            old: None,
            new: Some(new),
            differs: true,
            refusal: None,
        };
        let rows = rows.into_iter().map(row).collect();
        self.album.add(FIRST_OUTPUT_FILE, &self.setup.secrets.conceal(ending.output))?;
        Pending {
            pids: ending.pids.into(),
            port: ending.port,
            ..self.pending(rows, environment, ending)
        }
        .save(&self.setup.folder)
    }

    fn finish_second_play(&mut self, ending: Ending) -> Result<()> {
        let Some(mut first) = self.first_play.take() else { return Ok(()) };
        let shot_of = |seen: &Seen| (seen.checkpoint.name.clone(), seen.checkpoint.pictures[0]);
        let shots: std::collections::HashMap<_, _> = self.seen.iter().map(shot_of).collect();
        self.judge_pictures(ending.complete)?;
        if !ending.complete {
            return Ok(());
        }
        for checkpoint in first.rows.iter_mut().flat_map(|row| &mut row.new) {
            let Some(again) = shots.get(&checkpoint.name) else { continue };
            // What the widgets say may vary where it does not show.
            for shot in checkpoint.pictures.iter_mut().filter(|shot| shot.hash == again.hash) {
                shot.tree.take_if(|tree| Some(*tree) != again.tree);
            }
        }
        let first_output = fs_err::read(self.setup.folder.join(FIRST_OUTPUT_FILE))?;
        let agreed = std::fs::read(self.setup.folder.join(PENDING_OUTPUT_FILE)).ok();
        let stored = self.agree_on_output(
            ending,
            (&first_output, Ids::new(&first.pids, first.port)),
            agreed,
        )?;
        if self.problems.is_empty() {
            // Only now is there a whole recording for `store_recording` to find.
            first.save(&self.setup.folder)?;
            self.album.add(PENDING_OUTPUT_FILE, &stored)?;
        }
        Ok(())
    }

    fn finish_comparison(
        &mut self,
        ending: Ending,
        environment: impl FnOnce() -> Environment,
        verdict: &mut Verdict,
    ) -> Result<()> {
        let now = std::cell::LazyCell::new(environment);
        let faults =
            self.vis_fault.iter().map(|fault| baseline_problem(&self.setup.compared().vis, fault));
        self.problems.extend(faults);
        let (rows, mut choice) = self.judge_pictures(ending.complete)?;
        let mut new_output = None;
        if ending.complete {
            self.problems.extend(self.unused_osf_images());
            if let Some((problem, prt)) = self.judge_output(ending)? {
                new_output = Some(prt);
                self.compare_environment(&now);
                choice.output = self.settle(problem, None)? == Answer::Update;
            }
        }
        let updates = choice.output || !choice.pictures.is_empty();
        if self.problems.is_empty() && !updates {
            return Ok(());
        }

        self.compare_environment(&now);
        verdict.environment = std::mem::take(&mut self.environment_changes);
        let is_newer =
            self.vis_fault.as_ref().is_some_and(|it| it.kind() == ErrorKind::Unsupported);
        if !ending.complete || self.osf_images.is_some() || is_newer {
            if updates {
                verdict
                    .notes
                    .push("the baseline was not updated: the test did not end well".into());
            }
            return Ok(());
        }
        let output_differs = new_output.is_some();
        let mut pending = Pending { output_differs, ..self.pending(rows, now.clone(), ending) };
        new_output.map(|prt| self.album.add(PENDING_OUTPUT_FILE, &prt)).transpose()?;
        pending.save(&self.setup.folder)?;
        if updates {
            pending.accept(
                &self.setup.folder,
                &self.setup.baseline,
                self.setup.shared.as_ref(),
                &choice,
            )?;
            self.notes.push("the baseline was updated".into());
        }
        verdict.acceptable = !self.problems.is_empty() && !pending.is_settled();
        Ok(())
    }

    pub(super) fn changes_of_machine(&mut self, now: &Environment) -> Vec<String> {
        let recorded = self.album.vis.as_mut().and_then(|vis| vis.environment().ok());
        recorded.map(|old| old.changes(now)).unwrap_or_default()
    }

    pub(super) fn compare_environment(&mut self, now: &Environment) {
        self.environment_changes = self.changes_of_machine(now);
        let Some(vis) = &self.album.vis else { return };
        let (old, new) = (vis.manifest.timing, TIMING_VERSION);
        if old != new {
            self.environment_changes
                .push(format!("xqa's timing was version {old} and is now {new}"));
        }
    }

    /// Adds a problem, unless a person accepts it. `answer` is what they have said already.
    fn settle(&mut self, problem: Problem, answer: Option<Answer>) -> Result<Answer> {
        let asks =
            self.setup.mode == Mode::Ask && problem.signature.is_some() && self.vis_fault.is_none();
        let answer = match answer {
            Some(answer) => answer,
            None if asks => {
                let answer = self.ask(&problem, self.osf_images.is_none())?;
                self.late_answers += answer.line();
                answer
            }
            None => Answer::Reject,
        };
        if answer == Answer::Accept {
            self.notes.push(format!("accepted for this run only: {}", problem.message));
        } else if !answer.accepts() {
            self.problems.push(problem);
        }
        Ok(answer)
    }

    /// Gives every checkpoint's row, and those that a person wants in the baseline.
    pub(super) fn judge_pictures(&mut self, complete: bool) -> Result<(Vec<Row>, Choice)> {
        let seen = std::mem::take(&mut self.seen);
        let (mut rows, mut choice) = (Vec::new(), Choice::default());
        for (recorded, current) in self.recorded.pair(&seen) {
            let mut old = recorded.map(|index| self.recorded.checkpoints[index].clone());
            let label = match (current, &old) {
                (Some(index), _) => seen[index].checkpoint.name.clone(),
                // A play that stopped early says nothing of the checkpoints it did not reach.
                _ if !complete => continue,
                // Its number may have passed to the next checkpoint.
                (None, Some(old)) if old.stem().is_some() => format!("{}-old", old.name),
                (None, old) => old.iter().map(|old| old.name.as_str()).collect(),
            };
            let current = current.map(|index| &seen[index]);
            let differs = !recorded.is_some_and(|old| match current {
                Some(seen) => self.passes(seen, old),
                None => self.is_excused(old),
            });
            if differs {
                let problem = self.checkpoint_problem(label.clone(), recorded, current)?;
                if self.settle(problem, current.and_then(|seen| seen.answer))? == Answer::Update {
                    choice.pictures.insert(label.clone(), Taking::Replace);
                }
            }
            let new = current.map(|seen| seen.checkpoint.clone());
            if let (false, Some(old), Some(new)) = (differs, &mut old, &new) {
                let (pictures, concealed) = (std::mem::take(&mut old.pictures), old.concealed);
                *old = Checkpoint { pictures, concealed, ..new.clone() };
            }
            let refusal = current.and_then(|seen| seen.refusal.clone());
            rows.push(Row { label, old, new, differs, refusal });
        }
        Ok((rows, choice))
    }
}
