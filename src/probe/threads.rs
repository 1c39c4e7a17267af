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
    /// A child that shares its parent's memory until `exec` may be given a single page of stack, as by
    /// Qt 6, which is too little for the probe. The parent sleeps meanwhile, so it can lend a larger one.
    fn clone |real| (routine: usize, stack: *mut u8, flags: c_int, argument: usize, a: usize, b: usize, c: usize) -> c_int {
        const VM_AND_VFORK: c_int = 0x4100;
        const BYTES: usize = 8 << 20;
        let is_borrowing = flags & VM_AND_VFORK == VM_AND_VFORK && !stack.is_null();
        let lent = is_borrowing.then(|| map_private(BYTES)).flatten();
        let pid = real(routine, lent.map_or(stack, |it| it.add(BYTES)), flags, argument, a, b, c);
        lent.inspect(|&it| _ = kernel!(MUNMAP, it, BYTES));
        pid
    }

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
