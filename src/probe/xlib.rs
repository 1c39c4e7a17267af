//! What only Xlib knows of a client: the input that it has read and not taken, and its grab.
//!
//! Safety: `Display` starts as `_XPrivDisplay` of Xlib.h, and its queue is of `_XQEvent` of Xlibint.h.
//! Xlib frees neither before it has closed the connection.

use crate::page;
use crate::sys::*;
use core::ptr::{null, null_mut};
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed, Ordering::SeqCst};

#[repr(C)]
struct Display {
    before_fd: [usize; 2],
    fd: c_int,
    before_queue: [usize; 12],
    head: *const Queued,
    tail: *const Queued,
    length: c_int,
}

#[repr(C)]
struct Queued {
    next: *const Queued,
    kind: c_int,
}

/// The first that is open.
static DISPLAY: AtomicPtr<Display> = AtomicPtr::new(null_mut());

/// Whether a press of a key or a button lies in the queue.
pub unsafe fn has_input_queued() -> bool {
    const PRESSES: [c_int; 2] = [2, 4];
    let Some(display) = DISPLAY.load(Relaxed).as_ref() else { return false };
    let queue = core::iter::successors(display.head.as_ref(), |it| it.next.as_ref());
    queue.take(display.length.clamp(0, 1000) as usize).any(|it| PRESSES.contains(&it.kind))
}

pub unsafe fn closing(fd: c_int) {
    if DISPLAY.load(Relaxed).as_ref().is_some_and(|it| it.fd == fd) {
        DISPLAY.store(null_mut(), Relaxed);
    }
}

/// An interpreter loads Xlib outside the global scope.
macro_rules! hidden {
    ($name:literal: $kind:ty) => {{
        static CACHE: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
        let address = hidden_from(null(), &CACHE, [$name, c"libX11.so.6"]);
        core::mem::transmute::<*mut c_void, Option<$kind>>(address).unwrap_or_else(|| abort())
    }};
}

unsafe fn note_grab(window: usize) {
    page::get().inspect(|page| page.vitals.sole_pointer_window.store(window as u32, SeqCst));
}

hooks! {
    fn XOpenDisplay(name: *const c_char) -> *mut Display {
        let display = hidden!(c"XOpenDisplay": unsafe extern "C" fn(*const c_char) -> *mut Display)(name);
        if page::get().is_some() {
            _ = DISPLAY.compare_exchange(null_mut(), display, Relaxed, Relaxed);
        }
        display
    }

    fn XGrabPointer(
        display: usize, window: usize, owner_events: c_int, mask: c_uint, pointer: c_int, keys: c_int,
        confine: usize, cursor: usize, time: usize
    ) -> c_int {
        type Real = unsafe extern "C" fn(usize, usize, c_int, c_uint, c_int, c_int, usize, usize, usize) -> c_int;
        let status = hidden!(c"XGrabPointer": Real)(display, window, owner_events, mask, pointer, keys, confine, cursor, time);
        if status == 0 {
            note_grab(if owner_events == 0 { window } else { 0 });
        }
        status
    }

    fn XUngrabPointer(display: usize, time: usize) -> c_int {
        note_grab(0);
        hidden!(c"XUngrabPointer": unsafe extern "C" fn(usize, usize) -> c_int)(display, time)
    }
}
