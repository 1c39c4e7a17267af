//! What takes a click in an Xt program: `probe/toolkits/xt/input.rs` reads its list of grabs.

use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::model::Widget;
use crate::toolkits::input::{Click, deepest_window};
use crate::toolkits::probed::ask;

pub fn in_the_way(desktop: &mut Desktop, click: &Click) -> Result<Option<String>> {
    let (anchor, (window, is_invisible)) =
        (&click.anchor().handle, deepest_window(&desktop.display, click.point)?);
    let question = ["takes", &anchor.number.to_string(), &window.to_string()];
    let answer = ask(desktop, anchor.pid, &question)?.unwrap_or_default();
    let mut addresses = answer.split_terminator('\0').filter_map(|it| it.parse::<u64>().ok());
    let at =
        |address| move |it: &Widget| it.handle.pid == anchor.pid && it.handle.number == address;
    if let Some(grab) = addresses.next().filter(|&it| it != 0) {
        return Ok(Some(
            click.name_of(at(grab)).map_or("a grab".into(), |it| format!("the grab of {it}")),
        ));
    }
    let mut hits = addresses.peekable();
    match hits.peek() {
        None if is_invisible => {
            Ok(Some("an invisible window, such as that of a busy cursor,".into()))
        }
        _ => Ok(click.rival(hits.map(at))),
    }
}
