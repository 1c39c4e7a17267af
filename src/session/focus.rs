//! Gives windows the keyboard focus where there is no window manager to do so.

use super::Session;
use crate::base::error::Result;
use x11rb::protocol::xproto::{ConnectionExt, InputFocus, Window};

#[derive(Default)]
pub struct Focus {
    /// The windows that were showing when the focus was last given, each with when it appeared: a
    /// program that is launched again gets the same ids.
    windows: Vec<(Window, Option<u64>)>,
}

impl Session {
    /// Before a click, the window under the pointer gets it. Before a key the top one does, if
    /// windows have come or gone since.
    pub(super) fn give_focus(&mut self, is_click: bool) -> Result<()> {
        if !self.settings.wm.is_empty() || !self.desktop.is_own_server() {
            return Ok(());
        }
        let (top_levels, pointer) = (self.desktop.display.top_levels()?, self.desktop.pointer()?);
        let ordinary = || top_levels.iter().filter(|top| !top.is_override_redirect);
        let windows: Vec<_> = ordinary()
            .map(|top| (top.client, self.desktop.mapped_at.get(&top.frame).copied()))
            .collect();
        let chosen = match is_click {
            true => top_levels.iter().rfind(|top| top.frame_rect.contains(pointer)),
            false => ordinary().next_back().filter(|_| windows != self.focus.windows),
        };
        if let Some(top) = chosen.filter(|top| !top.is_override_redirect) {
            self.focus.windows = windows;
            self.desktop.display.x.set_input_focus(
                InputFocus::POINTER_ROOT,
                top.client,
                x11rb::CURRENT_TIME,
            )?;
            self.desktop.settle()?;
        }
        Ok(())
    }
}
