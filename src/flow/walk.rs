//! Turns events into lines of a script, with whatever it takes to get at each.

use super::Flow;
use super::model::Action;
use crate::model::quote;
use std::collections::HashSet;

pub struct Walk<'f> {
    flow: &'f Flow<'f>,
    lines: Vec<String>,
    open_windows: HashSet<usize>,
    played: HashSet<usize>,
    /// The last event, if it left menus open.
    in_menu: Option<usize>,
    is_holding: bool,
}

impl<'f> Walk<'f> {
    pub fn new(flow: &'f Flow<'f>) -> Self {
        let roots = (0..flow.openers.len()).filter(|&window| flow.openers[window].is_none());
        Self {
            flow,
            lines: Vec::new(),
            open_windows: roots.collect(),
            played: HashSet::new(),
            in_menu: None,
            is_holding: false,
        }
    }

    /// The lines since the last call.
    pub fn take_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.lines)
    }

    /// Goes the shortest way to where `event` can be played, and enables it on the way.
    pub fn lead_to(&mut self, event: usize) {
        if let Some(enabler) = self.flow.sites[event].enabled_by
            && self.played.insert(enabler)
        {
            self.pass(enabler);
        }
        self.reach(event);
    }

    fn pass(&mut self, event: usize) {
        self.lead_to(event);
        self.perform(event, &self.flow.model.events[event].text);
    }

    /// Opens the window and the menus of `event`, and closes other menus.
    pub fn reach(&mut self, event: usize) {
        let site = self.flow.sites[event];
        if let Some(opener) = self.flow.openers[site.window]
            && !self.open_windows.contains(&site.window)
        {
            self.pass(opener);
            self.open_windows.insert(site.window);
        }
        match site.under {
            Some(menu) if self.flow.model.events[menu].opens_pop_up() => {
                if self.in_menu != Some(menu) {
                    self.pass(menu);
                }
                return;
            }
            Some(page) if !self.played.contains(&page) => self.pass(page),
            _ => {}
        }
        if let Some(menu) = self.in_menu.take() {
            let escapes = " Escape".repeat(self.flow.model.events[menu].escapes.into());
            self.lines.push(match std::mem::take(&mut self.is_holding) {
                true => "ReleaseMB Btn1".into(),
                false => format!("Key{escapes}"),
            });
        }
    }

    /// Plays an event that is within reach. `text` is for a field.
    pub fn perform(&mut self, number: usize, text: &str) {
        let (event, site) = (&self.flow.model.events[number], self.flow.sites[number]);
        let window = &self.flow.model.windows[site.window].selector;
        let target = format!("{window}.{}", event.selector.as_deref().unwrap_or_default());
        // A label alone might be found in another window's menu bar.
        let is_plain = self.open_windows.len() == 1 && !event.label.is_empty();
        match (event.action, self.lines.last_mut()) {
            (Action::Pick, Some(line)) if self.in_menu.is_some() && line.starts_with("Menu ") => {
                *line += &format!(" {}", quote(&event.label));
            }
            (Action::Pick, _) if event.selector.is_none() || is_plain => {
                self.lines.push(format!("Menu {}", quote(&event.label)));
            }
            (Action::Pick | Action::Click, _) => self.lines.push(format!("Click {target}")),
            (Action::Hold, _) => {
                self.lines.extend([format!("Hover {target}"), "PressMB Btn1".into()]);
            }
            (Action::Edit, _) => {
                let input = match text {
                    "" => "Key BackSpace".into(),
                    _ => format!("InputString {}", quote(text)),
                };
                // A triple click selects the line in every toolkit, whereas their keys differ.
                self.lines.extend([format!("Hover {target}"), "ClickMB Btn1 3".into(), input]);
            }
        }
        self.is_holding = event.action == Action::Hold;
        self.in_menu = (event.escapes > 0 || self.is_holding).then_some(number);
        self.played.insert(number);
        if event.closes {
            self.open_windows.remove(&site.window);
        }
        self.open_windows.extend(event.opens.iter().flat_map(|it| self.flow.windows.get(it)));
    }
}
