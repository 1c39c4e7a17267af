//! Names the place under the pointer as a script would.

use crate::base::geometry::Point;
use crate::desktop::TopLevel;
use crate::model::{Role, Widget, shortest_selector};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spot {
    /// On the root window.
    pub point: Point,
    /// Empty on a window's frame or the root window.
    pub selector: String,
    /// Given where the place within the widget matters, as in a text or a drawing area.
    pub offset: Option<Point>,
    /// Whether it is on drawn words, where the offset matters only to a drag.
    pub is_on_words: bool,
    /// Whether it is on a widget of which only the pixels tell what it says.
    pub is_mute: bool,
    /// For an entry of a menu: the window that shows it, and its label.
    pub menu_entry: Option<(u32, String)>,
    /// Whether it is in a menu that lasts only while a button is down, as Athena's do.
    pub needs_button_down: bool,
}

fn is_whole(widget: &Widget) -> bool {
    use Role::{Button, Cell, CheckBox, ComboBox, Header, Item, MenuItem, Radio, Tab};
    matches!(widget.role, Button | CheckBox | Radio | MenuItem | Tab | Item | Cell | Header)
        || (widget.role == ComboBox && widget.walk().all(|inner| inner.role != Role::Entry))
}

/// The smallest widget that shows at the point, but not the label or picture inside a button.
fn innermost(window: &Widget, point: Point) -> &Widget {
    let steps = window.steps_to(point, &|_| true).into_iter();
    steps
        .fold(window, |parent, step| if is_whole(parent) { parent } else { &parent.children[step] })
}

impl Spot {
    pub fn at(point: Point, tree: &Widget, top_levels: &[TopLevel]) -> Self {
        let top = top_levels.iter().rfind(|top| top.frame_rect.contains(point));
        let mut windows = tree.children.iter().flat_map(|app| &app.children);
        let window = windows
            .find(|it| top.is_some_and(|top| top.client == it.window) && it.rect.contains(point));
        let Some(window) = window else { return Self { point, ..Self::default() } };
        let widget = innermost(window, point);
        let is_empty_field =
            matches!(widget.role, Role::Entry | Role::Text) && widget.value.as_deref() == Some("");
        let needs_offset = !is_whole(widget) && widget.role != Role::Label && !is_empty_field;
        let is_entry = widget.role == Role::MenuItem && widget.enabled && !widget.label.is_empty();
        Self {
            point,
            selector: shortest_selector(tree, widget)
                .filter(|_| widget.enabled)
                .map(|it| it.to_string())
                .unwrap_or_default(),
            offset: needs_offset.then(|| point.moved(-widget.rect.x, -widget.rect.y)),
            is_on_words: widget.role == Role::Words,
            // In a text the very letter matters.
            is_mute: widget.is_mute() && widget.role != Role::Text,
            menu_entry: is_entry.then(|| (window.window, widget.label.clone())),
            needs_button_down: window.quirks.needs_button_held,
        }
    }

    /// As a command's target.
    pub fn target(&self) -> String {
        if self.is_on_words { self.selector.clone() } else { self.exact_target() }
    }

    pub fn exact_target(&self) -> String {
        match self.offset {
            Some(Point { x, y }) => format!("{} at {x} {y}", self.selector),
            None => self.selector.clone(),
        }
    }

    pub fn is_near(&self, point: Point) -> bool {
        (self.point.x - point.x).abs().max((self.point.y - point.y).abs()) <= 4
    }
}
