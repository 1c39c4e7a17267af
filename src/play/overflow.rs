//! Brings out a tab, a tool or a menu for which its bar has no room.

use super::aim::aim_at;
use super::pointer::click_at;
use super::trail::{Trail, visit};
use crate::base::error::{Error, Result};
use crate::model::{Chord, Modifiers, Role, Widget};
use crate::script::Stroke;
use crate::session::Session;
use crate::toolkits::Reach;
use xkeysym::key;

/// None if the last widget of `path` has room. Otherwise `path` is out of date, and the trail leads
/// to that widget, or to the entry that stands for it in a menu.
pub fn bring_out(session: &mut Session, path: &[&Widget], name: &str) -> Result<Option<Trail>> {
    let lacks_room = |pair: &[&Widget]| !has_room(pair[0], pair[1]);
    let Some(bar) = path.windows(2).position(lacks_room) else { return Ok(None) };
    if path[bar + 1].role == Role::Tab {
        turn_tabs(session, &Trail::new(&path[..bar + 2], name).within(Reach::OVERFLOW))?;
        return Ok(Some(Trail::new(path, name)));
    }
    let not_showing = || Error::Failed(format!("`{name}` is not showing"));
    let button =
        path[bar].children.iter().find(|it| it.quirks.shows_overflow && !it.quirks.has_overflowed);
    let point =
        aim_at(session, &[&path[..=bar], &[button.ok_or_else(not_showing)?]].concat(), name)?;
    click_at(session, point)?;
    let (tree, trail) = (session.widgets()?, Trail::new(path, name));
    let menus = tree.walk().filter(|it| it.role == Role::Menu);
    let label = &path[path.len() - 1].label;
    let is_entry =
        |it: &&Widget| it.role == Role::MenuItem && !label.is_empty() && it.reads_as(label);
    match menus.flat_map(Widget::walk).find(is_entry) {
        Some(entry) => Ok(Some(Trail::new(&tree.path_to(entry).unwrap_or_default(), name))),
        None => trail.follow(&tree).map(|_| Some(trail)).ok_or_else(not_showing),
    }
}

fn arrows(bar: &Widget) -> impl Iterator<Item = &Widget> {
    bar.children.iter().filter(|it| it.quirks.scrolls_tabs && !it.quirks.has_overflowed)
}

fn has_room(bar: &Widget, part: &Widget) -> bool {
    let centre = part.rect.centre();
    let is_open = || bar.rect.contains(centre) && arrows(bar).all(|it| !it.rect.contains(centre));
    !part.quirks.has_overflowed
        && (part.role != Role::Tab || arrows(bar).next().is_none() || is_open())
}

/// With the bar's arrows, or else with the keys, which also turn to each page on the way.
fn turn_tabs(session: &mut Session, tab: &Trail) -> Result<()> {
    let (mut has_focus, mut last) = (false, Vec::new());
    let mut turn = |session: &mut Session, path: &[&Widget]| {
        let [.., bar, wanted] = *path else { return Ok(true) };
        if has_room(bar, wanted) {
            return Ok(true);
        }
        let tabs = bar.choices();
        let state: Vec<_> = tabs.iter().map(|it| (it.rect, it.checked)).collect();
        let shown: Vec<_> = (0..tabs.len()).filter(|&at| has_room(bar, tabs[at])).collect();
        let (Some(&first), true) = (shown.first(), std::mem::replace(&mut last, state) != last)
        else {
            return Err(tab.failure("is out of view, and its bar does not scroll there"));
        };
        let is_onward = tabs[first..].iter().any(|it| std::ptr::eq(*it, wanted));
        let (start, end) = (tabs[first].rect.centre(), tabs[shown[shown.len() - 1]].rect.centre());
        let is_upright = (end.y - start.y).abs() > (end.x - start.x).abs();
        let is_towards_end = is_onward != (!is_upright && end.x < start.x);
        let mut arrows: Vec<_> = arrows(bar).collect();
        arrows.sort_by_key(|it| it.rect.x + it.rect.y);
        let above = &path[..path.len() - 1];
        let click = |session: &mut Session, part: &Widget| {
            let point = aim_at(session, &[above, &[part]].concat(), &tab.name)?;
            click_at(session, point)
        };
        if let Some(arrow) = if is_towards_end { arrows.last() } else { arrows.first() } {
            return click(session, arrow).map(|()| false);
        }
        if !std::mem::replace(&mut has_focus, true) {
            let current = shown.iter().find(|&&at| tabs[at].checked == Some(true));
            click(session, tabs[*current.unwrap_or(&first)])?;
        }
        let keys = if is_upright { [key::Up, key::Down] } else { [key::Left, key::Right] };
        let chord = Chord { keysym: keys[usize::from(is_towards_end)], modifiers: Modifiers::NONE };
        session.keys(Stroke::Click, &[chord]).map(|()| false)
    };
    while !visit(session, tab, &mut turn)? {}
    Ok(())
}
