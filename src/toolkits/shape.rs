//! Gives the trees of different toolkits one shape: a button has a label and no parts, a list tells
//! its choice, and a row keeps its number.

use crate::base::geometry::Point;
use crate::model::{Role, Widget};

/// The rows of a table, of which only some were fetched.
#[derive(Default)]
pub struct Rows {
    pub all: Vec<Widget>,
}

impl Rows {
    /// `position` counts from 1 and rises. Empty rows stand in for those that were skipped.
    pub fn add(&mut self, position: usize, row: Widget) {
        self.all.resize(position - 1, Widget { role: row.role, ..Widget::default() });
        self.all.push(row);
    }
}

pub fn shift(widget: &mut Widget, by: Point) {
    let has_no_place =
        widget.is_stand_in() || (widget.quirks.has_overflowed && widget.rect.is_empty());
    if !has_no_place {
        widget.rect = widget.rect.moved(by.x, by.y);
    }
    widget.children.iter_mut().for_each(|child| shift(child, by));
}

/// Without the digits that binary fractions leave at the end.
pub fn number(value: f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

pub fn first_label(widget: &Widget, roles: &[Role]) -> Option<String> {
    let labelled = widget.walk().find(|it| roles.contains(&it.role) && !it.label.is_empty())?;
    Some(labelled.label.clone())
}

fn is_control(widget: &Widget) -> bool {
    !matches!(widget.role, Role::Panel | Role::Label | Role::Image | Role::Separator)
}

/// For a widget whose children are tidy. `hint` is its label if nothing in it has a text.
pub fn tidy(widget: &mut Widget, hint: &str) {
    use Role::*;
    if widget.label.is_empty() {
        let inner = match widget.role {
            Button | CheckBox | Radio | MenuItem | Tab | Item | Cell => {
                first_label(widget, &[Label])
            }
            Row => first_label(widget, &[Cell]),
            _ => None,
        };
        widget.label = inner.unwrap_or_else(|| hint.into());
    }
    match widget.role {
        Button | CheckBox | Radio | MenuItem => {
            if widget.label.is_empty() {
                widget.label = first_label(widget, &[Button, CheckBox, Image]).unwrap_or_default();
            }
            let has_focus = widget.walk().any(|it| it.focused);
            widget.focused = has_focus;
            widget.children.clear();
        }
        Entry | SpinBox => {
            if let Some(index) = widget.children.iter().position(|it| it.role == Entry) {
                let inner = widget.children.remove(index);
                (widget.value, widget.focused) = (inner.value, widget.focused || inner.focused);
            }
        }
        Slider | ScrollBar | Progress => {
            let value = widget.value.as_ref().and_then(|value| value.parse().ok());
            widget.value = value.map(number).or(widget.value.take());
            widget.children.clear();
        }
        Tab | Item | Cell => widget.children.retain(|child| child.walk().any(is_control)),
        Row if widget.rect.is_empty() => {
            let cells = widget.children.iter().map(|cell| cell.rect).filter(|it| !it.is_empty());
            widget.rect = cells.reduce(|all, rect| all.union(rect)).unwrap_or_default();
        }
        _ => {}
    }
    if widget.role == Row && widget.checked.is_none() {
        widget.checked = Some(widget.children.iter().any(|cell| cell.checked == Some(true)));
    }
    if matches!(widget.role, List | Table | TabList) {
        let chosen = widget.choices().into_iter().find(|it| it.checked == Some(true));
        widget.value = chosen.map(|it| it.label.clone());
    }
}
