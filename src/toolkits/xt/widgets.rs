//! Turns Motif, Athena and other Xt widgets into the model.

use super::nodes::{self, Node, Wanted};
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::desktop::Desktop;
use crate::model::{Quirks, Role, Widget};
use crate::probe::ToolkitBit;
use crate::toolkits::Found;
use x11rb::protocol::xproto::{ConnectionExt, InputFocus};

const WANTED: &[Wanted] = &[
    ["XmLabel", "labelString", "XmString"],
    ["XmLabelGadget", "labelString", "XmString"],
    ["XmIconGadget", "labelString", "XmString"],
    ["XmToggleButton", "set", "u8"],
    ["XmToggleButton", "indicatorType", "u8"],
    ["XmToggleButtonGadget", "set", "u8"],
    ["XmToggleButtonGadget", "indicatorType", "u8"],
    ["XmPushButton", "notebookChildType", "u8"],
    ["XmRowColumn", "rowColumnType", "u8"],
    ["XmText", "value", "owned string"],
    ["XmText", "editMode", "i32"],
    ["XmTextField", "value", "owned string"],
    ["XmScale", "value", "i32"],
    ["XmScale", "decimalPoints", "i16"],
    ["XmScrollBar", "value", "i32"],
    ["XmList", "items", "XmList"],
    ["List", "list", "XawList"],
    ["Label", "label", "String"],
    ["Command", "menuName", "String"],
    ["SmeBSB", "label", "String"],
    ["Toggle", "state", "u8"],
    ["Text", "string", "XawText"],
];

/// The showing shells of the test's Xt programs.
pub fn windows(desktop: &mut Desktop) -> Result<Vec<Found>> {
    let mut found: Vec<Found> = Vec::new();
    for pid in desktop.askable(ToolkitBit::Xt) {
        let nodes = nodes::nodes(desktop, pid, false, WANTED)?.unwrap_or_default();
        let focus = desktop.display.x.get_input_focus()?.reply()?.focus;
        let mut children = vec![Vec::new(); nodes.len()];
        let mut shells = Vec::new();
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_showing) {
            match node.parent.filter(|_| !node.is_a("Shell")) {
                Some(parent) => children[parent].push(index),
                // A forked child has a copy of its parent's widgets.
                None if found.iter().any(|(_, known)| known.window == node.window) => {}
                None => shells.push(index),
            }
        }
        let windows: Vec<_> = shells.iter().map(|&shell| nodes[shell].window).collect();
        for (shell, title) in shells.into_iter().zip(desktop.display.titles(&windows)?) {
            let window = nodes[shell].window;
            let has_focus = [window, InputFocus::POINTER_ROOT.into()].contains(&focus);
            let widget = Builder { pid, nodes: &nodes, children: &children, focus, has_focus }
                .build(shell, Role::App);
            let label = if widget.role == Role::Window { title } else { widget.label.clone() };
            found.push((pid, Widget { label, window, focused: has_focus, ..widget }));
        }
    }
    Ok(found)
}

struct Builder<'a> {
    pid: i32,
    nodes: &'a [Node],
    children: &'a [Vec<usize>],
    /// The window that has the X focus, and whether that is this shell's.
    focus: u32,
    has_focus: bool,
}

impl Builder<'_> {
    fn build(&self, index: usize, parent: Role) -> Widget {
        let node = &self.nodes[index];
        let role = role_of(node, parent);
        let mut children: Vec<_> =
            self.children[index].iter().map(|&child| self.build(child, role)).collect();
        if role == Role::TabList {
            // A notebook hides its other pages by moving them outside itself.
            children.retain(|it| it.role == Role::Tab || it.rect.intersection(node.rect).is_some());
        }
        children.extend(list_items(node));
        Widget {
            name: node.name.clone(),
            role,
            class: node.classes().next().unwrap_or_default().into(),
            label: node
                .resource("labelString")
                .or(node.resource("label"))
                .unwrap_or_default()
                .into(),
            value: value_of(node, role, &children),
            checked: node.number("set").or(node.number("state")).map(|state| state == 1),
            enabled: node.is_sensitive,
            focused: (node.has_focus && self.has_focus)
                || (node.window != 0 && node.window == self.focus),
            rect: node.rect,
            children,
            handle: super::handle(self.pid, node),
            quirks: Quirks {
                needs_button_held: node.resource("menuName").is_some_and(|name| !name.is_empty()),
                ..Quirks::default()
            },
            ..Widget::default()
        }
    }
}

