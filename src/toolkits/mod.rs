//! Builds the widget tree of a living desktop, from whatever each program's toolkit offers.
//!
//! All that is particular to a toolkit lies in its folder, behind [`Toolkit`].

mod accessible;
mod atspi;
pub mod drawn;
mod gtk;
mod hints;
mod input;
mod java;
mod plain;
mod probed;
mod qt;
mod reach;
#[path = "../probe/toolkits/record.rs"]
#[expect(dead_code, reason = "the probe writes what xqa reads")]
mod record;
mod records;
mod shape;
mod tk;
mod value;
pub mod xt;

pub use input::{Click, deepest_window, in_the_way};
pub use reach::Reach;
pub use value::Value;

use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::desktop::{Desktop, Owner};
use crate::model::{Handle, Quirks, Role, Widget};
use crate::script::{Direction, SliderValue, Target};

/// In the order in which they are asked. The first to describe a window has it.
pub const ALL: &[&dyn Toolkit] =
    &[&xt::Xt, &java::Java, &qt::Qt, &atspi::AtSpi, &gtk::Gtk, &tk::Tk, &plain::Plain];

/// A window of a program, with the process that made it.
type Found = (i32, Widget);

pub trait Toolkit {
    /// What messages call it, and what the handles of its widgets hold.
    fn name(&self) -> &'static str;

    /// What its programs need in their environment.
    fn variables(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The words with which it prints an X error, which its programs need not die of.
    fn x_error(&self) -> Option<&'static str> {
        None
    }

    /// Adds the showing windows of the test's programs that are not in `found` yet.
    fn add_windows(
        &self,
        desktop: &mut Desktop,
        reach: Reach,
        found: &mut Vec<Found>,
    ) -> Result<()>;

    fn quirks(&self, _widget: &Widget) -> Quirks {
        Quirks::default()
    }

    /// A property that is the toolkit's own, such as an Xt resource.
    fn property(&self, _: &mut Desktop, _: &Widget, _name: &str) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Whether a window keeps input from the program's other windows.
    fn is_modal(&self, desktop: &mut Desktop, window: &Widget) -> Result<bool> {
        hints::say_modal(&desktop.display, window.window)
    }

    /// Names what would take a click in place of its widget: a modal window, a grab, another widget.
    fn in_the_way(&self, desktop: &mut Desktop, click: &Click) -> Result<Option<String>> {
        input::modal_window(desktop, click, |_, _| Ok(false))
    }

    /// The component of a widget that `target` names, if that has one in view.
    fn component(&self, _: &mut Desktop, _: &Widget, _: &Target) -> Result<Option<Component>> {
        Ok(None)
    }

    /// Which way and how far a scroll bar's slider must go to reach a value. None unless the slider
    /// is at `pointer`, and the toolkit can tell.
    fn slider_way(
        &self,
        _: &mut Desktop,
        _bar: &Widget,
        _pointer: Point,
        _: SliderValue,
    ) -> Result<Option<(Direction, i32)>> {
        Ok(None)
    }

    /// The entries of the menu that a window manager, if it uses this toolkit, is showing.
    fn posted_entries(&self, _: &mut Desktop, _manager: i32) -> Result<Vec<Widget>> {
        Ok(Vec::new())
    }
}

/// A widget inside another, or something that it draws.
pub struct Component {
    pub widget: Handle,
    pub drawn: Option<Rect>,
}

/// The toolkit that described a widget.
pub fn of(widget: &Widget) -> &'static dyn Toolkit {
    ALL.iter().copied().find(|it| it.name() == widget.handle.toolkit).unwrap_or(&plain::Plain)
}

/// Whether a toolkit described it, as opposed to the X server.
pub fn is_named(widget: &Widget) -> bool {
    of(widget).name() != plain::Plain.name()
}

/// Whether a process has a window of which only the X server has told.
pub fn has_plain_window(tree: &Widget, pid: i32) -> bool {
    tree.children
        .iter()
        .flat_map(|app| &app.children)
        .any(|it| it.handle.pid == pid && !is_named(it))
}

fn add_quirks(widget: &mut Widget) {
    widget.quirks = of(widget).quirks(widget);
    widget.children.iter_mut().for_each(add_quirks);
}

/// What is showing: the desktop, a child for each of `programs`, and their windows. Windows that
/// commands have opened come under one more program, without a name.
pub fn snapshot(desktop: &mut Desktop, programs: &[String], reach: Reach) -> Result<Widget> {
    let mut found = Vec::new();
    ALL.iter().try_for_each(|toolkit| toolkit.add_windows(desktop, reach, &mut found))?;
    let app = |name: &String| Widget { role: Role::App, name: name.clone(), ..Widget::default() };
    let mut apps: Vec<_> = programs.iter().chain([&String::new()]).map(app).collect();
    for (pid, mut window) in found {
        add_quirks(&mut window);
        let app = match desktop.owner_of(pid) {
            Some(Owner::Program(number)) => &mut apps[number],
            _ => &mut apps[programs.len()],
        };
        app.rect = if app.children.is_empty() { window.rect } else { app.rect.union(window.rect) };
        app.children.push(window);
    }
    apps.pop_if(|app| app.children.is_empty());
    Ok(Widget {
        role: Role::Desktop,
        rect: desktop.display.current_bounds()?,
        children: apps,
        ..Widget::default()
    })
}
