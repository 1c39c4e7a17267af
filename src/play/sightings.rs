//! Finds the selectors of `WaitGone` and `If` that never matched. Such a line proves nothing, and is
//! probably misspelt.

use crate::base::error::Result;
use crate::model::Selector;
use crate::script::{Command, Question, Script};
use crate::session::Session;

#[derive(Default)]
pub struct Sightings {
    /// Those that have matched at no time so far.
    unseen: Vec<(Selector, &'static str)>,
}

impl Sightings {
    pub fn of(script: &Script) -> Self {
        let mut unseen = Vec::new();
        for step in script.steps().filter(|step| !step.is_late()) {
            let watched = match step.command {
                Command::WaitGone(selector) => (selector, "WaitGone"),
                Command::If { question: Question::Shows { widget, .. }, .. } => (widget, "If"),
                _ => continue,
            };
            if !unseen.contains(&watched) {
                unseen.push(watched);
            }
        }
        Self { unseen }
    }

    pub fn note(&mut self, selector: &Selector, has_matched: bool) {
        self.unseen.retain(|(it, _)| it != selector || !has_matched);
    }

    /// Follows each step, since what goes at once has gone before its `WaitGone`.
    pub fn look(&mut self, session: &mut Session) -> Result<()> {
        if !self.unseen.is_empty() {
            let tree = session.widgets()?;
            self.unseen.retain(|(selector, _)| selector.find_all(&tree).is_empty());
        }
        Ok(())
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.unseen.iter().map(|(it, command)| {
            format!("`{it}` matched at no time, so its `{command}` proves nothing")
        })
    }
}
