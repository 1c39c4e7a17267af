//! A process's arguments and environment. The supervisor gives real paths, which serve a program
//! that the probe cannot enter; in every other they become the seen ones before `main`.
//!
//! The `unsafe` here relies on being called before the program has a second thread.

use super::arena::{Arena, items};
use super::{bytes_of, environ, getauxval, names_folder, view};
use crate::sys::*;
use crate::view::{Kind, Toward, View};

pub(super) unsafe fn must_be_real(variable: *const c_char) -> bool {
    bytes_of(variable).split(|&byte| byte == b'=').next().is_some_and(crate::view::must_be_real)
}

/// `NAME=value`, translated.
pub(super) unsafe fn variable(
    arena: &mut Arena,
    variable: *const c_char,
    view: View,
    toward: Toward,
) -> *const c_char {
    const DISPLAY: &[u8] = b"DISPLAY=";
    let Some(display) = bytes_of(variable).strip_prefix(DISPLAY) else {
        return arena.rewritten(variable, view, toward);
    };
    let translated = view.rules().find(|rule| rule.kind == Kind::Display).and_then(|rule| {
        let (from, to) =
            if toward == Toward::Seen { (rule.real, rule.seen) } else { (rule.seen, rule.real) };
        let screen = display.strip_prefix(from).filter(|it| matches!(it, [] | [b'.', ..]))?;
        Some(arena.text(&[DISPLAY, to, screen]))
    });
    translated.unwrap_or(variable)
}

/// The new strings are never freed, like those that they replace. What a sealed parent has passed
/// stays as it is, since it may only look like a path, but for a script's own, which the kernel adds.
pub unsafe fn show_seen_paths(arguments: *mut *const c_char) {
    const AT_EXECFN: usize = 31;
    unsafe extern "C" {
        static mut program_invocation_name: *const c_char;
    }
    let Some(view) = view() else { return };
    let (mut arena, own_path) = (Arena::default(), bytes_of(getauxval(AT_EXECFN) as _));
    let are_real = items(environ).iter().any(|&it| !must_be_real(it) && names_folder(bytes_of(it)));
    let words = (0..items(arguments).len()).map(|at| arguments.add(at));
    for word in words.chain([&raw mut program_invocation_name]) {
        if are_real || bytes_of(*word) == own_path {
            *word = arena.rewritten(*word, view, Toward::Seen);
        }
    }
    for entry in (0..items(environ).len()).map(|at| environ.add(at)) {
        if are_real && !must_be_real(*entry) {
            *entry = variable(&mut arena, *entry, view, Toward::Seen);
        }
    }
}
