//! Finds out whether another's X server keeps its windows' pixels in the root window. Xwayland mostly
//! does not, and every picture of such a screen would be the same.

use super::Display;
use crate::base::error::Result;
use std::time::Duration;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, ImageFormat, WindowClass};

/// A compositing manager draws a window a frame or a few later.
const LOOKS: u32 = 50;
const FRAME: Duration = Duration::from_millis(20);

/// Shows a window of one pixel that stands out from what is there, and looks for the change.
pub fn is_rootless(display: &Display) -> Result<bool> {
    let (x, root, screen) = (&display.x, display.root, display.screen());
    let corner = || -> Result<_> {
        let reply = x.get_image(ImageFormat::Z_PIXMAP, root, 0, 0, 1, 1, !0)?.reply();
        Ok(reply.ok().map(|it| it.data))
    };
    let (before, window) = (corner()?, x.generate_id()?);
    let is_dark = before.iter().flatten().take(3).all(|&byte| byte < 128);
    let look = CreateWindowAux::new().override_redirect(1).background_pixel(if is_dark {
        screen.white_pixel
    } else {
        screen.black_pixel
    });
    x.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_OUTPUT, 0, &look)?;
    x.map_window(window)?;
    let mut looks = 0;
    while looks < LOOKS && corner()? == before {
        std::thread::sleep(FRAME);
        looks += 1;
    }
    x.destroy_window(window)?.check()?;
    Ok(looks == LOOKS)
}
