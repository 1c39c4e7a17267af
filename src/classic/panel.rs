//! The instruction panel, which a QATS program shows while it waits for a stretch of script.

use super::Classic;
use crate::base::error::{Error, Result};
use crate::model::Modifiers;
use crate::probe::classic::{CONTINUE, EXIT, LEAVE_MAIN_LOOP, PANEL_ATOM};
use crate::script::{Stroke, WindowAction};
use crate::toolkits::xt::motif::Tree;
use std::time::Duration;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

/// Some programs sleep between two panels.
const LONGEST_GAP: Duration = Duration::from_secs(60);

/// The statuses with which QATS's common code gives up.
const FATAL: [i32; 2] = [1, 255];

impl Classic<'_, '_> {
    fn panel(&mut self) -> Result<Option<(Tree, usize)>> {
        let tree = self.try_tree(&[])?;
        Ok(tree
            .and_then(|(tree, shell)| tree.named(shell, "InstructionBox").map(|node| (tree, node))))
    }

    /// Lets time pass until a panel shows. A program in its main loop shows none, and is played on.
    pub(super) fn await_panel(&mut self) -> Result<()> {
        self.state.is_in_main_loop = false;
        let limit = self.player.test.settings.wait_limit.max(LONGEST_GAP);
        let end = self.player.session.now() + limit;
        while !self.panel()?.is_some_and(|(tree, panel)| tree.nodes[panel].is_showing) {
            let session = &mut self.player.session;
            let (windows, exits) = (session.windows_mapped(), session.exits());
            let left = end.saturating_sub(session.now());
            if self.player.session.ended_with().is_some() {
                return Err(self.ended_early());
            }
            if !self
                .player
                .session
                .wait_until(left, |it| Ok(it.windows_mapped() > windows || it.exits() > exits))?
            {
                self.state.is_in_main_loop = true;
                break;
            }
        }
        Ok(())
    }

    /// QATS programs catch their own crashes, and then exit with status 0.
    pub(super) fn ended_early(&self) -> Error {
        let last_words = crate::session::last_lines(self.player.session.output());
        Error::Failed(format!("the program ended before the script's `Exit`{last_words}"))
    }

    /// The click is for what it does to the pointer and the focus. It is the message after it
    /// that lets the program go on.
    fn press(&mut self, is_exit: bool) -> Result<()> {
        let missing =
            || Error::Failed("the program has no instruction panel (`InstructionBox`)".into());
        let (tree, panel) = self.panel()?.ok_or_else(missing)?;
        let window = tree.shell(panel).window;
        _ = self.player.windows(super::MANNER).act_on_window(window, &WindowAction::Raise)?;
        self.player.session.wait(Duration::from_secs(1))?;
        let (tree, panel) = self.panel()?.ok_or_else(missing)?;
        let button =
            tree.named(panel, if is_exit { "Cancel" } else { "OK" }).ok_or_else(missing)?;
        if self.move_over(&tree, Some(button.into()), None)? {
            self.button(Stroke::Click, Modifiers::NONE, 1, 1)?;
        }
        let request = match (self.state.is_in_main_loop, is_exit) {
            (true, _) => LEAVE_MAIN_LOOP,
            (_, true) => EXIT,
            (_, false) => CONTINUE,
        };
        let message = ClientMessageEvent::new(32, window, PANEL_ATOM, [request, 0, 0, 0, 0]);
        // After Exit the window has usually gone.
        self.player
            .session
            .display()
            .x
            .send_event(false, window, EventMask::NO_EVENT, message)?
            .ignore_error();
        self.player.session.settle()
    }

    /// `Continue`, or `Exit`.
    pub(super) fn pass_panel(&mut self, is_exit: bool) -> Result<()> {
        self.press(is_exit)?;
        self.state.has_exited = is_exit;
        let status = self.player.session.exit_status().filter(|_| self.state.is_in_main_loop);
        match status {
            // The program has run off the end of a `void main`, and its status means nothing.
            Some(status) if !FATAL.contains(&status) => {
                self.state.has_exited = true;
                self.player.session.expect_exit(status)
            }
            _ if is_exit => self.player.session.expect_exit(0),
            _ => self.await_panel(),
        }
    }
}
