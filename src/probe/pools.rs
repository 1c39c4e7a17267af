//! Orders the jobs that GLib gives to other threads, such as each of GIO's asynchronous calls.
//!
//! Whether a job's result is there at the next turn of the main loop is the scheduler's choice, and
//! can change what is drawn. Here the thread that hands a job over stands back until all else
//! sleeps, so the job has always ended, or got as far as it can.
//!
//! Safety: the hook passes its arguments on unchanged.

use crate::clock::Tally;
use crate::page;
use crate::sys::*;
use core::ptr::{null, null_mut};
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

type Object = *mut c_void;

/// Real time, for a job that keeps busy until the thread that started it goes on.
const PATIENCE: Timespec = Timespec { seconds: 5, nanoseconds: 0 };
/// More jobs than this at one instant are a computation, which standing back would only slow.
const MOST_JOBS: u32 = 1000;

const NAMES: [&CStr; 2] = [c"g_thread_pool_push", c"libglib-2.0.so.0"];
static PUSH: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);
static JOBS: Tally = Tally::new();

/// A later look would need the loader's lock, which a constructor may hold while it waits for a job.
pub unsafe fn find_glib() {
    hidden_from(null(), &PUSH, NAMES);
}

unsafe fn stand_back() {
    const FUTEX_WAIT: c_int = 0;
    let Some(page) = page::with_virtual_clock() else { return };
    let mut waits = JOBS.count() <= MOST_JOBS && !HAS_GIVEN_UP.load(Relaxed);
    while waits {
        let limit = core::ptr::from_ref(&PATIENCE);
        let error = -kernel!(FUTEX, page.standing_back.as_ptr(), FUTEX_WAIT, 0, limit) as c_int;
        HAS_GIVEN_UP.fetch_or(error == ETIMEDOUT, Relaxed);
        waits = error == EINTR;
    }
}

hook_with_caller!(g_thread_pool_push => push, "rcx", "x3");

unsafe extern "C" fn push(
    pool: Object,
    job: Object,
    error: Object,
    caller: *const c_void,
) -> c_int {
    type Push = Option<unsafe extern "C" fn(Object, Object, Object) -> c_int>;
    let real: Push = core::mem::transmute(hidden_from(caller, &PUSH, NAMES));
    let result = real.unwrap_or_else(|| abort())(pool, job, error);
    stand_back();
    result
}
