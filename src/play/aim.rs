//! Finds the point at which a click reaches a widget and nothing else.

use super::components::with_path;
use super::landing::land;
use super::overflow::bring_out;
use super::scroll::{scroll_to, view_of};
use super::search::widgets_to_reach;
use super::trail::visit;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::desktop::TopLevel;
use crate::model::{Role, Widget};
use crate::script::{Anchor, Target};
use crate::session::Session;
use std::fmt::Display;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, StackMode, Window};

/// The part of the last widget of `path` that its ancestors do not clip.
pub fn visible_rect(path: &[&Widget]) -> Option<Rect> {
    let ancestors = path.windows(2).filter(|pair| pair[0].role != Role::App);
    ancestors.map(|pair| view_of(pair[0], pair[1])).try_fold(path.last()?.rect, Rect::intersection)
}

/// The centre, and then points ever farther from it.
pub fn candidates(area: Rect) -> Vec<Point> {
    const STEPS: i32 = 16;
    let along = |start: i32, length: i32, step: i32| start + (length - 1) * step / STEPS;
    let steps = (0..=STEPS).flat_map(|x| (0..=STEPS).map(move |y| (x, y)));
    let mut steps: Vec<_> = steps.collect();
    steps.sort_by_key(|(x, y)| (x - STEPS / 2).pow(2) + (y - STEPS / 2).pow(2));
    let grid = steps
        .into_iter()
        .map(|(x, y)| Point::new(along(area.x, area.width, x), along(area.y, area.height, y)));
    std::iter::once(area.centre()).chain(grid).collect()
}

/// Where other widgets of the same window might take the click: those beside the path that overlap
/// its end, and buttons or check marks inside a target that is no button itself.
fn rivals(path: &[&Widget], area: Rect) -> Vec<Rect> {
    let siblings = path
        .windows(2)
        .skip(2)
        // A drawn part or a spot is no child, and is meant wherever it lies.
        .filter(|pair| pair[0].children.iter().any(|it| std::ptr::eq(it, pair[1])))
        .flat_map(|pair| pair[0].children.iter().filter(|it| !std::ptr::eq(*it, pair[1])));
    let target =
        path.last().filter(|target| !target.acts_on_click() && target.role != Role::ComboBox);
    let is_mark =
        |it: &Widget| it.role == Role::Cell && it.checked.is_some() && it.label.is_empty();
    let inside = target.into_iter().flat_map(|target| target.walk());
    let inside = inside.filter(|widget| widget.acts_on_click() || is_mark(widget));
    siblings.chain(inside).filter_map(|rival| rival.rect.intersection(area)).collect()
}

fn top_level_at(top_levels: &[TopLevel], point: Point) -> Option<&TopLevel> {
    top_levels.iter().rfind(|top| top.frame_rect.contains(point))
}

fn require_enabled(path: &[&Widget], name: &str) -> Result<()> {
    match path.last().is_none_or(|widget| widget.enabled) {
        true => Ok(()),
        false => Err(Error::Failed(format!("`{name}` is insensitive"))),
    }
}

/// `must_be_enabled` is for input that must reach the widget, and that an insensitive one would ignore.
pub fn aim(session: &mut Session, target: &Target, must_be_enabled: bool) -> Result<Point> {
    let (tree, name) = (widgets_to_reach(session, &target.widget)?, target.widget.to_string());
    with_path(session, &tree, target, |session, path| {
        if must_be_enabled {
            require_enabled(path, &name)?;
        }
        let rect = path[path.len() - 1].rect;
        match target.place {
            Anchor::Offset(offset) => match rect.origin().moved(offset.x, offset.y) {
                point if (rect.contains(point) || rect.is_empty()) && !target.is_part() => {
                    approach(session, path, Some(offset), &name, must_be_enabled)
                }
                point => Ok(point),
            },
            _ if target.is_part() => match aim_at(session, path, &name)? {
                point if must_be_enabled => land(session, path, point, &name),
                point => Ok(point),
            },
            _ => approach(session, path, None, &name, must_be_enabled),
        }
    })
}

