//! The test's own time, and its limit of real time.

use super::Session;
use crate::base::error::Result;
use std::time::{Duration, Instant};

impl Session {
    /// The time since the desktop started, by its own clock.
    pub fn now(&self) -> Duration {
        self.desktop.supervisor.now()
    }

    /// Whether the clock must run no faster than real time just now.
    pub fn is_paced(&mut self) -> bool {
        self.desktop.supervisor.is_paced()
    }

    /// Sends what is queued for the X server, and waits until the desktop is idle.
    pub fn settle(&mut self) -> Result<()> {
        self.desktop.settle()
    }

    /// The time that follows each input.
    pub fn pause(&mut self) -> Result<()> {
        self.desktop.pause()
    }

    pub fn stride(&mut self, span: Duration) -> Result<()> {
        self.desktop.supervisor.stride(span)
    }

    pub fn nudge(&mut self, span: Duration) -> Result<()> {
        self.desktop.supervisor.nudge(span)
    }

    /// Lets time pass; every timer fires at its own time.
    pub fn wait(&mut self, span: Duration) -> Result<()> {
        self.desktop.wait(span)
    }

    /// Lets time pass until `is_done`, which is asked after each timer. False if `limit` came first.
    pub fn wait_until(
        &mut self,
        limit: Duration,
        mut is_done: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<bool> {
        let end = self.now() + limit;
        while !is_done(self)? {
            if self.now() >= end {
                return Ok(false);
            }
            self.desktop.tick_towards(end)?;
        }
        Ok(true)
    }

    /// Does work whose real time does not count against the `timeout` setting.
    pub fn off_the_clock<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = Instant::now();
        let outcome = work(self);
        self.desktop.supervisor.deadline += started.elapsed();
        outcome
    }

    /// Gives the session the whole of the `timeout` setting again.
    pub fn renew_deadline(&mut self) {
        self.desktop.supervisor.deadline = Instant::now() + self.settings.timeout;
    }
}
