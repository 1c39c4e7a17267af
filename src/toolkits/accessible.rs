//! Mends a tree that a toolkit has made for screen readers, whether AT-SPI or the probe brought it.

use crate::model::{Role, Widget};

/// None for a menu that has an X window, and so is listed on its own.
pub fn adopted(parent: &Widget, child: Widget) -> Option<Widget> {
    let is_choice = |it: &Widget| matches!(it.role, Role::MenuItem | Role::Item);
    let mut parts = child.children.iter().filter(|it| it.role != Role::ScrollBar).peekable();
    let is_combo_list =
        child.quirks.is_inner_pop_up && parts.peek().is_some() && parts.all(is_choice);
    match (parent.role, child.role) {
        _ if is_combo_list => Some(Widget { role: Role::Menu, ..child }),
        // A dock behind a tab is moved out of the window.
        (_, Role::Window) if child.rect.intersection(parent.rect).is_none() => None,
        (Role::MenuBar | Role::Menu, Role::Menu) => Some(Widget { role: Role::MenuItem, ..child }),
        (_, Role::Menu) if !child.quirks.is_inner_pop_up => None,
        // A dock, or a window inside another.
        (_, Role::Window) => Some(Widget { role: Role::Panel, ..child }),
        _ => Some(child),
    }
}

/// Qt gives a scroll area no role, and wraps each of its bars in a panel.
pub fn mark_scroll_pane(widget: &mut Widget) {
    let is_bar = |it: &Widget| matches!(&it.children[..], [only] if only.role == Role::ScrollBar);
    if widget.role == Role::Panel && widget.children.iter().any(is_bar) {
        widget.role = Role::ScrollPane;
    }
}

/// Does both to a tree that came whole.
pub fn reshape(widget: &mut Widget) {
    let children = std::mem::take(&mut widget.children).into_iter();
    widget.children = children.filter_map(|child| adopted(widget, child)).collect();
    widget.children.iter_mut().for_each(reshape);
    mark_scroll_pane(widget);
}

/// The role of a widget that has an X window of its own. Any widget of Qt can be a window.
pub fn top_role(role: Role, is_pop_up: bool) -> Role {
    match (is_pop_up, role) {
        (false, _) => Role::Window,
        (true, Role::Window) => Role::Panel,
        (true, role) => role,
    }
}
