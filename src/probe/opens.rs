//! Opening files.
//!
//! The `unsafe` here relies on paths and modes being null or C strings. The functions that take a
//! file's mode are variadic, which on both supported processors passes it as these signatures do.

use crate::seal::machine;
use crate::seal::paths::{Use, real};
use crate::sys::*;
use crate::view::PathText;
use crate::{page, server};

/// Abseil, which is in Chromium, gRPC and protobuf, wants the rate of the cycle counter when a lock
/// is first contended. Without this file, which few kernels have, it times ever longer sleeps until
/// two agree. Virtual ones never do, so a thread that lost a race would be late by eight timers.
const CYCLE_RATE_FILE: &CStr = c"/sys/devices/system/cpu/cpu0/tsc_freq_khz";
const CYCLE_RATE: &str = "2500000\n";

/// A pipe, since a sandbox has no files.
unsafe fn cycle_rate() -> Option<c_int> {
    page::with_virtual_clock()?;
    let mut ends: [c_int; 2] = [0; 2];
    (kernel!(PIPE2, ends.as_mut_ptr(), O_CLOEXEC) == 0).then_some(())?;
    kernel!(WRITE, ends[1], CYCLE_RATE.as_ptr(), CYCLE_RATE.len());
    kernel!(CLOSE, ends[1]);
    Some(ends[0])
}

unsafe fn stand_in(path: *const c_char, flags: c_int) -> Option<c_int> {
    let path = CStr::from_ptr(path.as_ref()?);
    if path == CYCLE_RATE_FILE { cycle_rate() } else { machine::stand_in(path.to_bytes(), flags) }
}

pub fn usage(flags: c_int) -> Use {
    const WRITE_CREATE_OR_TRUNCATE: c_int = 0o1103;
    if flags & (WRITE_CREATE_OR_TRUNCATE | O_NOFOLLOW) == 0 { Use::Read } else { Use::Own }
}

unsafe fn open_by(
    folder: c_int,
    path: *const c_char,
    flags: c_int,
    call: impl FnOnce(*const c_char) -> c_int,
) -> c_int {
    stand_in(path, flags)
        .unwrap_or_else(|| call(real(folder, path, usage(flags), &mut PathText::default())))
}

/// As much of `open`'s flags as matters here.
unsafe fn flags_of(mode: *const c_char) -> c_int {
    const READ_AND_WRITE: c_int = 2;
    let flag = |letter: &u8| match letter {
        b'w' | b'a' | b'+' => READ_AND_WRITE,
        b'e' => O_CLOEXEC,
        _ => 0,
    };
    let letters = CStr::from_ptr(mode).to_bytes().iter().take_while(|&&letter| letter != b',');
    letters.fold(0, |flags, letter| flags | flag(letter))
}

type Stream = *mut c_void;

unsafe extern "C" {
    fn fdopen(fd: c_int, mode: *const c_char) -> Stream;
}

hooks! {
    fn open |hidden| (path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
        let fd = open_by(AT_FDCWD, path, flags, |path| hidden(path, flags, mode));
        if fd >= 0 { server::opened(path, fd) } else { fd }
    }

    fn open64 |hidden| (path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
        open_by(AT_FDCWD, path, flags, |path| hidden(path, flags, mode))
    }

    fn __open_2(path: *const c_char, flags: c_int) -> c_int {
        open64(path, flags, 0)
    }

    fn __open64_2(path: *const c_char, flags: c_int) -> c_int {
        open64(path, flags, 0)
    }

    fn openat |hidden| (folder: c_int, path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
        open_by(folder, path, flags, |path| hidden(folder, path, flags, mode))
    }

    fn openat64(folder: c_int, path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
        openat(folder, path, flags, mode)
    }

    fn __openat_2(folder: c_int, path: *const c_char, flags: c_int) -> c_int {
        openat(folder, path, flags, 0)
    }

    fn __openat64_2(folder: c_int, path: *const c_char, flags: c_int) -> c_int {
        openat(folder, path, flags, 0)
    }

    fn fopen |hidden| (path: *const c_char, mode: *const c_char) -> Stream {
        match stand_in(path, flags_of(mode)) {
            Some(fd) => fdopen(fd, mode),
            None => hidden(real(AT_FDCWD, path, usage(flags_of(mode)), &mut PathText::default()), mode),
        }
    }

    fn fopen64(path: *const c_char, mode: *const c_char) -> Stream {
        fopen(path, mode)
    }

    fn freopen |hidden| (path: *const c_char, mode: *const c_char, stream: Stream) -> Stream {
        let Some(fd) = stand_in(path, flags_of(mode)) else {
            let mut room = PathText::default();
            return hidden(real(AT_FDCWD, path, usage(flags_of(mode)), &mut room), mode, stream);
        };
        let stream = hidden(link_to(fd as isize).as_ptr(), mode, stream);
        kernel!(CLOSE, fd);
        stream
    }

    fn freopen64(path: *const c_char, mode: *const c_char, stream: Stream) -> Stream {
        freopen(path, mode, stream)
    }
}
