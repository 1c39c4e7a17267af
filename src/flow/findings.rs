//! Grows the model from what the ripper's workers saw.

use super::controls::{Control, Promise, SeenWindow};
use super::model::{Action, Event, Fault, Kind, Model, State, Window, slug};
use super::trial::{Effect, Outcome};
use super::{Ignore, Values};
use crate::model::Role;
use std::collections::{HashMap, HashSet};

/// A file chooser shows new widgets without end, and a dialog may open its like for ever.
const MOST_PAGES: usize = 3;
const MOST_WINDOWS: usize = 8;

pub struct Findings<'a> {
    pub model: Model,
    pub ignore: &'a mut Ignore,
    pub values: &'a Values,
    pub most_events: usize,
    /// Whether something was left out for the limit on events.
    pub is_full: bool,
    /// For each event.
    pub promises: Vec<Promise>,
    names: HashSet<String>,
    tabs: HashSet<usize>,
    /// For each window, the selectors of the controls with which it opened.
    faces: HashMap<String, Vec<Option<String>>>,
}

impl<'a> Findings<'a> {
    pub fn new(ignore: &'a mut Ignore, values: &'a Values, most_events: usize) -> Self {
        let (model, promises, names, tabs, faces) = Default::default();
        Self { model, ignore, values, most_events, is_full: false, promises, names, tabs, faces }
    }

    fn name(&mut self, prefix: &str, words: [&str; 3]) -> String {
        let word = words.into_iter().map(slug).find(|word| !word.is_empty()).unwrap_or_default();
        let numbered = (2..).map(|number| format!("{prefix}{word}-{number}"));
        let mut names = [format!("{prefix}{word}")].into_iter().chain(numbered);
        names.find(|name| self.names.insert(name.clone())).expect("the numbers do not end")
    }

    /// A modal window at the start hides the others until it closes.
    pub fn add_start(&mut self, windows: Vec<SeenWindow>) {
        let has_modal = windows.iter().any(|it| it.is_modal);
        for window in windows.into_iter().filter(|it| it.is_modal == has_modal) {
            self.add_window(window, None);
        }
    }

    fn add_window(&mut self, seen: SeenWindow, opened_by: Option<String>) -> String {
        let name = self.name("", [&seen.title, &seen.name, "window"]);
        self.faces.insert(name.clone(), face(&seen));
        if !self.ignore.holds(&[&seen.title, &name]) {
            seen.controls.iter().for_each(|control| self.add_event(control, &name, None));
        }
        let SeenWindow { title, selector, is_modal: modal, .. } = seen;
        self.model.windows.push(Window { name: name.clone(), title, selector, modal, opened_by });
        name
    }

    fn add_event(&mut self, control: &Control, window: &str, under: Option<&str>) {
        let prefix = format!("{}/", under.unwrap_or(window));
        let name = self.name(&prefix, [&control.label, &control.name, control.role.word()]);
        if self.ignore.holds(&[&control.label, &control.name, &name]) {
            return;
        }
        if self.model.events.len() >= self.most_events {
            self.is_full = true;
            return;
        }
        let is_number = control.role == Role::SpinBox || control.value.parse::<i64>().is_ok();
        let usual = if is_number { "2" } else { "xqa" };
        let text = self.values.first(&name).unwrap_or(usual);
        if control.role == Role::Tab {
            self.tabs.insert(self.model.events.len());
        }
        self.promises.push(control.promise);
        self.model.events.push(Event {
            text: if control.action == Action::Edit { text.into() } else { String::new() },
            name,
            window: window.into(),
            under: under.map(String::from),
            action: control.action,
            label: control.label.clone(),
            selector: control.selector.clone(),
            state: if control.is_enabled { State::Untried } else { State::Disabled },
            ..Event::default()
        });
    }

    pub fn add_fault(&mut self, message: String, events: &[usize]) {
        let events = events.iter().map(|&it| self.model.events[it].name.clone()).collect();
        self.model.faults.push(Fault { message, events });
    }

    pub fn add(&mut self, event: usize, outcome: Outcome) {
        self.model.events[event].state = match outcome {
            Outcome::Unplayable => State::Unplayable,
            Outcome::Fault(message) => {
                self.add_fault(message, &[event]);
                State::Failed
            }
            Outcome::Played(effect) => {
                self.add_effect(event, effect);
                State::Played
            }
        };
    }

