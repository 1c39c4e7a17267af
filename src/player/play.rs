//! One play of a test, through its four phases: set-up, execute, assess and clean-up.

use super::{Options, Player, Port};
use crate::desktop::{files, is_interrupted};
use crate::error::{Error, Result};
use crate::judge::{self, Ending, Judge};
use crate::results::{Place, Verdict};
use crate::script::{Hook, Script, Step};
use crate::source::{Position, shown};
use crate::suite::Test;
use crate::viewer::Input;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// How long `--show` stays on each step, unless `-D` says otherwise.
const SHOW_DELAY: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub test: Test,
    pub options: Options,
    pub judge: judge::Setup,
}

pub type Failure = (Error, Option<Place>);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Played {
    pub failures: Vec<Failure>,
    pub is_setup_failure: bool,
    /// Why a tentative test is no test after all.
    pub left_out: Option<String>,
    pub verdict: Verdict,
    pub notes: Vec<String>,
}

pub fn place_of(position: &Position) -> Place {
    Place {
        file: shown(position.path()),
        line: position.line() as u32,
        text: position.text().into(),
    }
}

pub fn play(job: &Job) -> Played {
    let mut played = Played::default();
    if let Err(error) = play_into(job, &mut played) {
        played.failures.push((error, None));
    }
    played
}

fn play_into(job: &Job, played: &mut Played) -> Result<()> {
    let (script, port) = Port::load_script(&job.test)?;
    let mut player = Player::start(&job.test, &script, &job.options)?;
    player.judge = Some(Judge::new(job.judge.clone())?);
    let outcome = player.set_up(&script);
    played.is_setup_failure = matches!(outcome, Err((Error::Failed(_), _))) && !is_interrupted();
    let outcome = outcome.and_then(|()| {
        let executed = player.execute(&script, |_| true);
        played.left_out = player.review(executed, job, &script)?;
        if played.left_out.is_some() {
            player.judge = None;
            return Ok(());
        }
        player.assess(&script)
    });
    played.failures.extend(outcome.err());

    let mut pids = player.desktop.supervisor.pids();
    pids.extend(port.as_ref().map(|port| i32::from(port.number)));
    let verdict = player.judge.take().map(|judge| {
        let output = &player.desktop.supervisor.output.bytes().to_vec();
        judge.finish(Ending { output, pids: &pids, complete: played.failures.is_empty() }, || {
            // A test may fail by its output alone, with no picture stored.
            player.desktop.note_mapped_files();
            player.desktop.environment()
        })
    });
    played.failures.extend(player.clean_up(&script));
    played.notes = player.desktop.supervisor.notes();
    let kept = player.desktop.folder.kept();
    if fs_err::read_dir(&kept)?.next().is_some() {
        files::copy(&kept, &job.judge.folder.join("files"))?;
    }
    played.verdict = verdict.transpose()?.unwrap_or_default();
    crate::classic::add_captions(&job.test, &script, played);
    Ok(())
}

/// The suite's commands for a phase, and then the script's.
fn hooks<'a>(
    suite: &'a [Vec<String>],
    script: &'a [Hook],
) -> impl Iterator<Item = (&'a [String], Option<Place>)> {
    let own = script.iter().map(|hook| (&hook.words[..], Some(place_of(&hook.position))));
    suite.iter().map(|words| (&words[..], None)).chain(own)
}

impl Player<'_> {
    /// What these commands print is kept with the results, but not compared.
    pub fn set_up(&mut self, script: &Script) -> Result<(), Failure> {
        let log = self.desktop.folder.kept().join("setup.log");
        hooks(&self.test.settings.setup, &script.header.setup).try_for_each(|(words, place)| {
            self.run(words, Some(&log)).map_err(|error| (error, place))
        })
    }

    /// Starts an entry's program, and plays steps for as long as `goes_on`.
    pub fn execute(
        &mut self,
        script: &Script,
        mut goes_on: impl FnMut(&Step) -> bool,
    ) -> Result<(), Failure> {
        if !self.test.program.is_empty() {
            let outcome = self
                .if_classic(|it| it.launch())
                .unwrap_or_else(|| self.launch(&self.test.program));
            self.account_for_exits(outcome).map_err(|error| (error, None))?;
        }
        for (step, number) in script.steps().take_while(|step| goes_on(step)).zip(1..) {
            let place = place_of(&step.position);
            if self.options.trace {
                self.print(step.trace(number).unwrap_or_default());
            }
            let outcome = self.perform(&step);
            outcome.and(self.finish_step(&place)).map_err(|error| (error, Some(place)))?;
            if self.classic.as_ref().is_some_and(|state| state.has_exited) {
                break;
            }
        }
        Ok(())
    }

    fn finish_step(&mut self, place: &Place) -> Result<()> {
        match &mut self.judge {
            Some(judge) if self.test.settings.filmstrip => {
                let screen = self.desktop.screen()?;
                judge.step(place, screen.picture().size(), screen.take_changed_rows());
            }
            Some(judge) => judge.step(place, (0, 0), []),
            None => {}
        }
        self.linger()
    }

    /// Lets a person see the step. The test's clock stands still meanwhile.
    fn linger(&mut self) -> Result<()> {
        let usual = if self.options.show { SHOW_DELAY } else { Duration::ZERO };
        let started = Instant::now();
        while !is_interrupted() {
            let left = self.options.delay.unwrap_or(usual).saturating_sub(started.elapsed());
            let moment = left.min(Duration::from_millis(50));
            if let Some(viewer) = &mut self.viewer {
                let pointer = self.desktop.pointer()?;
                if viewer.update(&mut self.desktop, Some(pointer), moment)?.contains(&Input::Close)
                {
                    self.viewer = None;
                }
            } else {
                std::thread::sleep(moment);
            }
            if left.is_zero() {
                break;
            }
        }
        self.desktop.supervisor.deadline += started.elapsed();
        Ok(())
    }

    fn assess(&mut self, script: &Script) -> Result<(), Failure> {
        hooks(&self.test.settings.assess, &script.header.assess).try_for_each(|(words, place)| {
            let outcome = self.run(words, None);
            self.account_for_exits(outcome).map_err(|error| (error, place))
        })
    }

    /// Runs every clean-up command, the script's before the suite's, and then ends the programs.
    pub fn clean_up(&mut self, script: &Script) -> Vec<Failure> {
        let log = self.desktop.folder.kept().join("cleanup.log");
        self.desktop.recover();
        _ = self.release_all();
        let commands =
            hooks(&[], &script.header.cleanup).chain(hooks(&self.test.settings.cleanup, &[]));
        let mut failures: Vec<_> = commands
            .filter_map(|(words, place)| Some((self.run(words, Some(&log)).err()?, place)))
            .collect();
        failures.extend(self.end_programs().err().map(|error| (error, None)));
        failures
    }
}
