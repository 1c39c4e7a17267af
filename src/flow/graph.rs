//! A model with its names checked and turned into numbers.

use super::model::{Action, MOST_EVENTS, Model};
use crate::base::error::{Error, Result};
use crate::base::source::suggestion;
use crate::model::Selector;
use std::collections::HashMap;

const MOST_EDGES: usize = 5_000_000;
const LONGEST_WAY: usize = 100;

/// Where an event is.
#[derive(Debug, Clone, Copy)]
pub struct Site {
    pub window: usize,
    pub under: Option<usize>,
    pub enabled_by: Option<usize>,
}

pub struct Flow<'m> {
    pub model: &'m Model,
    /// For each event.
    pub sites: Vec<Site>,
    /// For each event, those that may come next, in order.
    pub follows: Vec<Vec<usize>>,
    /// For each window.
    pub openers: Vec<Option<usize>>,
    pub events: Names<'m>,
    pub windows: Names<'m>,
    pub graphs: Names<'m>,
    graph_of_window: Vec<usize>,
}

pub struct Names<'m> {
    what: &'static str,
    numbers: HashMap<&'m str, usize>,
}

impl<'m> Names<'m> {
    fn new(what: &'static str, names: impl Iterator<Item = &'m String>) -> Result<Self> {
        let mut numbers = HashMap::new();
        for (number, name) in names.enumerate() {
            if name.contains(char::is_control) || numbers.insert(name.as_str(), number).is_some() {
                return Err(Error::Input(format!("the {what} name {name:?} is bad or used twice")));
            }
        }
        Ok(Self { what, numbers })
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        self.get(name).ok_or_else(|| {
            let hint = suggestion(name, self.numbers.keys());
            Error::Input(format!("the model has no {} {name:?}{hint}", self.what))
        })
    }

    fn find_any(&self, name: &Option<String>) -> Result<Option<usize>> {
        name.as_ref().map(|name| self.find(name)).transpose()
    }
}

/// A selector goes into scripts as it stands, so it must be one and nothing more.
fn require_selector(text: &str) -> Result<()> {
    match text.parse::<Selector>() {
        Ok(_) if !text.contains(char::is_control) && text.trim() == text => Ok(()),
        _ => Err(Error::Input(format!("{text:?} in the model is no selector"))),
    }
}

impl<'m> Flow<'m> {
    pub fn new(model: &'m Model) -> Result<Self> {
        if model.events.len() > MOST_EVENTS {
            return Err(Error::Input(format!("a model is limited to {MOST_EVENTS} events")));
        }
        let events = Names::new("event", model.events.iter().map(|it| &it.name))?;
        let windows = Names::new("window", model.windows.iter().map(|it| &it.name))?;
        let graphs = Names::new("graph", model.graphs.iter().map(|it| &it.name))?;
        let mut graph_of_window = vec![None; model.windows.len()];
        for (number, graph) in model.graphs.iter().enumerate() {
            for window in &graph.windows {
                graph_of_window[windows.find(window)?] = Some(number);
            }
        }
        let graph_of_window = graph_of_window.into_iter().zip(&model.windows).map(|(graph, it)| {
            require_selector(&it.selector)?;
            graph.ok_or_else(|| Error::Input(format!("the window {:?} is in no graph", it.name)))
        });
        let graph_of_window = graph_of_window.collect::<Result<_>>()?;
        let openers = model.windows.iter().map(|window| events.find_any(&window.opened_by));
        let sites = model.events.iter().map(|event| {
            if event.action != Action::Pick || event.selector.is_some() {
                require_selector(event.selector.as_deref().unwrap_or_default())?;
            }
            event.opens.iter().try_for_each(|name| windows.find(name).map(drop))?;
            Ok(Site {
                window: windows.find(&event.window)?,
                under: events.find_any(&event.under)?,
                enabled_by: events.find_any(&event.enabled_by)?,
            })
        });
        let (openers, sites) = (openers.collect::<Result<_>>()?, sites.collect::<Result<_>>()?);
        let follows = Vec::new();
        let mut flow =
            Self { model, sites, follows, openers, events, windows, graphs, graph_of_window };
        flow.require_ways()?;
        flow.follows = flow.edges()?;
        Ok(flow)
    }

    /// Each event must have a way to it from the start.
    fn require_ways(&self) -> Result<()> {
        let mut is_reached = vec![false; self.sites.len()];
        for _ in 0..LONGEST_WAY {
            let can_be_reached = |site: &Site| {
                let needs = [site.under, site.enabled_by, self.openers[site.window]];
                let stays = |it: usize| {
                    self.sites[it].window == site.window && !self.model.events[it].closes
                };
                needs.into_iter().flatten().all(|it| is_reached[it]) && site.under.is_none_or(stays)
            };
            is_reached = self.sites.iter().map(can_be_reached).collect();
        }
        match is_reached.iter().position(|is_reached| !is_reached) {
            None => Ok(()),
            Some(event) => Err(Error::Input(format!(
                "the model has no way of up to {LONGEST_WAY} events to {:?}",
                self.model.events[event].name
            ))),
        }
    }

    fn edges(&self) -> Result<Vec<Vec<usize>>> {
        let mut groups = HashMap::<_, Vec<_>>::new();
        for (number, event) in self.model.events.iter().enumerate() {
            groups.entry(event.group()).or_default().push(number);
        }
        let mut total = 0;
        let edges = self.model.events.iter().enumerate().map(|(number, event)| {
            let mut next = Vec::from_iter(event.repeats.then_some(number));
            for group in &event.next {
                if self.events.get(group).is_none() {
                    self.windows.find(group)?;
                }
                let members = groups.get(group.as_str()).map_or(&[][..], Vec::as_slice);
                total += members.len();
                if total > MOST_EDGES {
                    return Err(Error::Input(format!("a model is limited to {MOST_EDGES} edges")));
                }
                next.extend(members);
            }
            next.sort_unstable();
            next.dedup();
            Ok(next)
        });
        edges.collect()
    }

    pub fn graph_of(&self, event: usize) -> usize {
        self.graph_of_window[self.sites[event].window]
    }

    pub fn events_of(&self, graphs: &[usize]) -> Vec<usize> {
        (0..self.sites.len()).filter(|&event| graphs.contains(&self.graph_of(event))).collect()
    }
}
