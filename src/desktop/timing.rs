//! How much time input takes. It decides what pictures show, so a change here needs a new timing
//! version in the `.vis` format.

use super::Desktop;
use crate::base::error::Result;
use std::time::Duration;

/// From a press to its release, and between the presses of a multiple click or of typed text.
pub const BEAT: Duration = Duration::from_millis(10);

/// After each input step: longer than any toolkit's double-click interval.
pub const PAUSE: Duration = Duration::from_millis(600);

impl Desktop {
    /// Lets time pass; every timer fires at its own time.
    pub fn wait(&mut self, span: Duration) -> Result<()> {
        let end = self.supervisor.now() + span;
        while self.supervisor.now() < end {
            self.tick_towards(end)?;
        }
        Ok(())
    }

    /// Moves the clock to the next timer, or to `end`, whichever is first.
    pub fn tick_towards(&mut self, end: Duration) -> Result<()> {
        self.supervisor.tick_towards(end)?;
        self.take_events()
    }
}
