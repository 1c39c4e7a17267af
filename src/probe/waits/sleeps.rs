//! Sleeping.
//!
//! Safety: each hook uses its pointers as its C function would.

use crate::shared::{MILLISECOND, SECOND};
use crate::sys::*;
use crate::waiter::for_events;
use crate::{attention, clock, page};
use core::ptr::null_mut;
use core::sync::atomic::Ordering::SeqCst;

unsafe fn nap(span: i64) -> (isize, i64) {
    for_events(Some(span), |limit| kernel!(PPOLL, 0, 0, limit, 0, 0))
}

/// Even a sleep of nothing takes time, as it really does: loops sleep so until a deadline has passed.
unsafe fn sleep_for(span: i64, left: *mut Timespec) -> isize {
    let (result, rest) = attention::waiting([].into_iter(), Some(1), |_| nap(span.max(1)));
    if result < 0 && !left.is_null() {
        *left = Timespec::from_nanoseconds(rest);
    }
    result
}

unsafe fn checked_sleep(span: *const Timespec, left: *mut Timespec) -> isize {
    match span.as_ref() {
        Some(span) if span.is_valid() => sleep_for(span.total(), left),
        _ => -EINVAL as isize,
    }
}

/// A program that draws as fast as it can would never be idle; a real screen would hold it back.
unsafe fn wait_for_next_frame() {
    keeping_errno(|| {
        if !crate::toolkits::qt::paces_this_frame() {
            nap(16 * MILLISECOND);
        }
    });
}

/// A library that a plug-in loaded privately is beyond `RTLD_NEXT`.
unsafe fn library(name: &CStr) -> *mut c_void {
    const RTLD_LAZY: c_int = 1;
    dlopen(name.as_ptr(), RTLD_LAZY)
}

hooks! {
    fn nanosleep(span: *const Timespec, left: *mut Timespec) -> c_int {
        to_libc(checked_sleep(span, left)) as c_int
    }

    fn thrd_sleep(span: *const Timespec, left: *mut Timespec) -> c_int {
        match checked_sleep(span, left) {
            0 => 0,
            error if error == -EINTR as isize => -1,
            _ => -2,
        }
    }

    fn usleep(microseconds: c_uint) -> c_int {
        to_libc(sleep_for(i64::from(microseconds) * 1000, null_mut())) as c_int
    }

    fn sleep(seconds: c_uint) -> c_uint {
        let mut left = Timespec::default();
        to_libc(sleep_for(i64::from(seconds) * SECOND, &mut left));
        left.seconds as c_uint
    }

    fn clock_nanosleep |real| (id: c_int, flags: c_int, time: *const Timespec, left: *mut Timespec) -> c_int {
        const TIMER_ABSTIME: c_int = 1;
        let page = page::with_virtual_clock();
        let (Some(page), Some(origin)) = (page, page.and_then(|page| clock::origin(page, id))) else {
            return real(id, flags, time, left);
        };
        let result = match time.as_ref() {
            Some(time) if flags & TIMER_ABSTIME != 0 && time.is_valid() => {
                sleep_for((time.total() - origin - page.now.load(SeqCst)).max(0), null_mut())
            }
            _ => checked_sleep(time, left),
        };
        -result as c_int
    }

    fn glXSwapBuffers(display: *mut c_void, drawable: usize) -> () {
        if let Some(real) = function!(library(c"libGL.so.1"), glXSwapBuffers(*mut c_void, usize)) {
            real(display, drawable);
        }
        wait_for_next_frame();
    }

    fn eglSwapBuffers(display: *mut c_void, surface: *mut c_void) -> c_uint {
        let real = function!(library(c"libEGL.so.1"), eglSwapBuffers(*mut c_void, *mut c_void) -> c_uint);
        let result = real.map_or(0, |real| real(display, surface));
        wait_for_next_frame();
        result
    }
}
