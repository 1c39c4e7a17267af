//! The life cycle of a play: set-up, execute, assess and clean-up.

use super::{Audience, Options, Player};
use crate::base::error::{Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::base::source::{Position, shown};
use crate::judge::Judge;
use crate::results::Place;
use crate::script::{Hook, Needs, Script, Step};
use crate::session::{Outfit, Session};
use crate::suite::Test;
use std::time::{Duration, Instant};

/// How long an audience sees each step, unless `-D` says otherwise.
const SHOW_DELAY: Duration = Duration::from_millis(500);

pub type Failure = (Error, Option<Place>);

pub fn place_of(position: &Position) -> Place {
    Place {
        file: shown(position.path()),
        line: position.line() as u32,
        text: position.text().into(),
        callers: Vec::new(),
    }
}

pub fn place_of_step(step: &Step) -> Place {
    Place { callers: step.callers.iter().rev().map(place_of).collect(), ..place_of(&step.position) }
}

/// Gives a play its steps as it goes, in place of the script's.
pub trait Director {
    fn direct(&mut self, production: &mut Production) -> Result<(), Failure>;
}

/// The rules by which a script's steps are carried out.
pub trait Dialect {
    /// Starts the program of a test that names it outside its script.
    fn launch(&mut self, player: &mut Player) -> Result<()> {
        player.session.launch(&player.test.program)
    }

    fn perform(&mut self, player: &mut Player, step: &Step) -> Result<()> {
        player.dispatch(step)
    }

    /// Whether the script has ended before its last step.
    fn is_over(&self) -> bool {
        false
    }
}

/// The dialect of scripts that have a `Launch` line.
pub struct Modern;

impl Dialect for Modern {}

/// A script on a living session.
pub struct Production<'a> {
    pub player: Player<'a>,
    pub audience: Option<Box<dyn Audience>>,
    pub director: Option<Box<dyn Director>>,
    steps_played: usize,
    pub(super) script: &'a Script,
    options: &'a Options,
    pub(super) dialect: Box<dyn Dialect>,
}

/// The suite's commands for a phase, and then the script's.
fn hooks<'a>(
    suite: &'a [Vec<String>],
    script: &'a [Hook],
) -> impl Iterator<Item = (&'a [String], Option<Place>)> {
    let own = script.iter().map(|hook| (&hook.words[..], Some(place_of(&hook.position))));
    suite.iter().map(|words| (&words[..], None)).chain(own)
}

impl<'a> Production<'a> {
    /// Brings up the session, and starts nothing on it yet.
    pub fn start(
        test: &'a Test,
        script: &'a Script,
        options: &'a Options,
        outfit: Outfit,
        dialect: Box<dyn Dialect>,
    ) -> Result<Self> {
        let outfit =
            Outfit { wrap: options.wrap.clone(), display: options.display.clone(), ..outfit };
        let mut player = Player::new(Session::start(test, script, outfit)?, test);
        player.name_folders();
        Ok(Self {
            player,
            audience: None,
            director: None,
            steps_played: 0,
            script,
            options,
            dialect,
        })
    }

    /// Runs the set-up, and the steps for as long as `goes_on`. Then `visit` has the living session,
    /// whether or not those went well, and then the clean-up runs. Gives the clean-up's failures too.
    pub fn run<T>(
        &mut self,
        goes_on: impl FnMut(&Step) -> bool,
        visit: impl FnOnce(&mut Self, Reached) -> T,
    ) -> (T, Vec<Failure>) {
        let reached = match self.set_up() {
            Ok(()) => Reached::Steps(self.execute(goes_on)),
            Err(failure) => Reached::SetUp(failure),
        };
        (visit(self, reached), self.clean_up())
    }

    /// What these commands print is kept with the results, but not compared.
    fn set_up(&mut self) -> Result<(), Failure> {
        let Player { session, test, memory, .. } = &mut self.player;
        let log = session.folder().kept().join("setup.log");
        hooks(&test.settings.setup, &self.script.header.setup).try_for_each(|(words, place)| {
            let outcome = session.run(&memory.with_folders(words), Some(&log));
            session.account_for_exits(outcome).map_err(|error| (error, place))
        })
    }

    fn execute(&mut self, mut goes_on: impl FnMut(&Step) -> bool) -> Result<(), Failure> {
        if !self.player.test.program.is_empty() {
            let outcome = self.dialect.launch(&mut self.player);
            self.player.session.account_for_exits(outcome).map_err(|error| (error, None))?;
        }
        if let Some(mut director) = self.director.take() {
            return director.direct(self);
        }
        for step in self.script.steps().take_while(|step| goes_on(step)) {
            self.advance(&step).map_err(|error| (error, Some(place_of_step(&step))))?;
            if self.dialect.is_over() {
                break;
            }
        }
        Ok(())
    }

