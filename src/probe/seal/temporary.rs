//! Temporary files, which the C library would name and make past the probe.
//!
//! The `unsafe` here relies on a template being a C string that may be written to.

use super::paths::{Use, real};
use super::{ENOENT, bytes_of, random, strdup};
use crate::sys::*;
use crate::view::PathText;
use core::ptr::null_mut;

const EEXIST: isize = 17;

/// Tries names until `make` finds one free. Both give errors as the kernel does.
unsafe fn with_new_name(
    template: *mut c_char,
    suffix: c_int,
    make: impl Fn(*const c_char) -> isize,
) -> isize {
    const LETTERS: &[u8; 62] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let end = bytes_of(template).len().checked_sub(suffix as usize);
    let Some(end) = end.filter(|&end| bytes_of(template)[..end].ends_with(b"XXXXXX")) else {
        return -EINVAL as isize;
    };
    let attempt = |_| {
        for (at, byte) in (end - 6..end).zip(random::number().to_le_bytes()) {
            *template.add(at) = LETTERS[usize::from(byte) % LETTERS.len()] as c_char;
        }
        make(real(AT_FDCWD, template, Use::Own, &mut PathText::default()))
    };
    (0..62 * 62 * 62).map(attempt).find(|&result| result != -EEXIST).unwrap_or(-EEXIST)
}

unsafe fn make_file(template: *mut c_char, suffix: c_int, flags: c_int) -> c_int {
    const ACCESS_MODE: c_int = 3;
    const READ_WRITE_CREATE_NEW: c_int = 0o302;
    let flags = flags & !ACCESS_MODE | READ_WRITE_CREATE_NEW;
    to_libc(with_new_name(template, suffix, |path| kernel!(OPENAT, AT_FDCWD, path, flags, 0o600)))
        as c_int
}

/// Null if there is none.
unsafe fn unused_name(template: *mut c_char) -> *mut c_char {
    let result = with_new_name(template, 0, |path| match kernel!(FACCESSAT, AT_FDCWD, path, 0) {
        0 => -EEXIST,
        error if error == -ENOENT => 0,
        error => error,
    });
    if to_libc(result) == 0 { template } else { null_mut() }
}

/// Each has a twin named with 64.
macro_rules! file_hooks {
    ($($name:ident $name64:ident ($($argument:ident: $kind:ty),*) $body:block)*) => {$(
        hooks! {
            fn $name($($argument: $kind),*) -> c_int $body
            fn $name64($($argument: $kind),*) -> c_int $body
        }
    )*};
}

file_hooks! {
    mkstemp mkstemp64 (template: *mut c_char) { make_file(template, 0, 0) }
    mkstemps mkstemps64 (template: *mut c_char, suffix: c_int) { make_file(template, suffix, 0) }
    mkostemp mkostemp64 (template: *mut c_char, flags: c_int) { make_file(template, 0, flags) }
    mkostemps mkostemps64 (template: *mut c_char, suffix: c_int, flags: c_int) {
        make_file(template, suffix, flags)
    }
}

hooks! {
    fn mkdtemp(template: *mut c_char) -> *mut c_char {
        let result = with_new_name(template, 0, |path| kernel!(MKDIRAT, AT_FDCWD, path, 0o700));
        if to_libc(result) == 0 { template } else { null_mut() }
    }

    fn mktemp(template: *mut c_char) -> *mut c_char {
        if unused_name(template).is_null() {
            *template = 0;
        }
        template
    }

    fn tmpnam(out: *mut c_char) -> *mut c_char {
        const TEMPLATE: &CStr = c"/tmp/fileXXXXXX";
        static mut OWN: [c_char; 20] = [0; 20];
        let out = if out.is_null() { (&raw mut OWN).cast() } else { out };
        out.copy_from(TEMPLATE.as_ptr(), TEMPLATE.count_bytes() + 1);
        unused_name(out)
    }

    fn tempnam(folder: *const c_char, prefix: *const c_char) -> *mut c_char {
        let mut room = PathText::default();
        let mut folders = [getenv(c"TMPDIR".as_ptr()), folder].into_iter();
        let exists = |&it: &_| kernel!(FACCESSAT, AT_FDCWD, real(AT_FDCWD, it, Use::Read, &mut room), 0) == 0;
        let folder = folders.find(exists).map_or(&b"/tmp"[..], |it| bytes_of(it));
        let prefix = Some(bytes_of(prefix)).filter(|it| !it.is_empty()).unwrap_or(b"file");
        room.set(&[folder, b"/", &prefix[..prefix.len().min(5)], b"XXXXXX"]);
        strdup(room.as_ptr()).as_mut().map_or(null_mut(), |name| unused_name(name))
    }
}