/// The point at which to click the last widget of `path`, which must be sensitive.
pub fn aim_to_click(session: &mut Session, path: &[&Widget], name: &str) -> Result<Point> {
    require_enabled(path, name)?;
    approach(session, path, None, name, true)
}

/// Scrolls the widget, or the point at `offset` in it, into view, and aims there.
fn approach(
    session: &mut Session,
    path: &[&Widget],
    offset: Option<Point>,
    name: &str,
    must_land: bool,
) -> Result<Point> {
    let aim = |session: &mut Session, path: &[&Widget]| {
        let corner = path[path.len() - 1].rect.origin();
        let spot = offset.map(|it| Rect::new(corner.x + it.x, corner.y + it.y, 1, 1));
        let spot = spot.map(|rect| Widget { rect, ..Widget::default() });
        let path = [path, spot.as_ref().as_slice()].concat();
        let point = aim_at(session, &path, name)?;
        if must_land { land(session, &path, point, name) } else { Ok(point) }
    };
    let scroll_and_aim =
        |session: &mut Session, path: &[&Widget]| match scroll_to(session, path, offset, name)? {
            Some(trail) => visit(session, &trail, aim),
            None => aim(session, path),
        };
    match bring_out(session, path, name)? {
        Some(trail) => visit(session, &trail, scroll_and_aim),
        None => scroll_and_aim(session, path),
    }
}

/// `path` leads from the desktop to the widget. Its window is raised if others cover it.
pub fn aim_at(session: &mut Session, path: &[&Widget], name: impl Display) -> Result<Point> {
    let area = visible_rect(path).ok_or_else(|| {
        Error::Failed(format!(
            "`{name}` is out of view: off the screen, or where no scrolling reaches"
        ))
    })?;
    let Some(window) = path.get(2).map(|top| top.window).filter(|&window| window != 0) else {
        return Ok(area.centre());
    };
    if let Some(cover) = path.windows(2).skip(2).find_map(|it| it[0].cover_of(it[1], area)) {
        return Err(Error::Failed(format!("`{name}` is covered by a {}", cover.summary())));
    }
    let rivals = rivals(path, area);
    let mut points = candidates(area);
    if points.iter().any(|&point| rivals.iter().all(|rival| !rival.contains(point))) {
        points.retain(|&point| rivals.iter().all(|rival| !rival.contains(point)));
    }
    uncover(session, window, &points, name)
}

/// The first of `points` at which nothing lies over `window`.
pub fn uncover(
    session: &mut Session,
    window: Window,
    points: &[Point],
    name: impl Display,
) -> Result<Point> {
    let (mut has_raised, mut has_moved) = (false, false);
    let cover = loop {
        let top_levels = session.display().top_levels()?;
        // A tray's icon, or any other embedded window, lies in a frame that is not its own.
        let is_own = top_levels.iter().any(|top| top.client == window);
        let frame = if is_own { None } else { session.display().frame_of(window)? };
        let is_other = |top: &&TopLevel| top.client != window && Some(top.frame) != frame;
        let cover_of = |point| top_level_at(&top_levels, point).filter(is_other);
        let open = points.iter().find(|&&point| cover_of(point).is_none());
        let (None, Some(cover)) = (open, cover_of(points[0])) else {
            return Ok(*open.unwrap_or(&points[0]));
        };
        let has_tried = if cover.is_override_redirect { &mut has_moved } else { &mut has_raised };
        if std::mem::replace(has_tried, true) {
            break cover.clone();
        }
        if cover.is_override_redirect {
            // A tooltip goes when the pointer comes.
            session.travel(points[0])?;
        } else {
            let raise = ConfigureWindowAux::new().stack_mode(StackMode::ABOVE);
            session.display().x.configure_window(window, &raise)?;
            session.settle()?;
        }
        session.pause()?;
    };
    let title = session.display().titles(&[cover.client])?.concat();
    Err(Error::Failed(match cover.is_override_redirect {
        true => format!("`{name}` is covered by an open menu or pop-up"),
        false => format!("`{name}` is covered by the window \"{title}\", which stays on top"),
    }))
}
