//! Reads the list of widgets that the probe writes for GTK and Qt, and that `tk.tcl` writes for Tk.
//!
//! Each parent comes before its children. A widget is eight fields: its numbers (depth, x, y, width,
//! height, checked or -1, enabled, focused, X window or 0, row number or 0), handle, role, class,
//! name, label, a stand-in for the label, and `=` with its value or nothing.

use super::shape;
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::desktop::Display;
use crate::model::{Handle, Role, Widget};
use std::iter::Peekable;
use x11rb::protocol::xproto::{ConnectionExt, MapState};

struct Record {
    depth: i64,
    position: usize,
    hint: String,
    widget: Widget,
}

fn read<'a>(
    fields: &mut impl Iterator<Item = &'a str>,
    handle: &impl Fn(&str) -> Handle,
) -> Option<Record> {
    let mut numbers =
        fields.next()?.split_ascii_whitespace().map(|number| number.parse().unwrap_or(0i64));
    let [depth, x, y, width, height, checked, enabled, focused, window, position] =
        [(); 10].map(|()| numbers.next().unwrap_or(0));
    let [id, role, class, name, label, hint, value] = [(); 7].map(|()| fields.next());
    let widget = Widget {
        name: name?.into(),
        role: Role::from_word(role?)?,
        class: class?.into(),
        label: label?.into(),
        value: value?.strip_prefix('=').map(String::from),
        checked: (checked >= 0).then_some(checked == 1),
        enabled: enabled != 0,
        focused: focused != 0,
        rect: Rect::new(x as i32, y as i32, width as i32, height as i32),
        handle: if matches!(id?, "" | "0") { Handle::default() } else { handle(id?) },
        window: window as u32,
        ..Widget::default()
    };
    Some(Record { depth, position: position as usize, hint: hint?.into(), widget })
}

/// A widget with an X window of its own goes to `tops`, whatever its parent.
fn build(
    record: Record,
    rest: &mut Peekable<impl Iterator<Item = Record>>,
    tops: &mut Vec<Widget>,
) -> Option<Widget> {
    let (mut widget, mut rows) = (record.widget, shape::Rows::default());
    while let Some(child) = rest.next_if(|next| next.depth > record.depth) {
        let position = child.position;
        match build(child, rest, tops) {
            Some(row) if position > 0 => rows.add(position, row),
            child => widget.children.extend(child),
        }
    }
    widget.children.extend(rows.all);
    shape::tidy(&mut widget, record.hint);
    if widget.window == 0 {
        return Some(widget);
    }
    tops.push(widget);
    None
}

/// The windows that are on the screen, oldest first, each with whether it is a pop-up that the
/// window manager leaves alone. In the list, rectangles are counted from the corner of the X window.
pub fn windows<'a>(
    display: &Display,
    mut fields: impl Iterator<Item = &'a str>,
    handle: impl Fn(&str) -> Handle,
) -> Result<Vec<(Widget, bool)>> {
    let (mut records, mut tops) =
        (std::iter::from_fn(|| read(&mut fields, &handle)).peekable(), Vec::new());
    while let Some(record) = records.next() {
        build(record, &mut records, &mut tops);
    }
    tops.sort_by_key(|top| top.window);
    let ids: Vec<_> = tops.iter().map(|top| top.window).collect();
    let attributes = display.ask_each(&ids, |x, &window| x.get_window_attributes(window))?;
    let placed = tops.into_iter().zip(attributes).zip(display.rects(&ids)?);
    let showing = placed.filter_map(|((mut top, attributes), rect)| {
        let attributes = attributes.filter(|it| it.map_state == MapState::VIEWABLE)?;
        shape::shift(&mut top, rect.origin());
        if attributes.override_redirect && top.role == Role::Window {
            top.role = Role::Panel;
        }
        Some((Widget { rect, ..top }, attributes.override_redirect))
    });
    Ok(showing.collect())
}
