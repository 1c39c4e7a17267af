//! Makes a selector for each widget of a tree: short, and as little bound to the layout as it can.

use super::selector::Part;
use super::selector_search::Outline;
use super::{Role, Selector, Widget, readable};
use crate::base::DESKTOP_FOLDER_PREFIX;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// A part without an index, borrowed from its widget.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Key<'a> {
    kind: Option<&'a str>,
    name: Option<&'a str>,
    label: Option<&'a str>,
}

impl Key<'_> {
    fn part(self, index: Option<usize>) -> Part {
        let [kind, name, label] = [self.kind, self.name, self.label].map(|it| it.map(String::from));
        Part { kind, name, label, index, ..Part::default() }
    }

    fn is_specific(self) -> bool {
        self.name.is_some() || self.label.is_some()
    }
}

/// All keys that match a widget, the best first.
fn keys<'a>(widget: &'a Widget, label: &'a str) -> Vec<Key<'a>> {
    fn usable(word: &str) -> Option<&str> {
        (!word.is_empty() && !word.contains(char::is_control)).then_some(word)
    }
    let name = usable(&widget.name).map(|name| Key { name: Some(name), ..Key::default() });
    // A test's folders are named after it, so a label that shows one would fit no other test.
    let is_steady = !label.contains(DESKTOP_FOLDER_PREFIX);
    let label = (is_steady && (1..=200).contains(&label.len()))
        .then(|| Key { label: Some(label), ..Key::default() });
    // A name such as `button_3` only counts its siblings, and a label outlasts it. A caption's
    // text may be a reading that changes, though.
    let counted = widget.name.ends_with(|last: char| last.is_ascii_digit());
    let words = if counted && widget.role != Role::Label { [label, name] } else { [name, label] };
    let words = words.into_iter().flatten();
    let role = widget.role.word();
    let kinds = [Some(role), usable(&widget.class).filter(|&class| class != role)];
    let kinds = kinds.into_iter().flatten().map(Some);
    let both = kinds.clone().flat_map(|kind| words.clone().map(move |key| Key { kind, ..key }));
    words
        .clone()
        .filter(|_| !widget.role.is_drawn())
        .chain(both)
        .chain(kinds.map(|kind| Key { kind, ..Key::default() }))
        .collect()
}

/// Each widget's label as a person reads it, unless another label reads the same.
fn labels<'a>(widgets: &[&'a Widget]) -> Vec<Cow<'a, str>> {
    let mut spellings = HashMap::<_, HashSet<_>>::new();
    for widget in widgets {
        for spoken in [widget.spoken_label(), readable(&widget.label)] {
            spellings.entry(spoken).or_default().insert(&widget.label);
        }
    }
    let roles_agree = |it: &Widget| {
        it.spoken_label() == readable(&it.label)
            || widgets.iter().all(|other| other.label != it.label || other.role == it.role)
    };
    let label = |it: &&'a Widget| match it.spoken_label() {
        spoken if spellings[&spoken].len() == 1 && roles_agree(it) => spoken,
        _ => it.label.as_str().into(),
    };
    widgets.iter().map(label).collect()
}

struct Namer<'a, 'o> {
    outline: &'a Outline<'o>,
    /// The widgets that each key matches, in tree order.
    matches: HashMap<Key<'a>, Vec<usize>>,
    /// The selectors made so far. Each is exact also when more parts follow it.
    made: Vec<Vec<Part>>,
}

