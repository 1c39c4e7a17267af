//! Commands that ask the toolkit: `Expect`, `WaitFor`, `WaitGone` and `Dump`.

use super::aim::visible_rect;
use super::waits::wait_for;
use crate::base::error::{Error, Result};
use crate::base::source::suggestion;
use crate::model::{Role, Selector, Widget, quote, readable};
use crate::script::{Condition, Expected};
use crate::session::Session;
use crate::toolkits::{self, Reach, Value};
use std::fmt::Write;

const PROPERTIES: [&str; 13] = [
    "text", "label", "value", "checked", "selected", "enabled", "focused", "width", "height",
    "class", "role", "expanded", "words",
];

fn model_property(widget: &Widget, name: &str) -> Option<Value> {
    let holds_text = matches!(widget.role, Role::Entry | Role::Text);
    let is_number =
        matches!(widget.role, Role::Slider | Role::ScrollBar | Role::Progress | Role::SpinBox);
    Some(match name {
        "text" if holds_text => Value::Text(widget.value.clone()?),
        "text" => Value::Text(widget.text().into()),
        "label" | "title" => Value::Text(widget.label.clone()),
        "value" if is_number => Value::word(widget.value.as_ref()?),
        "value" => Value::Text(widget.value.clone()?),
        "checked" | "selected" => Value::flag(widget.checked?),
        "expanded" => Value::flag(widget.expanded?),
        "enabled" => Value::flag(widget.enabled),
        "focused" => Value::flag(widget.focused),
        "class" => Value::Text(widget.class.clone()),
        "role" => Value::word(widget.role),
        _ => return None,
    })
}

fn accepts(expected: &Expected, value: &Value) -> bool {
    match (expected, value) {
        (_, Value::Text(text)) => expected.accepts(text),
        (Expected::Matches(_) | Expected::Near { .. }, Value::Word(words)) => {
            expected.accepts(&words[0])
        }
        (Expected::Equal(wanted), Value::Word(words)) => words.iter().any(|word| {
            word.eq_ignore_ascii_case(wanted)
                || wanted.parse::<f64>().is_ok_and(|it| word.parse() == Ok(it))
        }),
    }
}

/// What a field holds is data, and is compared exactly.
fn is_read_in_label(widget: &Widget, property: &str, expected: &Expected) -> bool {
    let is_data = matches!(
        widget.role,
        Role::Entry
            | Role::Text
            | Role::SpinBox
            | Role::ComboBox
            | Role::Cell
            | Role::Row
            | Role::Item
    );
    let is_label = matches!(property, "text" | "label" | "title") && !is_data;
    is_label && matches!(expected, Expected::Equal(wanted) if widget.reads_as(wanted))
}

fn read_property(session: &mut Session, widget: &Widget, name: &str) -> Result<Option<Value>> {
    if let Some(value) = model_property(widget, name) {
        return Ok(Some(value));
    }
    let size = match name {
        "width" => Some(widget.rect.width),
        "height" => Some(widget.rect.height),
        _ => None,
    };
    Ok(toolkits::of(widget)
        .property(session.for_toolkit(), widget, name)?
        .or(size.map(Value::word)))
}

/// What is drawn in the part of a widget that shows.
fn words_of(
    session: &mut Session,
    tree: &Widget,
    widget: &Widget,
    name: &Selector,
) -> Result<String> {
    let path = tree.path_to(widget).unwrap_or_default();
    let area = visible_rect(&path).ok_or_else(|| {
        Error::Failed(format!("`{name}` is out of view, so its words cannot be read"))
    })?;
    session.words_in(tree, path.get(2).copied(), area)
}

fn value_of(
    session: &mut Session,
    tree: &Widget,
    widget: &Widget,
    selector: &Selector,
    property: &str,
) -> Result<Option<Value>> {
    match property {
        "words" => Ok(Some(Value::Text(words_of(session, tree, widget, selector)?))),
        _ => read_property(session, widget, property),
    }
}

pub fn check(
    session: &mut Session,
    tree: &Widget,
    selector: &Selector,
    condition: Option<&Condition>,
) -> Result<()> {
    let widget = selector.find(tree)?;
    let Some(Condition { property, expected }) = condition else { return Ok(()) };
    let expected = &match expected {
        Expected::Equal(text) => Expected::Equal(session.as_seen(text)),
        other => other.clone(),
    };
    let found = match value_of(session, tree, widget, selector, property)? {
        Some(Value::Text(text))
            if property == "words"
                && matches!(expected, Expected::Equal(it) if readable(it) == readable(&text)) =>
        {
            return Ok(());
        }
        Some(value) if accepts(expected, &value) => return Ok(()),
        Some(_) if is_read_in_label(widget, property, expected) => return Ok(()),
        Some(Value::Text(text)) => quote(&text),
        Some(Value::Word(mut words)) => words.swap_remove(0),
        None => return Err(untold(selector, widget, property)),
    };
    Err(Error::Failed(format!(
        "expected the {property} of `{selector}` to be {expected}, but it is {found}"
    )))
}

fn untold(selector: &Selector, widget: &Widget, property: &str) -> Error {
    let hint = suggestion(property, PROPERTIES.iter().filter(|known| **known != property));
    let kind = if widget.class.is_empty() { widget.role.word() } else { &widget.class };
    Error::Failed(format!("`{selector}`, a {kind}, does not tell its `{property}`{hint}"))
}

pub fn read(session: &mut Session, selector: &Selector, property: &str) -> Result<String> {
    let tree = session.widgets_for(selector)?;
    let widget = selector.find(&tree)?;
    match value_of(session, &tree, widget, selector, property)? {
        Some(Value::Text(text)) => Ok(text),
        Some(Value::Word(mut words)) => Ok(words.swap_remove(0)),
        None => Err(untold(selector, widget, property)),
    }
}

pub fn expect(session: &mut Session, selector: &Selector, condition: &Condition) -> Result<()> {
    if session.is_paced() {
        return wait_for(session, selector, Some(condition));
    }
    let tree = session.widgets_for(selector)?;
    check(session, &tree, selector, Some(condition))
}

pub fn dump(session: &mut Session, selector: &Selector) -> Result<()> {
    let mut tree = session.widgets_for(selector)?;
    if selector.find(&tree)?.walk().any(|it| matches!(it.role, Role::List | Role::Table)) {
        tree = session.widgets_within(Reach::ALL)?;
    }
    let mut lines = format!("Dump {selector}\n");
    write_state(selector.find(&tree)?, 1, &mut lines);
    session.print(lines);
    Ok(())
}

/// Without geometry, so that it holds on machines whose fonts differ.
fn write_state(widget: &Widget, depth: usize, lines: &mut String) {
    _ = writeln!(lines, "{}{}", "  ".repeat(depth), widget.summary());
    widget.children.iter().for_each(|child| write_state(child, depth + 1, lines));
}
