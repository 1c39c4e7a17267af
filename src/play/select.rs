//! `Select`: sets a list, a tab list, a group of radio buttons, a combo box, a slider or a spin box.

use super::aim::{aim_to_click, uncover, visible_rect};
use super::menu::{is_same_label, no_such_choice, pick};
use super::pointer::click_at;
use super::search::{search, widgets_to_reach};
use super::slide::{set_slider, set_spin_box};
use super::trail::{Trail, revisit, visit};
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::model::{Role, Selector, Widget, quote};
use crate::session::Session;

fn can_be_set(widget: &Widget) -> bool {
    use Role::*;
    matches!(widget.role, List | Table | TabList | ComboBox | Slider | SpinBox)
        || widget.children.iter().any(|child| child.role == Radio)
}

/// The name that a toolkit gives is often that of a wrapper, such as a scrolled window.
fn control_of(named: &Widget) -> Option<&Widget> {
    let mut level = vec![named];
    while !level.is_empty() && !level.iter().any(|it| can_be_set(it)) {
        level = level.iter().flat_map(|it| &it.children).collect();
    }
    level.retain(|it| can_be_set(it));
    (level.len() == 1).then(|| level[0]).or(Some(named).filter(|it| it.role == Role::ScrollBar))
}

fn choices_of(control: &Widget) -> Vec<&Widget> {
    let radios = control.children.iter().filter(|child| child.role == Role::Radio);
    control.choices().into_iter().chain(radios).collect()
}

fn is_same_value(shown: &str, wanted: &str) -> bool {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    is_same_label(shown, wanted) || number(shown).is_some_and(|it| number(wanted) == Some(it))
}

pub fn select(session: &mut Session, selector: &Selector, value: &str) -> Result<()> {
    let tree = widgets_to_reach(session, selector)?;
    let named = selector.find(&tree)?;
    let control = control_of(named).ok_or_else(|| {
        Error::Failed(format!(
            "`{selector}` is a {}; `Select` sets a list, table, tablist, combobox, slider, \
             spinbox or group of radio buttons",
            named.role
        ))
    })?;
    let path = tree.path_to(control).unwrap_or_default();
    let trail = Trail::new(&path, selector);
    match control.role {
        Role::ComboBox => {
            aim_to_click(session, &path, &trail.name)?;
            let arrow = visit(session, &trail, |session, path| arrow_of(session, path, &trail))?;
            click_at(session, arrow)?;
            pick(session, value, Some(&format!("`{selector}`")))?;
        }
        Role::Slider | Role::ScrollBar => {
            let number = value.parse().ok().filter(|number: &f64| number.is_finite());
            let number = number
                .ok_or_else(|| trail.failure(format!("takes a number, not {}", quote(value))))?;
            aim_to_click(session, &path, &trail.name)?;
            set_slider(session, &trail, number)?;
        }
        Role::SpinBox => {
            aim_to_click(session, &path, &trail.name)?;
            set_spin_box(session, &trail, value)?;
        }
        _ => return select_choice(session, &tree, &trail, value),
    }
    // The program may answer a choice by taking the widget away.
    match revisit(session, &trail, |_, path| Ok(path[path.len() - 1].value.clone()))?.flatten() {
        Some(shown) if !is_same_value(&shown, value) => Err(trail.failure(format!(
            "could not be set to {}; it is {}",
            quote(value),
            quote(&shown)
        ))),
        _ => Ok(()),
    }
}

/// Where a click opens a combo box, also one that can be typed into.
fn arrow_of(session: &mut Session, path: &[&Widget], trail: &Trail) -> Result<Point> {
    const FROM_EDGE: i32 = 10;
    let button = path[path.len() - 1].children.iter().find(|child| child.role == Role::Button);
    let rect = visible_rect(&[path, button.as_slice()].concat());
    let rect = rect.ok_or_else(|| trail.failure("has its arrow out of view"))?;
    let x = if button.is_some() { rect.centre().x } else { rect.right() - FROM_EDGE };
    uncover(session, path[2].window, &[Point { x, ..rect.centre() }], &trail.name)
}

fn select_choice(session: &mut Session, tree: &Widget, trail: &Trail, value: &str) -> Result<()> {
    fn find<'t>(tree: &'t Widget, trail: &Trail, value: &str) -> Result<&'t Widget> {
        let path = trail.follow(tree).ok_or_else(|| trail.failure("went away"))?;
        let choices = choices_of(path[path.len() - 1]);
        let cells = choices.iter().flat_map(|row| &row.children).filter(|it| it.role == Role::Cell);
        let found = choices.iter().copied().chain(cells).find(|it| is_same_label(&it.label, value));
        found.ok_or_else(|| no_such_choice(&format!("`{}`", trail.name), value, choices.clone()))
    }
    let is_found = |tree: &Widget| find(tree, trail, value).is_ok();
    let mut wider = if is_found(tree) { None } else { Some(session.widgets_until(is_found)?) };
    if wider.as_ref().is_some_and(|it| !is_found(it)) {
        let control = trail.follow(tree).and_then(|mut path| path.pop());
        wider = search(session, tree, control, is_found)?.or(wider);
    }
    let tree = wider.as_ref().unwrap_or(tree);
    let choice = find(tree, trail, value)?;
    let path = tree.path_to(choice).unwrap_or_default();
    let point = aim_to_click(session, &path, &quote(value))?;
    click_at(session, point)?;
    let chosen = Trail::new(&path, value);
    let is_unchosen = |session: &mut Session| {
        // The program may answer a choice by taking it away, or by putting another in its place.
        let state = |_: &mut Session, path: &[&Widget]| {
            let own =
                path.iter().rev().take(2).find(|it| it.role != Role::Cell && it.checked.is_some());
            Ok(path[path.len() - 1].label == choice.label
                && own.is_some_and(|it| it.checked == Some(false)))
        };
        revisit(session, &chosen, state).map(|it| it == Some(true))
    };
    // In a list that takes several choices, a click on a chosen one drops it.
    if choice.checked == Some(true) && is_unchosen(session)? {
        click_at(session, point)?;
    }
    match is_unchosen(session)? {
        true => Err(trail.failure(format!("took no notice of the click on {}", quote(value)))),
        false => Ok(()),
    }
}
