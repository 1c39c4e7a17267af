//! Window properties, and messages to the window manager.

use super::display::{Display, unless_gone};
use crate::base::error::Result;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, GrabMode, GrabStatus, Window,
};

/// A value of `WM_STATE`.
pub const ICONIC: u32 = 3;

impl Display {
    pub fn atom(&self, name: &str) -> Result<Atom> {
        Ok(self.x.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    /// A property's 32-bit values; none if it is not set.
    pub fn numbers(&self, window: Window, property: &str) -> Result<Vec<u32>> {
        let request =
            self.x.get_property(false, window, self.atom(property)?, AtomEnum::ANY, 0, 256)?;
        let reply = unless_gone(request.reply())?;
        Ok(reply.iter().filter_map(|reply| reply.value32()).flatten().collect())
    }

    pub fn is_iconic(&self, window: Window) -> Result<bool> {
        Ok(self.numbers(window, "WM_STATE")?.first() == Some(&ICONIC))
    }

    /// Whether a client has grabbed the pointer. The server says so before it finds that this grab's
    /// window is not viewable, so nothing is grabbed and no program is told.
    pub fn is_pointer_grabbed(&mut self) -> Result<bool> {
        let (window, mode, none) = (self.inbox()?, GrabMode::ASYNC, x11rb::NONE);
        let request = self.x.grab_pointer(
            false,
            window,
            EventMask::NO_EVENT,
            mode,
            mode,
            none,
            none,
            x11rb::CURRENT_TIME,
        )?;
        Ok(request.reply()?.status == GrabStatus::ALREADY_GRABBED)
    }

    /// Asks the window manager for something, as ICCCM and EWMH have clients do.
    pub fn ask_manager(&self, window: Window, subject: &str, data: [u32; 5]) -> Result<()> {
        let message = ClientMessageEvent::new(32, window, self.atom(subject)?, data);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.x.send_event(false, self.root, mask, message)?;
        Ok(())
    }
}
