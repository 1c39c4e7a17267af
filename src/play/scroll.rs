//! Brings a widget into view as a user would: with the wheel, or else by dragging a scroll bar.

use super::aim::{candidates, uncover, visible_rect};
use super::slide::{Axis, drag_along, warping_button};
use super::trail::{Trail, visit};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::model::{Role, Widget};
use crate::session::Session;

/// The most that a scroll bar, or a menu's arrow, takes where the toolkit does not tell of it.
const BAR: i32 = 20;
/// Each try goes all the way that is left, by what the one before achieved.
const MOST_TRIES: usize = 12;

/// From this far the scroll bar is quicker than the wheel.
const FAR_IN_VIEWS: i32 = 30;

#[derive(Clone, Copy)]
enum Means {
    Wheel(Point),
    /// A scroll bar, and the button to drag it with.
    Drag(Rect, u8),
}

fn edges(left: i32, top: i32, right: i32, bottom: i32) -> Rect {
    Rect::new(left, top, right - left, bottom - top)
}

/// Where in `parent` its child `inner` can be reached, if it lies there.
pub fn view_of(parent: &Widget, inner: &Widget) -> Rect {
    let all = parent.rect;
    let content = || {
        let rects = parent.children.iter().map(|it| it.rect).filter(|it| !it.is_empty());
        rects.fold(all, Rect::union)
    };
    if parent.role == Role::Menu && inner.role == Role::MenuItem && content().height > all.height {
        return edges(all.x, all.y + BAR, all.right(), all.bottom() - BAR);
    }
    if !matches!(inner.role, Role::Row | Role::Item) {
        return all;
    }
    if let Some(viewport) = parent.quirks.viewport {
        return viewport.moved(all.x, all.y);
    }
    let headers = parent.children.iter().take_while(|it| it.role == Role::Header);
    let top = headers.map(|header| header.rect.bottom()).fold(all.y, i32::max);
    let has_bars = parent.quirks.hides_scroll_bars && content().width > all.width;
    let bar = if has_bars { BAR } else { 0 };
    edges(all.x, top, all.right() - bar, all.bottom() - bar)
}

/// What keeps a widget out of view.
struct Obstacle {
    /// The index in the path of the ancestor that clips it.
    level: usize,
    axis: Axis,
    /// From the middle of that ancestor's view to the widget.
    distance: i32,
}

/// The innermost ancestor that hides more than half of `target`.
fn obstacle(path: &[&Widget], mut target: Rect) -> Option<Obstacle> {
    for level in (2..path.len().saturating_sub(1)).rev() {
        let view = view_of(path[level], path[level + 1]);
        for axis in [Axis::Vertical, Axis::Horizontal] {
            let ((start, length), (view_start, view_length)) = (axis.span(target), axis.span(view));
            let shown = (start + length).min(view_start + view_length) - start.max(view_start);
            if 2 * shown < length.min(view_length) {
                let distance = axis.of(target.centre()) - axis.of(view.centre());
                return Some(Obstacle { level, axis, distance });
            }
        }
        target = target.intersection(view)?;
    }
    None
}

/// The part that is to be seen: all of the widget, or one point of it.
fn wanted(path: &[&Widget], offset: Option<Point>) -> Rect {
    let rect = path[path.len() - 1].rect;
    offset.map_or(rect, |offset| Rect::new(rect.x + offset.x, rect.y + offset.y, 1, 1))
}

fn scrolls(widget: &Widget) -> bool {
    matches!(widget.role, Role::ScrollPane | Role::List | Role::Table | Role::Menu | Role::Text)
}

/// The index in `path` of what scrolls the view at `level`.
fn scroller(path: &[&Widget], level: usize) -> Option<usize> {
    let nearby = || (level.saturating_sub(2)..=level).rev();
    let pane = nearby().find(|&at| path[at].role == Role::ScrollPane);
    let own = Some(level).filter(|&at| scrolls(path[at]));
    pane.filter(|&at| own.is_none() || at + 1 >= level).or(own)
}

/// A point past which nothing will scroll that the wheel would change.
fn quiet_point(path: &[&Widget], level: usize, axis: Axis) -> Option<Point> {
    let view =
        visible_rect(&path[..=level])?.intersection(view_of(path[level], path[level + 1]))?;
    let takes_wheel = |it: &&Widget| {
        matches!(it.role, Role::Slider | Role::SpinBox | Role::ComboBox | Role::TabList)
            || (scrolls(it) && it.role != Role::List)
    };
    let touchy: Vec<_> = path[level].walk().skip(1).filter(takes_wheel).collect();
    candidates(view).into_iter().find(|&point| {
        touchy.iter().all(|it| !it.rect.contains(axis.with(point, axis.of(it.rect.centre()))))
    })
}

/// The scroll bar of the last widget of `path`: one of its own, or else one that runs along its side.
fn bar_of<'a>(path: &[&'a Widget], axis: Axis) -> Option<(&'a Widget, Rect)> {
    const GAP: i32 = 8;
    let [.., parent, pane] = *path else { return None };
    let is_bar = |it: &&Widget| it.role == Role::ScrollBar && Axis::along(it.rect) == axis;
    let mut near =
        pane.children.iter().flat_map(|child| [child].into_iter().chain(&child.children));
    if let Some(bar) = near.find(is_bar) {
        return Some((bar, bar.rect.intersection(visible_rect(path)?)?));
    }
    let all = pane.rect;
    let around = edges(all.x - GAP, all.y - GAP, all.right() + GAP, all.bottom() + GAP);
    let is_beside = |it: &&Widget| {
        it.rect
            .intersection(around)
            .is_some_and(|shared| 2 * axis.span(shared).1 > axis.span(all).1)
    };
    let bar = parent.children.iter().filter(is_bar).find(is_beside)?;
    Some((bar, bar.rect.intersection(visible_rect(&path[..path.len() - 1])?)?))
}

