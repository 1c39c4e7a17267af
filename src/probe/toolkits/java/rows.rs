//! The tabs, headers, rows and cells that Swing draws from a model, and that are no components.
//!
//! Its `unsafe` relies on what `jni.rs` does.

use super::jni::{self, Object, Text};
use super::tree::{Owner, Walk};
use super::{Record, kinds};
use crate::sys::CStr;
use crate::toolkits::Role;
use crate::toolkits::table_view::{USUAL_COLUMNS, rows_in_view};
use core::convert::Infallible;
use core::ops::Range;

/// The first text, and the check mark, of the component with which a renderer draws a value.
unsafe fn contents(rendered: Object) -> Option<(Text, Option<bool>)> {
    match kinds::of(rendered).1 {
        Role::Label | Role::Button | Role::Entry | Role::Text => {
            Some((rendered.text(c"getText").unwrap_or_default(), None))
        }
        Role::CheckBox | Role::Radio => {
            Some((rendered.text(c"getText").unwrap_or_default(), rendered.flag(c"isSelected")))
        }
        _ => {
            let parts = rendered.call(c"getComponents", c"()[Ljava/awt/Component;", &[])?.items();
            parts.filter_map(|part| contents(part)).find(|(text, _)| text.length() > 0)
        }
    }
}

unsafe fn shown(rendered: Option<Object>, value: Option<Object>) -> (Text, Option<bool>) {
    rendered
        .and_then(|it| contents(it))
        .unwrap_or_else(|| (value.and_then(|it| it.text(c"toString")).unwrap_or_default(), None))
}

fn raw(object: Option<Object>) -> usize {
    object.map_or(0, Object::raw)
}

unsafe fn shown_in_list(list: Object, value: Option<Object>, index: i32) -> Text {
    let signature = c"(Ljavax/swing/JList;Ljava/lang/Object;IZZ)Ljava/awt/Component;";
    let renderer = list.call(c"getCellRenderer", c"()Ljavax/swing/ListCellRenderer;", &[]);
    let arguments = [list.raw(), raw(value), index as usize, 0, 0];
    shown(
        renderer.and_then(|it| it.call(c"getListCellRendererComponent", signature, &arguments)),
        value,
    )
    .0
}

pub unsafe fn shown_by_combo_box(combo: Object) -> Option<Text> {
    let value = combo.call(c"getSelectedItem", c"()Ljava/lang/Object;", &[]);
    let list = combo
        .field(c"ui", c"Ljavax/swing/plaf/ComponentUI;")
        .and_then(|it| it.field(c"listBox", c"Ljavax/swing/JList;"));
    list.map(|list| shown_in_list(list, value, -1)).or_else(|| value?.text(c"toString"))
}

unsafe fn rect_at(component: Object, getter: &CStr, index: i32) -> Option<[i32; 4]> {
    component.call(getter, c"(I)Ljava/awt/Rectangle;", &[index as usize])?.rect()
}

unsafe fn cell_rect(table: Object, row: i32, column: i32) -> Option<[i32; 4]> {
    table
        .call(c"getCellRect", c"(IIZ)Ljava/awt/Rectangle;", &[row as usize, column as usize, 1])?
        .rect()
}

unsafe fn in_view(
    view: Object,
    size: [i32; 2],
    place: impl Fn(i32) -> Option<[i32; 4]>,
) -> Option<Range<i32>> {
    let heights = |[_, y, _, height]: [i32; 4]| y..y.saturating_add(height);
    let shown = heights(view.call(c"getVisibleRect", c"()Ljava/awt/Rectangle;", &[])?.rect()?);
    rows_in_view::<Infallible>(shown, size, |row| Ok(place(row).map(heights))).ok()
}

impl Walk<'_, '_> {
    pub unsafe fn describe_swing_parts(&mut self, owner: &Owner, class: &str) -> Option<()> {
        let view = owner.component;
        type Describe<'a, 'b> = unsafe fn(&mut Walk<'a, 'b>, &Owner, i32) -> Option<()>;
        let (describe, count, in_view): (Describe, _, _) = match class {
            "JTabbedPane" => (Self::describe_tab, view.number(c"getTabCount")?, 0..i32::MAX),
            "table.JTableHeader" => {
                let table = view.call(c"getTable", c"()Ljavax/swing/JTable;", &[])?;
                (Self::describe_header, table.number(c"getColumnCount")?, 0..i32::MAX)
            }
            "JList" => {
                let count = view
                    .call(c"getModel", c"()Ljavax/swing/ListModel;", &[])?
                    .number(c"getSize")?;
                (
                    Self::describe_item,
                    count,
                    view.number(c"getFirstVisibleIndex")?..view.number(c"getLastVisibleIndex")? + 1,
                )
            }
            "JTable" => {
                let size = [view.number(c"getRowCount")?, view.number(c"getColumnCount")?];
                (Self::describe_row, size[0], in_view(view, size, |row| cell_rect(view, row, 0))?)
            }
            "JTree" => {
                let count = view.number(c"getRowCount")?;
                (
                    Self::describe_branch,
                    count,
                    in_view(view, [count, 1], |row| rect_at(view, c"getRowBounds", row))?,
                )
            }
            _ => return None,
        };
        for index in self.extent.rows_with(in_view, count) {
            jni::in_frame(|| describe(self, owner, index));
        }
        Some(())
    }

