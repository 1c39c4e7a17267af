//! What takes a click in a Qt program.

use super::PROBED;
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::toolkits::Value;
use crate::toolkits::input::{Click, modal_window};
use crate::toolkits::probed::ask;

pub fn in_the_way(desktop: &mut Desktop, click: &Click) -> Result<Option<String>> {
    let application_modal = [Value::word(2), Value::Text("ApplicationModal".into())];
    let holds_all = |desktop: &mut Desktop, modal: &_| {
        let modality =
            ["windowModality", "modality"].map(|name| PROBED.property(desktop, modal, name));
        let known = modality.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(known.iter().flatten().any(|it| application_modal.contains(it)))
    };
    if let modal @ Some(_) = modal_window(desktop, click, holds_all)? {
        return Ok(modal);
    }
    // Qt Quick draws its dialogs inside their window, the top one last.
    let pop_ups = click.window().walk().filter(|it| it.quirks.is_inner_pop_up);
    for pop_up in pop_ups.collect::<Vec<_>>().into_iter().rev() {
        if click.path.iter().any(|it| std::ptr::eq(*it, pop_up)) {
            break;
        }
        let question = [PROBED.word, "modal", &pop_up.handle.number.to_string()];
        if ask(desktop, pop_up.handle.pid, &question)?.is_some_and(|it| !it.is_empty()) {
            return Ok(click
                .name_of(|it| std::ptr::eq(it, pop_up))
                .map(|it| format!("{it}, which is modal,")));
        }
    }
    Ok(PROBED.rival(click, &PROBED.takers(desktop, click)?))
}
