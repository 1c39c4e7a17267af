//! Looks for the target of an input where a person would: behind the overflow of a bar, and along a
//! list that has widgets only for the rows in view.

use super::aim::{uncover, visible_rect};
use super::trail::Trail;
use crate::base::error::Result;
use crate::model::{Selector, Widget};
use crate::session::Session;
use crate::toolkits::Reach;

/// In each direction, so that a list that loads ever more rows ends the search too.
const MOST_VIEWS: usize = 2000;

/// All that is showing, and what `selector` names if a person could get at it.
pub fn widgets_to_reach(session: &mut Session, selector: &Selector) -> Result<Widget> {
    let tree = session.widgets_for(selector)?;
    let is_found = |tree: &Widget| !selector.find_all(tree).is_empty();
    if is_found(&tree) {
        return Ok(tree);
    }
    let scope = selector.ends_in_label().then_some(&tree);
    Ok(search(session, &tree, scope, is_found)?.unwrap_or(tree))
}

/// A tree in which `is_found`, if there is one. Only the lists in `scope`, a part of `tree`, are
/// scrolled.
pub fn search(
    session: &mut Session,
    tree: &Widget,
    scope: Option<&Widget>,
    is_found: impl Fn(&Widget) -> bool,
) -> Result<Option<Widget>> {
    let wider = session.widgets_within(Reach::OVERFLOW)?;
    if is_found(&wider) {
        return Ok(Some(wider));
    }
    let lists = scope.into_iter().flat_map(Widget::walk).filter(|it| it.quirks.builds_rows_in_view);
    for list in lists {
        let path = tree.path_to(list).unwrap_or_default();
        let Some(view) = visible_rect(&path).filter(|_| list.enabled) else { continue };
        // A list that is covered is not the one that was meant.
        let Ok(point) = uncover(session, path[2].window, &[view.centre()], "") else { continue };
        session.move_to(point)?;
        for button in [5, 4] {
            let found =
                leaf_through(session, &Trail::new(&path, ""), rows_of(list), button, &is_found)?;
            if found.is_some() {
                return Ok(found);
            }
        }
    }
    Ok(None)
}

/// All that each row says, and its height on the screen.
fn rows_of(list: &Widget) -> Vec<(String, i32)> {
    let text = |row: &Widget| row.walk().map(|it| it.label.as_str()).collect();
    let rows = list.children.iter().filter(|row| row.role != crate::model::Role::Header);
    rows.map(|row| (text(row), row.rect.y)).collect()
}

/// Turns the wheel to one end, ever faster while each view still shares most rows with the last.
fn leaf_through(
    session: &mut Session,
    list: &Trail,
    mut before: Vec<(String, i32)>,
    button: u8,
    is_found: &impl Fn(&Widget) -> bool,
) -> Result<Option<Widget>> {
    let mut notches = 1;
    for view in 0..MOST_VIEWS {
        // A quick run of notches would send some lists coasting past rows.
        for _ in 0..notches {
            session.turn_wheel(button, 1)?;
            session.pause()?;
        }
        let tree = session.widgets()?;
        if is_found(&tree) {
            return Ok(Some(tree));
        }
        let rows = list.follow(&tree).map(|path| rows_of(path[path.len() - 1])).unwrap_or_default();
        if rows == before && view > 0 {
            break;
        }
        let kept = rows.iter().filter(|row| before.iter().any(|it| it.0 == row.0)).count();
        if 3 * kept > 2 * rows.len() && view > 0 {
            notches = (notches * 2).min(64);
        }
        before = rows;
    }
    Ok(None)
}
