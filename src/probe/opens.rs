//! Opening files.

use crate::sys::*;
use crate::{page, server};

/// Abseil, which is in Chromium, gRPC and protobuf, wants the rate of the cycle counter when a lock
/// is first contended. Without this file, which few kernels have, it times ever longer sleeps until
/// two agree. Virtual ones never do, so a thread that lost a race would be late by eight timers.
const CYCLE_RATE_FILE: &CStr = c"/sys/devices/system/cpu/cpu0/tsc_freq_khz";
const CYCLE_RATE: &str = "2500000\n";

/// A pipe, since a sandbox has no files.
unsafe fn stand_in(path: *const c_char) -> Option<c_int> {
    (!path.is_null() && CStr::from_ptr(path) == CYCLE_RATE_FILE).then_some(())?;
    page::with_virtual_clock()?;
    let mut ends: [c_int; 2] = [0; 2];
    (kernel!(PIPE2, ends.as_mut_ptr(), O_CLOEXEC) == 0).then_some(())?;
    kernel!(WRITE, ends[1], CYCLE_RATE.as_ptr(), CYCLE_RATE.len());
    kernel!(CLOSE, ends[1]);
    Some(ends[0])
}

hooks! {
    /// Variadic, like `syscall`.
    fn open |real| (path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
        let fd = stand_in(path).unwrap_or_else(|| real(path, flags, mode));
        if fd >= 0 { server::opened(path, fd) } else { fd }
    }

    fn open64 |real| (path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
        stand_in(path).unwrap_or_else(|| real(path, flags, mode))
    }
}
