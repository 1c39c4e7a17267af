//! The addresses of Unix sockets: paths, and abstract names, which are the desktop's own too.
//!
//! The `unsafe` here relies on an address being as long as its caller says.

use super::paths::{self, Use};
use super::{hash, view};
use crate::page;
use crate::sys::*;
use crate::view::{PathText, View, split_last};
use core::fmt::Write;

const UNIX: [u8; 2] = 1u16.to_ne_bytes();
const LONGEST: usize = 110;
/// Between the desktop's folder and an abstract name.
const ABSTRACT: &[u8] = b"/@";

unsafe fn name_in<'a>(address: *const u8, length: usize) -> Option<&'a [u8]> {
    let is_whole = !address.is_null() && (3..=LONGEST).contains(&length);
    is_whole.then(|| core::slice::from_raw_parts(address, length))?.strip_prefix(&UNIX)
}

fn until_zero(path: &[u8]) -> &[u8] {
    path.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// Calls with the real address.
pub unsafe fn with_real<T>(
    address: *const u8,
    length: c_uint,
    call: impl FnOnce(*const u8, c_uint) -> T,
) -> T {
    let mut real = [0; LONGEST];
    let named = name_in(address, length as usize).zip(view());
    let Some((length, folder)) = named.and_then(|(name, view)| translate(view, name, &mut real))
    else {
        return call(address, length);
    };
    let result = call(real.as_ptr(), length as c_uint);
    folder.inspect(|&folder| _ = kernel!(CLOSE, folder));
    result
}

/// Gives the address's length, and a descriptor that it needs.
#[inline(never)]
unsafe fn translate(
    view: View,
    name: &[u8],
    out: &mut [u8; LONGEST],
) -> Option<(usize, Option<isize>)> {
    const O_PATH: c_int = 0o10000000;
    let (mut room, mut other, mut folder) = (PathText::default(), PathText::default(), None);
    let fits = |name: &PathText| name.bytes().len() < LONGEST - 3;
    let start = if let Some(name) = name.strip_prefix(b"\0") {
        // The kernel hands these out itself.
        let is_automatic = name.len() == 5 && name.iter().all(u8::is_ascii_hexdigit);
        let is_shared = view.to_real(other.set(&[b"@", name]).bytes(), &mut room).is_some();
        if is_automatic || is_shared {
            return None;
        }
        if view.to_real(name, &mut room).is_none() {
            room.set(&[page::folder(), ABSTRACT, name]);
        }
        if !fits(&room) {
            let mut short = page::path_of("#");
            _ = write!(short, "{:x}", hash(name));
            room.set(&[until_zero(&short.bytes)]);
        }
        3
    } else {
        let seen = other.set(&[until_zero(name)]).as_ptr();
        (paths::real(AT_FDCWD, seen, Use::Read, &mut room) != seen).then_some(())?;
        if !fits(&room) {
            let parent = other.set(&[split_last(room.bytes()).0]).as_ptr();
            let parent = *folder.insert(kernel!(OPENAT, AT_FDCWD, parent, O_PATH | O_CLOEXEC));
            room.set(&[until_zero(&link_to(parent).bytes), b"/", split_last(until_zero(name)).1]);
        }
        2
    };
    let name = &room.bytes()[..room.bytes().len().min(LONGEST - start)];
    out[..2].copy_from_slice(&UNIX);
    out[start..][..name.len()].copy_from_slice(name);
    Some((start + name.len(), folder))
}

/// Rewrites the address that `ask` reports.
unsafe fn as_seen(address: *mut u8, length: *mut c_uint, ask: impl FnOnce() -> c_int) -> c_int {
    let room = length.as_ref().map_or(0, |&room| room as usize);
    let result = ask();
    if result == 0
        && *length as usize <= room
        && let Some(name) = name_in(address, *length as usize)
    {
        let (mut text, is_abstract) = (PathText::default(), name[0] == 0);
        let real = if is_abstract { &name[1..] } else { until_zero(name) };
        let own = real.strip_prefix(page::folder()).and_then(|it| it.strip_prefix(ABSTRACT));
        let seen = own.unwrap_or_else(|| paths::seen(real, &mut text));
        if seen != real && seen.len() + 3 <= room {
            let (start, count) = (address.add(2 + usize::from(is_abstract)), seen.len());
            start.copy_from(seen.as_ptr(), count);
            if !is_abstract {
                *start.add(count) = 0;
            }
            *length = count as c_uint + 3;
        }
    }
    result
}

hooks! {
    fn bind |hidden| (fd: c_int, address: *const u8, length: c_uint) -> c_int {
        with_real(address, length, |address, length| hidden(fd, address, length))
    }

    fn getsockname |hidden| (fd: c_int, address: *mut u8, length: *mut c_uint) -> c_int {
        as_seen(address, length, || hidden(fd, address, length))
    }

    fn getpeername |hidden| (fd: c_int, address: *mut u8, length: *mut c_uint) -> c_int {
        as_seen(address, length, || hidden(fd, address, length))
    }
}
