//! What is told of one widget.

use super::objects::{Object, Owned};
use crate::mailbox::Answer;
use crate::sys::*;
use core::ptr::{null, null_mut};

pub enum Value {
    None,
    Text(Owned),
    /// What a password field holds stays in the program.
    Hidden(usize),
    Number(f64),
}

pub struct Record {
    pub depth: usize,
    pub address: Object,
    pub role: &'static str,
    pub class: *const c_char,
    pub name: *const c_char,
    pub label: Owned,
    /// Stands in for a label where nothing inside has one.
    pub hint: Owned,
    pub value: Value,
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

impl Record {
    pub fn new(depth: usize, role: &'static str, rect: [c_int; 4]) -> Self {
        Self {
            depth,
            address: null_mut(),
            role,
            class: null(),
            name: null(),
            label: Owned::NONE,
            hint: Owned::NONE,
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
        answer.field(self.address as usize);
        answer.field(self.role);
        for text in [self.class, self.name, self.label.0, self.hint.0] {
            answer.field(utf8(text));
        }
        match &self.value {
            Value::None => answer.field(""),
            Value::Text(text) => answer.field(format_args!("={}", utf8(text.0))),
            Value::Hidden(length) => answer.field(format_args!("={:*<length$}", "")),
            Value::Number(number) => answer.field(format_args!("={number}")),
        }
    }
}

/// GTK's text is UTF-8 in every locale.
pub unsafe fn utf8<'a>(text: *const c_char) -> &'a str {
    if text.is_null() { "" } else { CStr::from_ptr(text).to_str().unwrap_or_default() }
}
