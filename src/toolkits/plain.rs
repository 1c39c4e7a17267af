//! The X window tree, for programs whose toolkit says nothing.

use super::{Found, Reach, Toolkit};
use crate::base::error::Result;
use crate::desktop::{Desktop, Display};
use crate::model::{Handle, Quirks, Role, Widget};
use x11rb::protocol::xproto::{ConnectionExt, Window};

pub struct Plain;

impl Toolkit for Plain {
    fn name(&self) -> &'static str {
        "X11"
    }

    fn x_error(&self) -> Option<&'static str> {
        Some("X Error of failed request")
    }

    fn quirks(&self, widget: &Widget) -> Quirks {
        Quirks { is_bare_window: !widget.handle.is_none(), ..widget.quirks }
    }

    fn add_windows(&self, desktop: &mut Desktop, _: Reach, found: &mut Vec<Found>) -> Result<()> {
        found.extend(others(desktop, found)?);
        Ok(())
    }
}

/// The test's windows that are not among `known`, oldest first.
fn others(desktop: &Desktop, known: &[Found]) -> Result<Vec<Found>> {
    let display = &desktop.display;
    let mut top_levels = display.top_levels()?;
    top_levels.retain(|top| known.iter().all(|(_, widget)| widget.window != top.client));
    // A client's ids rise as it makes windows, whereas their stacking changes with each click.
    top_levels.sort_by_key(|top| top.client);
    let pids = display.pids(&top_levels.iter().map(|top| top.client).collect::<Vec<_>>())?;
    let is_tested = |pid: &Option<i32>| pid.is_none_or(|pid| desktop.is_tested(pid));
    let (top_levels, pids): (Vec<_>, Vec<_>) =
        top_levels.into_iter().zip(pids).filter(|(_, pid)| is_tested(pid)).unzip();
    if top_levels.is_empty() {
        return Ok(Vec::new());
    }
    let focus = display.x.get_input_focus()?.reply()?.focus;
    let widgets =
        describe(display, &top_levels.iter().map(|top| top.client).collect::<Vec<_>>(), focus)?;
    let found = widgets.into_iter().zip(top_levels).zip(pids).map(|((widget, top), pid)| {
        let role = if top.is_override_redirect { Role::Menu } else { Role::Window };
        let handle = Handle { pid: pid.unwrap_or(0), ..widget.handle.clone() };
        (handle.pid, Widget { role, window: top.client, handle, ..widget })
    });
    Ok(found.collect())
}

/// A level of the tree at a time, which keeps the round trips few.
fn describe(display: &Display, windows: &[Window], focus: Window) -> Result<Vec<Widget>> {
    if windows.is_empty() {
        return Ok(Vec::new());
    }
    let mut families = display.children(windows)?;
    let mut viewable = display.are_viewable(&families.concat())?.into_iter();
    for family in &mut families {
        family.retain(|_| viewable.next() == Some(true));
        family.sort_unstable();
    }
    let mut below = describe(display, &families.concat(), focus)?.into_iter();
    let details = display
        .titles(windows)?
        .into_iter()
        .zip(display.classes(windows)?)
        .zip(display.rects(windows)?);
    let widgets = windows.iter().zip(families).zip(details).map(
        |((&window, family), ((label, (name, class)), rect))| Widget {
            name,
            class,
            label,
            rect,
            focused: window == focus,
            children: below.by_ref().take(family.len()).collect(),
            handle: Handle::new(Plain.name(), 0, window.into()),
            ..Widget::default()
        },
    );
    Ok(widgets.collect())
}
