//! The functions that tell a program a path, which must be the one that it sees.
//!
//! The `unsafe` here relies on each buffer being as large as the C library requires of the caller.

use super::paths::{Use, real, seen};
use super::{bytes_of, strdup};
use crate::sys::*;
use crate::view::{PATH_MAX, PathText};
use core::ptr::null_mut;

const ERANGE: isize = 34;

/// Copies a path into `out`, or into new memory if that is null.
unsafe fn hand_over(path: &[u8], out: *mut c_char, room: usize) -> *mut c_char {
    if room <= path.len() && !(out.is_null() && room == 0) {
        to_libc(-ERANGE);
        return null_mut();
    }
    let out = if out.is_null() { malloc(room.max(path.len() + 1)).cast() } else { out };
    if !out.is_null() {
        out.copy_from(path.as_ptr().cast(), path.len());
        *out.add(path.len()) = 0;
    }
    out
}

hooks! {
    fn getcwd |hidden| (out: *mut c_char, room: usize) -> *mut c_char {
        let mut here = [0; PATH_MAX];
        if (room == 0 && !out.is_null()) || hidden(here.as_mut_ptr(), PATH_MAX).is_null() {
            return hidden(out, room);
        }
        hand_over(seen(bytes_of(here.as_ptr()), &mut PathText::default()), out, room)
    }

    fn __getcwd_chk(out: *mut c_char, room: usize, _size: usize) -> *mut c_char {
        getcwd(out, room)
    }

    fn getwd(out: *mut c_char) -> *mut c_char {
        getcwd(out, PATH_MAX)
    }

    fn get_current_dir_name |hidden| () -> *mut c_char {
        if super::view().is_some() { getcwd(null_mut(), 0) } else { hidden() }
    }

    fn realpath |hidden| (path: *const c_char, out: *mut c_char) -> *mut c_char {
        let (mut room, mut resolved) = (PathText::default(), [0; PATH_MAX]);
        let path = real(AT_FDCWD, path, Use::Own, &mut room);
        let is_found = !hidden(path, resolved.as_mut_ptr()).is_null();
        let resolved = seen(bytes_of(resolved.as_ptr()), &mut room);
        match (is_found, out.is_null()) {
            (true, true) => strdup(resolved.as_ptr().cast()),
            (true, false) => hand_over(resolved, out, PATH_MAX),
            (false, true) => null_mut(),
            (false, false) => {
                // glibc leaves the part that it could resolve.
                hand_over(resolved, out, PATH_MAX);
                null_mut()
            }
        }
    }

    fn __realpath_chk(path: *const c_char, out: *mut c_char, _size: usize) -> *mut c_char {
        realpath(path, out)
    }

    fn canonicalize_file_name(path: *const c_char) -> *mut c_char {
        realpath(path, null_mut())
    }

    fn readlinkat(folder: c_int, path: *const c_char, out: *mut u8, size: usize) -> isize {
        let (mut room, mut target) = (PathText::default(), [0; PATH_MAX]);
        let path = real(folder, path, Use::Own, &mut room);
        let wanted = if size == 0 { 0 } else { PATH_MAX };
        let length = kernel!(READLINKAT, folder, path, target.as_mut_ptr(), wanted);
        let Some(target) = target.get(..length as usize) else { return to_libc(length) };
        let target = seen(target, &mut room);
        out.copy_from(target.as_ptr(), target.len().min(size));
        target.len().min(size) as isize
    }

    fn __readlinkat_chk(folder: c_int, path: *const c_char, out: *mut u8, size: usize, _whole: usize) -> isize {
        readlinkat(folder, path, out, size)
    }

    fn readlink(path: *const c_char, out: *mut u8, size: usize) -> isize {
        readlinkat(AT_FDCWD, path, out, size)
    }

    fn __readlink_chk(path: *const c_char, out: *mut u8, size: usize, _whole: usize) -> isize {
        readlinkat(AT_FDCWD, path, out, size)
    }
}
