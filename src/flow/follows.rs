//! Works out the graphs and their edges from what each event was seen to do.

use super::model::{Event, Graph, Kind, Model, State, Window};
use std::collections::{HashMap, HashSet};

struct Structure<'m> {
    windows: HashMap<&'m str, &'m Window>,
    events: HashMap<&'m str, &'m Event>,
    roots: Vec<&'m Window>,
}

impl<'m> Structure<'m> {
    fn new(model: &'m Model) -> Self {
        Self {
            windows: model.windows.iter().map(|it| (it.name.as_str(), it)).collect(),
            events: model.events.iter().map(|it| (it.name.as_str(), it)).collect(),
            roots: model.windows.iter().filter(|it| it.opened_by.is_none()).collect(),
        }
    }

    fn opener(&self, window: &Window) -> Option<(&'m Event, &'m Window)> {
        let event = self.events[window.opened_by.as_deref()?];
        Some((event, self.windows[event.window.as_str()]))
    }

    /// The window that is left when this one closes.
    fn behind(&self, window: &Window) -> Option<&'m Window> {
        let (event, opener) = self.opener(window)?;
        if event.closes { self.behind(opener) } else { Some(opener) }
    }

    /// `top` and those behind it, down to a modal one or to those of the start.
    fn usable_with(&self, top: &'m Window) -> Vec<&'m Window> {
        let mut usable = vec![top];
        match self.behind(top) {
            _ if top.modal => {}
            Some(behind) => usable.extend(self.usable_with(behind)),
            None if top.opened_by.is_none() => usable.extend(&self.roots),
            None => {}
        }
        usable
    }

    fn next(&self, event: &'m Event, has_members: bool) -> Vec<String> {
        if event.exits || event.state == State::Failed {
            return Vec::new();
        }
        let own = self.windows[event.window.as_str()];
        let opened: Vec<_> = event.opens.iter().map(|name| self.windows[name.as_str()]).collect();
        if let Some(modal) = opened.iter().rfind(|window| window.modal) {
            return vec![modal.name.clone()];
        }
        let left = if event.closes { self.behind(own) } else { Some(own) };
        let usable = opened.into_iter().chain(left.into_iter().flat_map(|it| self.usable_with(it)));
        let usable = usable.map(|it| &it.name).filter(|&it| !event.closes || *it != own.name);
        let mut seen = HashSet::new();
        let groups = has_members.then_some(&event.name).into_iter().chain(usable);
        groups.filter(|&name| seen.insert(name)).cloned().collect()
    }

    /// The window after which the graph of `window` is named.
    fn head(&self, window: &'m Window) -> &'m Window {
        match self.opener(window) {
            None => self.roots[0],
            _ if window.modal => window,
            Some((event, opener)) if event.closes && opener.modal => {
                self.behind(window).map_or(window, |behind| self.head(behind))
            }
            Some((_, opener)) => self.head(opener),
        }
    }

    fn graphs(&self, model: &'m Model) -> Vec<Graph> {
        let heads = model.windows.iter().filter(|it| self.head(it).name == it.name);
        let graph = |head: &Window| {
            let members = model.windows.iter().filter(|it| self.head(it).name == head.name);
            Graph {
                name: head.name.clone(),
                windows: members.map(|it| it.name.clone()).collect(),
                opened_from: self.opener(head).map(|(_, opener)| self.head(opener).name.clone()),
            }
        };
        heads.map(graph).collect()
    }
}

pub fn complete(model: &mut Model) {
    let structure = Structure::new(model);
    let groups: HashSet<_> = model.events.iter().map(Event::group).collect();
    let edges = model.events.iter().map(|event| {
        let next = structure.next(event, groups.contains(event.name.as_str()));
        let can_repeat = !next.is_empty() && !event.closes && event.kind != Kind::RestrictedFocus;
        (can_repeat && event.under.is_some(), next)
    });
    let (edges, graphs) = (edges.collect::<Vec<_>>(), structure.graphs(model));
    model.graphs = graphs;
    for (event, edges) in model.events.iter_mut().zip(edges) {
        (event.repeats, event.next) = edges;
    }
}
