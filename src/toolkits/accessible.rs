//! Mends a tree that a toolkit has made for screen readers, whether AT-SPI or the probe brought it.

use crate::model::{Quirks, Role, Widget};

/// None for a menu that has an X window, and so is listed on its own.
pub fn adopted(parent: &Widget, child: Widget) -> Option<Widget> {
    match (parent.role, child.role) {
        // A hidden window inside another may have been moved out of it.
        (_, Role::Window) if child.rect.intersection(parent.rect).is_none() => None,
        (_, Role::Window) => {
            let quirks = Quirks { is_inner_window: true, ..child.quirks };
            Some(Widget { role: Role::Panel, quirks, ..child })
        }
        (Role::MenuBar | Role::Menu, Role::Menu) => Some(Widget { role: Role::MenuItem, ..child }),
        (_, Role::Menu) if !child.quirks.is_inner_pop_up => None,
        _ => Some(child),
    }
}

/// The role of a widget that has an X window of its own, whatever it calls itself.
pub fn top_role(role: Role, is_pop_up: bool) -> Role {
    match (is_pop_up, role) {
        (false, _) => Role::Window,
        (true, Role::Window) => Role::Panel,
        (true, role) => role,
    }
}
