//! Pointer commands that aim at a widget.

use super::aim::aim;
use super::components::slider_end;
use super::scroll::scroll_to;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::desktop::BEAT;
use crate::model::Modifiers;
use crate::script::{Anchor, Direction, DragEnd, Stroke, Target};
use crate::session::Session;
use std::time::Duration;

/// A toolkit may keep its grab while the icon melts or flies back.
const DROP_EFFECT: Duration = Duration::from_millis(500);

pub fn hover(session: &mut Session, target: &Target) -> Result<()> {
    let point = aim(session, target, false)?;
    session.move_to(point)
}

pub fn click(
    session: &mut Session,
    target: &Target,
    modifiers: Modifiers,
    button: u8,
    count: u32,
) -> Result<()> {
    let point = aim(session, target, true)?;
    click_point(session, point, modifiers, button, count)
}

pub fn click_point(
    session: &mut Session,
    point: Point,
    modifiers: Modifiers,
    button: u8,
    count: u32,
) -> Result<()> {
    session.require_on_screen(point)?;
    session.travel(point)?;
    session.button(Stroke::Click, modifiers, button, count)
}

/// A plain click, as part of a larger command.
pub fn click_at(session: &mut Session, point: Point) -> Result<()> {
    session.travel(point)?;
    session.button(Stroke::Click, Modifiers::default(), 1, 1)
}

pub fn scroll(
    session: &mut Session,
    target: &Target,
    modifiers: Modifiers,
    direction: Direction,
    notches: u32,
) -> Result<()> {
    let button = match direction {
        Direction::Up => 4,
        Direction::Down => 5,
        Direction::Left => 6,
        Direction::Right => 7,
    };
    click(session, target, modifiers, button, notches)
}

pub fn drag(
    session: &mut Session,
    from: Option<&Target>,
    to: &DragEnd,
    modifiers: Modifiers,
    button: u8,
) -> Result<()> {
    if let Some(from) = from {
        if let DragEnd::Target(target) = to {
            scroll_into_view(session, target)?;
        }
        let start = aim(session, from, true)?;
        session.travel(start)?;
    }
    session.stroke_button(Stroke::Press, modifiers, button, 1)?;
    session.wait(BEAT)?;
    // Only now, since the press may have raised a window or opened a menu.
    let end = match to {
        DragEnd::Target(target) => aim(session, target, false)?,
        DragEnd::By(offset) => session.pointer()?.moved(offset.x, offset.y),
        DragEnd::Root(point) => *point,
        DragEnd::Slider { direction, value } => slider_end(session, *direction, *value)?,
    };
    session.move_to(end)?;
    session.stroke_button(Stroke::Release, modifiers, button, 1)?;
    if matches!(to, DragEnd::Target(_)) {
        session.wait(DROP_EFFECT)?;
    }
    session.pause()
}

/// Nothing is scrolled while a button is down, so the end of a drag is seen to beforehand.
fn scroll_into_view(session: &mut Session, target: &Target) -> Result<()> {
    let tree = session.widgets_reaching(&target.widget)?;
    if let [widget] = target.widget.find_all(&tree)[..] {
        let offset = if let Anchor::Offset(offset) = target.place { Some(offset) } else { None };
        let path = tree.path_to(widget).unwrap_or_default();
        scroll_to(session, &path, offset, &target.widget.to_string())?;
    }
    Ok(())
}
