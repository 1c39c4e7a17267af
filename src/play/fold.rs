//! `Expand` and `Collapse`: open and close a row of a tree, or an expander.

use super::aim::{aim_to_click, uncover, visible_rect};
use super::pointer::click_at;
use super::search::widgets_to_reach;
use super::trail::{Trail, visit};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::model::{Chord, Modifiers, Role, Selector, Widget};
use crate::script::Stroke;
use crate::session::Session;
use xkeysym::key;

pub fn fold(session: &mut Session, selector: &Selector, is_open: bool) -> Result<()> {
    let tree = widgets_to_reach(session, selector)?;
    let mut path = tree.path_to(selector.find(&tree)?).unwrap_or_default();
    // A cell or a caption stands for its row, or for the expander that it names.
    let is_row = |it: &&Widget| matches!(it.role, Role::Row | Role::Item);
    let is_caption = |it: &&Widget| it.expanded.is_some() && it.label == path[path.len() - 1].label;
    let level = path.iter().rposition(is_row).or_else(|| path.iter().rposition(is_caption));
    path.truncate(level.map_or(path.len(), |level| level + 1));
    let trail = Trail::new(&path, selector);
    match path[path.len() - 1].expanded {
        None => return Err(trail.failure("has nothing to expand or collapse")),
        Some(state) if state == is_open => return Ok(()),
        Some(_) => {}
    }
    let is_done = |session: &mut Session| {
        visit(session, &trail, |_, path| {
            Ok(path[path.len() - 1].expanded.unwrap_or(false) == is_open)
        })
    };
    let caption =
        path[path.len() - 1].children.iter().find(|it| matches!(it.role, Role::Cell | Role::Label));
    let on_caption = aim_to_click(session, &[&path[..], caption.as_slice()].concat(), &trail.name)?;
    let expander = visit(session, &trail, |session, path| {
        expander_of(path)
            .map(|point| uncover(session, path[2].window, &[point], &trail.name))
            .transpose()
    })?;
    click_at(session, expander.unwrap_or(on_caption))?;
    // A row with no expander has been selected instead, and takes one of these keys.
    let keys = if is_open { [key::plus, key::Right] } else { [key::minus, key::Left] };
    for keysym in keys.into_iter().filter(|_| expander.is_none() && is_row(&path[path.len() - 1])) {
        if !is_done(session)? {
            session.keys(Stroke::Click, &[Chord { keysym, modifiers: Modifiers::NONE }])?;
        }
    }
    match is_done(session)? {
        true => Ok(()),
        false => Err(trail.failure(if is_open { "did not expand" } else { "did not collapse" })),
    }
}

fn expander_of(path: &[&Widget]) -> Option<Point> {
    let (row, above) = path.split_last()?;
    let point = Point::new(row.rect.x + row.quirks.expander?, visible_rect(path)?.centre().y);
    visible_rect(above)?.contains(point).then_some(point)
}
