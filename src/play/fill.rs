//! `Fill`: replaces what a field holds, as a person would.

use super::aim::aim_to_click;
use super::pointer::click_at;
use super::trail::{Trail, value_of};
use crate::base::error::{Error, Result};
use crate::model::{Chord, Role, Selector, Widget, quote};
use crate::script::Stroke;
use crate::session::Session;

/// The widget itself, or the one field inside a wrapper such as a combo box.
fn field_of(named: &Widget) -> Option<&Widget> {
    let is_field = |it: &&Widget| matches!(it.role, Role::Entry | Role::Text);
    match Vec::from_iter(named.walk().filter(is_field))[..] {
        _ if is_field(&named) => Some(named),
        [only] => Some(only),
        _ => Some(named).filter(|it| matches!(it.role, Role::SpinBox | Role::ComboBox)),
    }
}

fn press(session: &mut Session, keys: &[&str]) -> Result<()> {
    let chords: Result<Vec<Chord>, _> = keys.iter().map(|key| key.parse()).collect();
    session.keys(Stroke::Click, &chords.map_err(Error::Machine)?)
}

/// Toolkits differ in their key for "select all", but agree on Home and End.
fn clear(session: &mut Session, trail: &Trail, has_lines: bool) -> Result<()> {
    let before = value_of(session, trail)?;
    if before.is_empty() {
        return Ok(());
    }
    let [end, start] =
        if has_lines { ["ctrl+End", "ctrl+shift+Home"] } else { ["End", "shift+Home"] };
    press(session, &[end, start, "BackSpace"])?;
    // Athena selects nothing with these keys, and Motif may spend a BackSpace on an empty selection.
    let left = value_of(session, trail)?.chars().count();
    if left > 0 {
        press(session, &[vec![end], vec!["BackSpace"; left + 1]].concat())?;
    }
    match value_of(session, trail)? == before {
        true => Err(trail.failure(format!("takes no keys; it still holds {}", quote(&before)))),
        false => Ok(()),
    }
}

/// A field for a password shows only how long that is.
fn is_concealed(shown: &str, text: &str) -> bool {
    shown.chars().count() == text.chars().count() && shown.chars().all(|it| "*•●".contains(it))
}

pub fn fill(session: &mut Session, selector: &Selector, text: &str) -> Result<()> {
    let tree = session.widgets_for(selector)?;
    let named = selector.find(&tree)?;
    let field = field_of(named).filter(|field| field.value.is_some()).ok_or_else(|| {
        let role = named.role;
        Error::Failed(format!(
            "`{selector}` is a {role}; `Fill` needs one field whose text can be read"
        ))
    })?;
    let path = tree.path_to(field).unwrap_or_default();
    let trail = Trail::new(&path, selector);
    let point = aim_to_click(session, &path, &trail.name)?;
    click_at(session, point)?;
    clear(session, &trail, field.value.as_ref().is_some_and(|it| it.contains('\n')))?;
    session.type_text(text)?;
    match value_of(session, &trail)? {
        shown if shown == text || is_concealed(&shown, text) => Ok(()),
        shown => {
            Err(trail.failure(format!("was given {}, but holds {}", quote(text), quote(&shown))))
        }
    }
}
