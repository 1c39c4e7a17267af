//! `Menu`: picks labels in turn from real menus.

use super::aim::aim_to_click;
use super::search::search;
use crate::base::error::{Error, Result};
use crate::base::source::suggestion;
use crate::desktop::TopLevel;
use crate::model::{Chord, Modifiers, Role, Widget, quote, readable, without_shortcut};
use crate::script::Stroke;
use crate::session::Session;
use xkeysym::Keysym;

/// Whether a person would take the one for the other, with or without a shortcut after it.
pub fn is_same_label(shown: &str, wanted: &str) -> bool {
    [shown, without_shortcut(shown)].map(readable).contains(&readable(wanted))
}

fn can_be_picked(widget: &Widget) -> bool {
    use Role::*;
    matches!(widget.role, MenuItem | Button | CheckBox | Radio | Item | Row)
}

/// `what` names the place, as in "the open menu".
pub fn no_such_choice<'a>(
    what: &str,
    wanted: &str,
    choices: impl IntoIterator<Item = &'a Widget>,
) -> Error {
    const LISTED: usize = 20;
    let labels = choices.into_iter().map(|it| it.label.as_str()).filter(|it| !it.is_empty());
    let labels: Vec<_> = labels.collect();
    let mut message = format!("{what} has no {}{}", quote(wanted), suggestion(wanted, &labels));
    if !labels.is_empty() {
        let listed: Vec<_> = labels.iter().take(LISTED).map(|label| quote(label)).collect();
        message += &format!("\nIt has: {}", listed.join(", "));
    }
    if labels.len() > LISTED {
        message += &format!(" and {} more", labels.len() - LISTED);
    }
    Error::Failed(message)
}

pub fn menu(session: &mut Session, labels: &[String]) -> Result<()> {
    for (index, label) in labels.iter().enumerate() {
        let opener = index.checked_sub(1).map(|before| &labels[before]);
        if let Some(opener) = opener.filter(|_| index > 1) {
            reopen(session, opener, label)?;
        }
        pick(session, label, opener.map(|it| quote(it)).as_deref())?;
    }
    // Some menus, and any that `PressMB` has opened, last while the button is down.
    match session.held_button() {
        Some(button) => session.button(Stroke::Release, Modifiers::default(), button, 1),
        None => Ok(()),
    }
}

/// Where a submenu opens as the pointer arrives, as in wxWidgets, the click on `opener` has closed it.
fn reopen(session: &mut Session, opener: &str, wanted: &str) -> Result<()> {
    let (tree, top_levels) = (session.widgets()?, session.display().top_levels()?);
    let [menus, _] = layers(&tree, &top_levels);
    let top_has = |label| {
        menus
            .first()
            .is_some_and(|top| top.walk().skip(1).any(|it| is_same_label(&it.label, label)))
    };
    if top_has(opener) && !top_has(wanted) && session.held_button().is_none() {
        let right = Chord { keysym: Keysym::Right.raw(), modifiers: Modifiers::default() };
        session.keys(Stroke::Click, &[right])?;
    }
    Ok(())
}

/// Picks from the top menu. Without an `opener`, which has just opened that, a menu bar or a
/// menu button will do as well.
pub fn pick(session: &mut Session, label: &str, opener: Option<&str>) -> Result<()> {
    if session.is_paced() {
        session.wait_for_widgets(|_, tree| {
            Ok(tree.walk().any(|it| is_same_label(&it.label, label)))
        })?;
    }
    let top_levels = session.display().top_levels()?;
    let is_wanted = |it: &&Widget| is_same_label(&it.label, label);
    let tree = session.widgets_until(|tree| {
        let [menus, windows] = layers(tree, &top_levels);
        let has_rows = |it: &&Widget| matches!(it.role, Role::Item | Role::Row);
        let (_, choices) = choices(&menus, &windows, opener).unwrap_or_default();
        choices.iter().any(is_wanted) || !choices.iter().any(has_rows)
    })?;
    let is_found = |tree: &Widget| {
        let [menus, windows] = layers(tree, &top_levels);
        choices(&menus, &windows, opener).is_ok_and(|(_, choices)| choices.iter().any(is_wanted))
    };
    let top_menu = layers(&tree, &top_levels)[0].first().copied();
    let wider = if is_found(&tree) { None } else { search(session, &tree, top_menu, is_found)? };
    let tree = wider.unwrap_or(tree);
    let [menus, windows] = layers(&tree, &top_levels);
    let (place, mut choices) = choices(&menus, &windows, opener)?;
    let Some(entry) = choices.iter().copied().find(is_wanted) else {
        choices.retain(|it| !menus.is_empty() || it.role == Role::MenuItem);
        return Err(no_such_choice(&place, label, choices));
    };
    let point = aim_to_click(session, &tree.path_to(entry).unwrap_or_default(), &quote(label))?;
    session.travel(point)?;
    if session.held_button().is_some() {
        return session.pause();
    }
    let stroke = if entry.quirks.needs_button_held { Stroke::Press } else { Stroke::Click };
    session.button(stroke, Modifiers::default(), 1, 1)
}

/// The open menus and pop-up lists, and the ordinary windows, both from the top one down.
fn layers<'t>(tree: &'t Widget, top_levels: &[TopLevel]) -> [Vec<&'t Widget>; 2] {
    let (mut menus, mut windows) = (Vec::new(), Vec::new());
    for top in top_levels.iter().rev() {
        let mut all = tree.children.iter().flat_map(|app| &app.children);
        let Some(widget) = all.find(|it| it.window == top.client) else { continue };
        if !top.is_override_redirect {
            windows.push(widget);
        } else if widget.walk().any(can_be_picked) {
            menus.push(widget);
        }
    }
    // Some menus are drawn inside their window, the top one last.
    for window in &windows {
        let start = menus.len();
        menus.extend(window.walk().filter(|it| it.role == Role::Menu));
        menus[start..].reverse();
    }
    windows.sort_by_key(|window| !window.walk().any(|it| it.focused));
    [menus, windows]
}

/// What can be picked next, the likeliest first, and what to call the place where it is.
fn choices<'t>(
    menus: &[&'t Widget],
    windows: &[&'t Widget],
    opener: Option<&str>,
) -> Result<(String, Vec<&'t Widget>)> {
    let inside = |parents: &[&'t Widget]| -> Vec<&'t Widget> {
        parents.iter().flat_map(|it| it.walk()).filter(|it| can_be_picked(it)).collect()
    };
    match (opener, menus) {
        (Some(opener), []) => Err(Error::Failed(format!("{opener} opened no menu"))),
        (Some(opener), _) => Ok((format!("the menu of {opener}"), inside(&menus[..1]))),
        (None, [_, ..]) => Ok(("the open menu".into(), inside(menus))),
        (None, []) => {
            let mut all = inside(windows);
            all.retain(|it| matches!(it.role, Role::MenuItem | Role::Button | Role::CheckBox));
            all.sort_by_key(|it| (it.role != Role::MenuItem, it.quirks.has_overflowed));
            Ok(("the menu bar".into(), all))
        }
    }
}