/// By the nearest class that has a role, so that subclasses get theirs too.
fn role_of(node: &Node, parent: Role) -> Role {
    let is_in_menu = matches!(parent, Role::Menu | Role::MenuBar);
    let by_class = |class: &str| {
        Some(match class.strip_suffix("Gadget").unwrap_or(class) {
            "XmTearOffButton" | "XmSeparator" | "XmSash" | "SmeLine" | "Grip" => Role::Separator,
            "XmCascadeButton" | "XmPushButton" | "XmToggleButton" | "SmeBSB" if is_in_menu => {
                Role::MenuItem
            }
            "XmPushButton" if matches!(node.number("notebookChildType"), Some(2 | 3)) => Role::Tab,
            "XmToggleButton" if node.number("indicatorType") > Some(1) => Role::Radio,
            "XmToggleButton" | "Toggle" => Role::CheckBox,
            "XmCascadeButton" | "XmPushButton" | "XmDrawnButton" | "XmArrowButton" | "Command" => {
                Role::Button
            }
            "XmLabel" | "Label" => Role::Label,
            "XmText" if node.number("editMode") == Some(0) => Role::Text,
            "XmText" | "XmTextField" => Role::Entry,
            "Text" | "VT100" => Role::Text,
            "XmRowColumn" => match node.number("rowColumnType") {
                Some(1) => Role::MenuBar,
                Some(2 | 3) => Role::Menu,
                Some(4) => Role::ComboBox,
                _ => Role::Panel,
            },
            "SimpleMenu" => Role::Menu,
            "XmComboBox" | "XmDropDown" => Role::ComboBox,
            "XmSpinBox" => Role::SpinBox,
            "XmScale" => Role::Slider,
            "XmScrollBar" | "Scrollbar" => Role::ScrollBar,
            "XmMainWindow" | "OverrideShell" | "XmGrabShell" => Role::Panel,
            "XmScrolledWindow" | "Viewport" => Role::ScrollPane,
            "XmList" | "XmContainer" | "List" => Role::List,
            "XmIcon" => Role::Item,
            "XmNotebook" => Role::TabList,
            "Shell" => Role::Window,
            _ => return None,
        })
    };
    node.classes().find_map(by_class).unwrap_or_default()
}

fn value_of(node: &Node, role: Role, children: &[Widget]) -> Option<String> {
    let child = |role| children.iter().find(|child: &&Widget| child.role == role);
    match role {
        Role::Slider => {
            let decimals = node.number("decimalPoints")?.clamp(0, 9);
            Some(format!(
                "{:.*}",
                decimals as usize,
                node.number("value")? as f64 / 10f64.powi(decimals as i32)
            ))
        }
        Role::ComboBox | Role::SpinBox => {
            child(Role::Entry).or(child(Role::Button)).map(|it| it.text().into())
        }
        Role::List => {
            children.iter().find(|item| item.checked == Some(true)).map(|item| item.label.clone())
        }
        // Others than Athena call a class of their own Text, and have no such resource.
        Role::Text if node.is_a("Simple") => node.resource("string").map(String::from),
        _ => node.resource("value").map(String::from),
    }
}

/// Motif places only the rows in view; the others follow from those.
fn list_items(list: &Node) -> Vec<Widget> {
    let parse = |(_, value): &(String, String)| {
        let mut parts = value.splitn(6, ' ');
        let [x, y, width, height, selected] =
            [(); 5].map(|()| parts.next().and_then(|it| it.parse().ok()).unwrap_or(0));
        let origin = list.inner_origin();
        Widget {
            role: Role::Item,
            label: parts.next().unwrap_or_default().into(),
            checked: Some(selected != 0),
            enabled: list.is_sensitive,
            rect: Rect::new(origin.x + x, origin.y + y, width, height),
            ..Widget::default()
        }
    };
    let mut items: Vec<_> =
        list.resources.iter().filter(|(name, _)| name == "item").map(parse).collect();
    let Some(first) = items.iter().position(|item| !item.rect.is_empty()) else { return items };
    let in_view = items[first..].iter().take_while(|item| !item.rect.is_empty()).count();
    let row = items[first].rect;
    for (index, item) in items.iter_mut().enumerate().filter(|(_, item)| item.rect.is_empty()) {
        let y = match index < first {
            true => list.rect.y - (first - index) as i32 * row.height,
            false => list.rect.bottom() + (index - first - in_view) as i32 * row.height,
        };
        item.rect = Rect { y, ..row };
    }
    items
}
