//! Gives GTK's composite widgets the shape that those of other toolkits have.

use crate::model::{Role, Widget};
use crate::toolkits::shape::first_label;

/// For a widget whose children are tidy.
pub fn mend(widget: &mut Widget) {
    use Role::*;
    match widget.role {
        // A drop-down shows its choice in an item inside its button.
        CheckBox if widget.label.is_empty() => {
            widget.label = first_label(widget, &[Item]).unwrap_or_default();
        }
        ComboBox if widget.value.is_none() => mend_combo_box(widget),
        Table => mend_table(widget),
        TabList if widget.class == "GtkStackSwitcher" => {
            let buttons =
                widget.children.iter_mut().filter(|it| matches!(it.role, Radio | CheckBox));
            buttons.for_each(|it| it.role = Tab);
        }
        ToolBar => {
            // Its tools are wrapped, so a bare toggle is the arrow.
            let arrows = widget.children.iter_mut().filter(|it| it.class == "GtkToggleButton");
            arrows.for_each(|it| it.quirks.shows_overflow = true);
        }
        List => widget.quirks.builds_rows_in_view = is_list_view(widget),
        Item | Cell => mend_row(widget),
        Panel if widget.expanded.is_some() && widget.class != "GtkTreeExpander" => {
            widget.label = first_label(widget, &[Label]).unwrap_or_default();
        }
        _ => {}
    }
}

fn is_list_view(list: &Widget) -> bool {
    list.children
        .iter()
        .any(|row| row.class == "GtkListItemWidget" || row.class == "GtkColumnViewRowWidget")
}

/// A row of a GtkColumnView is an item that holds cells. In a tree, one of those has the expander.
fn mend_row(row: &mut Widget) {
    let inner = row
        .walk()
        .skip(1)
        .find(|it| it.class == "GtkTreeExpander" || it.role == Role::Cell && it.expanded.is_some());
    if let Some(inner) = inner {
        let mark = inner.children.iter().rfind(|it| it.class == "GtkBuiltinIcon");
        let x =
            mark.map(|it| it.rect.centre().x).or(inner.quirks.expander.map(|it| inner.rect.x + it));
        (row.expanded, row.quirks.expander) = (inner.expanded, x.map(|x| x - row.rect.x));
    }
    if row.role == Role::Item && row.children.iter().any(|child| child.role == Role::Cell) {
        row.role = Role::Row;
    }
}

fn mend_combo_box(combo: &mut Widget) {
    let part = |roles: &[Role]| combo.walk().find(|it| roles.contains(&it.role)).cloned();
    let (field, mut arrow) = (part(&[Role::Entry]), part(&[Role::Button, Role::CheckBox]));
    let in_arrow = arrow.as_mut().map(|arrow| {
        (arrow.role, arrow.checked, arrow.name) = (Role::Button, None, String::new());
        std::mem::take(&mut arrow.label)
    });
    // GTK 2 shows the choice beside the button.
    let shown = first_label(combo, &[Role::Label]).or(in_arrow);
    combo.value = field.as_ref().map_or(shown, |field| field.value.clone());
    combo.children = field.into_iter().chain(arrow).collect();
}

/// GTK's headers are buttons; a GtkColumnView keeps them, and its rows, one level down.
fn mend_table(table: &mut Widget) {
    if table.class == "GtkColumnView" {
        table.children = table.children.drain(..).flat_map(|part| part.children).collect();
        table.quirks.builds_rows_in_view = true;
    }
    for child in &mut table.children {
        if child.role == Role::Button || child.class == "GtkColumnViewTitle" {
            child.label = first_label(child, &[Role::Button, Role::Label]).unwrap_or_default();
            child.role = Role::Header;
            child.children.clear();
        }
    }
    let headers = table.children.iter().take_while(|child| child.role == Role::Header).count();
    table.children[..headers].sort_by_key(|header| header.rect.x);
}
