//! What is told of one widget, and how. The probe writes these records and the supervisor, which
//! compiles this file too, reads them; `toolkits/tk/describe.tcl` writes the same.
//!
//! Each parent comes before its children. A record is eight fields: its numbers, handle, role,
//! class, name, label, hint, and `=` with its value or nothing.

use super::Role;
use core::fmt::{Arguments, Display};
use core::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub enum Value<T> {
    None,
    Text(T),
    /// What a password field holds stays in the program.
    Hidden(usize),
    Number(f64),
}

/// `T` is the toolkit's string, and `H` what the toolkit knows the widget by.
#[derive(Debug, Clone, PartialEq)]
pub struct Record<'a, T, H = usize> {
    pub depth: usize,
    /// 0 or empty for a part that is only drawn.
    pub handle: H,
    pub role: Role,
    pub class: &'a str,
    pub name: T,
    pub label: T,
    /// Stands in for a label where nothing inside has one.
    pub hint: T,
    pub value: Value<T>,
    pub checked: Option<bool>,
    pub expanded: Option<bool>,
    pub enabled: bool,
    pub focused: bool,
    /// Whether its bar has no room for it.
    pub has_overflowed: bool,
    /// From the corner of its X window, as is `expander`.
    pub rect: [i32; 4],
    /// The column of pixels in which a click opens or closes a row, or else 0.
    pub expander: i32,
    /// The X window of a widget that is on the root window, or else 0.
    pub window: usize,
    /// The number of a row, from 1, or else 0.
    pub position: isize,
}

impl<T: Default + Display> Record<'_, T> {
    pub fn new(depth: usize, role: Role, rect: [i32; 4]) -> Self {
        Self {
            depth,
            handle: 0,
            role,
            class: "",
            name: T::default(),
            label: T::default(),
            hint: T::default(),
            value: Value::None,
            checked: None,
            expanded: None,
            enabled: true,
            focused: false,
            has_overflowed: false,
            rect,
            expander: 0,
            window: 0,
            position: 0,
        }
    }

    pub fn write(&self, mut field: impl FnMut(Arguments)) {
        let Self { depth, rect: [x, y, width, height], window, position, expander, .. } = self;
        let [checked, expanded] = [self.checked, self.expanded].map(|it| it.map_or(-1, i8::from));
        let [enabled, focused, has_overflowed] =
            [self.enabled, self.focused, self.has_overflowed].map(u8::from);
        field(format_args!(
            "{depth} {x} {y} {width} {height} {checked} {enabled} {focused} {window} {position} \
             {expanded} {expander} {has_overflowed}"
        ));
        let texts: [&dyn Display; 6] =
            [&self.handle, &self.role, &self.class, &self.name, &self.label, &self.hint];
        texts.into_iter().for_each(|text| field(format_args!("{text}")));
        match &self.value {
            Value::None => field(format_args!("")),
            Value::Text(text) => field(format_args!("={text}")),
            Value::Hidden(length) => {
                field(format_args!("={:*<1$}", "", *length.min(&u16::MAX.into())))
            }
            Value::Number(number) => field(format_args!("={number}")),
        }
    }
}

impl<'a> Record<'a, &'a str, &'a str> {
    /// Every value comes back as a text. None if the fields are not those of a record.
    pub fn read(fields: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut words = fields.next()?.split_ascii_whitespace();
        let mut numbers = [0i64; 13];
        for number in &mut numbers {
            *number = words.next()?.parse().ok()?;
        }
        let [depth, x, y, width, height, checked, enabled, focused, window, position, ..] = numbers;
        let [.., expanded, expander, has_overflowed] = numbers;
        let flag = |number: i64| (number >= 0).then_some(number == 1);
        Some(Self {
            depth: depth.try_into().ok()?,
            handle: fields.next()?,
            role: Role::from_word(fields.next()?)?,
            class: fields.next()?,
            name: fields.next()?,
            label: fields.next()?,
            hint: fields.next()?,
            value: fields.next()?.strip_prefix('=').map_or(Value::None, Value::Text),
            checked: flag(checked),
            expanded: flag(expanded),
            enabled: enabled != 0,
            focused: focused != 0,
            has_overflowed: has_overflowed != 0,
            rect: [x, y, width, height].map(|it| it as i32),
            expander: expander as i32,
            window: window as usize,
            position: position as isize,
        })
    }
}

