//! Makes trees of the widget records that the probe writes, and that `describe.tcl` writes for Tk.

use super::record::{self, Value};
use super::shape;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::desktop::Display;
use crate::model::{Handle, Role, Widget};
use std::iter::Peekable;
use x11rb::protocol::xproto::{ConnectionExt, MapState};

type Record<'a> = record::Record<'a, &'a str, &'a str>;

/// What a toolkit adds to the reading of its records.
pub struct Reader<'a> {
    pub handle: &'a dyn Fn(&str) -> Handle,
    /// Gets each widget after its children, and before it is given the shape that all share.
    pub mend: fn(&mut Widget),
}

impl Reader<'_> {
    fn widget(&self, record: &Record) -> Widget {
        let [x, y, width, height] = record.rect;
        let is_drawn = matches!(record.handle, "" | "0");
        let mut widget = Widget {
            name: record.name.into(),
            role: record.role,
            class: record.class.into(),
            label: record.label.into(),
            value: if let Value::Text(text) = record.value { Some(text.into()) } else { None },
            checked: record.checked,
            expanded: record.expanded,
            enabled: record.enabled,
            focused: record.focused,
            rect: Rect::new(x, y, width, height),
            handle: if is_drawn { Handle::default() } else { (self.handle)(record.handle) },
            window: record.window as u32,
            ..Widget::default()
        };
        widget.quirks.has_overflowed = record.has_overflowed;
        widget
    }

    /// A widget with an X window of its own goes to `tops`, whatever its parent.
    fn build<'r>(
        &self,
        record: Record,
        rest: &mut Peekable<impl Iterator<Item = Record<'r>>>,
        tops: &mut Vec<Widget>,
    ) -> Option<Widget> {
        let (mut widget, mut rows) = (self.widget(&record), shape::Rows::default());
        while let Some(child) = rest.next_if(|next| next.depth > record.depth) {
            let position = child.position;
            match self.build(child, rest, tops) {
                Some(row) if position > 0 => rows.add(position as usize, row),
                child => widget.children.extend(child),
            }
        }
        widget.children.extend(rows.all);
        (self.mend)(&mut widget);
        shape::tidy(&mut widget, record.hint);
        if record.expander != 0 {
            widget.quirks.expander = Some(record.expander - widget.rect.x);
        }
        if widget.window == 0 {
            return Some(widget);
        }
        tops.push(widget);
        None
    }

    fn tops<'r>(&self, fields: impl Iterator<Item = &'r str>) -> Result<Vec<Widget>> {
        let (mut fields, mut is_sound, mut tops) = (fields.peekable(), true, Vec::new());
        let next = || {
            fields.peek().filter(|field| !field.is_empty())?;
            let record = Record::read(&mut fields);
            is_sound &= record.is_some();
            record
        };
        let mut records = std::iter::from_fn(next).peekable();
        while let Some(record) = records.next() {
            self.build(record, &mut records, &mut tops);
        }
        is_sound
            .then_some(tops)
            .ok_or_else(|| Error::Failed("a program's list of widgets is broken".into()))
    }
}

/// The windows that are on the screen, oldest first, each with whether it is a pop-up that the
/// window manager leaves alone. In the list, rectangles are counted from the corner of the X window.
pub fn windows<'a>(
    display: &Display,
    fields: impl Iterator<Item = &'a str>,
    reader: &Reader,
) -> Result<Vec<(Widget, bool)>> {
    let mut tops = reader.tops(fields)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn tops(records: &[record::Record<&str>], spoil: &str) -> Result<Vec<Widget>> {
        let mut fields = Vec::new();
        records.iter().for_each(|it| it.write(|field| fields.push(field.to_string())));
        let reader = Reader { handle: &|_| Handle::default(), mend: |_| {} };
        reader.tops(fields.iter().map(String::as_str).chain([spoil]))
    }

    #[test]
    fn depths_make_a_tree_in_which_rows_keep_their_numbers() {
        let new = |depth, role| record::Record::new(depth, role, [0, 0, 9, 9]);
        let records = [
            record::Record { window: 5, ..new(0, Role::Window) },
            new(1, Role::List),
            record::Record { position: 3, label: "third", ..new(2, Role::Item) },
            record::Record { window: 6, ..new(1, Role::Menu) },
        ];
        let [menu, window] = &tops(&records, "").unwrap()[..] else { panic!() };
        assert_eq!((menu.role, window.children.len()), (Role::Menu, 1));
        let items = &window.children[0].children;
        assert!(items[1].is_stand_in() && items[2].label == "third");
        assert!(tops(&records, "1 2").is_err());
    }
}