    unsafe fn describe_tab(&mut self, owner: &Owner, index: i32) -> Option<()> {
        let pane = owner.component;
        let mut tab = self.part(owner, Role::Tab, rect_at(pane, c"getBoundsAt", index)?);
        let own = pane.call(c"getTabComponentAt", c"(I)Ljava/awt/Component;", &[index as usize]);
        tab.label = own
            .and_then(|it| contents(it))
            .map(|it| it.0)
            .or_else(|| pane.text_at(c"getTitleAt", index))?;
        tab.checked = Some(pane.number(c"getSelectedIndex")? == index);
        tab.enabled &= pane.flag_with(c"isEnabledAt", c"(I)Z", &[index as usize])?;
        self.answer.record(&tab);
        Some(())
    }

    unsafe fn describe_header(&mut self, owner: &Owner, index: i32) -> Option<()> {
        let columns = owner.component.call(
            c"getColumnModel",
            c"()Ljavax/swing/table/TableColumnModel;",
            &[],
        )?;
        let column =
            columns.call(c"getColumn", c"(I)Ljavax/swing/table/TableColumn;", &[index as usize])?;
        let label = shown(None, column.call(c"getHeaderValue", c"()Ljava/lang/Object;", &[])).0;
        let rect = rect_at(owner.component, c"getHeaderRect", index)?;
        self.answer.record(&Record { label, ..self.part(owner, Role::Header, rect) });
        Some(())
    }

    unsafe fn describe_item(&mut self, owner: &Owner, index: i32) -> Option<()> {
        let (list, at) = (owner.component, index as usize);
        let rect = list.call(c"getCellBounds", c"(II)Ljava/awt/Rectangle;", &[at, at])?.rect()?;
        let model = list.call(c"getModel", c"()Ljavax/swing/ListModel;", &[])?;
        let mut item = self.part(owner, Role::Item, rect);
        item.label = shown_in_list(
            list,
            model.call(c"getElementAt", c"(I)Ljava/lang/Object;", &[at]),
            index,
        );
        (item.checked, item.position) =
            (list.flag_with(c"isSelectedIndex", c"(I)Z", &[at]), at as isize + 1);
        self.answer.record(&item);
        Some(())
    }

    unsafe fn row(&self, owner: &Owner, index: i32) -> Record<'static> {
        let checked = owner.component.flag_with(c"isRowSelected", c"(I)Z", &[index as usize]);
        Record {
            rect: [0; 4],
            checked,
            position: index as isize + 1,
            ..self.part(owner, Role::Row, [0; 4])
        }
    }

    fn describe_cell(
        &mut self,
        owner: &Owner,
        rect: [i32; 4],
        (label, checked): (Text, Option<bool>),
    ) {
        self.answer.record(&Record {
            depth: owner.depth + 2,
            label,
            checked,
            ..self.part(owner, Role::Cell, rect)
        });
    }

    unsafe fn describe_row(&mut self, owner: &Owner, row: i32) -> Option<()> {
        let table = owner.component;
        self.answer.record(&self.row(owner, row));
        let most = if self.extent.rows[1] == 0 { USUAL_COLUMNS } else { i32::MAX };
        for column in 0..table.number(c"getColumnCount")?.min(most) {
            let place = [row as usize, column as usize];
            let renderer = table.call(
                c"getCellRenderer",
                c"(II)Ljavax/swing/table/TableCellRenderer;",
                &place,
            );
            let signature = c"(Ljavax/swing/table/TableCellRenderer;II)Ljava/awt/Component;";
            let rendered =
                table.call(c"prepareRenderer", signature, &[raw(renderer), place[0], place[1]]);
            let value = table.call(c"getValueAt", c"(II)Ljava/lang/Object;", &place);
            self.describe_cell(owner, cell_rect(table, row, column)?, shown(rendered, value));
        }
        Some(())
    }

    unsafe fn describe_branch(&mut self, owner: &Owner, row: i32) -> Option<()> {
        let (tree, at) = (owner.component, row as usize);
        let rect @ [x, _, width, _] = rect_at(tree, c"getRowBounds", row)?;
        let path = tree.call(c"getPathForRow", c"(I)Ljavax/swing/tree/TreePath;", &[at])?;
        let node = path.call(c"getLastPathComponent", c"()Ljava/lang/Object;", &[]);
        let model = tree.call(c"getModel", c"()Ljavax/swing/tree/TreeModel;", &[])?;
        let is_leaf = model.flag_with(c"isLeaf", c"(Ljava/lang/Object;)Z", &[raw(node)])?;
        let is_open = tree.flag_with(c"isExpanded", c"(I)Z", &[at])?;
        let mut record = Record { expanded: (!is_leaf).then_some(is_open), ..self.row(owner, row) };
        let look = tree.field(c"ui", c"Ljavax/swing/plaf/ComponentUI;");
        if let Some(away) =
            look.filter(|_| !is_leaf).and_then(|it| it.number(c"getRightChildIndent"))
        {
            let orientation =
                tree.call(c"getComponentOrientation", c"()Ljava/awt/ComponentOrientation;", &[])?;
            let x = if orientation.flag(c"isLeftToRight")? { x - away } else { x + width + away };
            record.expander = self.part(owner, Role::Cell, [x, 0, 0, 0]).rect[0];
        }
        self.answer.record(&record);
        let renderer = tree.call(c"getCellRenderer", c"()Ljavax/swing/tree/TreeCellRenderer;", &[]);
        let signature = c"(Ljavax/swing/JTree;Ljava/lang/Object;ZZZIZ)Ljava/awt/Component;";
        let arguments = [tree.raw(), raw(node), 0, is_open.into(), is_leaf.into(), at, 0];
        let rendered =
            renderer.and_then(|it| it.call(c"getTreeCellRendererComponent", signature, &arguments));
        self.describe_cell(owner, rect, shown(rendered, node));
        Some(())
    }
}
