//! The ripper's worker: goes to one place in the program, and tries events there for as long as
//! the desktop stays as it was.

use super::controls::{Control, SeenWindow, Sight};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::play::Production;
use crate::runner::{Rehearsal, worker};
use crate::script::Script;
use crate::session::Port;
use crate::suite::Test;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// The first argument of such a worker.
pub const WORKER: &str = "--rip-worker";
const DEEPEST_MENU: u8 = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub test: Test,
    /// The lines from the end of the start script to the place.
    pub route: Vec<String>,
    /// The selector of the events' window.
    pub window: String,
    pub trials: Vec<Trial>,
    pub time_left: Duration,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trial {
    /// The lines that open the event's menus.
    pub approach: Vec<String>,
    pub lines: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Report {
    /// The windows, for a job with no trials.
    pub windows: Vec<SeenWindow>,
    /// For the first so many trials; there is at least one unless time is up.
    pub outcomes: Vec<Outcome>,
    /// A fault at the trial after those, which may have needed them.
    pub late_fault: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    Played(Effect),
    Unplayable,
    Fault(String),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Effect {
    /// The entries of the menu that it opened.
    pub menu: Option<Vec<Control>>,
    pub escapes: u8,
    pub appeared: Vec<Control>,
    pub vanished: Vec<Control>,
    pub enabled: Vec<Control>,
    /// The tabs that were chosen before it, and are no longer.
    pub left_tabs: Vec<Control>,
    pub opened: Vec<SeenWindow>,
    pub opens_twin: bool,
    pub closes: bool,
    /// If it closes its window, the others.
    pub behind: Vec<SeenWindow>,
    pub exits: bool,
    /// Whether the desktop is no longer fit for the next trial.
    is_lasting: bool,
}

pub fn serve() -> Result<u8> {
    worker::serve(|job: Job| -> Result<Report> {
        let (script, _port) = Port::load_script(&job.test)?;
        Rehearsal::of(&job.test, &script)
            .visit(|_| true, |production, played| played.and_then(|()| explore(production, &job)))
    })
}

fn explore(production: &mut Production, job: &Job) -> Result<Report> {
    let (started, mut report) = (Instant::now(), Report::default());
    if job.trials.is_empty() {
        return Ok(Report {
            windows: Sight::take(&mut production.player.session, true)?.windows,
            ..report
        });
    }
    let base = match play(production, &job.route)
        .and_then(|()| Sight::take(&mut production.player.session, false))
    {
        Ok(base) => base,
        Err(error) => return Ok(Report { outcomes: vec![mishap(production, error)?], ..report }),
    };
    let mut is_used = false;
    for trial in job.trials.iter().take_while(|_| started.elapsed() < job.time_left) {
        production.player.session.renew_deadline();
        let outcome = match attempt(production, trial, &base, &job.window) {
            Ok(effect) => Outcome::Played(effect),
            Err(error) => mishap(production, error)?,
        };
        let (is_lasting, is_menu) = match &outcome {
            Outcome::Played(effect) => (effect.is_lasting, effect.menu.is_some()),
            _ => (true, false),
        };
        // Earlier events may have changed what cannot be seen, so news needs a fresh desktop.
        if is_used && (is_lasting || is_menu) {
            if let Outcome::Fault(message) = outcome {
                report.late_fault = Some(message);
            }
            break;
        }
        report.outcomes.push(outcome);
        is_used |= !is_menu;
        if is_lasting {
            break;
        }
    }
    Ok(report)
}

fn mishap(production: &mut Production, error: Error) -> Result<Outcome> {
    if !error.is_verdict() {
        return Err(error);
    }
    Ok(match production.player.session.require_health() {
        Ok(()) => Outcome::Unplayable,
        Err(_) => Outcome::Fault(error.to_string()),
    })
}

fn play(production: &mut Production, lines: &[impl AsRef<str>]) -> Result<()> {
    let text: String = lines.iter().flat_map(|line| [line.as_ref(), "\n"]).collect();
    let source = Source::new("ripper".as_ref(), text.as_bytes())?;
    Script::parse(&source, &Default::default())?
        .steps()
        .try_for_each(|step| production.perform(&step))
}

fn attempt(
    production: &mut Production,
    trial: &Trial,
    base: &Sight,
    window: &str,
) -> Result<Effect> {
    let own = base.find(window).ok_or_else(|| Error::Failed(format!("`{window}` is missing")))?;
    play(production, &trial.approach)?;
    let menus_before = match trial.approach.is_empty() {
        true => base.menus.clone(),
        false => Sight::take(&mut production.player.session, false)?.menus,
    };
    play(production, &trial.lines)?;
    production.player.session.require_health()?;
    if production.player.session.ended_with().is_some() {
        return Ok(Effect { exits: true, closes: true, is_lasting: true, ..Effect::default() });
    }
    let mut now = Sight::take(&mut production.player.session, false)?;
    let labels = |menu: &[Control]| menu.iter().map(|it| it.label.clone()).collect::<Vec<_>>();
    let is_new = |menu: &&Vec<Control>| menus_before.iter().all(|it| labels(it) != labels(menu));
    let (menu, mut escapes) = (now.menus.iter().rfind(is_new).cloned(), 0);
    while escapes < DEEPEST_MENU
        && (now.menus.len() > base.menus.len() || production.player.session.is_down(1))
    {
        play(
            production,
            &[if production.player.session.is_down(1) { "ReleaseMB Btn1" } else { "Key Escape" }],
        )?;
        (now, escapes) = (Sight::take(&mut production.player.session, false)?, escapes + 1);
    }
    let mut effect = Effect { menu, escapes, ..changes(base, own, &now) };
    effect.is_lasting |= now.menus.len() != base.menus.len();
    Ok(effect)
}

fn changes(base: &Sight, own: &SeenWindow, now: &Sight) -> Effect {
    let (old, new): (Vec<_>, Vec<_>) =
        now.windows.iter().cloned().partition(|it| base.with_id(it.id).is_some());
    let (twins, opened): (Vec<_>, Vec<_>) =
        new.into_iter().partition(|it| old.iter().any(|other| it.is_twin_of(other)));
    let mut effect = Effect {
        is_lasting: old.len() != base.windows.len() || old.len() != now.windows.len(),
        opens_twin: !twins.is_empty(),
        opened,
        ..Effect::default()
    };
    let Some(after) = now.with_id(own.id) else {
        return Effect { closes: true, behind: old, ..effect };
    };
    for before in &own.controls {
        let Some(control) = after.controls.iter().find(|it| it.is_same(before)) else {
            effect.vanished.push(before.clone());
            continue;
        };
        effect.is_lasting |= control.is_enabled != before.is_enabled;
        if control.is_enabled && !before.is_enabled {
            effect.enabled.push(before.clone());
        }
        if before.role == crate::model::Role::Tab && before.is_checked && !control.is_checked {
            effect.left_tabs.push(before.clone());
        }
    }
    let is_new = |it: &&Control| !own.controls.iter().any(|before| before.is_same(it));
    effect.appeared = after.controls.iter().filter(is_new).cloned().collect();
    effect.is_lasting |= !effect.appeared.is_empty() || !effect.vanished.is_empty();
    effect
}
