//! Finds a widget again after input, when its selector might mean another or cost more.

use super::Player;
use crate::error::{Error, Result};
use crate::widgets::sources::Reach;
use crate::widgets::{Handle, Role, Widget};

pub struct Trail {
    /// What messages call it.
    pub name: String,
    /// The nearest widget that its toolkit can tell from all others.
    anchor: Handle,
    /// From there, the index of each child on the way.
    steps: Vec<usize>,
    reach: Reach,
}

fn is_row(widget: &Widget) -> bool {
    matches!(widget.role, Role::Row | Role::Item)
}

impl Trail {
    /// `path` leads from the desktop to the widget.
    pub fn new(path: &[&Widget], name: impl ToString) -> Self {
        // AT-SPI's cells have handles, but are fetched only by their row's number.
        let is_anchor = |it: &&Widget| match it.handle {
            Handle::None => false,
            Handle::Accessible { .. } => !is_row(it) && it.role != Role::Cell,
            _ => true,
        };
        let start = path.iter().rposition(is_anchor).unwrap_or(0);
        let (mut steps, mut reach) = (Vec::new(), Reach::VIEW);
        for pair in path[start..].windows(2) {
            let before = pair[0].children.iter().take_while(|it| !std::ptr::eq(*it, pair[1]));
            steps.push(before.clone().count());
            if is_row(pair[1]) {
                reach = Reach::row(before.filter(|it| is_row(it)).count() + 1);
            }
        }
        Self { name: name.to_string(), anchor: path[start].handle.clone(), steps, reach }
    }

    /// The path to the widget, unless it has gone.
    pub fn follow<'a>(&self, tree: &'a Widget) -> Option<Vec<&'a Widget>> {
        let mut path = tree.path_to(tree.walk().find(|it| it.handle == self.anchor)?)?;
        for &step in &self.steps {
            path.push(path.last()?.children.get(step)?);
        }
        Some(path)
    }

    pub fn failure(&self, why: impl std::fmt::Display) -> Error {
        Error::Failed(format!("`{}` {why}", self.name))
    }
}

impl Player<'_> {
    /// Looks at the widget as it is now; none if it has gone.
    pub(super) fn revisit<T>(
        &mut self,
        trail: &Trail,
        look: impl FnOnce(&mut Self, &[&Widget]) -> Result<T>,
    ) -> Result<Option<T>> {
        let tree = self.widgets_within(trail.reach)?;
        trail.follow(&tree).map(|path| look(self, &path)).transpose()
    }

    /// The same, for a widget that must still be there.
    pub(super) fn visit<T>(
        &mut self,
        trail: &Trail,
        look: impl FnOnce(&mut Self, &[&Widget]) -> Result<T>,
    ) -> Result<T> {
        self.revisit(trail, look)?.ok_or_else(|| trail.failure("went away"))
    }

    pub(super) fn value_of(&mut self, trail: &Trail) -> Result<String> {
        self.visit(trail, |_, path| Ok(path[path.len() - 1].value.clone().unwrap_or_default()))
    }
}
