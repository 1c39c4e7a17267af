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
    if !widget.is_stand_in() {
        widget.rect = widget.rect.moved(by.x, by.y);
    }
    widget.children.iter_mut().for_each(|child| shift(child, by));
}

/// Without the digits that binary fractions leave at the end.
pub fn number(value: f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

fn first_label(widget: &Widget, roles: &[Role]) -> Option<String> {
    let labelled = widget.walk().find(|it| roles.contains(&it.role) && !it.label.is_empty())?;
    Some(labelled.label.clone())
}

fn is_control(widget: &Widget) -> bool {
    !matches!(widget.role, Role::Panel | Role::Label | Role::Image | Role::Separator)
}

/// For a widget whose children are tidy. `hint` is its label if nothing in it has a text.
pub fn tidy(widget: &mut Widget, hint: String) {
    use Role::*;
    if widget.label.is_empty() {
        let inner = match widget.role {
            Button | CheckBox | Radio | MenuItem | Tab | Item | Cell => {
                first_label(widget, &[Label])
            }
            Row => first_label(widget, &[Cell]),
            _ => None,
        };
        widget.label = inner.unwrap_or(hint);
    }
    match widget.role {
        Button | CheckBox | Radio | MenuItem => {
            // A menu button of GTK 4 is a wrapper around the real one.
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
        ComboBox if widget.value.is_none() => {
            let part = |roles: &[Role]| widget.walk().find(|it| roles.contains(&it.role)).cloned();
            let (field, mut arrow) = (part(&[Entry]), part(&[Button, CheckBox]));
            let shown = arrow.as_mut().map(|arrow| {
                (arrow.role, arrow.checked, arrow.name) = (Button, None, String::new());
                std::mem::take(&mut arrow.label)
            });
            widget.value = field.as_ref().map_or(shown, |field| field.value.clone());
            widget.children = field.into_iter().chain(arrow).collect();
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
        Table => tidy_table(widget),
        TabList => {
            let buttons =
                widget.children.iter_mut().filter(|it| matches!(it.role, Radio | CheckBox));
            buttons.filter(|_| widget.class == "GtkStackSwitcher").for_each(|it| it.role = Tab);
        }
        _ => {}
    }
    if widget.role == Row && widget.checked.is_none() {
        widget.checked = Some(widget.children.iter().any(|cell| cell.checked == Some(true)));
    }
    if widget.role == Item && widget.children.iter().any(|child| child.role == Cell) {
        widget.role = Row;
        widget.label = first_label(widget, &[Cell]).unwrap_or_default();
    }
    if matches!(widget.role, List | Table | TabList) {
        let chosen = widget.choices().into_iter().find(|it| it.checked == Some(true));
        widget.value = chosen.map(|it| it.label.clone());
    }
}

/// GTK's headers are buttons; a GtkColumnView keeps them, and its rows, one level down.
fn tidy_table(table: &mut Widget) {
    if table.class == "GtkColumnView" {
        table.children = table.children.drain(..).flat_map(|part| part.children).collect();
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
