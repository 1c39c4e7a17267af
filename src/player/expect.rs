//! Commands that ask the toolkit: `Expect`, `WaitFor`, `WaitGone` and `Dump`.

use super::Player;
use crate::error::{Error, Result};
use crate::script::{Condition, Expected, quote};
use crate::source::suggestion;
use crate::widgets::sources::{self, Reach, Value};
use crate::widgets::{Role, Selector, Widget};
use std::fmt::Write;
use std::time::Duration;

const PROPERTIES: [&str; 11] = [
    "text", "label", "value", "checked", "selected", "enabled", "focused", "width", "height",
    "class", "role",
];

/// A wait looks again after each timer, but no sooner than this, since animations have many.
const LOOK_INTERVAL: Duration = Duration::from_millis(50);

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
        (Expected::Matches(_), Value::Word(words)) => expected.accepts(&words[0]),
        (Expected::Equal(wanted), Value::Word(words)) => words.iter().any(|word| {
            word.eq_ignore_ascii_case(wanted)
                || wanted.parse::<f64>().is_ok_and(|it| word.parse() == Ok(it))
        }),
    }
}

impl Player<'_> {
    fn property(&mut self, widget: &Widget, name: &str) -> Result<Option<Value>> {
        if let Some(value) = model_property(widget, name) {
            return Ok(Some(value));
        }
        let size = match name {
            "width" => Some(widget.rect.width),
            "height" => Some(widget.rect.height),
            _ => None,
        };
        Ok(sources::toolkit_property(&mut self.desktop, widget, name)?.or(size.map(Value::word)))
    }

    fn check(
        &mut self,
        tree: &Widget,
        selector: &Selector,
        condition: Option<&Condition>,
    ) -> Result<()> {
        let widget = selector.find(tree)?;
        let Some(Condition { property, expected }) = condition else { return Ok(()) };
        let found = match self.property(widget, property)? {
            Some(value) if accepts(expected, &value) => return Ok(()),
            Some(Value::Text(text)) => quote(&text),
            Some(Value::Word(mut words)) => words.swap_remove(0),
            None => {
                let hint =
                    suggestion(property, PROPERTIES.iter().filter(|known| *known != property));
                let kind = if widget.class.is_empty() { widget.role.word() } else { &widget.class };
                return Err(Error::Failed(format!(
                    "`{selector}`, a {kind}, does not tell its `{property}`{hint}"
                )));
            }
        };
        Err(Error::Failed(format!(
            "expected the {property} of `{selector}` to be {expected}, but it is {found}"
        )))
    }

    pub(super) fn expect(&mut self, selector: &Selector, condition: &Condition) -> Result<()> {
        if self.desktop.supervisor.is_paced() {
            return self.wait_for(selector, Some(condition));
        }
        let tree = self.widgets_reaching(selector)?;
        self.check(&tree, selector, Some(condition))
    }

    /// Lets time pass until `holds`, for at most the `wait_limit` setting. False if it never did.
    pub fn wait_for_widgets(
        &mut self,
        holds: impl FnMut(&mut Self, &Widget) -> Result<bool>,
    ) -> Result<bool> {
        self.wait_reaching(None, holds)
    }

    /// Rows out of view are looked at each time only for a selector that speaks of rows.
    fn wait_reaching(
        &mut self,
        selector: Option<&Selector>,
        mut holds: impl FnMut(&mut Self, &Widget) -> Result<bool>,
    ) -> Result<bool> {
        let start = self.desktop.supervisor.now();
        let end = start + self.test.settings.wait_limit;
        loop {
            let tree = match selector.filter(|selector| selector.names_a_row()) {
                Some(selector) => self.widgets_reaching(selector)?,
                None => self.widgets()?,
            };
            let now = self.desktop.supervisor.now();
            if holds(self, &tree)? {
                if now > start {
                    // What has just appeared may not be drawn yet.
                    self.desktop.pause()?;
                }
                return Ok(true);
            }
            if now >= end {
                return Ok(false);
            }
            self.desktop.wait_until(end - now, |desktop| {
                Ok(desktop.supervisor.now() >= now + LOOK_INTERVAL)
            })?;
        }
    }

    pub fn wait_for(&mut self, selector: &Selector, condition: Option<&Condition>) -> Result<()> {
        let holds = |this: &mut Self, tree: &Widget| {
            Ok(!selector.find_all(tree).is_empty() && this.check(tree, selector, condition).is_ok())
        };
        if self.wait_reaching(Some(selector), holds)? {
            return Ok(());
        }
        let tree = self.widgets_reaching(selector)?;
        self.check(&tree, selector, condition).map_err(|error| self.after_waiting(error))
    }

    pub(super) fn wait_gone(&mut self, selector: &Selector) -> Result<()> {
        match self
            .wait_reaching(Some(selector), |_, tree| Ok(selector.find_all(tree).is_empty()))?
        {
            true => Ok(()),
            false => {
                Err(self.after_waiting(Error::Failed(format!("`{selector}` is still showing"))))
            }
        }
    }

    fn after_waiting(&self, error: Error) -> Error {
        match error {
            Error::Failed(why) => {
                Error::Failed(format!("after waiting {:?}: {why}", self.test.settings.wait_limit))
            }
            other => other,
        }
    }

    pub(super) fn dump(&mut self, selector: &Selector) -> Result<()> {
        let mut tree = self.widgets_for(selector)?;
        if selector.find(&tree)?.walk().any(|it| matches!(it.role, Role::List | Role::Table)) {
            tree = self.widgets_within(Reach::ALL)?;
        }
        let mut lines = format!("Dump {selector}\n");
        dump(selector.find(&tree)?, 1, &mut lines);
        self.print(lines);
        Ok(())
    }
}

/// Without geometry, so that it holds on machines whose fonts differ.
fn dump(widget: &Widget, depth: usize, lines: &mut String) {
    _ = writeln!(lines, "{}{}", "  ".repeat(depth), widget.summary());
    widget.children.iter().for_each(|child| dump(child, depth + 1, lines));
}