impl<'a> Namer<'a, '_> {
    fn within(&self, key: Key<'a>, scope: Option<usize>) -> &[usize] {
        let all = &self.matches[&key];
        let Some(scope) = scope else { return all };
        let before = |limit| all.partition_point(|&at| at < limit);
        &all[before(scope + 1)..before(self.outline.ends[scope])]
    }

    fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.outline.parents[at], |&at| self.outline.parents[at])
    }

    fn indexes(&self, at: usize) -> usize {
        self.made[at].iter().filter(|part| part.index.is_some()).count()
    }

    fn join(&self, scope: Option<usize>, part: Part) -> Vec<Part> {
        scope.iter().flat_map(|&scope| self.made[scope].iter().cloned()).chain([part]).collect()
    }

    /// The best of `keys` that is the only one of its kind in the tree, or else in an ancestor.
    fn unique(&self, at: usize, keys: &[Key<'a>]) -> Option<Vec<Part>> {
        if let Some(key) = keys.iter().find(|&&key| self.within(key, None).len() == 1) {
            return Some(vec![key.part(None)]);
        }
        let scoped = keys.iter().flat_map(|&key| {
            let alone = move |&scope: &usize| self.within(key, Some(scope)).len() == 1;
            self.ancestors(at).take_while(alone).map(move |scope| (scope, key))
        });
        let (scope, key) = scoped.min_by_key(|&(scope, _)| {
            let is_window = self.outline.widgets[scope].role == Role::Window;
            (self.indexes(scope), self.made[scope].len(), !is_window)
        })?;
        // Counting anonymous boxes is no steadier than counting the widgets themselves.
        let boxed = self.indexes(scope) > 0 && self.outline.widgets[scope].role == Role::Panel;
        (!boxed).then(|| self.join(Some(scope), key.part(None)))
    }

    fn numbered(&self, at: usize, keys: &[Key<'a>]) -> Vec<Part> {
        let key = keys.iter().copied().find(|key| key.kind.is_some() || key.name.is_some());
        let key = key.expect("every widget has a role");
        let scope = self.ancestors(at).find(|&scope| {
            let widget = self.outline.widgets[scope];
            let is_landmark = match widget.role {
                Role::Desktop | Role::App => false,
                Role::Panel => !widget.name.is_empty() || !widget.label.is_empty(),
                _ => true,
            };
            widget.role == Role::Row || (is_landmark && self.indexes(scope) == 0)
        });
        let index = self.within(key, scope).partition_point(|&other| other <= at);
        self.join(scope, key.part(Some(index)))
    }

    fn name(&self, at: usize, keys: &[Key<'a>]) -> Vec<Part> {
        let (specific, general) = keys.split_at(keys.partition_point(|key| key.is_specific()));
        // Any words would match the bare role.
        let general = if self.outline.widgets[at].role.is_drawn() { &[] } else { general };
        self.unique(at, specific)
            .or_else(|| self.unique(at, general))
            .unwrap_or_else(|| self.numbered(at, keys))
    }
}

/// Every widget, in the order of [`Widget::walk`], with a selector that finds it alone in `root`.
pub fn shortest_selectors(root: &Widget) -> Vec<(&Widget, Selector)> {
    let outline = Outline::new(root);
    let labels = labels(&outline.widgets);
    let all_keys: Vec<_> =
        outline.widgets.iter().zip(&labels).map(|(it, label)| keys(it, label)).collect();
    let mut matches = HashMap::<_, Vec<_>>::new();
    for (at, keys) in all_keys.iter().enumerate() {
        keys.iter().for_each(|&key| matches.entry(key).or_default().push(at));
    }
    let mut namer = Namer { outline: &outline, matches, made: Vec::new() };
    for (at, keys) in all_keys.iter().enumerate() {
        namer.made.push(namer.name(at, keys));
    }
    // A button keeps its bare label though a caption or a title shares it.
    let Namer { matches, mut made, .. } = namer;
    for (key, found) in matches {
        if key.kind.is_none()
            && key.label.is_some()
            && let [at] = outline.meant(found)[..]
            && !matches!(made[at][..], [Part { kind: None, index: None, .. }])
        {
            made[at] = vec![key.part(None)];
        }
    }
    outline.widgets.iter().copied().zip(made.into_iter().map(|parts| Selector { parts })).collect()
}

/// The selector of `target`, which is a reference into `root`.
pub fn shortest_selector(root: &Widget, target: &Widget) -> Option<Selector> {
    let mut all = shortest_selectors(root).into_iter();
    all.find(|(widget, _)| std::ptr::eq(*widget, target)).map(|(_, selector)| selector)
}
