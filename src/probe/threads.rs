//! Numbers a process's threads in the order of their creation.
//!
//! The `unsafe` here relies on a `Birth` being read once, by the thread that it was made for. It
//! may allocate, since `pthread_create` does.

use crate::sys::*;
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};

type Routine = unsafe extern "C" fn(*mut c_void) -> *mut c_void;

unsafe extern "C" {
    fn pthread_once(once: *mut c_int, routine: unsafe extern "C" fn()) -> c_int;
    fn pthread_key_create(key: *mut c_uint, destructor: *const c_void) -> c_int;
    fn pthread_getspecific(key: c_uint) -> usize;
    fn pthread_setspecific(key: c_uint, value: usize) -> c_int;
}

static CREATED: AtomicU32 = AtomicU32::new(0);
static KEY: AtomicU32 = AtomicU32::new(0);

struct Birth {
    routine: Routine,
    argument: *mut c_void,
    number: u32,
}

/// 0 for the main thread.
pub unsafe fn number() -> u32 {
    if CREATED.load(SeqCst) == 0 { 0 } else { pthread_getspecific(KEY.load(SeqCst)) as u32 }
}

unsafe extern "C" fn make_key() {
    pthread_key_create(KEY.as_ptr(), core::ptr::null());
}

unsafe extern "C" fn begin(birth: *mut c_void) -> *mut c_void {
    let Birth { routine, argument, number } = birth.cast::<Birth>().read();
    pthread_setspecific(KEY.load(SeqCst), number as usize);
    free(birth as usize);
    routine(argument)
}

hooks! {
    fn pthread_create |real| (thread: *mut usize, options: *const c_void, routine: Routine, argument: *mut c_void) -> c_int {
        static mut ONCE: c_int = 0;
        pthread_once(&raw mut ONCE, make_key);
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
