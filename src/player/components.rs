//! QATS's ways to point, in scripts that are not classic: components, sliders and leaving.

use super::Player;
use super::aim::visible_rect;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::motif::{ScrollBar, Tree};
use crate::script::{Direction, Place, SliderValue, Target};
use crate::widgets::{Handle, Role, Widget};

impl Target {
    /// Whether it means less than its whole widget.
    pub(super) fn is_part(&self) -> bool {
        self.component.is_some() || !matches!(self.place, Place::Centre | Place::Offset(_))
    }
}

impl Player<'_> {
    fn motif_tree(&mut self, widget: &Widget) -> Result<Option<(Tree, usize)>> {
        let Handle::Xt { pid, address } = widget.handle else { return Ok(None) };
        let tree = Tree::read(&mut self.desktop, pid, &[])?;
        Ok(tree.and_then(|tree| tree.at_address(address).map(|node| (tree, node))))
    }

    /// What a target means in `root`: the way down to a widget, and that widget or a drawn part of
    /// it, which then comes last.
    pub(super) fn with_path<T>(
        &mut self,
        root: &Widget,
        target: &Target,
        use_it: impl FnOnce(&mut Self, &[&Widget]) -> Result<T>,
    ) -> Result<T> {
        let named = target.widget.find(root)?;
        if !target.is_part() {
            return use_it(self, &root.path_to(named).unwrap_or_default());
        }
        let missing = || {
            let component = target.component.map_or("such part", |component| component.word());
            let number = if let Place::Instance(number) = target.place {
                format!(" {number}")
            } else {
                String::new()
            };
            Error::Failed(format!(
                "`{}` ({}) shows no {component}{number}",
                target.widget, named.class
            ))
        };
        let is_numbered_widget =
            target.component.is_none() && matches!(target.place, Place::Instance(_));
        let (tree, node) =
            self.motif_tree(named)?.filter(|_| !is_numbered_widget).ok_or_else(missing)?;
        let region = tree.locate(&mut self.desktop, node, target.component, target.place)?;
        let region =
            region.filter(|it| it.part.is_none_or(|part| !part.is_empty())).ok_or_else(missing)?;
        let handle = Handle::Xt { pid: tree.pid, address: tree.nodes[region.node].address };
        let widget = root.walk().find(|widget| widget.handle == handle).ok_or_else(missing)?;
        let part =
            region.part.map(|rect| Widget { rect, enabled: widget.enabled, ..Widget::default() });
        let mut path = root.path_to(widget).unwrap_or_default();
        path.extend(&part);
        use_it(self, &path)
    }

    /// Moves just past the widget's edge: the given one, or else the nearest that has room.
    pub(super) fn leave(&mut self, target: &Target, direction: Option<Direction>) -> Result<()> {
        let root = self.widgets_for(&target.widget)?;
        let rect =
            self.with_path(&root, target, |_, path| Ok(visible_rect(path).unwrap_or_default()))?;
        let pointer = self.desktop.pointer()?;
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
        let open = exits.into_iter().filter(|&(way, exit)| {
            direction.is_none_or(|it| it == way) && root.rect.contains(exit)
        });
        match open.min_by_key(|(_, exit)| (exit.x - from.x).abs() + (exit.y - from.y).abs()) {
            Some((_, exit)) => self.move_to(exit),
            None => {
                Err(Error::Failed(format!("the screen has no room beside `{}`", target.widget)))
            }
        }
    }

    /// Where the slider that is under the pointer must be dragged to.
    pub(super) fn slider_end(&mut self, direction: Direction, value: SliderValue) -> Result<Point> {
        let (root, pointer) = (self.widgets()?, self.desktop.pointer()?);
        let elsewhere = || {
            Error::Failed("the pointer is not on the slider of a Motif scale or scroll bar".into())
        };
        let is_under =
            |widget: &&Widget| widget.role == Role::ScrollBar && widget.rect.contains(pointer);
        let widget = root.walk().filter(is_under).last().ok_or_else(elsewhere)?;
        let (tree, node) = self.motif_tree(widget)?.ok_or_else(elsewhere)?;
        let bar = ScrollBar::of(&tree, node)
            .filter(|bar| bar.parts()[0].1.contains(pointer))
            .ok_or_else(elsewhere)?;
        let decimals = bar.scale(&tree).and_then(|scale| tree.nodes[scale].number("decimalPoints"));
        let value = match value {
            SliderValue::Number(number) => {
                SliderValue::Number(number * 10f64.powi(decimals.unwrap_or(0) as i32))
            }
            end => end,
        };
        let (way, distance) = bar.way_to(&tree, value);
        if way != direction && distance > 0 {
            return Err(Error::Failed(format!(
                "that value lies {way:?} of the slider, not {direction:?}"
            )));
        }
        let (offset, Rect { width, height, .. }) = (way.offset(distance), root.rect);
        let end = pointer.moved(offset.x, offset.y);
        Ok(Point::new(end.x.clamp(0, width - 1), end.y.clamp(0, height - 1)))
    }
}
