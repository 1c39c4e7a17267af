//! Hands each command to the code that carries it out, and keeps what lasts between commands.

use super::window::{self, Manner};
use super::{
    Subject, by_hand, clipboard, components, expect, files, fill, fold, menu, pointer, select,
    waits,
};
use crate::base::error::{Error, Result};
use crate::judge::Judge;
use crate::model::Mask;
use crate::script::{Command, Needs, Step};
use crate::session::Session;
use crate::suite::Test;
use crate::visual::Picture;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::time::Duration;

/// How to play, whatever the test.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Options {
    pub trace: bool,
    /// Real time to stand still after each command, for a person who watches.
    pub delay: Option<Duration>,
    /// A command to put in front of each launched program.
    pub wrap: Vec<String>,
    /// A running X server to use in place of a private one.
    pub display: Option<String>,
    /// Whether a window on the user's display shows the test.
    pub show: bool,
}

/// Someone who watches a play.
pub trait Audience {
    /// Shows the screen, and returns within `moment`.
    fn show(&mut self, session: &mut Session, moment: Duration) -> Result<()>;
}

pub struct Player<'a> {
    pub session: Session,
    pub test: &'a Test,
    /// Without one, pictures are not taken.
    pub judge: Option<Judge>,
    pub(super) masks: Vec<Mask>,
    pub(super) stored: HashMap<String, Picture>,
    /// Whether `AutoPerformMonitor` is on.
    pub(super) is_timed: bool,
    /// Empty unless the test is being recorded.
    pub(super) sightings: super::sightings::Sightings,
    pub memory: super::memory::Memory,
    windows: window::Memory,
}

impl<'a> Player<'a> {
    pub(super) fn new(session: Session, test: &'a Test) -> Self {
        Self {
            session,
            test,
            judge: None,
            masks: test.settings.masks.clone(),
            stored: HashMap::new(),
            is_timed: false,
            sightings: Default::default(),
            memory: Default::default(),
            windows: window::Memory::default(),
        }
    }

    pub fn windows(&mut self, manner: Manner) -> window::Handler<'_> {
        window::Handler { session: &mut self.session, memory: &mut self.windows, manner }
    }

    /// Carries out one command, and returns when the desktop is idle again.
    pub fn dispatch(&mut self, step: &Step) -> Result<()> {
        let session = &mut self.session;
        match step.command.needs() {
            Needs::Widgets => {}
            Needs::Pixels => {
                session.end_haste()?;
                session.catch_up()?
            }
            Needs::Time => session.catch_up()?,
        }
        match &step.command {
            Command::Launch(words) => session.launch(words),
            Command::Run(words) => session.run(words, None),
            Command::System(words) => session.run_to_end(words, None).map(drop),
            Command::Click { target, modifiers, button, count } => {
                pointer::click(session, target, *modifiers, *button, *count)
            }
            Command::ClickAt { point, modifiers, button, count } => {
                pointer::click_point(session, *point, *modifiers, *button, *count)
            }
            Command::Hover(target) => pointer::hover(session, target),
            Command::MovePointer(point) => session.move_to(*point),
            Command::Button { stroke, modifiers, button, count } => {
                session.button(*stroke, *modifiers, *button, *count)
            }
            Command::Scroll { target, modifiers, direction, notches } => {
                pointer::scroll(session, target, *modifiers, *direction, *notches)
            }
            Command::Drag { from, to, modifiers, button } => {
                pointer::drag(session, from.as_ref(), to, *modifiers, *button)
            }
            Command::Key { stroke, chords } => session.keys(*stroke, chords),
            Command::InputString(text) => session.type_text(text),
            Command::Fill { widget, text } => fill::fill(session, widget, text),
            Command::SetClipboard(text) => clipboard::set(session, text),
            Command::ExpectClipboard(expected) => clipboard::expect(session, expected),
            Command::ReadClipboard { variable } => {
                clipboard::read(session).map(|text| self.memory.set(variable, text))
            }
            Command::Read { widget, property, variable } => {
                expect::read(session, widget, property).map(|text| self.memory.set(variable, text))
            }
            Command::Let(pairs) => {
                self.memory.values.extend(pairs.iter().cloned());
                Ok(())
            }
            Command::If { number, question, .. } => self.decide(*number, question),
            Command::Wait(span) => session.wait(*span),
            Command::Expect { widget, condition } => expect::expect(session, widget, condition),
            Command::WaitFor { widget, condition } => {
                waits::wait_for(session, widget, condition.as_ref())
            }
            Command::WaitGone(widget) => self.wait_gone(widget),
            Command::WaitStill(rest) => self.wait_still(*rest),
            Command::NoWait(command) => {
                session.begin_haste();
                let mut inner = step.clone();
                inner.command = (**command).clone();
                self.dispatch(&inner)
            }
            Command::ExpectExit(status) => session.expect_exit(*status),
            Command::Compare { target, name, tolerance, allows_hidden } => {
                self.compare(step, target.as_ref(), name, *tolerance, *allows_hidden)
            }
            Command::Mask(mask) => self.mask(mask),
            Command::Unmask => {
                self.masks.clear();
                Ok(())
            }
            Command::CompareFile(path) => files::print_file(session, path),
            Command::Dump(widget) => expect::dump(session, widget),
            Command::Leave { target, direction } => components::leave(session, target, *direction),
            Command::StoreVisual { target, id } => {
                let rect = Subject::of(session, Some(target))?.rect;
                self.store_picture(rect, id)
            }
            Command::CompareStoredVisual { target, id } => {
                let rect = Subject::of(session, Some(target))?.rect;
                self.compare_stored_picture(rect, id)
            }
            Command::Window { widget, action } => {
                self.windows(Manner::USUAL).window_command(widget, action)
            }
            Command::AutoPerformMonitor(is_on) => {
                self.is_timed = *is_on;
                Ok(())
            }
            Command::Manual => by_hand::let_person_work(session),
            Command::Menu(labels) => menu::menu(session, labels),
            Command::Fold { widget, is_open } => fold::fold(session, widget, *is_open),
            Command::Select { widget, value } => select::select(session, widget, value),
            Command::Continue | Command::Exit => {
                Err(Error::Input("only a classic script has a panel".into()))
            }
        }
    }
}