/// None if nothing needed to move; otherwise `path` is out of date, and the trail leads to the
/// widget. `offset` is the point of it that matters.
pub fn scroll_to(
    session: &mut Session,
    path: &[&Widget],
    offset: Option<Point>,
    name: &str,
) -> Result<Option<Trail>> {
    const DEEPEST_NESTING: usize = 6;
    let can_scroll = |path: &[&Widget]| {
        obstacle(path, wanted(path, offset)).filter(|it| scroller(path, it.level).is_some())
    };
    let Some(first) = can_scroll(path).filter(|_| session.held_button().is_none()) else {
        return Ok(None);
    };
    let (trail, label) = (Trail::new(path, name), &path[path.len() - 1].label);
    let mut has_moved = scroll_one(session, path, &first, &trail, offset)?;
    for _ in 0..DEEPEST_NESTING {
        has_moved = has_moved
            && visit(session, &trail, |session, path| match can_scroll(path) {
                // GTK 4 gives the widget of a row that has left the view to another row.
                _ if path[path.len() - 1].label != *label => {
                    Err(trail.failure("changed while it was scrolled into view"))
                }
                Some(next) => scroll_one(session, path, &next, &trail, offset),
                None => Ok(false),
            })?;
    }
    Ok(Some(trail))
}

/// A view that coasts on would move the target from under the pointer, or take a click as a brake.
fn let_rest(session: &mut Session, trail: &Trail) -> Result<()> {
    let place =
        |session: &mut Session| visit(session, trail, |_, path| Ok(path[path.len() - 1].rect));
    let mut last = place(session)?;
    for _ in 0..MOST_TRIES {
        session.pause()?;
        if std::mem::replace(&mut last, place(session)?) == last {
            break;
        }
    }
    Ok(())
}

/// Works on one obstacle, and says whether anything moved.
fn scroll_one(
    session: &mut Session,
    path: &[&Widget],
    &Obstacle { level, axis, distance }: &Obstacle,
    trail: &Trail,
    offset: Option<Point>,
) -> Result<bool> {
    let Some(pane) = scroller(path, level) else { return Ok(false) };
    if scroll_to(session, &path[..=pane], None, &trail.name)?.is_some() {
        return Ok(true);
    }
    // The distance that is left, which is 0 once this obstacle is out of the way.
    let mut look = |session: &mut Session| {
        visit(session, trail, |_, path| {
            let next = obstacle(path, wanted(path, offset));
            Ok(next.filter(|it| it.level == level && it.axis == axis).map_or(0, |it| it.distance))
        })
    };
    let bar = bar_of(&path[..=pane], axis);
    let bar_rect = bar.map(|(_, track)| track);
    let window = path[2].window;
    let is_far = distance.abs() > FAR_IN_VIEWS * axis.span(path[level].rect).1;
    let bar = bar.map(|(bar, track)| Means::Drag(track, warping_button(bar)));
    let wheel = quiet_point(path, level, axis).into_iter().chain(bar_rect.map(Rect::centre));
    for means in bar.filter(|_| is_far).into_iter().chain(wheel.map(Means::Wheel)).chain(bar) {
        let left = match means {
            Means::Wheel(point) => {
                let point = uncover(session, window, &[point], &trail.name)?;
                session.move_to(point)?;
                wheel_until(session, axis, distance, &mut look)?
            }
            Means::Drag(track, button) => {
                uncover(session, window, &[track.centre()], &trail.name)?;
                drag_along(session, track, button, &mut |session| look(session).map(f64::from))?;
                look(session)?
            }
        };
        if left != distance {
            let_rest(session, trail)?;
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the distance that is left.
fn wheel_until(
    session: &mut Session,
    axis: Axis,
    mut distance: i32,
    look: &mut impl FnMut(&mut Session) -> Result<i32>,
) -> Result<i32> {
    let (mut notches, mut is_mirrored, mut has_moved) = (1, false, false);
    for _ in 0..MOST_TRIES {
        let backwards = if axis == Axis::Vertical { 4 } else { 6 };
        session.turn_wheel(backwards + u8::from((distance > 0) != is_mirrored), notches)?;
        session.pause()?;
        let before = std::mem::replace(&mut distance, look(session)?);
        // A right-to-left view may turn the wheel round too.
        let is_no_nearer = distance.signum() == before.signum() && distance.abs() >= before.abs();
        if is_no_nearer && axis == Axis::Horizontal && !has_moved && !is_mirrored {
            is_mirrored = true;
            continue;
        }
        if distance == 0 || distance == before {
            break;
        }
        has_moved = true;
        let ratio = f64::from(distance) / f64::from(before - distance);
        notches = (f64::from(notches) * ratio.abs()).round().max(1.0) as u32;
    }
    Ok(distance)
}
