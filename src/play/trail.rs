//! Finds a widget again after input, when its selector might mean another or cost more.

use crate::base::error::{Error, Result};
use crate::model::{Handle, Role, Widget};
use crate::session::Session;
use crate::toolkits::Reach;

pub struct Trail {
    /// What messages call it.
    pub name: String,
    /// The nearest widget that its toolkit can tell from all others.
    anchor: Handle,
    /// From there, each child on the way, by its index among those of its role.
    steps: Vec<(Role, usize)>,
    reach: Reach,
}

fn is_row(widget: &Widget) -> bool {
    matches!(widget.role, Role::Row | Role::Item)
}

impl Trail {
    /// `path` leads from the desktop to the widget.
    pub fn new(path: &[&Widget], name: impl ToString) -> Self {
        let is_anchor = |it: &&Widget| !it.handle.is_none() && !it.quirks.is_found_by_number;
        let start = path.iter().rposition(is_anchor).unwrap_or(0);
        let (mut steps, mut reach) = (Vec::new(), Reach::VIEW);
        for pair in path[start..].windows(2) {
            let before = pair[0].children.iter().take_while(|it| !std::ptr::eq(*it, pair[1]));
            let index = before.filter(|it| it.role == pair[1].role).count();
            steps.push((pair[1].role, index));
            if is_row(pair[1]) {
                reach = Reach::row(index + 1);
            }
        }
        Self { name: name.to_string(), anchor: path[start].handle.clone(), steps, reach }
    }

    pub fn within(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    /// The path to the widget, unless it has gone.
    pub fn follow<'a>(&self, tree: &'a Widget) -> Option<Vec<&'a Widget>> {
        let mut path = tree.path_to(tree.walk().find(|it| it.handle == self.anchor)?)?;
        for &(role, index) in &self.steps {
            path.push(path.last()?.children.iter().filter(|it| it.role == role).nth(index)?);
        }
        Some(path)
    }

    pub fn failure(&self, why: impl std::fmt::Display) -> Error {
        Error::Failed(format!("`{}` {why}", self.name))
    }
}

/// Looks at the widget as it is now; none if it has gone.
pub fn revisit<T>(
    session: &mut Session,
    trail: &Trail,
    look: impl FnOnce(&mut Session, &[&Widget]) -> Result<T>,
) -> Result<Option<T>> {
    let tree = session.widgets_within(trail.reach)?;
    trail.follow(&tree).map(|path| look(session, &path)).transpose()
}

/// The same, for a widget that must still be there.
pub fn visit<T>(
    session: &mut Session,
    trail: &Trail,
    look: impl FnOnce(&mut Session, &[&Widget]) -> Result<T>,
) -> Result<T> {
    revisit(session, trail, look)?.ok_or_else(|| trail.failure("went away"))
}

pub fn value_of(session: &mut Session, trail: &Trail) -> Result<String> {
    visit(session, trail, |_, path| Ok(path[path.len() - 1].value.clone().unwrap_or_default()))
}
