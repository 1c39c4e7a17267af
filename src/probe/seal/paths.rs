//! Turns the path that a program names into the one that the kernel is given.
//!
//! The `unsafe` here relies on each path being null or a C string, as its caller's contract says.

use super::{bytes_of, mirror, view};
use crate::page;
use crate::sys::*;
use crate::view::{HIDDEN_FILE, Kind, PATH_MAX, PathText, View, below, split_last};

/// What a call does with the last name of its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It follows a link there, and changes nothing.
    Read,
    /// It changes the file, or would learn where a link there leads.
    Own,
}

/// `path` starts at `folder` if it is relative. The result may point into `room`.
pub unsafe fn real(
    folder: c_int,
    path: *const c_char,
    usage: Use,
    room: &mut PathText,
) -> *const c_char {
    let is_moved = view().and_then(|view| translate(view, folder, bytes_of(path), room)).is_some();
    let path = if is_moved { room.as_ptr() } else { path };
    mirror::unfold_links(folder, bytes_of(path), usage);
    path
}

/// The name that programs know for a real path. The result may point into `room`.
pub unsafe fn seen<'a>(real: &'a [u8], room: &'a mut PathText) -> &'a [u8] {
    view().and_then(|view| view.to_seen(real, room)).map_or(real, |()| room.bytes())
}

pub(super) unsafe fn translate(
    view: View,
    folder: c_int,
    path: &[u8],
    out: &mut PathText,
) -> Option<()> {
    if *path.first()? != b'/' {
        let mut names = path.split(|&byte| byte == b'/');
        let first = names.find(|name| !matches!(*name, b"" | b"."))?;
        view.rules().find(|rule| rule.seen.split(|&byte| byte == b'/').any(|it| it == first))?;
        return translate_relative(view, folder, path, first, out);
    }
    if view.to_real(path, out)? == Kind::Private {
        note_if_hidden(path, out);
    }
    Some(())
}

/// `mkdir -p` and its like walk down a path one name at a time, and so step into a rule from the
/// folder above it.
#[inline(never)]
unsafe fn translate_relative(
    view: View,
    folder: c_int,
    path: &[u8],
    first: &[u8],
    out: &mut PathText,
) -> Option<()> {
    let mut here = [0u8; PATH_MAX];
    match folder {
        AT_FDCWD => _ = kernel!(GETCWD, here.as_mut_ptr(), PATH_MAX),
        _ => here = name_of(folder as isize),
    }
    let here = CStr::from_bytes_until_nul(&here).ok().filter(|it| !it.is_empty())?.to_bytes();
    let mut parents = view.rules().flat_map(|rule| {
        let ancestors = core::iter::successors(Some(rule.seen), |it| Some(split_last(it).0));
        ancestors.take_while(|it| !it.is_empty()).map(split_last)
    });
    let (parent, _) = parents.find(|&(parent, name)| {
        name == first
            && match view.to_real(parent, out) {
                Some(_) => out.bytes() == here,
                None => here == parent || (here == b"/" && parent.is_empty()),
            }
    })?;
    view.to_real(PathText::default().set(&[parent, b"/", path]).bytes(), out).map(drop)
}

unsafe fn note_if_hidden(path: &[u8], real: &PathText) {
    let exists = |path: *const c_char| kernel!(FACCESSAT, AT_FDCWD, path, 0) == 0;
    let is_own = below(path, page::folder()).is_some();
    if !is_own && !exists(real.as_ptr()) {
        let machines = Text::<512>::of(&[path]);
        if exists(machines.as_ptr()) {
            page::append(HIDDEN_FILE, CStr::from_ptr(machines.as_ptr()).to_bytes_with_nul());
        }
    }
}