/// What a question for the tree asks for, besides all that is in view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Extent {
    /// The numbers of the first and the last row of each table, from 1.
    pub rows: [isize; 2],
    pub with_overflow: bool,
}

impl Extent {
    /// The rows to describe of a table that has `count`, from 0 and in order.
    pub fn rows_with(self, in_view: Range<i32>, count: i32) -> impl Iterator<Item = i32> {
        let in_view = in_view.start.max(0)..in_view.end.clamp(0, count.max(0));
        let [first, last] = self.rows.map(|row| row as i32);
        let extra = (first - 1).max(0)..last.min(count);
        let before = extra.start..extra.end.min(in_view.start);
        let after = extra.start.max(in_view.end).max(in_view.start)..extra.end;
        before.chain(in_view).chain(after)
    }
}

/// The whole answer to a question that made the toolkit fault.
pub const FAULT: &str = "\u{1}fault";

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn fields_of(record: &Record<String>) -> Vec<String> {
        let mut fields = Vec::new();
        record.write(|field| fields.push(field.to_string()));
        fields
    }

    #[test]
    fn a_record_is_read_as_it_was_written() {
        let flags = any::<([bool; 3], [Option<bool>; 2], [i32; 4], [u16; 4])>();
        let cases = (flags, any::<[String; 4]>(), proptest::sample::select(Role::ALL));
        let mut runner = proptest::test_runner::TestRunner::deterministic();
        let outcome = runner.run(&cases, |((flags, states, rect, numbers), texts, role)| {
            let mut written = Record::new(numbers[0].into(), role, rect);
            [written.enabled, written.focused, written.has_overflowed] = flags;
            [written.checked, written.expanded] = states;
            (written.window, written.expander) = (numbers[1].into(), numbers[2].into());
            (written.position, written.handle) = (numbers[3] as isize, 7);
            let [name, label, hint, value] = texts;
            (written.name, written.label, written.hint) = (name, label, hint);
            (written.class, written.value) = ("Class", Value::Text(value));
            let fields = fields_of(&written);
            let read = Record::read(&mut fields.iter().map(String::as_str)).unwrap();
            let written = format!("{written:?}").replacen("handle: 7", "handle: \"7\"", 1);
            prop_assert_eq!(format!("{read:?}"), written);
            Ok(())
        });
        outcome.unwrap();
    }

    #[test]
    fn each_wanted_row_comes_once_and_in_order() {
        let rows = |rows, in_view| {
            Vec::from_iter(Extent { rows, with_overflow: false }.rows_with(in_view, 6))
        };
        assert_eq!(rows([1, 0], 2..4), [2, 3]);
        assert_eq!(rows([1, 9], 2..4), [0, 1, 2, 3, 4, 5]);
        assert_eq!(rows([6, 6], -1..0), [5]);
    }

    #[test]
    fn a_hidden_value_tells_only_its_length() {
        let record = Record { value: Value::Hidden(3), ..Record::new(0, Role::Entry, [0; 4]) };
        assert_eq!(fields_of(&record)[7], "=***");
    }

    #[test]
    fn a_broken_record_is_refused() {
        let sound = fields_of(&Record::new(0, Role::Button, [0; 4]));
        let is_read =
            |fields: &[String]| Record::read(&mut fields.iter().map(|it| &**it)).is_some();
        assert!(is_read(&sound) && !is_read(&sound[..7]));
        for (index, wrong) in [(0, "1 2 3"), (0, "-1 0 0 0 0 0 0 0 0 0 0 0 0"), (2, "knob")] {
            let mut fields = sound.clone();
            fields[index] = wrong.into();
            assert!(!is_read(&fields), "{wrong}");
        }
    }
}
