//! The test's own time, and its limit of real time.

use super::Session;
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::desktop::PAUSE;
use crate::visual::PixelHash;
use std::time::{Duration, Instant};

/// Two frames at 60 a second, within which a toolkit draws what has changed.
pub const FRAMES: Duration = Duration::from_millis(34);

/// How far a `NoWait` has got.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum Haste {
    #[default]
    None,
    Starting,
    Lasting,
}

#[derive(Default)]
pub enum Owed {
    #[default]
    Nothing,
    Time(Duration),
    /// Time until an area of the screen no longer has the pixels that it had, or `FRAMES`.
    Frame {
        area: Rect,
        before: PixelHash,
    },
}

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

    /// The time that follows each input: the programs finish reacting, and then have a moment for what
    /// they do by timers.
    pub fn pause(&mut self) -> Result<()> {
        if self.haste != Haste::None {
            return self.pause_in_haste();
        }
        self.await_attention()?;
        self.wait(PAUSE)?;
        self.end_step()
    }

    /// A program that comes back to its events late gets the time to draw what it has done.
    fn end_step(&mut self) -> Result<()> {
        if self.await_attention()? {
            self.wait(FRAMES)?;
            self.await_attention()?;
        }
        Ok(())
    }

    /// The last pause of a `NoWait` is left out, and only what follows shows which one is the last.
    fn pause_in_haste(&mut self) -> Result<()> {
        self.catch_up()?;
        match self.haste {
            Haste::Starting => self.owed = Owed::Time(PAUSE),
            _ => self.wait(PAUSE)?,
        }
        Ok(())
    }

    /// Gives input without waiting for what it starts. Until the end of the next step that gives input,
    /// no program has to be idle or at its events.
    pub fn begin_haste(&mut self) {
        (self.haste, self.desktop.supervisor.is_hasty) = (Haste::Starting, true);
    }

    /// Follows every step. `waits` is false for one that only reads widgets.
    pub fn finish_step(&mut self, waits: bool) -> Result<()> {
        match self.haste {
            Haste::Starting => {
                (self.haste, self.owed) = (Haste::Lasting, Owed::Nothing);
                Ok(())
            }
            Haste::Lasting if !waits => Ok(()),
            Haste::Lasting => self.end_haste(),
            Haste::None => self.end_step(),
        }
    }

    /// Waits for whatever a `NoWait` has left running.
    pub fn end_haste(&mut self) -> Result<()> {
        if std::mem::take(&mut self.haste) == Haste::None {
            return Ok(());
        }
        self.desktop.supervisor.end_haste()?;
        self.pause()
    }

    /// Pixels lag behind a widget's state, so they get a moment before the next picture or input.
    pub fn owe(&mut self, owed: Owed) {
        self.owed = owed;
    }

    /// Lets the time pass that an earlier step has left owing.
    pub fn catch_up(&mut self) -> Result<()> {
        match std::mem::take(&mut self.owed) {
            Owed::Nothing => Ok(()),
            Owed::Time(span) => self.wait(span),
            Owed::Frame { area, before } => {
                self.wait_until(FRAMES, |session| Ok(session.screen()?.hash(area) != before))?;
                self.await_attention().map(drop)
            }
        }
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
