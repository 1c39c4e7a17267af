//! How much time input takes. It decides what pictures show, so a change here needs a new timing
//! version in the `.vis` format.

use super::Desktop;
use super::input::Held;
use crate::base::error::Result;
use std::time::Duration;

/// From a press to its release, and between the presses of a multiple click or of typed text.
pub const BEAT: Duration = Duration::from_millis(10);

/// The pause after each input step: longer than any toolkit's double-click interval. Each stride
/// lets one more link of a chain of timers run, and costs an animation one frame.
const STRIDES: [u64; 4] = [20, 40, 120, 420];

/// A program that is still sleeping after this has a main loop that polls and sleeps.
const LONGEST_SLEEP: Duration = Duration::from_secs(10);

impl Desktop {
    /// Releases a beat after the press.
    pub fn let_go(&mut self, held: Held) -> Result<()> {
        self.supervisor.nudge(BEAT)?;
        self.release(held)
    }

    pub fn pause(&mut self) -> Result<()> {
        for span in STRIDES {
            self.let_sleepers_wake()?;
            self.supervisor.stride(Duration::from_millis(span))?;
        }
        self.let_sleepers_wake()?;
        self.take_events()
    }

    /// A program that sleeps in a callback, or through a splash screen, has not finished reacting.
    fn let_sleepers_wake(&mut self) -> Result<()> {
        let is_awake =
            |this: &mut Self| Ok(this.supervisor.deaf_clients() & !this.habitual_sleepers == 0);
        if !self.wait_until(LONGEST_SLEEP, is_awake)? {
            self.habitual_sleepers |= self.supervisor.deaf_clients();
        }
        Ok(())
    }

    /// Lets time pass; every timer fires at its own time.
    pub fn wait(&mut self, span: Duration) -> Result<()> {
        self.wait_until(span, |_| Ok(false)).map(drop)
    }

    /// Lets time pass until `is_done`, which is asked after each timer. False if `limit` came first.
    pub fn wait_until(
        &mut self,
        limit: Duration,
        mut is_done: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<bool> {
        let end = self.supervisor.now() + limit;
        while !is_done(self)? {
            if self.supervisor.now() >= end {
                return Ok(false);
            }
            self.tick_towards(end)?;
        }
        Ok(true)
    }

    /// Moves the clock to the next timer, or to `end`, whichever is first.
    pub fn tick_towards(&mut self, end: Duration) -> Result<()> {
        self.supervisor.tick_towards(end)?;
        self.take_events()
    }
}
