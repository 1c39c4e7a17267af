//! Finds the selectors that a script waits to go though they never matched. Such a line proves nothing,
//! and is probably misspelt.

use crate::base::error::Result;
use crate::model::Selector;
use crate::script::{Command, Script};
use crate::session::Session;

#[derive(Default)]
pub struct Sightings {
    /// Those that have matched at no time so far.
    unseen: Vec<Selector>,
}

impl Sightings {
    pub fn of(script: &Script) -> Self {
        let mut unseen = Vec::new();
        for command in script.commands() {
            if let Command::WaitGone(selector) = command
                && !unseen.contains(selector)
            {
                unseen.push(selector.clone());
            }
        }
        Self { unseen }
    }

    pub fn note(&mut self, selector: &Selector, has_matched: bool) {
        self.unseen.retain(|it| it != selector || !has_matched);
    }

    /// Follows each step, since what goes at once has gone before its `WaitGone`.
    pub fn look(&mut self, session: &mut Session) -> Result<()> {
        if !self.unseen.is_empty() {
            let tree = session.widgets()?;
            self.unseen.retain(|selector| selector.find_all(&tree).is_empty());
        }
        Ok(())
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.unseen
            .iter()
            .map(|it| format!("`{it}` matched at no time, so its `WaitGone` proves nothing"))
    }
}
