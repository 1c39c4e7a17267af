//! Finds the point at which a click reaches a widget and nothing else.

use super::Player;
use crate::desktop::TopLevel;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::script::{Place, Target};
use crate::widgets::{Role, Selector, Widget};
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, StackMode};

/// The part of the last widget of `path` that its ancestors do not clip.
pub fn visible_rect(path: &[&Widget]) -> Option<Rect> {
    let mut rects = path.iter().filter(|widget| widget.role != Role::App).map(|widget| widget.rect);
    let first = rects.next()?;
    rects.try_fold(first, Rect::intersection)
}

/// The centre, and then points ever farther from it.
fn candidates(area: Rect) -> Vec<Point> {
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

fn acts_on_click(widget: &Widget) -> bool {
    matches!(widget.role, Role::Button | Role::CheckBox | Role::Radio | Role::MenuItem | Role::Tab)
}

/// Where other widgets of the same window might take the click: those beside the path that overlap
/// its end, and buttons inside a target that is no button itself.
fn rivals(path: &[&Widget], area: Rect) -> Vec<Rect> {
    let siblings = path
        .windows(2)
        .skip(2)
        .flat_map(|pair| pair[0].children.iter().filter(|it| !std::ptr::eq(*it, pair[1])));
    let target =
        path.last().filter(|target| !acts_on_click(target) && target.role != Role::ComboBox);
    let inside =
        target.into_iter().flat_map(|target| target.walk()).filter(|widget| acts_on_click(widget));
    siblings.chain(inside).filter_map(|rival| rival.rect.intersection(area)).collect()
}

fn top_level_at(top_levels: &[TopLevel], point: Point) -> Option<&TopLevel> {
    top_levels.iter().rfind(|top| top.frame_rect.contains(point))
}

impl Player<'_> {
    /// `must_be_enabled` is for input that an insensitive widget would ignore.
    pub fn aim(&mut self, target: &Target, must_be_enabled: bool) -> Result<Point> {
        let tree = self.widgets_for(&target.widget)?;
        self.with_path(&tree, target, |player, path| {
            let widget = path.last().copied().unwrap_or(&tree);
            if must_be_enabled && !widget.enabled {
                return Err(Error::Failed(format!("`{}` is insensitive", target.widget)));
            }
            match target.place {
                Place::Offset(offset) => Ok(widget.rect.origin().moved(offset.x, offset.y)),
                _ => player.aim_at(path, &target.widget),
            }
        })
    }

    /// `path` leads from the desktop to the widget. Its window is raised if others cover it.
    pub fn aim_at(&mut self, path: &[&Widget], selector: &Selector) -> Result<Point> {
        let out_of_view = || {
            Error::Failed(format!("`{selector}` is out of view: scrolled away, or off the screen"))
        };
        let area = visible_rect(path).ok_or_else(out_of_view)?;
        let Some(window) = path.get(2).map(|top| top.window) else { return Ok(area.centre()) };
        let rivals = rivals(path, area);
        let mut points = candidates(area);
        if points.iter().any(|&point| rivals.iter().all(|rival| !rival.contains(point))) {
            points.retain(|&point| rivals.iter().all(|rival| !rival.contains(point)));
        }
        let mut cover = None;
        for is_raised in [false, true] {
            let top_levels = self.desktop.display.top_levels()?;
            let is_open = |point: &&Point| {
                top_level_at(&top_levels, **point).is_none_or(|top| top.client == window)
            };
            if let Some(&point) = points.iter().find(is_open) {
                return Ok(point);
            }
            cover = top_level_at(&top_levels, points[0]).cloned();
            if is_raised || cover.as_ref().is_some_and(|cover| cover.is_override_redirect) {
                break;
            }
            self.desktop.display.x.configure_window(
                window,
                &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE),
            )?;
            self.desktop.settle()?;
            self.desktop.pause()?;
        }
        let title = self
            .desktop
            .display
            .titles(&Vec::from_iter(cover.as_ref().map(|it| it.client)))?
            .concat();
        Err(Error::Failed(match cover.is_some_and(|cover| cover.is_override_redirect) {
            true => format!("`{selector}` is covered by an open menu or pop-up"),
            false => {
                format!("`{selector}` is covered by the window \"{title}\", which stays on top")
            }
        }))
    }
}
