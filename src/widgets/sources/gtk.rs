//! GTK 3 and GTK 4, as `probe/gtk` describes them.

use super::{Found, Reach, Value, records};
use crate::desktop::Desktop;
use crate::error::Result;
use crate::widgets::Handle;

/// Adds the windows of the test's GTK programs that are not in `found` yet.
pub fn add_windows(desktop: &mut Desktop, reach: Reach, found: &mut Vec<Found>) -> Result<()> {
    for pid in desktop.supervisor.xt_processes() {
        let is_tested = desktop.supervisor.process(pid).is_some_and(|it| it.owner.is_tested());
        if !is_tested || found.iter().any(|(known, _)| *known == pid) {
            continue;
        }
        let question = ["gtk", "rows", &reach.first.to_string(), &reach.last.to_string()];
        let answer = desktop.supervisor.ask(pid, &question)?.unwrap_or_default();
        let handle = |address: &str| Handle::Gtk { pid, address: address.parse().unwrap_or(0) };
        for window in records::windows(&desktop.display, answer.split('\0'), handle)? {
            // A forked child has a copy of its parent's widgets.
            if found.iter().all(|(_, known)| known.window != window.window) {
                found.push((pid, window));
            }
        }
    }
    Ok(())
}

/// Any GObject property that can be put into words.
pub fn property(
    desktop: &mut Desktop,
    pid: i32,
    address: u64,
    name: &str,
) -> Result<Option<Value>> {
    let answer = desktop.supervisor.ask(pid, &["gtk", "property", &address.to_string(), name])?;
    Ok(answer.as_deref().and_then(|it| it.strip_suffix('\0')).map(|text| match text {
        "TRUE" | "FALSE" => Value::flag(text == "TRUE"),
        _ if text.parse::<f64>().is_ok() => Value::word(text),
        _ => Value::Text(text.into()),
    }))
}
