//! Makes sure that a click will reach the widget that it is meant for.

use super::aim::{candidates, visible_rect};
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::model::{Role, Widget};
use crate::session::Session;
use crate::toolkits::{self, Click};

/// Of the further points that are tried where another widget lies over the first, every so many.
const SPACING: usize = 7;

/// `first`, or another point of the last widget of `path` at which nothing else takes the input.
pub fn land(session: &mut Session, path: &[&Widget], first: Point, name: &str) -> Result<Point> {
    let Some(window) = path.get(2).filter(|window| window.window != 0) else { return Ok(first) };
    let refusal =
        |what: &str| Error::Failed(format!("`{name}` cannot be clicked: {what} takes the input"));
    if session.is_pointer_grabbed(window.handle.pid)? {
        // A menu bar takes input beside its open menu.
        let tops = session.display().top_levels()?;
        let pop_ups = || {
            tops.iter().filter(|top| {
                top.is_override_redirect && top.frame_rect.intersection(path[0].rect).is_some()
            })
        };
        let is_inside = pop_ups().any(|top| top.client == window.window)
            || path.iter().any(|it| matches!(it.role, Role::MenuBar | Role::Menu));
        let is_a_programs = |client| {
            path[0].children.iter().flat_map(|app| &app.children).any(|it| it.window == client)
        };
        if !is_inside && pop_ups().any(|top| is_a_programs(top.client)) {
            return Err(refusal("an open menu or pop-up, which `Key Escape` would close,"));
        }
        if !is_inside && session.is_grab_in_the_way(first)? {
            return Err(refusal("a grab of the pointer for another window"));
        }
    }
    let Some(obstacle) =
        toolkits::in_the_way(session.for_toolkit(), &Click { path, point: first })?
    else {
        return Ok(first);
    };
    let tops = session.display().top_levels()?;
    let is_open = |&point: &Point| {
        tops.iter()
            .rfind(|top| top.frame_rect.contains(point))
            .is_some_and(|top| top.client == window.window)
    };
    let mut others = visible_rect(path).map(candidates).unwrap_or_default();
    others.dedup();
    for point in others.into_iter().skip(1).step_by(SPACING).filter(is_open) {
        if toolkits::in_the_way(session.for_toolkit(), &Click { path, point })?.is_none() {
            return Ok(point);
        }
    }
    Err(refusal(&obstacle))
}
