//! What takes a click in a GTK program.

use super::PROBED;
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::toolkits::input::{Click, modal_window};
use crate::toolkits::probed::ask;

pub fn in_the_way(desktop: &mut Desktop, click: &Click) -> Result<Option<String>> {
    let group = |desktop: &mut Desktop, window: &crate::model::Widget| {
        ask(desktop, window.handle.pid, &[PROBED.word, "group", &window.handle.number.to_string()])
    };
    let shares_group = |desktop: &mut Desktop, modal: &_| {
        Ok(group(desktop, modal)? == group(desktop, click.window())?)
    };
    match modal_window(desktop, click, shares_group)? {
        None => Ok(PROBED.rival(click, &PROBED.takers(desktop, click)?)),
        modal => Ok(modal),
    }
}
