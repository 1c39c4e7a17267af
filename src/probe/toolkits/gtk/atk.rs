//! What LibreOffice's own toolkit draws inside a widget of GTK 3. It describes that through ATK,
//! which is asked here with no bridge and no bus.
//!
//! Its `unsafe` relies on holding a reference to each accessible object while it is used, and on
//! checking an object for an interface before a function of that interface gets it.

use super::objects::*;
use crate::mailbox::Answer;
use crate::sys::*;
use crate::toolkits::record::Extent;
use crate::toolkits::table_view::USUAL_COLUMNS;
use crate::toolkits::{Role, utf8};

/// A program's own objects must not make the walk endless.
const DEEPEST: usize = 120;
const MOST_CHILDREN: c_int = 5000;
const IN_WINDOW: c_int = 1;

/// Of `AtkStateType`.
const CHECKED: c_int = 4;
const EDITABLE: c_int = 6;
const ENABLED: c_int = 7;
const EXPANDABLE: c_int = 8;
const EXPANDED: c_int = 9;
const FOCUSED: c_int = 11;
const MULTI_LINE: c_int = 15;
const PRESSED: c_int = 18;
const SELECTED: c_int = 21;
const VISIBLE: c_int = 28;
const MANAGES_DESCENDANTS: c_int = 29;

/// By the names that `atk_role_get_name` gives.
fn role_of(name: &str) -> Role {
    match name {
        "menu bar" => Role::MenuBar,
        "menu" | "popup menu" => Role::Menu,
        "menu item" | "check menu item" | "radio menu item" => Role::MenuItem,
        "tool bar" => Role::ToolBar,
        "push button" | "button" | "link" | "push button menu" => Role::Button,
        "check box" | "toggle button" => Role::CheckBox,
        "radio button" => Role::Radio,
        "label" | "static" | "heading" | "caption" | "paragraph" => Role::Label,
        "entry" | "text" | "password text" => Role::Entry,
        "combo box" => Role::ComboBox,
        "spin button" => Role::SpinBox,
        "slider" => Role::Slider,
        "scroll bar" => Role::ScrollBar,
        "scroll pane" => Role::ScrollPane,
        "progress bar" => Role::Progress,
        "list" | "list box" => Role::List,
        "list item" => Role::Item,
        "table" | "tree" | "tree table" => Role::Table,
        "column header" | "table column header" => Role::Header,
        "table row" | "tree item" => Role::Row,
        "table cell" | "row header" => Role::Cell,
        "page tab list" => Role::TabList,
        "page tab" => Role::Tab,
        "image" | "icon" => Role::Image,
        "separator" => Role::Separator,
        _ => Role::Panel,
    }
}

/// One reference to an object.
struct Held(Object);

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: the reference is this value's own.
        unsafe {
            function!(super::library(), g_object_unref(Object)).map(|release| release(self.0))
        };
    }
}

unsafe fn implements(object: Object, interface: &CStr) -> Option<Object> {
    is_a(object, type_named(interface)?)?.then_some(object)
}

unsafe fn children(object: Object) -> impl Iterator<Item = Held> {
    let count = || Some(call!(atk_object_get_n_accessible_children(object => Object) -> c_int));
    let child = move |index| {
        present(call!(atk_object_ref_accessible_child(object => Object, index => c_int) -> Object))
    };
    (0..count().unwrap_or(0).min(MOST_CHILDREN)).filter_map(child).map(Held)
}

unsafe fn extents(object: Object) -> Option<[c_int; 4]> {
    let mut rect = [0; 4];
    let [x, y, width, height] = &mut rect;
    call!(atk_component_get_extents(implements(object, c"AtkComponent")? => Object, x => *mut c_int, y => *mut c_int, width => *mut c_int, height => *mut c_int, IN_WINDOW => c_int));
    (rect[2] > 0 && rect[3] > 0).then_some(rect)
}

unsafe fn name_of(object: Object) -> Option<Owned> {
    Owned::copy(call!(atk_object_get_name(object => Object) -> *const c_char))
}

unsafe fn text_of(object: Object) -> Option<Owned> {
    let text = implements(object, c"AtkText")?;
    Some(Owned(call!(atk_text_get_text(text => Object, 0 => c_int, -1 => c_int) -> *mut c_char)))
}

struct Walk<'a, 'b> {
    answer: &'a mut Answer<'b>,
    extent: Extent,
    /// From ATK's coordinates to those of the X window.
    shift: [c_int; 2],
}

/// Describes what `host` holds, if it is of a class that holds another toolkit.
pub unsafe fn describe_guests(
    widget: Object,
    host: &Record,
    extent: Extent,
    answer: &mut Answer,
) -> Option<()> {
    (host.class == "OOoFixed").then_some(())?;
    let root = present(call!(gtk_widget_get_accessible(widget => Object) -> Object))?;
    let [x, y, ..] = extents(root)?;
    let mut walk = Walk { answer, extent, shift: [host.rect[0] - x, host.rect[1] - y] };
    children(root).for_each(|child| _ = walk.visit(child.0, host.depth + 1));
    Some(())
}

