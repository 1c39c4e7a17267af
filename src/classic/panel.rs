//! The instruction panel, which a QATS program shows while it waits for a stretch of script.

use super::Classic;
use crate::error::{Error, Result};
use crate::motif::Tree;
use crate::script::{Modifiers, Stroke, WindowAction};
use std::time::Duration;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask};

/// Some programs sleep between two panels.
const LONGEST_GAP: Duration = Duration::from_secs(60);

struct Panel {
    tree: Tree,
    node: usize,
}

impl Panel {
    fn is_showing(&self) -> bool {
        self.tree.nodes[self.node].is_showing
    }

    /// It holds the panel's number.
    fn title(&self) -> Option<&str> {
        self.tree.shell(self.node).resource("title")
    }
}

impl Classic<'_, '_> {
    fn panel(&mut self) -> Result<Option<Panel>> {
        let tree = self.try_tree(&[["WMShell", "title", "String"]])?;
        Ok(tree.and_then(|(tree, shell)| {
            Some(Panel { node: tree.named(shell, "InstructionBox")?, tree })
        }))
    }

    /// Lets time pass until a panel shows. A program in its main loop shows none, and is played on.
    pub(super) fn await_panel(&mut self) -> Result<()> {
        let limit = self.player.test.settings.wait_limit.max(LONGEST_GAP);
        let end = self.player.desktop.supervisor.now() + limit;
        while !self.panel()?.is_some_and(|panel| panel.is_showing()) {
            let desktop = &mut self.player.desktop;
            let (windows, exits) = (desktop.windows_mapped, desktop.supervisor.exits.len());
            let left = end.saturating_sub(desktop.supervisor.now());
            if self.player.have_programs_ended() {
                return Err(self.ended_early());
            }
            if !self.player.desktop.wait_until(left, |it| {
                Ok(it.windows_mapped > windows || it.supervisor.exits.len() > exits)
            })? {
                break;
            }
        }
        Ok(())
    }

    /// QATS programs catch their own crashes, and then exit with status 0.
    pub(super) fn ended_early(&self) -> Error {
        let last_words = crate::player::last_lines(self.player.desktop.supervisor.output.bytes());
        Error::Failed(format!("the program ended before the script's `Exit`{last_words}"))
    }

    /// False if no panel is showing.
    fn press(&mut self, button: &str) -> Result<bool> {
        let missing =
            || Error::Failed("the program has no instruction panel (`InstructionBox`)".into());
        let before = self.panel()?.ok_or_else(missing)?;
        let window = before.tree.shell(before.node).window;
        _ = self.player.act_on_window(window, &WindowAction::Raise)?;
        self.player.desktop.wait(Duration::from_secs(1))?;
        let Panel { tree, node } = self.panel()?.ok_or_else(missing)?;
        if self.move_over(
            &tree,
            Some(tree.named(node, button).ok_or_else(missing)?.into()),
            None,
        )? {
            self.button(Stroke::Click, Modifiers::NONE, 1, 1)?;
        }
        if before.is_showing()
            && self.panel()?.is_some_and(|it| it.is_showing() && it.title() == before.title())
        {
            let mut name = [0; 20];
            name[..=button.len()].copy_from_slice(format!("*{button}").as_bytes());
            let message = ClientMessageEvent::new(8, window, AtomEnum::STRING, name);
            self.player.desktop.display.x.send_event(
                false,
                window,
                EventMask::NO_EVENT,
                message,
            )?;
            self.player.desktop.settle()?;
        }
        Ok(before.is_showing())
    }

    pub(super) fn press_continue(&mut self) -> Result<()> {
        self.press("OK")?;
        self.await_panel()
    }

    pub(super) fn press_exit(&mut self) -> Result<()> {
        let is_pressed = self.press("Cancel")?;
        self.state.has_exited = true;
        if is_pressed { self.player.expect_exit(0) } else { Ok(()) }
    }
}
