//! Puts a test on a session, under the dialect of its script.

use super::conceal;
use crate::base::error::Result;
use crate::base::interrupt::catch_signals;
use crate::classic::{self, ClassicDialect};
use crate::judge::{self, Judge};
use crate::play::{self, Dialect, Modern, Played, Production};
use crate::script::{Script, Step};
use crate::session::{Outfit, Port};
use crate::suite::{Secrets, Test};
use crate::ui::{AtDisplay, Viewer};
use serde::{Deserialize, Serialize};

/// One play of a test, as a worker gets it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub test: Test,
    pub options: play::Options,
    pub judge: judge::Setup,
    #[serde(skip)]
    pub surroundings: super::worker::Surroundings,
}

fn start<'a>(
    test: &'a Test,
    script: &'a Script,
    options: &'a play::Options,
    takes_any_key: bool,
) -> Result<Production<'a>> {
    let dialect: Box<dyn Dialect> =
        if script.classic { Box::<ClassicDialect>::default() } else { Box::new(Modern) };
    let outfit = Outfit { takes_any_key, ..classic::outfit(test) };
    Production::start(test, script, options, outfit, dialect)
}

/// A play whose steps are not its script's.
pub struct Live {
    pub director: Box<dyn play::Director>,
    pub is_judged: bool,
}

pub fn play(job: &Job) -> Played {
    play_loaded(job, Port::load_script(&job.test), None)
}

pub fn play_loaded(
    job: &Job,
    loaded: Result<(Script, Option<Port>)>,
    live: Option<Live>,
) -> Played {
    let mut job = job.clone();
    let keeps_files = live.as_ref().is_none_or(|live| live.is_judged);
    job.judge.secrets = Secrets::of(&job.test, loaded.as_ref().ok().map(|(script, _)| script));
    let mut played = loaded
        .and_then(|(script, port)| try_play(&job, script, port, live))
        .unwrap_or_else(|error| Played { failures: vec![(error, None)], ..Played::default() });
    let judge::Setup { secrets, folder, .. } = &job.judge;
    if !secrets.is_empty() {
        let kept = keeps_files.then(|| conceal::in_files(&folder.join("files"), secrets));
        played.failures.extend(kept.and_then(Result::err).map(|error| (error, None)));
        conceal::in_messages(&mut played, secrets);
    }
    played
}

fn try_play(job: &Job, script: Script, port: Option<Port>, live: Option<Live>) -> Result<Played> {
    let sources = super::sources::of(&job.test, &script);
    let mut production = start(&job.test, &script, &job.options, live.is_some())?;
    if job.options.show {
        let mut viewer = Viewer::connect()?;
        let screen = production.player.session.display().bounds();
        viewer.open(&format!("xqa: {}", job.test.name), screen)?;
        production.audience = Some(Box::new(Some(viewer)));
    }
    if let Some(Live { director, is_judged }) = live {
        production.director = Some(director);
        if !is_judged {
            return Ok(production.play_unjudged());
        }
    }
    let person = AtDisplay { colour: job.judge.colour.clone() };
    let judge = Judge::new(job.judge.clone())?.advised_by(person);
    let mut played = production.play(judge, &job.judge, port.as_ref().map(|port| port.number));
    classic::add_captions(&job.test, &script, &mut played);
    played.sources = sources;
    if job.judge.lists_files {
        played.verdict.loaded.extend(super::against::named_files(&job.test, &script));
    }
    Ok(played)
}

/// A play with no judge, for the tools that look at a living desktop.
pub struct Rehearsal<'a> {
    pub test: &'a Test,
    pub script: &'a Script,
    /// Whether keys come from a person.
    pub takes_any_key: bool,
}

impl<'a> Rehearsal<'a> {
    pub fn of(test: &'a Test, script: &'a Script) -> Self {
        Self { test, script, takes_any_key: false }
    }

    /// Plays the steps for as long as `goes_on`. Then `visit` has the session, and is told whether
    /// those went well.
    pub fn visit<T>(
        self,
        goes_on: impl FnMut(&Step) -> bool,
        visit: impl FnOnce(&mut Production, Result<()>) -> Result<T>,
    ) -> Result<T> {
        catch_signals()?;
        Secrets::of(self.test, Some(self.script)).remember();
        let options = play::Options::default();
        let mut production = start(self.test, self.script, &options, self.takes_any_key)?;
        production.run(goes_on, |production, reached| visit(production, reached.into_result())).0
    }
}
