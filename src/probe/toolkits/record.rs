//! What is told of one widget of GTK or Qt. `widgets/sources/records.rs` reads it.

use crate::mailbox::Answer;
use crate::sys::*;
use core::fmt::Display;
use core::ptr::null;

pub enum Value<T> {
    None,
    Text(T),
    /// What a password field holds stays in the program.
    Hidden(usize),
    Number(f64),
}

/// `T` is the toolkit's string.
pub struct Record<T> {
    pub depth: usize,
    /// What the toolkit knows it by, or else 0.
    pub handle: usize,
    pub role: &'static str,
    pub class: *const c_char,
    pub name: T,
    pub label: T,
    /// Stands in for a label where nothing inside has one.
    pub hint: T,
    pub value: Value<T>,
    pub checked: Option<bool>,
    pub enabled: bool,
    pub focused: bool,
    /// From the corner of its X window.
    pub rect: [c_int; 4],
    /// The X window of a widget that is on the root window, or else 0.
    pub window: usize,
    /// The number of a row, from 1, or else 0.
    pub position: isize,
}

impl<T: Default + Display> Record<T> {
    pub fn new(depth: usize, role: &'static str, rect: [c_int; 4]) -> Self {
        Self {
            depth,
            handle: 0,
            role,
            class: null(),
            name: T::default(),
            label: T::default(),
            hint: T::default(),
            value: Value::None,
            checked: None,
            enabled: true,
            focused: false,
            rect,
            window: 0,
            position: 0,
        }
    }

    pub unsafe fn write(&self, answer: &mut Answer) {
        let [x, y, width, height] = self.rect;
        let checked = self.checked.map_or(-1, i8::from);
        answer.field(format_args!(
            "{} {x} {y} {width} {height} {checked} {} {} {} {}",
            self.depth,
            u8::from(self.enabled),
            u8::from(self.focused),
            self.window,
            self.position
        ));
        answer.field(self.handle);
        answer.field(self.role);
        answer.field(utf8(self.class));
        for text in [&self.name, &self.label, &self.hint] {
            answer.field(text);
        }
        match &self.value {
            Value::None => answer.field(""),
            Value::Text(text) => answer.field(format_args!("={text}")),
            Value::Hidden(length) => answer.field(format_args!("={:*<length$}", "")),
            Value::Number(number) => answer.field(format_args!("={number}")),
        }
    }
}

/// For text that is UTF-8 in every locale, or null.
pub unsafe fn utf8<'a>(text: *const c_char) -> &'a str {
    if text.is_null() { "" } else { CStr::from_ptr(text).to_str().unwrap_or_default() }
}
