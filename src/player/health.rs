//! Tells a program that is at fault from a step that merely cannot be played.

use super::play::Failure;
use super::{Job, Player, place_of};
use crate::error::{Error, Result};
use crate::judge::Mode;
use crate::script::{Command, Script, Step};
use crate::widgets::{Handle, Widget};

/// How Xlib, GTK and Qt report an X error, which a program need not die of.
const X_ERRORS: [&str; 3] =
    ["X Error of failed request", "received an X Window System error", "XCB error"];

/// Only a program that waits for events tells of its widgets.
fn answers(tree: &Widget) -> bool {
    let mut windows = tree.children.iter().flat_map(|app| &app.children).peekable();
    windows.peek().is_none() || windows.any(|it| !matches!(it.handle, Handle::Window(_)))
}

impl Player<'_> {
    /// Fails if the program has crashed, hangs, or has had an X error.
    pub fn require_health(&mut self) -> Result<()> {
        self.account_for_exits(Ok(()))?;
        if !self.desktop.supervisor.is_idle() {
            return Err(Error::Failed("time-out: the program is busy".into()));
        }
        let output = String::from_utf8_lossy(self.desktop.supervisor.output.bytes());
        if let Some(line) = output.lines().find(|line| X_ERRORS.iter().any(|it| line.contains(it)))
        {
            return Err(Error::Failed(format!("the program had an X error\n> {line}")));
        }
        let limit = self.test.settings.wait_limit;
        let has_answered = self.wait_for_widgets(|_, tree| Ok(answers(tree)))?;
        self.account_for_exits(has_answered.then_some(()).ok_or_else(|| {
            Error::Failed(format!("time-out: the program hangs; it took no event for {limit:?}"))
        }))
    }

    /// Reviews the steps of a tentative test. `Ok(Some(why))` leaves the test out.
    pub(super) fn review(
        &mut self,
        outcome: Result<(), Failure>,
        job: &Job,
        script: &Script,
    ) -> Result<Option<String>, Failure> {
        let is_own_input = |step: &Step| {
            use Command::*;
            matches!(step.command, Click { .. } | Hover(_) | Menu(_) | Select { .. })
                && step.position.path() == job.test.script
        };
        let is_new = job.judge.mode != Mode::Confirm && !job.test.vis.exists();
        match outcome {
            _ if !job.test.settings.tentative => outcome.map(|()| None),
            Ok(()) => self.require_health().map(|()| None).map_err(|error| (error, None)),
            Err((Error::Failed(why), Some(place)))
                if is_new
                    && self.desktop.supervisor.is_idle()
                    && script
                        .steps()
                        .any(|it| is_own_input(&it) && place_of(&it.position) == place) =>
            {
                match self.require_health() {
                    Ok(()) => {
                        Ok(Some(format!("{place}: {}", why.lines().next().unwrap_or_default())))
                    }
                    Err(error) => Err((error, Some(place))),
                }
            }
            Err(failure) => Err(failure),
        }
    }
}
