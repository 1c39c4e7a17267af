//! Builds the widget tree of a living desktop, from whatever each program's toolkit offers.

mod accessible;
mod atspi;
mod modality;
mod probed;
mod records;
mod shape;
mod tk;
mod windows;
pub mod xt;
mod xt_model;
mod xt_resources;

pub use modality::is_modal;

use super::{Handle, Role, Widget};
use crate::desktop::{Desktop, Owner};
use crate::error::Result;
use crate::probe::Toolkit;

/// A window of a program, with the process that made it.
type Found = (i32, Widget);

/// The rows of long tables and lists to fetch besides those in view, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    first: i32,
    last: i32,
}

impl Reach {
    pub const VIEW: Self = Self::up_to(0);
    pub const ALL: Self = Self::up_to(i32::MAX);
    /// How a search for a row widens, so that it costs in proportion to how far down the row is.
    pub const SEARCH: [Self; 4] =
        [Self::VIEW, Self::up_to(100), Self::up_to(1500), Self::up_to(20_000)];

    const fn up_to(last: i32) -> Self {
        Self { first: 1, last }
    }

    pub fn row(number: usize) -> Self {
        let number = number.try_into().unwrap_or(i32::MAX);
        Self { first: number, last: number }
    }
}

/// What is showing: the desktop, a child for each of `programs`, and their windows. Windows that
/// commands have opened come under one more program, without a name.
pub fn snapshot(desktop: &mut Desktop, programs: &[String], reach: Reach) -> Result<Widget> {
    let mut found = xt_model::windows(desktop)?;
    probed::add_windows(desktop, Toolkit::Qt, reach, &mut found)?;
    found.extend(atspi::windows(desktop, reach, &found)?);
    probed::add_windows(desktop, Toolkit::Gtk, reach, &mut found)?;
    found.extend(tk::windows(desktop, reach)?);
    found.extend(windows::others(desktop, &found)?);
    let app = |name: &String| Widget { role: Role::App, name: name.clone(), ..Widget::default() };
    let mut apps: Vec<_> = programs.iter().chain([&String::new()]).map(app).collect();
    for (pid, window) in found {
        let app = match desktop.supervisor.process(pid).map(|process| process.owner) {
            Some(Owner::Program(number)) => &mut apps[number],
            _ => &mut apps[programs.len()],
        };
        app.rect = if app.children.is_empty() { window.rect } else { app.rect.union(window.rect) };
        app.children.push(window);
    }
    apps.pop_if(|app| app.children.is_empty());
    Ok(Widget {
        role: Role::Desktop,
        rect: desktop.display.bounds(),
        children: apps,
        ..Widget::default()
    })
}

/// The value of a property.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Text(String),
    /// A number, a flag or one of a set, in each of its spellings; letter case does not count.
    Word(Vec<String>),
}

impl Value {
    pub fn flag(is_set: bool) -> Self {
        let words = if is_set { ["true", "yes", "on", "1"] } else { ["false", "no", "off", "0"] };
        Self::Word(words.map(String::from).into())
    }

    pub fn word(word: impl ToString) -> Self {
        Self::Word(vec![word.to_string()])
    }
}

/// A property that is the toolkit's own, such as an Xt resource.
pub fn toolkit_property(
    desktop: &mut Desktop,
    widget: &Widget,
    name: &str,
) -> Result<Option<Value>> {
    match &widget.handle {
        Handle::Xt { pid, address } => xt_resources::read(desktop, *pid, *address, name),
        Handle::Gtk { pid, address } => {
            probed::property(desktop, Toolkit::Gtk, *pid, *address, name)
        }
        // Qt's own sizes are not in pixels, and not always those of what takes a click.
        Handle::Qt { .. } if matches!(name, "width" | "height") => Ok(None),
        Handle::Qt { pid, id } => probed::property(desktop, Toolkit::Qt, *pid, *id, name),
        Handle::Tk { app, path } => tk::option(desktop, app, path, name),
        _ => Ok(None),
    }
}
