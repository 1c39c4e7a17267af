//! Whether the programs are alive and well.

use super::Session;
use crate::base::error::{Error, Result};
use crate::model::Widget;
use crate::toolkits;

/// Only a program that waits for events tells of its widgets.
fn answers(tree: &Widget) -> bool {
    let mut windows = tree.children.iter().flat_map(|app| &app.children).peekable();
    windows.peek().is_none() || windows.any(toolkits::is_named)
}

impl Session {
    /// Fails if the program has crashed, hangs, or has had an X error.
    pub fn require_health(&mut self) -> Result<()> {
        self.account_for_exits(Ok(()))?;
        if !self.desktop.supervisor.is_idle() {
            return Err(Error::Hung("time-out: the program is busy".into()));
        }
        let output = String::from_utf8_lossy(self.desktop.supervisor.output.bytes());
        if let Some(line) = output.lines().find(|line| {
            toolkits::ALL.iter().filter_map(|it| it.x_error()).any(|it| line.contains(it))
        }) {
            return Err(Error::Failed(format!("the program had an X error\n> {line}")));
        }
        let limit = self.settings.wait_limit;
        let has_answered = self.wait_for_widgets(|_, tree| Ok(answers(tree)))?;
        self.account_for_exits(has_answered.then_some(()).ok_or_else(|| {
            Error::Hung(format!("time-out: the program hangs; it took no event for {limit:?}"))
        }))
    }

    /// Makes a session in which a test has failed fit to run clean-up commands.
    pub fn recover(&mut self) {
        self.desktop.recover();
        _ = self.release_all();
    }
}
