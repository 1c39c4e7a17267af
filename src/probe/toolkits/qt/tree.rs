//! Walks the showing widgets, each parent before its children.
//!
//! Its `unsafe` relies on `allWindows` listing only living windows, and on subclasses keeping the
//! place of `accessibleRoot`.

use super::accessible::{Accessible, QRect, method};
use super::quick;
use super::values::{Object, QList, QString};
use crate::mailbox::Answer;
use crate::sys::*;
use crate::toolkits::Role;
use crate::toolkits::record::{Extent, Record};

/// A program's own interfaces must not make the walk endless.
const DEEPEST: usize = 100;

/// The walk through one window.
pub struct Walk<'a, 'b> {
    pub answer: &'a mut Answer<'b>,
    pub extent: Extent,
    corner: [c_int; 2],
    /// Pixels to each of Qt's units.
    pub scale: f64,
}

pub unsafe fn describe_all(extent: Extent, answer: &mut Answer) -> Option<()> {
    let windows = call!(_ZN15QGuiApplication10allWindowsEv() -> QList);
    windows.items().iter().for_each(|&window| _ = describe_window(window, extent, answer));
    Some(())
}

unsafe fn describe_window(window: Object, extent: Extent, answer: &mut Answer) -> Option<()> {
    let is_on_root = call!(_ZNK7QWindow9isVisibleEv(window => Object) -> bool)
        && call!(_ZNK7QWindow10isTopLevelEv(window => Object) -> bool);
    is_on_root.then_some(())?;
    let root = accessible_root(window)?;
    let QRect([left, top, ..]) = root.rect();
    let scale = call!(_ZNK7QWindow16devicePixelRatioEv(window => Object) -> f64);
    let id = call!(_ZNK7QWindow5winIdEv(window => Object) -> usize);
    Walk { answer, extent, corner: [left, top], scale }.visit(root, 0, id)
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
        self.in_pixels(widget.rect())
    }

    fn in_pixels(&self, QRect([left, top, right, bottom]): QRect) -> Option<[c_int; 4]> {
        let pixel = |unit: c_int, axis: usize| {
            let exact = (f64::from(unit) - f64::from(self.corner[axis])) * self.scale;
            (exact + 0.5f64.copysign(exact)) as c_int
        };
        let [x, y] = [pixel(left, 0), pixel(top, 1)];
        let ends = [pixel(right.saturating_add(1), 0), pixel(bottom.saturating_add(1), 1)];
        (right >= left && bottom >= top)
            .then(|| [x, y, ends[0].saturating_sub(x), ends[1].saturating_sub(y)])
    }

    pub unsafe fn visit(&mut self, widget: Accessible, depth: usize, window: usize) -> Option<()> {
        let state = Some(widget.state()).filter(|state| state.is_showing() && depth <= DEEPEST)?;
        let mut record = widget.record(depth, state, self.place(widget)?);
        (record.handle, record.window) = (widget.id()? as usize, window);
        self.answer.record(&record);
        match (record.role, widget.table()) {
            (Role::List | Role::Table, Some(table)) => self.describe_table(widget, table, &record),
            // A menu or a combo box's list has an X window of its own, and is found by that.
            (
                Role::Window
                | Role::Panel
                | Role::MenuBar
                | Role::Menu
                | Role::ToolBar
                | Role::TabList
                | Role::List
                | Role::Table
                | Role::Row
                | Role::Text,
                _,
            ) => self.visit_children(widget, &record),
            _ => {}
        }
        // A menu bar lists its entries, but not the button for those that do not fit.
        if record.role == Role::MenuBar {
            widget.parts(c"QToolButton").for_each(|button| _ = self.visit(button, depth + 1, 0));
        }
        Some(())
    }

    unsafe fn visit_children(&mut self, widget: Accessible, own: &Record<QString>) {
        let (depth, mut last_view) = (own.depth + 1, None);
        for child in widget.children() {
            if let Some(rect) = widget.rect_of_action(child) {
                self.visit_action(child, rect, own);
                continue;
            }
            let view = quick::view_around(child, widget);
            let is_new = core::mem::replace(&mut last_view, view) != view;
            if let Some(record) =
                view.filter(|_| is_new).and_then(|it| quick::view_record(it, depth, self.scale))
            {
                self.answer.record(&record);
            }
            let is_showing = self.visit(child, depth + usize::from(view.is_some()), 0).is_some();
            if !is_showing {
                self.visit_overflowed(child, own);
            }
        }
    }

    unsafe fn visit_action(
        &mut self,
        action: Accessible,
        rect: QRect,
        menu: &Record<QString>,
    ) -> Option<()> {
        let mut record = action.record(menu.depth + 1, action.state(), self.in_pixels(rect)?);
        // The same action in another menu is another widget.
        record.handle = action.id()? as usize | (menu.handle & 0xff_ffff) << 32;
        self.answer.record(&record);
        Some(())
    }

    /// Qt hides what a bar has no room for, and does not tell it from what the program has hidden.
    unsafe fn visit_overflowed(&mut self, widget: Accessible, bar: &Record<QString>) -> Option<()> {
        let is_bar = matches!(bar.role, Role::ToolBar | Role::MenuBar | Role::TabList);
        (is_bar && self.extent.with_overflow).then_some(())?;
        let mut record = widget.record(bar.depth + 1, widget.state(), [0; 4]);
        (record.handle, record.has_overflowed) = (widget.id()? as usize, true);
        self.answer.record(&record);
        Some(())
    }
}
