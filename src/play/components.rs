//! QATS's ways to point, in scripts that are not classic: components, sliders and leaving.

use super::aim::visible_rect;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::model::{Role, Widget};
use crate::script::{Anchor, Direction, SliderValue, Target};
use crate::session::Session;
use crate::toolkits;

impl Target {
    /// Whether it means less than its whole widget.
    pub(super) fn is_part(&self) -> bool {
        self.component.is_some() || !matches!(self.place, Anchor::Centre | Anchor::Offset(_))
    }
}

/// What a target means in `root`: the way down to a widget, and that widget or a drawn part of
/// it, which then comes last.
pub fn with_path<T>(
    session: &mut Session,
    root: &Widget,
    target: &Target,
    use_it: impl FnOnce(&mut Session, &[&Widget]) -> Result<T>,
) -> Result<T> {
    let named = target.widget.find(root)?;
    if !target.is_part() {
        return use_it(session, &root.path_to(named).unwrap_or_default());
    }
    let missing = || {
        let component = target.component.map_or("such part", |component| component.word());
        let number = if let Anchor::Instance(number) = target.place {
            format!(" {number}")
        } else {
            String::new()
        };
        Error::Failed(format!("`{}` ({}) shows no {component}{number}", target.widget, named.class))
    };
    let is_numbered_widget =
        target.component.is_none() && matches!(target.place, Anchor::Instance(_));
    let found = toolkits::of(named).component(session.for_toolkit(), named, target)?;
    let found = found
        .filter(|it| !is_numbered_widget && it.drawn.is_none_or(|it| !it.is_empty()))
        .ok_or_else(missing)?;
    let widget = root.walk().find(|widget| widget.handle == found.widget).ok_or_else(missing)?;
    let part =
        found.drawn.map(|rect| Widget { rect, enabled: widget.enabled, ..Widget::default() });
    let mut path = root.path_to(widget).unwrap_or_default();
    path.extend(&part);
    use_it(session, &path)
}

/// Moves just past the widget's edge: the given one, or else the nearest that has room.
pub fn leave(session: &mut Session, target: &Target, direction: Option<Direction>) -> Result<()> {
    let root = session.widgets_for(&target.widget)?;
    let rect =
        with_path(session, &root, target, |_, path| Ok(visible_rect(path).unwrap_or_default()))?;
    let pointer = session.pointer()?;
    if direction.is_none() && !rect.contains(pointer) {
        return Ok(());
    }
    let from = if rect.contains(pointer) { pointer } else { rect.centre() };
    let exits = [
        (Direction::Left, Point { x: rect.x - 2, ..from }),
        (Direction::Right, Point { x: rect.right() + 1, ..from }),
        (Direction::Up, Point { y: rect.y - 2, ..from }),
        (Direction::Down, Point { y: rect.bottom() + 1, ..from }),
    ];
    let open = exits
        .into_iter()
        .filter(|&(way, exit)| direction.is_none_or(|it| it == way) && root.rect.contains(exit));
    match open.min_by_key(|(_, exit)| (exit.x - from.x).abs() + (exit.y - from.y).abs()) {
        Some((_, exit)) => session.move_to(exit),
        None => Err(Error::Failed(format!("the screen has no room beside `{}`", target.widget))),
    }
}

/// Where the slider that is under the pointer must be dragged to.
pub fn slider_end(
    session: &mut Session,
    direction: Direction,
    value: SliderValue,
) -> Result<Point> {
    let (root, pointer) = (session.widgets()?, session.pointer()?);
    let elsewhere =
        || Error::Failed("the pointer is not on the slider of a Motif scale or scroll bar".into());
    let is_under =
        |widget: &&Widget| widget.role == Role::ScrollBar && widget.rect.contains(pointer);
    let widget = root.walk().filter(is_under).last().ok_or_else(elsewhere)?;
    let way = toolkits::of(widget).slider_way(session.for_toolkit(), widget, pointer, value)?;
    let (way, distance) = way.ok_or_else(elsewhere)?;
    if way != direction && distance > 0 {
        return Err(Error::Failed(format!(
            "that value lies {way:?} of the slider, not {direction:?}"
        )));
    }
    let (offset, Rect { width, height, .. }) = (way.offset(distance), root.rect);
    let end = pointer.moved(offset.x, offset.y);
    Ok(Point::new(end.x.clamp(0, width - 1), end.y.clamp(0, height - 1)))
}
