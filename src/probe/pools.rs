//! Orders the jobs that GLib gives to other threads, such as each of GIO's asynchronous calls.
//!
//! Whether a job's result is there at the next turn of the main loop is the scheduler's choice, and
//! can change what is drawn. Here the thread that hands a job over stands back until all else
//! sleeps, so the job has always ended, or got as far as it can.

use crate::page;
use crate::sys::*;

/// Real time, for a job that keeps busy until the thread that started it goes on.
const PATIENCE: Timespec = Timespec { seconds: 5, nanoseconds: 0 };

unsafe fn stand_back() {
    const FUTEX_WAIT: c_int = 0;
    let Some(page) = page::with_virtual_clock() else { return };
    let word = page.standing_back.as_ptr();
    while kernel!(FUTEX, word, FUTEX_WAIT, 0, core::ptr::from_ref(&PATIENCE)) == -EINTR as isize {}
}

hooks! {
    fn g_thread_pool_push(pool: *mut c_void, job: *mut c_void, error: *mut c_void) -> c_int {
        // An interpreter loads GLib outside the global scope.
        let real = function!(
            loaded_library(c"libglib-2.0.so.0"),
            g_thread_pool_push(*mut c_void, *mut c_void, *mut c_void) -> c_int
        );
        let result = real.unwrap_or_else(|| abort())(pool, job, error);
        stand_back();
        result
    }
}
