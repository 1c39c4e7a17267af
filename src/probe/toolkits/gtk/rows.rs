//! The rows and cells of a GtkTreeView, which are drawn from a model and are no widgets.
//!
//! Its `unsafe` relies on a model that does not change during the answer, so that its iterators
//! stay valid, and on `GtkTreeIter` being four words.

use super::is_version_2;
use super::objects::*;
use crate::mailbox::Answer;
use crate::sys::*;
use crate::toolkits::Role;
use core::ptr::null_mut;

/// A `GtkTreeIter`.
type Cursor = [usize; 4];

/// Gives the renderers of a column or a cell view what they show in one row.
unsafe fn load_row(layout: Object, model: Object, row: &mut Cursor) -> Option<()> {
    if is_version_2() {
        call!(gtk_tree_view_column_cell_set_cell_data(layout => Object, model => Object, row => *mut Cursor, 0 => c_int, 0 => c_int));
    } else {
        let area = present(call!(gtk_cell_layout_get_area(layout => Object) -> Object))?;
        call!(gtk_cell_area_apply_attributes(area => Object, model => Object, row => *mut Cursor, 0 => c_int, 0 => c_int));
    }
    Some(())
}

/// The first text and the first check mark of the row that was loaded last.
unsafe fn contents(layout: Object) -> Option<(Owned, Option<bool>)> {
    let (mut text, mut checked) = (None, None);
    consume_list(call!(gtk_cell_layout_get_cells(layout => Object) -> Object), |renderer| {
        if flag(renderer, c"visible") == Some(true) {
            text = text.take().or_else(|| property(renderer, c"text")?.unless_empty());
            checked = checked.or_else(|| flag(renderer, c"active"));
        }
    });
    Some((text.unwrap_or_default(), checked))
}

/// A combo box shows its choice, and each entry of its menu, in such a view.
pub unsafe fn shown_by_cell_view(view: Object) -> Option<Owned> {
    let model = present(call!(gtk_cell_view_get_model(view => Object) -> Object))?;
    let path = present(call!(gtk_cell_view_get_displayed_row(view => Object) -> Object))?;
    let mut row = Cursor::default();
    let is_found = call!(gtk_tree_model_get_iter(model => Object, &mut row => *mut Cursor, path => Object) -> c_int)
        != 0;
    if is_found && is_version_2() {
        // GTK 2 loads a cell view's row only to measure or draw it.
        call!(gtk_cell_view_get_size_of_row(view => Object, path => Object, &mut [0; 2] => *mut [c_int; 2]) -> c_int);
    } else if is_found {
        load_row(view, model, &mut row);
    }
    call!(gtk_tree_path_free(path => Object));
    is_found.then_some(contents(view)?.0)
}

struct Rows<'a, 'b> {
    view: Object,
    model: Object,
    table: &'a Record,
    answer: &'a mut Answer<'b>,
    /// The paths of the first and the last row in view, or null.
    in_view: [Object; 2],
    /// The numbers of the first and the last of the further rows to describe.
    extra: [isize; 2],
    path: Object,
    position: isize,
}

pub unsafe fn describe(
    view: Object,
    table: &Record,
    extra: [isize; 2],
    answer: &mut Answer,
) -> Option<()> {
    let model = present(call!(gtk_tree_view_get_model(view => Object) -> Object))?;
    let [mut first, mut last] = [null_mut(); 2];
    call!(gtk_tree_view_get_visible_range(view => Object, &mut first => *mut Object, &mut last => *mut Object) -> c_int);
    let path = call!(gtk_tree_path_new() -> Object);
    Rows { view, model, table, answer, in_view: [first, last], extra, path, position: 0 }
        .below(null_mut());
    for path in [first, last, path] {
        call!(gtk_tree_path_free(path => Object));
    }
    Some(())
}

