//! GTK and Qt, as `probe/gtk` and `probe/qt` describe them.

use super::{Found, Reach, Value, accessible, records};
use crate::desktop::Desktop;
use crate::error::Result;
use crate::probe::Toolkit;
use crate::widgets::Handle;

fn word(toolkit: Toolkit) -> &'static str {
    if toolkit == Toolkit::Qt { "qt" } else { "gtk" }
}

/// Adds the windows of those of the test's programs that are not in `found` yet.
pub fn add_windows(
    desktop: &mut Desktop,
    toolkit: Toolkit,
    reach: Reach,
    found: &mut Vec<Found>,
) -> Result<()> {
    for pid in desktop.supervisor.askable(toolkit) {
        let is_tested = desktop.supervisor.is_tested(pid);
        if !is_tested || found.iter().any(|(known, _)| *known == pid) {
            continue;
        }
        let question = [word(toolkit), "rows", &reach.first.to_string(), &reach.last.to_string()];
        let answer = desktop.supervisor.ask(pid, &question)?.unwrap_or_default();
        let handle = |number: &str| match (toolkit, number.parse().unwrap_or(0)) {
            (Toolkit::Qt, id) => Handle::Qt { pid, id },
            (_, address) => Handle::Gtk { pid, address },
        };
        // A set of characters is the quicker pattern where the fields are short.
        for (mut window, is_pop_up) in
            records::windows(&desktop.display, answer.split(['\0']), handle)?
        {
            if toolkit == Toolkit::Qt {
                accessible::reshape(&mut window);
                window.role = accessible::top_role(window.role, is_pop_up);
            }
            // A forked child has a copy of its parent's widgets.
            if found.iter().all(|(_, known)| known.window != window.window) {
                found.push((pid, window));
            }
        }
    }
    Ok(())
}

/// Any property of the GObject or QObject that can be put into words.
pub fn property(
    desktop: &mut Desktop,
    toolkit: Toolkit,
    pid: i32,
    number: u64,
    name: &str,
) -> Result<Option<Value>> {
    let question = [word(toolkit), "property", &number.to_string(), name];
    let answer = desktop.supervisor.ask(pid, &question)?;
    let flags = if toolkit == Toolkit::Gtk { ["TRUE", "FALSE"] } else { ["true", "false"] };
    Ok(answer.as_deref().and_then(|it| it.strip_suffix('\0')).map(|text| match text {
        _ if flags.contains(&text) => Value::flag(text == flags[0]),
        _ if text.parse::<f64>().is_ok() => Value::word(text),
        _ => Value::Text(text.into()),
    }))
}
