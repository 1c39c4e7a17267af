//! The headers, rows and cells of an item view, which are drawn from a model and are no widgets.
//!
//! Its `unsafe` relies on the places of `QAccessibleTableInterface`'s functions, and on no cell
//! being used after it is discarded.

use super::accessible::{Accessible, QRect, method};
use super::tree::Walk;
use super::values::{Object, QString};
use crate::sys::*;
use crate::toolkits::Role;
use crate::toolkits::record::Record;
use crate::toolkits::table_view::{USUAL_COLUMNS, rows_in_view};
use core::convert::Infallible;

/// A `QAccessibleTableInterface`.
#[derive(Clone, Copy)]
struct Table {
    view: Accessible,
    interface: Object,
    /// Whether it is Qt's own, which makes an object for each cell that is asked for and keeps it.
    hoards: bool,
}

impl Table {
    unsafe fn size(self) -> [c_int; 2] {
        [method!(self.interface, 12() -> c_int), method!(self.interface, 11() -> c_int)]
    }

    unsafe fn with_cell<T>(
        self,
        [row, column]: [c_int; 2],
        look: impl FnOnce(Accessible) -> Option<T>,
    ) -> Option<T> {
        let cell = method!(self.interface, 4(row => c_int, column => c_int) -> Object);
        let cell = Accessible::valid(cell)?;
        let seen = look(cell);
        self.discard(cell);
        seen
    }

    /// A kept cell slows each change to the model, and is still handed out for its old place after
    /// the rows have been sorted.
    unsafe fn discard(self, cell: Accessible) -> Option<()> {
        let id = self.hoards.then(|| cell.id())??;
        self.forget_cells();
        Accessible::with_id(id)?;
        call!(_ZN11QAccessible25deleteAccessibleInterfaceEj(id => c_uint));
        Some(())
    }

    unsafe fn forget_cells(self) {
        /// Of a `QAccessibleTableModelChangeEvent` only the kind is read, and 0 is a reset.
        const RESET: &[usize; 8] = &[0; 8];
        if self.hoards {
            method!(self.interface, 21(RESET => *const [usize; 8]));
        }
    }
}

impl Walk<'_, '_> {
    pub unsafe fn describe_table(
        &mut self,
        view: Accessible,
        interface: Object,
        own: &Record<QString>,
    ) {
        let hoards = matches!(
            view.implementation(),
            "16QAccessibleTable" | "15QAccessibleTree" | "15QAccessibleList"
        );
        let table = Table { view, interface, hoards };
        table.forget_cells();
        let size @ [rows, mut columns] = table.size();
        let heights = |[_, y, _, height]: [c_int; 4]| y..y.saturating_add(height);
        let place_of = |row| Ok(table.with_cell([row, 0], |cell| self.place(cell)).map(heights));
        let Ok(in_view) = rows_in_view::<Infallible>(heights(own.rect), size, place_of);
        if self.extent.rows[1] == 0 {
            columns = columns.min(USUAL_COLUMNS);
        }
        if own.role == Role::Table && rows > 0 {
            (0..columns).for_each(|column| _ = self.describe_header(table, column, own.depth + 1));
        }
        for row in self.extent.rows_with(in_view, rows) {
            self.describe_row(table, row, columns, own);
        }
        self.describe_inlays(view, own.depth + 1);
    }

    /// The widgets and open editors in the cells and headers of a view, which it does not list.
    unsafe fn describe_inlays(&mut self, view: Accessible, depth: usize) {
        let is_own = |part: &Accessible| {
            part.property(c"objectName").is_some_and(|it| it.starts_with("qt_"))
        };
        let is_viewport = |part: &Accessible| {
            part.property(c"objectName").is_some_and(|it| it.starts_with("qt_scrollarea_viewport"))
        };
        if let Some(record) =
            view.parts(c"QWidget").find(is_viewport).and_then(|it| self.part(it, depth))
        {
            self.answer.record(&record);
        }
        let areas = [view].into_iter().chain(view.parts(c"QHeaderView"));
        let viewports = areas.flat_map(|area| area.parts(c"QWidget")).filter(is_viewport);
        for holder in viewports.chain(view.parts(c"QHeaderView")) {
            for part in holder.parts(c"QWidget").filter(|it| !is_own(it)) {
                self.visit(part, depth, 0);
            }
        }
    }

    unsafe fn describe_header(&mut self, table: Table, column: c_int, depth: usize) -> Option<()> {
        let headers = table.with_cell([0, column], |cell| cell.column_headers())?;
        let header = Accessible::valid(*headers.items().first()?)?;
        if let Some(mut record) = self.part(header, depth).filter(|_| header.state().is_showing()) {
            record.rect[3] = self.bare_height(table, header, record.rect).unwrap_or(record.rect[3]);
            self.answer.record(&record);
        }
        table.discard(header)
    }

    /// Of the part of a header above the filter field that a program may have put into it.
    unsafe fn bare_height(
        &self,
        table: Table,
        header: Accessible,
        rect: [c_int; 4],
    ) -> Option<c_int> {
        let QRect([left, top, right, bottom]) = header.rect();
        let centre = [left.midpoint(right), top.midpoint(bottom)];
        let field = table.hoards.then(|| table.view.widget_at(centre))??;
        Some(self.place(field)?[1] - rect[1]).filter(|&height| height > 0)
    }

    unsafe fn describe_row(
        &mut self,
        table: Table,
        row: c_int,
        columns: c_int,
        own: &Record<QString>,
    ) {
        let depth = own.depth + 1;
        let cell =
            |walk: &Self, column, depth| table.with_cell([row, column], |it| walk.part(it, depth));
        if own.role == Role::List {
            // A list shows one column of its model.
            if let Some(item) = (0..columns).rev().find_map(|column| cell(self, column, depth)) {
                self.answer.record(&Record {
                    role: Role::Item,
                    position: row as isize + 1,
                    ..item
                });
            }
            return;
        }
        let mut record = Record::<QString>::new(depth, Role::Row, [0; 4]);
        (record.enabled, record.position) = (own.enabled, row as isize + 1);
        if let Some(first) = cell(self, 0, depth).filter(|it| it.expanded.is_some()) {
            record.expanded = first.expanded;
            record.expander = self.expander(table.view, first.rect).unwrap_or(0);
        }
        self.answer.record(&record);
        for column in 0..columns {
            if let Some(cell) = cell(self, column, depth + 1) {
                self.answer.record(&Record { role: Role::Cell, expanded: None, ..cell });
            }
        }
    }

    /// A tree draws it in the last step of the indentation before the row's first cell.
    unsafe fn expander(&self, tree: Accessible, [x, _, width, _]: [c_int; 4]) -> Option<c_int> {
        let away = (tree.variant(c"indentation")?.number()? * self.scale / 2.0) as c_int;
        let is_mirrored = tree.variant(c"layoutDirection")?.integer()? == 1;
        Some(if is_mirrored { x + width + away } else { x - away })
    }

    unsafe fn part(&self, part: Accessible, depth: usize) -> Option<Record<'static, QString>> {
        self.place(part).map(|rect| part.record(depth, part.state(), rect))
    }
}
