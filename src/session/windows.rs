//! Which windows are the test's own.

use super::{Session, last_lines};
use crate::base::error::{Error, Result};
use x11rb::protocol::xproto::Window;

#[derive(Clone, Copy)]
pub struct TestWindow {
    pub frame: Window,
    /// None if the server cannot tell, as when it is on another machine.
    pub pid: Option<i32>,
}

#[derive(Default)]
pub struct Windows {
    showing: Vec<TestWindow>,
    /// What `Desktop::window_changes` was when those were listed.
    listed_at: u64,
    /// The owners of all that have been seen so far.
    pub owners: std::collections::BTreeSet<Option<crate::desktop::Owner>>,
}

impl Session {
    /// The test's windows that are showing, with its menus and tooltips.
    pub(super) fn test_windows(&mut self) -> Result<Vec<TestWindow>> {
        let desktop = &self.desktop;
        if self.windows.listed_at != desktop.window_changes {
            let tops = desktop.display.top_levels()?;
            let pids = desktop.display.pids(&Vec::from_iter(tops.iter().map(|top| top.client)))?;
            let all = tops.iter().zip(pids).map(|(top, pid)| TestWindow { frame: top.frame, pid });
            let own = all.filter(|it| it.pid.is_none_or(|pid| desktop.is_tested(pid)));
            (self.windows.showing, self.windows.listed_at) =
                (own.collect(), desktop.window_changes);
            let owner = |window: &TestWindow| desktop.owner_of(window.pid?);
            self.windows.owners.extend(self.windows.showing.iter().map(owner));
        }
        Ok(self.windows.showing.clone())
    }

    /// Fails if the test has shown no window so far: there is then nothing to see or to drive.
    pub fn require_first_window(&mut self) -> Result<()> {
        if self.windows.owners.is_empty() && self.test_windows()?.is_empty() {
            let why = "the test has shown no window";
            return Err(Error::Failed(format!("{why}{}", last_lines(self.output()))));
        }
        Ok(())
    }

    /// Fails unless a window is left that keys could reach, or could bring back from its icon.
    pub fn require_window(&mut self) -> Result<()> {
        self.require_first_window()?;
        if !self.test_windows()?.is_empty() {
            return Ok(());
        }
        let (desktop, display) = (&self.desktop, &self.desktop.display);
        let managed = display.clients_in(&display.children(&[display.root])?.concat())?;
        for client in managed.into_iter().flatten() {
            let is_own = display.pids(&[client])?[0].is_none_or(|pid| desktop.is_tested(pid));
            if is_own && display.is_iconic(client)? {
                return Ok(());
            }
        }
        Err(Error::Failed("no window of the test is left to take the keys".into()))
    }
}