impl Walk<'_, '_> {
    /// Also says whether it makes its children only on demand.
    unsafe fn record(&self, object: Object, depth: usize) -> Option<(Record, bool)> {
        let states = Held(present(call!(atk_object_ref_state_set(object => Object) -> Object))?);
        let contains =
            function!(super::library(), atk_state_set_contains_state(Object, c_int) -> c_int)?;
        let has = |state| contains(states.0, state) != 0;
        let [x, y, width, height] = extents(object).filter(|_| has(VISIBLE) && depth < DEEPEST)?;
        let kind = call!(atk_object_get_role(object => Object) -> c_int);
        let kind = utf8(call!(atk_role_get_name(kind => c_int) -> *const c_char));
        let rect =
            [x.saturating_add(self.shift[0]), y.saturating_add(self.shift[1]), width, height];
        let mut record = Record::new(depth, role_of(kind), rect);
        if matches!(kind, "paragraph" | "entry" | "text") && has(EDITABLE) && has(MULTI_LINE) {
            record.role = Role::Text;
        }
        (record.enabled, record.focused) = (has(ENABLED), has(FOCUSED));
        record.expanded = (has(EXPANDABLE) && record.role == Role::Row).then(|| has(EXPANDED));
        record.checked = match record.role {
            Role::CheckBox | Role::Radio => Some(has(CHECKED) || has(PRESSED)),
            Role::Item | Role::Row | Role::Cell | Role::Tab => Some(has(SELECTED)),
            _ => has(CHECKED).then_some(true),
        };
        record.label = name_of(object)?;
        match record.role {
            Role::Entry if kind == "password text" => {
                record.value = Value::Hidden(utf8(text_of(object)?.0).chars().count());
            }
            Role::Entry | Role::Text | Role::SpinBox => {
                record.value = text_of(object).map_or(Value::None, Value::Text)
            }
            Role::ComboBox => record.value = choice_of(object).map_or(Value::None, Value::Text),
            Role::Label | Role::Item | Role::Cell => {
                record.hint = text_of(object).unwrap_or_default()
            }
            _ => {}
        }
        Some((record, has(MANAGES_DESCENDANTS)))
    }

    unsafe fn visit(&mut self, object: Object, depth: usize) -> Option<()> {
        // A widget of GTK's inside the guest is found by the walk through those.
        (!utf8(call!(g_type_name(type_of(object) => Type) -> *const c_char)).starts_with("Gtk"))
            .then_some(())?;
        let (record, is_on_demand) = self.record(object, depth)?;
        self.answer.record(&record);
        match implements(object, c"AtkTable").filter(|_| is_on_demand) {
            Some(sheet) => self.describe_sheet(sheet, depth + 1),
            None => {
                children(object).for_each(|child| _ = self.visit(child.0, depth + 1));
                Some(())
            }
        }
    }

    /// A spreadsheet has billions of cells. Its rows and columns in view are those of the cell in its
    /// corner and the next ones. A cell's name is its address.
    unsafe fn describe_sheet(&mut self, sheet: Object, depth: usize) -> Option<()> {
        let [x, y, width, height] = extents(sheet)?;
        let corner = Held(present(
            call!(atk_component_ref_accessible_at_point(sheet => Object, x + 1 => c_int, y + 1 => c_int, IN_WINDOW => c_int) -> Object),
        )?);
        let index = call!(atk_object_get_index_in_parent(corner.0 => Object) -> c_int);
        let first_row =
            call!(atk_table_get_row_at_index(sheet => Object, index => c_int) -> c_int).max(0);
        let first_column =
            call!(atk_table_get_column_at_index(sheet => Object, index => c_int) -> c_int).max(0);
        let count = call!(atk_table_get_n_rows(sheet => Object) -> c_int);
        let cell = |row, column| {
            present(
                call!(atk_table_ref_at(sheet => Object, row => c_int, column => c_int) -> Object),
            )
            .map(Held)
        };
        let place = |row, column| extents(cell(row, column)?.0);
        let rows = (first_row..count)
            .take_while(|&row| place(row, first_column).is_some_and(|it| it[1] < y + height));
        let columns = (first_column..first_column + USUAL_COLUMNS)
            .take_while(|&it| place(first_row, it).is_some_and(|it| it[0] < x + width));
        let (rows, columns) = (
            first_row..first_row + rows.count() as c_int,
            first_column..first_column + columns.count() as c_int,
        );
        // A search through rows that are out of view would find them empty without end.
        let [first, last] = self.extent.rows;
        let extent =
            Extent { rows: if first == last { [first, last] } else { [1, 0] }, ..self.extent };
        for row in extent.rows_with(rows, count) {
            self.answer.record(&Record {
                position: row as isize + 1,
                ..Record::new(depth, Role::Row, [0; 4])
            });
            for column in columns.clone() {
                let Some((mut record, _)) =
                    cell(row, column).and_then(|it| self.record(it.0, depth + 1))
                else {
                    continue;
                };
                record.name = core::mem::take(&mut record.label);
                self.answer.record(&record);
            }
        }
        Some(())
    }
}

/// What a combo box shows: its text, or else the entry that is selected in its list.
unsafe fn choice_of(combo: Object) -> Option<Owned> {
    let selected = |list: Object| {
        let entry = call!(atk_selection_ref_selection(implements(list, c"AtkSelection")? => Object, 0 => c_int) -> Object);
        name_of(Held(present(entry)?).0)
    };
    selected(combo)
        .or_else(|| children(combo).find_map(|list| selected(list.0)))
        .or_else(|| text_of(combo))
}