    /// Plays the test's next step, unless it lies in a branch that is not taken.
    pub fn advance(&mut self, step: &Step) -> Result<()> {
        if self.player.passes_over(step)? {
            return Ok(());
        }
        self.steps_played += 1;
        if self.options.trace {
            self.player.trace(&step.trace(self.steps_played).unwrap_or_default());
        }
        let outcome = self.perform(step);
        if step.guards.iter().any(|guard| guard.is_optional) {
            self.player.judge.iter_mut().for_each(Judge::leave_step_off_route);
        }
        outcome.and(self.show_step(&place_of_step(step)))
    }

    /// Carries out one step, which need not be the script's, and sees that the programs are well.
    pub fn perform(&mut self, step: &Step) -> Result<()> {
        let player = &mut self.player;
        let filled = step.with_values(&player.memory.values)?;
        let step = filled.as_ref().unwrap_or(step);
        let started = player.is_timed.then(Instant::now);
        let outcome = self.dialect.perform(player, step).and_then(|()| {
            player.session.finish_step(step.command.needs() != Needs::Widgets)?;
            player.sightings.look(&mut player.session)
        });
        if let Some(started) = started.filter(|_| player.is_timed) {
            let seconds = started.elapsed().as_secs_f64();
            player.remark(&format!(
                "PERFORMANCE_MESSAGE** : Automation command duration is {seconds:.3} seconds"
            ));
        }
        player.session.account_for_exits(outcome)
    }

    fn show_step(&mut self, place: &Place) -> Result<()> {
        let Player { session, test, judge, .. } = &mut self.player;
        match judge {
            Some(judge) if test.settings.filmstrip => {
                let screen = session.screen()?;
                judge.step(place, screen.picture().size(), screen.take_changed_rows());
            }
            Some(judge) => judge.step(place, (0, 0), []),
            None => {}
        }
        let usual = if self.audience.is_some() { SHOW_DELAY } else { Duration::ZERO };
        let delay = self.options.delay.unwrap_or(usual);
        session.off_the_clock(|session| linger(session, &mut self.audience, delay))
    }

    pub(super) fn assess(&mut self) -> Result<(), Failure> {
        let Player { session, test, memory, .. } = &mut self.player;
        let finished = session.end_haste();
        session.account_for_exits(finished).map_err(|error| (error, None))?;
        hooks(&test.settings.assess, &self.script.header.assess).try_for_each(|(words, place)| {
            let outcome = session.run(&memory.with_folders(words), None);
            session.account_for_exits(outcome).map_err(|error| (error, place))
        })
    }

    /// Runs every clean-up command, the script's before the suite's, and then ends the programs.
    fn clean_up(&mut self) -> Vec<Failure> {
        let Player { session, test, memory, .. } = &mut self.player;
        let log = session.folder().kept().join("cleanup.log");
        session.recover();
        let commands =
            hooks(&[], &self.script.header.cleanup).chain(hooks(&test.settings.cleanup, &[]));
        let mut failures: Vec<_> = commands
            .filter_map(|(words, place)| {
                Some((session.run(&memory.with_folders(words), Some(&log)).err()?, place))
            })
            .collect();
        failures.extend(session.end_programs().err().map(|error| (error, None)));
        failures
    }
}

/// How far a play got before it was visited.
pub enum Reached {
    SetUp(Failure),
    Steps(Result<(), Failure>),
}

impl Reached {
    /// The failure, if there was one, with its line in front.
    pub fn into_result(self) -> Result<()> {
        match self {
            Self::Steps(Ok(())) => Ok(()),
            Self::SetUp((error, place)) | Self::Steps(Err((error, place))) => {
                Err(match place.filter(|_| error.is_verdict()) {
                    Some(place) => error.reworded(|why| format!("{place}\n{why}")),
                    None => error,
                })
            }
        }
    }
}

/// Lets a person see the step. The test's clock stands still meanwhile.
fn linger(
    session: &mut Session,
    audience: &mut Option<Box<dyn Audience>>,
    delay: Duration,
) -> Result<()> {
    let started = Instant::now();
    while !is_interrupted() {
        let left = delay.saturating_sub(started.elapsed());
        let moment = left.min(Duration::from_millis(50));
        match audience {
            Some(audience) => audience.show(session, moment)?,
            None => std::thread::sleep(moment),
        }
        if left.is_zero() {
            break;
        }
    }
    Ok(())
}
