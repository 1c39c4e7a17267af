//! Fetches accessible objects and makes widgets of them.

use super::calls::{self, Reply, State};
use crate::desktop::Desktop;
use crate::desktop::bus::{Call, Identity};
use crate::error::Result;
use crate::widgets::sources::{Reach, shape};
use crate::widgets::{Handle, Role, Widget};

pub struct Walk<'a> {
    pub desktop: &'a mut Desktop,
    pub pid: i32,
    pub reach: Reach,
}

/// A toolkit's fault must not make the walk endless.
const DEEPEST: usize = 100;

pub fn path_of(widget: &Widget) -> &str {
    if let Handle::Accessible { path, .. } = &widget.handle { path } else { "" }
}

/// A menu or a combo box's list has an X window of its own, and is found by that.
fn has_parts(role: Role) -> bool {
    use Role::*;
    matches!(role, Window | Panel | MenuBar | Menu | ToolBar | ScrollPane | TabList | Row | Text)
}

fn value_call(widget: &Widget) -> Option<Call<'_>> {
    match widget.role {
        Role::Entry | Role::Text => Some(calls::text(path_of(widget))),
        Role::SpinBox | Role::Slider | Role::ScrollBar | Role::Progress => {
            Some(calls::number(path_of(widget)))
        }
        _ => None,
    }
}

fn widget(pid: i32, path: &str, identity: Identity, state: State) -> Widget {
    let (role, Identity { name, class, .. }) = (calls::role_of(identity.role, state), identity);
    let checked = match role {
        Role::CheckBox | Role::Radio => Some(state.has(State::CHECKED)),
        // Qt marks the current tab as focused, and only later versions as selected.
        Role::Tab => Some(state.has(State::SELECTED | State::FOCUSED)),
        Role::Item | Role::Row | Role::Cell => Some(state.has(State::SELECTED)),
        _ => state.has(State::CHECKABLE | State::CHECKED).then_some(state.has(State::CHECKED)),
    };
    Widget {
        name,
        role,
        class,
        checked,
        enabled: state.has(State::SENSITIVE),
        focused: state.has(State::FOCUSED) && role != Role::Tab,
        handle: Handle::Accessible { pid, path: path.into() },
        ..Widget::default()
    }
}

impl Walk<'_> {
    pub fn ask<'c>(&mut self, calls: impl IntoIterator<Item = Call<'c>>) -> Result<Vec<Reply>> {
        Ok(self.desktop.call_each(self.pid, calls)?.into_iter().map(Reply).collect())
    }

    /// Only those of new objects are fetched.
    fn identify(&mut self, paths: &[&String]) -> Result<Vec<Identity>> {
        /// As many ids as fit into a question.
        const BATCH: usize = 500;
        let Some(peer) = self.desktop.accessible(self.pid) else { return Ok(Vec::new()) };
        let new: Vec<_> =
            paths.iter().filter(|path| !peer.identities.contains_key(**path)).collect();
        for batch in new.chunks(BATCH) {
            let roles = self.ask(batch.iter().map(|path| calls::role(path)))?;
            let ids = batch.iter().filter_map(|path| path.rsplit('/').next());
            let question: Vec<_> = ["qt"].into_iter().chain(ids).collect();
            self.desktop.settle()?;
            let answer = self.desktop.supervisor.ask(self.pid, &question)?.unwrap_or_default();
            let mut fields = answer.split('\0').map(String::from);
            let Some(peer) = self.desktop.accessible(self.pid) else { break };
            for (path, role) in batch.iter().zip(roles) {
                let [name, class] = [(); 2].map(|()| fields.next().unwrap_or_default());
                let identity = role.number().map(|role| Identity { role, name, class });
                peer.identities.extend(identity.map(|it| (path.to_string(), it)));
            }
        }
        let known = self.desktop.accessible(self.pid).map(|peer| &peer.identities);
        let identity = |path: &&String| known.as_ref().and_then(|all| all.get(*path)).cloned();
        Ok(paths.iter().map(|path| identity(path).unwrap_or_default()).collect())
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
        let wanted: Vec<_> =
            paths.iter().zip(&states).filter_map(|(path, it)| it.map(|_| path)).collect();
        let mut identities = self.identify(&wanted)?.into_iter();
        let mut widgets: Vec<_> = (paths.iter().zip(states))
            .map(|(path, state)| {
                let (state, identity) = (state?, identities.next()?);
                Some(widget(self.pid, path, identity, state))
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
                // The name of a combo box is its choice.
                Role::ComboBox => Some(std::mem::take(&mut widget.label)),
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
                let children = described.by_ref().take(family.len()).flatten();
                level.extend(children.filter_map(|child| adopted(parent, child)));
                sizes.push(level.len() - start);
            }
            self.fill_level(&mut level, depth + 1)?;
            let mut level = level.into_iter();
            for (parent, size) in open.into_iter().zip(sizes) {
                parent.children.extend(level.by_ref().take(size));
                mark_scroll_pane(parent);
            }
        }
        parents.iter_mut().for_each(|parent| shape::tidy(parent, String::new()));
        Ok(())
    }
}

/// None for a menu, which is listed on its own.
fn adopted(parent: &Widget, child: Widget) -> Option<Widget> {
    match (parent.role, child.role) {
        // A dock behind a tab is moved out of the window.
        (_, Role::Window) if child.rect.intersection(parent.rect).is_none() => None,
        (Role::MenuBar | Role::Menu, Role::Menu) => Some(Widget { role: Role::MenuItem, ..child }),
        (_, Role::Menu) => None,
        // A dock, or a window inside another.
        (_, Role::Window) => Some(Widget { role: Role::Panel, ..child }),
        _ => Some(child),
    }
}

/// Qt gives a scroll area no role, and wraps each of its bars in a panel.
fn mark_scroll_pane(widget: &mut Widget) {
    let is_bar = |it: &Widget| matches!(&it.children[..], [only] if only.role == Role::ScrollBar);
    if widget.role == Role::Panel && widget.children.iter().any(is_bar) {
        widget.role = Role::ScrollPane;
    }
}
