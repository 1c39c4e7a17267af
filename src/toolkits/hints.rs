//! What any toolkit tells the window manager about a window.

use crate::base::error::Result;
use crate::desktop::Display;
use x11rb::protocol::xproto::Window;

/// Whether `_NET_WM_STATE`, or the hints to mwm, call the window modal.
pub fn say_modal(display: &Display, window: Window) -> Result<bool> {
    const HAS_INPUT_MODE: u32 = 1 << 2;
    let to_mwm = display.numbers(window, "_MOTIF_WM_HINTS")?;
    Ok(display.numbers(window, "_NET_WM_STATE")?.contains(&display.atoms._NET_WM_STATE_MODAL)
        || matches!(to_mwm[..], [flags, _, _, 1..=3, ..] if flags & HAS_INPUT_MODE != 0))
}
