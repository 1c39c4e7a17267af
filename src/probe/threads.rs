//! Numbers a process's threads in the order of their creation.
//!
//! The `unsafe` here relies on a `Birth` being read once, by the thread that it was made for. It
//! may allocate, since `pthread_create` does.

use crate::local;
use crate::sys::*;
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};

type Routine = unsafe extern "C" fn(*mut c_void) -> *mut c_void;

struct Birth {
    routine: Routine,
    argument: *mut c_void,
    number: u32,
}

/// 0 for the main thread.
pub fn number() -> u32 {
    local::get().number.get()
}

unsafe extern "C" fn begin(birth: *mut c_void) -> *mut c_void {
    let Birth { routine, argument, number } = birth.cast::<Birth>().read();
    local::get().number.set(number);
    crate::order::await_turn();
    free(birth as usize);
    routine(argument)
}

hooks! {
    fn pthread_create |real| (thread: *mut usize, options: *const c_void, routine: Routine, argument: *mut c_void) -> c_int {
        static CREATED: AtomicU32 = AtomicU32::new(0);
        let birth: *mut Birth = malloc(size_of::<Birth>()).cast();
        if birth.is_null() {
            return EAGAIN;
        }
        birth.write(Birth { routine, argument, number: CREATED.fetch_add(1, SeqCst) + 1 });
        let error = real(thread, options, begin, birth.cast());
        if error != 0 {
            free(birth as usize);
        }
        error
    }
}
