//! During a drag, and while it waits for the clipboard, Motif calls `XtAppPending` in a bare loop.
//! Those calls, and only those, are made to sleep, or the program would never be idle.
//!
//! Its `unsafe` relies on the program's own argument being an application context, and on the first
//! argument register surviving the jump.

use super::records::{free, list};
use crate::shared::MILLISECOND;
use crate::sys::*;
use core::ptr::null_mut;
use core::sync::atomic::AtomicPtr;

/// How late this lets one of Xt's timers or other inputs be noticed.
const NAP: i64 = 10 * MILLISECOND;

hook_with_caller!(XtAppPending => pending, "rsi", "x1");

unsafe extern "C" fn pending(application: *mut c_void, caller: *const c_void) -> usize {
    type Pending = Option<unsafe extern "C" fn(*mut c_void) -> usize>;
    static REAL: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    let real: Pending =
        core::mem::transmute(hidden_from(caller, &REAL, [c"XtAppPending", c"libXt.so.6"]));
    let kinds = real.unwrap_or_else(|| abort())(application);
    if kinds == 0 && is_in_motif(caller) {
        wait_for_server(application);
    }
    kinds
}

unsafe fn is_in_motif(address: *const c_void) -> bool {
    file_at(address).is_some_and(|file| file.to_bytes().windows(9).any(|part| part == b"libXm.so."))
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
    crate::attention::waiting([socket.fd].into_iter(), Some(NAP), |_| {
        crate::waiter::for_events(Some(NAP), |limit| kernel!(PPOLL, &raw mut socket, 1, limit))
    });
    Some(())
}
