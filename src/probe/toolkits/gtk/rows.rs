//! The rows and cells of a GtkTreeView, which are drawn from a model and are no widgets.

use super::objects::*;
use crate::mailbox::Answer;
use crate::sys::*;
use core::ptr::null_mut;

/// A `GtkTreeIter`.
type Cursor = [usize; 4];

/// The first text and the first check mark that a column shows in one row.
unsafe fn contents(
    layout: Object,
    model: Object,
    row: &mut Cursor,
) -> Option<(Owned, Option<bool>)> {
    let area = present(call!(gtk_cell_layout_get_area(layout => Object) -> Object))?;
    call!(gtk_cell_area_apply_attributes(area => Object, model => Object, row => *mut Cursor, 0 => c_int, 0 => c_int));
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
    let is_found = call!(gtk_tree_model_get_iter(model => Object, &mut row => *mut Cursor, path => Object) -> c_int);
    call!(gtk_tree_path_free(path => Object));
    (is_found != 0).then_some(())?;
    Some(contents(view, model, &mut row)?.0)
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
        let mut record = Record::new(table.depth + 1, "row", [0; 4]);
        (record.checked, record.enabled) = (Some(is_selected != 0), table.enabled);
        record.position = self.position;
        record.write(self.answer);
        for number in 0.. {
            let column = call!(gtk_tree_view_get_column(view => Object, number => c_int) -> Object);
            if column.is_null() {
                break;
            }
            if call!(gtk_tree_view_column_get_visible(column => Object) -> c_int) != 0 {
                let mut cell = Record::new(table.depth + 2, "cell", self.place(column)?);
                (cell.label, cell.checked) = contents(column, self.model, row)?;
                cell.enabled = table.enabled;
                cell.write(self.answer);
            }
        }
        Some(())
    }

    unsafe fn place(&self, column: Object) -> Option<[c_int; 4]> {
        let (view, mut area) = (self.view, [0; 4]);
        call!(gtk_tree_view_get_background_area(view => Object, self.path => Object, column => Object, &mut area => *mut [c_int; 4]));
        let [x, y, ..] = &mut area;
        call!(gtk_tree_view_convert_bin_window_to_widget_coords(view => Object, *x => c_int, *y => c_int, x => *mut c_int, y => *mut c_int));
        let scale = super::tree::scale_of(view)?;
        let [x, y, width, height] = area.map(|length| length * scale);
        Some([self.table.rect[0] + x, self.table.rect[1] + y, width, height])
    }
}
