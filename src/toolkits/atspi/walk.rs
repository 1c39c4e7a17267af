//! Fetches accessible objects and makes widgets of them.

use super::calls::{self, Reply, State};
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::desktop::bus::Call;
use crate::model::{Handle, Quirks, Role, Widget};
use crate::toolkits::{Reach, Toolkit, accessible, qt, shape};
use std::collections::HashSet;

pub struct Walk<'a> {
    pub desktop: &'a mut Desktop,
    pub pid: i32,
    pub reach: Reach,
}

/// A toolkit's fault must not make the walk endless.
const DEEPEST: usize = 100;

/// Stands in a text for an object that lies inside it.
const INNER_OBJECT: char = '\u{fffc}';

pub fn path_of(widget: &Widget) -> &str {
    &widget.handle.path
}

/// A menu or a combo box's list has an X window of its own, and is found by that.
fn has_parts(role: Role) -> bool {
    use Role::*;
    matches!(role, Window | Panel | MenuBar | Menu | ToolBar | ScrollPane | TabList | Row | Text)
        // On a web page these may hold controls.
        || matches!(role, Label | Item)
}

fn value_call(widget: &Widget) -> Option<Call<'_>> {
    match widget.role {
        Role::ComboBox => Some(calls::interfaces(path_of(widget))),
        Role::Entry | Role::Text => Some(calls::text(path_of(widget))),
        Role::SpinBox | Role::Slider | Role::ScrollBar | Role::Progress => {
            Some(calls::number(path_of(widget)))
        }
        _ => None,
    }
}

fn widget(pid: i32, path: &str, role: Role, state: State) -> Widget {
    let checked = match role {
        Role::CheckBox | Role::Radio => Some(state.has(State::CHECKED)),
        // Qt marks the current tab as focused, and only later versions as selected.
        Role::Tab => Some(state.has(State::SELECTED | State::FOCUSED)),
        Role::Item | Role::Row | Role::Cell => Some(state.has(State::SELECTED)),
        _ => state.has(State::CHECKABLE | State::CHECKED).then_some(state.has(State::CHECKED)),
    };
    Widget {
        role,
        checked,
        enabled: state.has(State::SENSITIVE),
        focused: state.has(State::FOCUSED) && role != Role::Tab,
        quirks: Quirks { is_off_screen: !state.has(State::SHOWING), ..Quirks::default() },
        handle: Handle { path: path.into(), ..Handle::new(super::AtSpi.name(), pid, 0) },
        ..Widget::default()
    }
}

/// A browser keeps the pages of its other tabs in the very place of the one that shows.
fn in_front(mut siblings: Vec<Widget>) -> Vec<Widget> {
    let showing = siblings.iter().filter(|it| !it.quirks.is_off_screen);
    let taken: HashSet<_> = showing.map(|it| it.rect).collect();
    siblings.retain(|it| !it.quirks.is_off_screen || !taken.contains(&it.rect));
    siblings
}

impl Walk<'_> {
    pub fn ask<'c>(&mut self, calls: impl IntoIterator<Item = Call<'c>>) -> Result<Vec<Reply>> {
        Ok(self.desktop.call_each(self.pid, calls)?.into_iter().map(Reply).collect())
    }

    /// Each object, without its children; none for one that is not showing.
    pub fn describe(&mut self, paths: &[String]) -> Result<Vec<Option<Widget>>> {
        self.describe_where(paths, |state| state.has(State::VISIBLE))
    }

    pub fn describe_where(
        &mut self,
        paths: &[String],
        is_wanted: impl Fn(State) -> bool,
    ) -> Result<Vec<Option<Widget>>> {
        let states = self.ask(paths.iter().map(|path| calls::state(path)))?;
        let states: Vec<_> =
            states.iter().map(|it| it.state().filter(|&it| is_wanted(it))).collect();
        let wanted = paths.iter().zip(&states).filter_map(|(path, it)| it.map(|_| path));
        let mut roles = self.ask(wanted.map(|path| calls::role(path)))?.into_iter();
        let mut widgets: Vec<_> = (paths.iter().zip(states))
            .map(|(path, state)| {
                let (state, role) = (state?, roles.next()?.number()?);
                let mut widget = widget(self.pid, path, calls::role_of(role, state), state);
                widget.quirks.is_described_late = calls::holds_page(role);
                Some(widget)
            })
            .collect();
        let details = widgets.iter().flatten().flat_map(|it| {
            [calls::extents(path_of(it)), calls::name(path_of(it))]
                .into_iter()
                .chain(value_call(it))
        });
        let mut replies = self.ask(details)?.into_iter();
        for widget in widgets.iter_mut().flatten() {
            widget.rect = replies.next().and_then(|it| it.rect()).unwrap_or_default();
            widget.label = replies.next().and_then(|it| it.text()).unwrap_or_default();
            widget.value = match widget.role {
                Role::Entry | Role::Text => replies.next().and_then(|it| it.text()),
                // A combo box that has no text goes by its choice.
                Role::ComboBox => {
                    let has_text = replies.next().is_some_and(|it| it.has_text(calls::TEXT));
                    let texts = self.ask(has_text.then(|| calls::text(path_of(widget))))?;
                    let text =
                        texts.first().and_then(Reply::text).filter(|it| !it.contains(INNER_OBJECT));
                    text.or_else(|| Some(std::mem::take(&mut widget.label)))
                }
                _ => value_call(widget).and_then(|_| replies.next()?.real()).map(shape::number),
            };
        }
        // GTK 3 puts what is on a hidden page at the far end of the plane.
        let is_placed = |it: &Widget| !it.rect.is_empty() && it.rect.x > i32::MIN;
        Ok(widgets.into_iter().map(|widget| widget.filter(is_placed)).collect())
    }

    /// Adds all that is inside each of `parents`.
    pub fn fill(&mut self, parents: &mut [Widget]) -> Result<()> {
        self.fill_level(parents, 0)
    }

    fn fill_level(&mut self, parents: &mut [Widget], depth: usize) -> Result<()> {
        let mut open = Vec::new();
        for parent in parents.iter_mut() {
            let is_list = matches!(parent.role, Role::List | Role::Table);
            if (is_list && !self.fill_table(parent)?) || has_parts(parent.role) {
                open.push(parent);
            }
        }
        if !open.is_empty() && depth < DEEPEST {
            let families = self.ask(open.iter().map(|parent| calls::children(path_of(parent))))?;
            let families: Vec<_> = families.iter().map(Reply::objects).collect();
            let mut described = self.describe(&families.concat())?.into_iter();
            let (mut level, mut sizes) = (Vec::new(), Vec::new());
            for (parent, family) in open.iter().zip(&families) {
                let start = level.len();
                let children = in_front(described.by_ref().take(family.len()).flatten().collect());
                level.extend(
                    children.into_iter().filter_map(|child| accessible::adopted(parent, child)),
                );
                sizes.push(level.len() - start);
            }
            self.fill_level(&mut level, depth + 1)?;
            let mut level = level.into_iter();
            for (parent, size) in open.into_iter().zip(sizes) {
                parent.children.extend(level.by_ref().take(size));
                qt::mark_scroll_pane(parent);
            }
        }
        parents.iter_mut().for_each(|parent| shape::tidy(parent, ""));
        Ok(())
    }
}
