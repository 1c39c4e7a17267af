//! Room for rewritten lists of strings, where `malloc` is not allowed: before `main`, after `vfork`.
//!
//! The `unsafe` here relies on lists being ended by a null pointer, and on the arena outliving
//! every use of what it has handed out.

use super::bytes_of;
use crate::sys::*;
use crate::view::{Toward, View};
use core::ptr::null;

/// More than the kernel takes for a program's arguments. Only what is used is ever backed.
const SIZE: usize = 16 << 20;

pub type List = *const *const c_char;

pub unsafe fn items<'a>(list: List) -> &'a [*const c_char] {
    if list.is_null() {
        return &[];
    }
    core::slice::from_raw_parts(list, (0..).take_while(|&at| !(*list.add(at)).is_null()).count())
}

/// It maps its memory when first asked for any, which few processes do.
#[derive(Default)]
pub struct Arena {
    start: usize,
    used: usize,
}

impl Arena {
    unsafe fn take(&mut self, size: usize) -> *mut u8 {
        const READ_AND_WRITE: c_int = 3;
        const PRIVATE_ANONYMOUS_UNRESERVED: c_int = 0x4022;
        if self.start == 0 {
            self.start = kernel!(MMAP, 0, SIZE, READ_AND_WRITE, PRIVATE_ANONYMOUS_UNRESERVED, -1, 0)
                as usize;
        }
        self.used += size;
        assert!(self.start as isize > 0 && self.used <= SIZE);
        (self.start + self.used - size) as *mut u8
    }

    unsafe fn push(&mut self, part: &[u8]) {
        self.take(part.len()).copy_from(part.as_ptr(), part.len());
    }

    pub unsafe fn text(&mut self, parts: &[&[u8]]) -> *const c_char {
        let start = self.take(0);
        parts.iter().chain([&&b"\0"[..]]).for_each(|part| self.push(part));
        start.cast()
    }

    /// `text` with its paths translated, or else `text` itself.
    pub unsafe fn rewritten(
        &mut self,
        text: *const c_char,
        view: View,
        toward: Toward,
    ) -> *const c_char {
        let from = self.used;
        if !view.rewrite(bytes_of(text), toward, |part| self.push(part)) {
            return text;
        }
        self.push(b"\0");
        (self.start + from) as _
    }

    pub unsafe fn joined<'a>(&mut self, parts: &[&[*const c_char]]) -> &'a mut [*const c_char] {
        self.used = self.used.next_multiple_of(size_of::<usize>());
        let count = parts.iter().map(|part| part.len()).sum();
        let list: *mut *const c_char = self.take((count + 1) * size_of::<usize>()).cast();
        let all = parts.iter().flat_map(|part| part.iter().copied()).chain([null()]);
        all.enumerate().for_each(|(at, item)| list.add(at).write(item));
        core::slice::from_raw_parts_mut(list, count)
    }

    /// `list` after `change`. It is copied only if an item changes.
    pub unsafe fn changed(
        &mut self,
        list: List,
        change: impl Fn(&mut Self, *const c_char) -> *const c_char,
    ) -> List {
        let mut copy = None;
        for (at, &item) in items(list).iter().enumerate() {
            let new = change(self, item);
            if new != item {
                copy.get_or_insert_with(|| self.joined(&[items(list)]))[at] = new;
            }
        }
        copy.map_or(list, |copy| copy.as_ptr())
    }

    /// Not a `Drop`, since a cancelled thread unwinds through the probe with no clean-up.
    pub unsafe fn release(self) {
        if self.start != 0 {
            kernel!(MUNMAP, self.start, SIZE);
        }
    }
}
