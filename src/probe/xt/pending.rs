//! During a drag, and while it waits for the clipboard, Motif calls `XtAppPending` in a bare loop.
//! Those calls, and only those, are made to sleep, or the program would never be idle.

use super::records::{free, list};
use crate::shared::MILLISECOND;
use crate::sys::*;
use core::ptr::null_mut;

/// How late this lets one of Xt's timers or other inputs be noticed.
const NAP: i64 = 10 * MILLISECOND;

/// Adds the return address to the arguments.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn XtAppPending(_application: *mut c_void) -> usize {
    #[cfg(target_arch = "x86_64")]
    core::arch::naked_asm!("mov rsi, [rsp]", "jmp {}", sym pending);
    #[cfg(target_arch = "aarch64")]
    core::arch::naked_asm!("mov x1, x30", "b {}", sym pending);
}

unsafe extern "C" fn pending(application: *mut c_void, caller: *const c_void) -> usize {
    // A plug-in may have loaded Xt outside the global scope.
    let real = function!(RTLD_NEXT, XtAppPending(*mut c_void) -> usize)
        .or_else(|| function!(loaded_library(c"libXt.so.6"), XtAppPending(*mut c_void) -> usize));
    let kinds = real.unwrap_or_else(|| abort())(application);
    if kinds == 0 && is_in_motif(caller) {
        wait_for_server(application);
    }
    kinds
}

unsafe fn is_in_motif(address: *const c_void) -> bool {
    unsafe extern "C" {
        fn dladdr(address: *const c_void, found: *mut [*const c_char; 4]) -> c_int;
    }
    let mut found = [core::ptr::null(); 4];
    dladdr(address, &mut found) != 0
        && CStr::from_ptr(found[0]).to_bytes().windows(9).any(|part| part == b"libXm.so.")
}

unsafe fn wait_for_server(application: *mut c_void) -> Option<()> {
    let (mut displays, mut count) = (null_mut(), 0);
    toolkit!(XtGetDisplays(*mut c_void, *mut *mut *mut c_void, *mut c_uint))?(
        application,
        &mut displays,
        &mut count,
    );
    let first = list(displays, count as usize).first().copied();
    free(displays);
    let mut socket = PollFd::readable(toolkit!(XConnectionNumber(*mut c_void) -> c_int)?(first?));
    crate::waiter::for_events(Some(NAP), |limit| kernel!(PPOLL, &raw mut socket, 1, limit));
    Some(())
}
