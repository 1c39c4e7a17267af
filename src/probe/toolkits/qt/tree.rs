//! Walks the showing widgets, each parent before its children.

use super::accessible::{Accessible, QRect, method};
use super::values::{Object, QList};
use crate::mailbox::Answer;
use crate::sys::*;

/// A program's own interfaces must not make the walk endless.
const DEEPEST: usize = 100;

/// The walk through one window.
pub struct Walk<'a, 'b> {
    pub answer: &'a mut Answer<'b>,
    /// The numbers of the first and the last row to describe besides those in view.
    pub extra_rows: [isize; 2],
    corner: [c_int; 2],
    /// Pixels to each of Qt's units.
    scale: f64,
}

pub unsafe fn describe_all(extra_rows: [isize; 2], answer: &mut Answer) -> Option<()> {
    let windows = call!(_ZN15QGuiApplication10allWindowsEv() -> QList);
    windows.items().iter().for_each(|&window| _ = describe_window(window, extra_rows, answer));
    Some(())
}

unsafe fn describe_window(
    window: Object,
    extra_rows: [isize; 2],
    answer: &mut Answer,
) -> Option<()> {
    let is_on_root = call!(_ZNK7QWindow9isVisibleEv(window => Object) -> bool)
        && call!(_ZNK7QWindow10isTopLevelEv(window => Object) -> bool);
    is_on_root.then_some(())?;
    let root = accessible_root(window)?;
    let QRect([left, top, ..]) = root.rect();
    let scale = call!(_ZNK7QWindow16devicePixelRatioEv(window => Object) -> f64);
    let id = call!(_ZNK7QWindow5winIdEv(window => Object) -> usize);
    Walk { answer, extra_rows, corner: [left, top], scale }.visit(root, 0, id)
}

/// The place of this virtual function is found in the table of `QWindow` itself.
unsafe fn accessible_root(window: Object) -> Option<Accessible> {
    /// A table's symbol starts with an offset and the type information.
    const PREFIX: usize = 2;
    const SEARCHED: usize = 24;
    let table = function!(super::library(), _ZTV7QWindow())? as *const usize;
    let plain = function!(super::library(), _ZNK7QWindow14accessibleRootEv())? as usize;
    let place = (0..SEARCHED).find(|place| *table.add(PREFIX + place) == plain)?;
    Accessible::valid(method!(window, place() -> Object))
}

impl Walk<'_, '_> {
    /// In pixels, from the corner of the X window; none for what takes no room.
    pub unsafe fn place(&self, widget: Accessible) -> Option<[c_int; 4]> {
        let QRect([left, top, right, bottom]) = widget.rect();
        let pixel = |unit: c_int, axis: usize| {
            let exact = (f64::from(unit) - f64::from(self.corner[axis])) * self.scale;
            (exact + 0.5f64.copysign(exact)) as c_int
        };
        let [x, y] = [pixel(left, 0), pixel(top, 1)];
        let ends = [pixel(right.saturating_add(1), 0), pixel(bottom.saturating_add(1), 1)];
        (right >= left && bottom >= top)
            .then(|| [x, y, ends[0].saturating_sub(x), ends[1].saturating_sub(y)])
    }

    unsafe fn visit(&mut self, widget: Accessible, depth: usize, window: usize) -> Option<()> {
        let state = Some(widget.state()).filter(|state| state.is_showing() && depth <= DEEPEST)?;
        let mut record = widget.record(depth, state, self.place(widget)?);
        (record.handle, record.window) = (widget.id()? as usize, window);
        record.write(self.answer);
        match (record.role, widget.table()) {
            ("list" | "table", Some(table)) => self.describe_table(widget, table, &record),
            // A menu or a combo box's list has an X window of its own, and is found by that.
            (
                "window" | "panel" | "menubar" | "menu" | "toolbar" | "tablist" | "list" | "table"
                | "row" | "text",
                _,
            ) => widget.children().for_each(|child| _ = self.visit(child, depth + 1, 0)),
            _ => {}
        }
        Some(())
    }
}