impl Rows<'_, '_> {
    /// None once no later row is wanted.
    unsafe fn below(&mut self, parent: *mut Cursor) -> Option<()> {
        let (view, model, path) = (self.view, self.model, self.path);
        let order = |other: Object| {
            Some(call!(gtk_tree_path_compare(path => Object, present(other)? => Object) -> c_int))
        };
        let mut row = Cursor::default();
        // The file chooser's model gives no first child except by number.
        let mut has_row = call!(gtk_tree_model_iter_nth_child(model => Object, &mut row => *mut Cursor, parent => *mut Cursor, 0 => c_int) -> c_int);
        call!(gtk_tree_path_append_index(path => Object, 0 => c_int));
        while has_row != 0 {
            self.position += 1;
            let is_past = order(self.in_view[1]).is_none_or(|it| it > 0);
            if is_past && self.position > self.extra[1] {
                return None;
            }
            if (self.extra[0]..=self.extra[1]).contains(&self.position)
                || (!is_past && order(self.in_view[0])? >= 0)
            {
                self.describe_row(&mut row)?;
            }
            if call!(gtk_tree_model_iter_has_child(model => Object, &mut row => *mut Cursor) -> c_int)
                != 0
                && call!(gtk_tree_view_row_expanded(view => Object, path => Object) -> c_int) != 0
            {
                self.below(&mut row)?;
            }
            call!(gtk_tree_path_next(path => Object));
            has_row =
                call!(gtk_tree_model_iter_next(model => Object, &mut row => *mut Cursor) -> c_int);
        }
        call!(gtk_tree_path_up(path => Object) -> c_int);
        Some(())
    }

    unsafe fn describe_row(&mut self, row: &mut Cursor) -> Option<()> {
        let (view, path, table) = (self.view, self.path, self.table);
        let selection = call!(gtk_tree_view_get_selection(view => Object) -> Object);
        let is_selected = call!(gtk_tree_selection_path_is_selected(selection => Object, path => Object) -> c_int);
        let mut record = Record::new(table.depth + 1, Role::Row, [0; 4]);
        (record.checked, record.enabled) = (Some(is_selected != 0), table.enabled);
        record.position = self.position;
        if call!(gtk_tree_model_iter_has_child(self.model => Object, row => *mut Cursor) -> c_int)
            != 0
        {
            record.expanded = Some(
                call!(gtk_tree_view_row_expanded(view => Object, path => Object) -> c_int) != 0,
            );
            record.expander = self.expander().unwrap_or(0);
        }
        self.answer.record(&record);
        for number in 0.. {
            let column = call!(gtk_tree_view_get_column(view => Object, number => c_int) -> Object);
            if column.is_null() {
                break;
            }
            if call!(gtk_tree_view_column_get_visible(column => Object) -> c_int) != 0 {
                let mut cell = Record::new(table.depth + 2, Role::Cell, self.place(column)?);
                load_row(column, self.model, row)?;
                (cell.label, cell.checked) = contents(column)?;
                cell.enabled = table.enabled;
                self.answer.record(&cell);
            }
        }
        Some(())
    }

    /// The expander lies just before the cell of its column, which is indented to make room.
    unsafe fn expander(&self) -> Option<c_int> {
        const HALF_ITS_WIDTH: c_int = 8;
        let (view, mut area) = (self.view, [0; 4]);
        flag(view, c"show-expanders").filter(|&is_shown| is_shown)?;
        let column = present(call!(gtk_tree_view_get_expander_column(view => Object) -> Object))?;
        call!(gtk_tree_view_get_cell_area(view => Object, self.path => Object, column => Object, &mut area => *mut [c_int; 4]));
        let ([x, _, width, _], away) =
            (self.in_window(area)?, HALF_ITS_WIDTH * super::tree::scale_of(view)?);
        const RIGHT_TO_LEFT: c_int = 2;
        let is_mirrored = call!(gtk_widget_get_direction(view => Object) -> c_int) == RIGHT_TO_LEFT;
        Some(if is_mirrored { x + width + away } else { x - away })
    }

    unsafe fn place(&self, column: Object) -> Option<[c_int; 4]> {
        let mut area = [0; 4];
        call!(gtk_tree_view_get_background_area(self.view => Object, self.path => Object, column => Object, &mut area => *mut [c_int; 4]));
        self.in_window(area)
    }

    unsafe fn in_window(&self, mut area: [c_int; 4]) -> Option<[c_int; 4]> {
        let view = self.view;
        let [x, y, ..] = &mut area;
        call!(gtk_tree_view_convert_bin_window_to_widget_coords(view => Object, *x => c_int, *y => c_int, x => *mut c_int, y => *mut c_int));
        let scale = super::tree::scale_of(view)?;
        let [x, y, width, height] = area.map(|length| length * scale);
        Some([self.table.rect[0] + x, self.table.rect[1] + y, width, height])
    }
}
