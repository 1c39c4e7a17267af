//! Gives Qt's accessible tree the shape that those of other toolkits have.

use crate::model::{Quirks, Role, Widget};
use crate::toolkits::accessible;

/// For a widget whose children are tidy.
pub fn mend(widget: &mut Widget) {
    // Qt Quick draws its menus and dialogs inside their window.
    widget.quirks.is_inner_pop_up = widget.class == "QQuickPopupItem";
    widget.quirks.shows_overflow =
        matches!(&*widget.name, "qt_toolbar_ext_button" | "qt_menubar_ext_button");
    if matches!(widget.role, Role::Table | Role::List) {
        if let Some(at) = widget.children.iter().position(|it| it.name == "qt_scrollarea_viewport")
        {
            let viewport = widget.children.remove(at).rect;
            widget.quirks.viewport = Some(viewport.moved(-widget.rect.x, -widget.rect.y));
        }
        widget.quirks.builds_rows_in_view = widget.class == "QQuickItemView";
        if !widget.quirks.builds_rows_in_view {
            move_inlays_into_cells(widget);
        }
    }
    let more = widget.children.iter().find(|it| it.quirks.shows_overflow).map(|it| it.rect);
    if let (Role::MenuBar, Some(more)) = (widget.role, more) {
        // A menu bar lays out all its entries, and draws those that end before its button.
        for entry in widget.children.iter_mut().filter(|it| !it.quirks.shows_overflow) {
            let is_inside = entry.rect.intersection(widget.rect) == Some(entry.rect);
            entry.quirks.has_overflowed |= !is_inside || entry.rect.intersection(more).is_some();
        }
    }
    if widget.role == Role::TabList {
        let arrows = widget.children.iter_mut().filter(|it| it.class == "QToolButton");
        arrows.for_each(|it| it.quirks.scrolls_tabs = true);
    }
}

/// For a whole window.
pub fn reshape(widget: &mut Widget) {
    let children = std::mem::take(&mut widget.children).into_iter();
    let adopted = |child: Widget| match is_combo_list(&child) {
        true => {
            let quirks = Quirks { builds_rows_in_view: true, ..child.quirks };
            Some(Widget { role: Role::Menu, quirks, ..child })
        }
        false => accessible::adopted(widget, child),
    };
    widget.children = children.filter_map(adopted).collect();
    widget.children.iter_mut().for_each(reshape);
    mark_scroll_pane(widget);
}

fn is_combo_list(widget: &Widget) -> bool {
    let is_choice = |it: &Widget| matches!(it.role, Role::MenuItem | Role::Item);
    let mut parts = widget.children.iter().filter(|it| it.role != Role::ScrollBar).peekable();
    widget.quirks.is_inner_pop_up && parts.peek().is_some() && parts.all(is_choice)
}

/// Qt gives a scroll area no role, and wraps each of its bars in a panel.
pub fn mark_scroll_pane(widget: &mut Widget) {
    let is_bar = |it: &Widget| matches!(&it.children[..], [only] if only.role == Role::ScrollBar);
    if widget.role == Role::Panel && widget.children.iter().any(is_bar) {
        widget.role = Role::ScrollPane;
    }
}

/// A widget in a cell is a child of the view. One whose row was not fetched stays so.
fn move_inlays_into_cells(view: &mut Widget) {
    let is_inlay =
        |it: &mut Widget| !it.handle.is_none() && !matches!(it.role, Role::Item | Role::Row);
    for inlay in view.children.extract_if(.., is_inlay).collect::<Vec<_>>() {
        let holds = |it: &&mut Widget| it.handle.is_none() && it.rect.contains(inlay.rect.centre());
        let row = view.children.iter_mut().filter(|it| it.role != Role::Header).find(holds);
        match row {
            Some(row) => match row.children.iter_mut().find(holds) {
                Some(cell) => cell.children.push(inlay),
                None => row.children.push(inlay),
            },
            None => view.children.push(inlay),
        }
    }
}