    fn add_effect(&mut self, number: usize, mut effect: Effect) {
        let event = self.model.events[number].clone();
        let lineage = self.lineage(&event.window);
        if matches!(&lineage[..], [only] if only.modal) {
            effect.opened.append(&mut effect.behind);
        }
        let is_modal = effect.opened.iter().any(|it| it.is_modal);
        let opens_any = effect.opens_twin || !effect.opened.is_empty();
        let known = self.model.events.len();
        match &effect.menu {
            _ if effect.closes || is_modal => {}
            Some(menu) => {
                menu.iter().for_each(|it| self.add_event(it, &event.window, Some(&event.name)));
            }
            None => self.add_page(number, &effect),
        }
        let shows_more = effect.menu.is_some() || self.model.events.len() > known;
        let mut opens = Vec::new();
        for seen in effect.opened {
            match self.known_window(&seen, &lineage) {
                Some(name) => opens.push(name),
                None if lineage.len() >= MOST_WINDOWS => {}
                None => opens.push(self.add_window(seen, Some(event.name.clone()))),
            }
        }
        let event = &mut self.model.events[number];
        event.kind = match () {
            () if event.kind == Kind::MenuOpen || (shows_more && !effect.closes) => Kind::MenuOpen,
            () if effect.closes => Kind::Termination,
            () if is_modal => Kind::RestrictedFocus,
            () if opens_any => Kind::UnrestrictedFocus,
            () => Kind::SystemInteraction,
        };
        (event.opens, event.escapes) = (opens, effect.escapes);
        (event.closes, event.exits) = (effect.closes, effect.exits);
    }

    /// What an event has shown, hidden or enabled in its own window.
    fn add_page(&mut self, number: usize, effect: &Effect) {
        let (event, events) = (self.model.events[number].clone(), &self.model.events);
        let above =
            |it: &&Event| events.iter().find(|other| Some(&other.name) == it.under.as_ref());
        let chain: Vec<_> = std::iter::successors(Some(&event), above).collect();
        let is_too_deep = chain.iter().filter(|it| !it.opens_pop_up()).count() > MOST_PAGES;
        // Pages may have the same selectors, so the nearest one's counts.
        let find = |control: &Control| {
            let is_it = |it: &Event| it.window == event.window && it.selector == control.selector;
            let mut nearest = chain.iter().map(|link| link.group());
            let is_in = |group| events.iter().position(|it| is_it(it) && it.group() == group);
            nearest.find_map(is_in).or_else(|| events.iter().position(is_it))
        };
        let is_tab = self.tabs.contains(&number);
        let is_new = |it: &&Control| !is_too_deep && (is_tab || find(it).is_none());
        let appeared: Vec<_> = effect.appeared.iter().filter(is_new).collect();
        let [enabled, vanished, left] = [&effect.enabled, &effect.vanished, &effect.left_tabs]
            .map(|controls| controls.iter().filter_map(find).collect::<Vec<_>>());
        let events = &mut self.model.events;
        for it in enabled {
            if events[it].state == State::Disabled {
                (events[it].state, events[it].enabled_by) =
                    (State::Untried, Some(event.name.clone()));
            }
        }
        // Only now is it known which events belong to the page that was showing at first.
        if let Some(&tab) = left.iter().find(|&&it| is_tab && events[it].under == event.under) {
            for it in vanished {
                if events[it].under == event.under && ![tab, number].contains(&it) {
                    events[it].under = Some(events[tab].name.clone());
                    events[tab].kind = Kind::MenuOpen;
                }
            }
        }
        appeared.into_iter().for_each(|it| self.add_event(it, &event.window, Some(&event.name)));
    }

    /// A window, and those from which it was opened.
    fn lineage(&self, name: &str) -> Vec<Window> {
        let named = |name: &str| self.model.windows.iter().find(|it| it.name == name);
        let opener = |window: &&Window| named(&self.opener_of(window)?.window);
        std::iter::successors(named(name), opener).cloned().collect()
    }

    fn opener_of(&self, window: &Window) -> Option<&Event> {
        self.model.events.iter().find(|it| Some(&it.name) == window.opened_by.as_ref())
    }

    /// A dialog that two windows open counts twice, since it leads back to each. A modeless window's
    /// title does not count: help has one for each topic.
    fn known_window(&self, seen: &SeenWindow, lineage: &[Window]) -> Option<String> {
        let face = face(seen);
        let is_near = |window: &Window| {
            lineage.contains(window)
                || self.opener_of(window).is_some_and(|it| it.window == lineage[0].name)
        };
        let is_it = |it: &&Window| {
            (&it.selector, it.modal, &self.faces[&it.name])
                == (&seen.selector, seen.is_modal, &face)
                && (!it.modal || it.title == seen.title)
                && is_near(it)
        };
        self.model.windows.iter().find(is_it).map(|it| it.name.clone())
    }
}

fn face(window: &SeenWindow) -> Vec<Option<String>> {
    window.controls.iter().map(|it| it.selector.clone()).collect()
}
