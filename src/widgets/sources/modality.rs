//! Whether a window keeps input from the program's other windows.

use super::tk;
use crate::desktop::{Desktop, unless_gone};
use crate::error::Result;
use crate::widgets::{Handle, Widget};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};

/// Motif says so in its hints to mwm, and GTK and Qt in `_NET_WM_STATE`. Athena does not say, but
/// its transient shells nearly always grab.
pub fn is_modal(desktop: &mut Desktop, window: &Widget) -> Result<bool> {
    const HAS_INPUT_MODE: u32 = 1 << 2;
    let is_motif = || window.walk().any(|it| it.class.starts_with("Xm"));
    match &window.handle {
        Handle::Tk { app, path } => return tk::has_grab(desktop, app, path),
        Handle::Xt { .. } if !is_motif() => return Ok(window.class == "TransientShell"),
        _ => {}
    }
    let display = &desktop.display;
    let numbers = |property| -> Result<Vec<u32>> {
        let reply = display.x.get_property(false, window.window, property, AtomEnum::ANY, 0, 64)?;
        Ok(unless_gone(reply.reply())?.iter().flat_map(|it| it.value32()).flatten().collect())
    };
    let atoms = &display.atoms;
    Ok(numbers(atoms._NET_WM_STATE)?.contains(&atoms._NET_WM_STATE_MODAL)
        || matches!(numbers(atoms._MOTIF_WM_HINTS)?[..], [flags, _, _, 1..=3, ..] if flags & HAS_INPUT_MODE != 0))
}
