//! Waits with no limit of time, after which a thread must wait for its turn.
//!
//! Safety: each hook passes its pointers on unchanged, and lets go of a lock only while it has it.

use crate::order::{self, in_turn};
use crate::sys::*;

type Object = *mut c_void;

unsafe extern "C" {
    fn pthread_mutex_trylock(mutex: Object) -> c_int;
    fn pthread_mutex_unlock(mutex: Object) -> c_int;
}

/// For the result of a wait on a condition, which returns with `mutex` locked. The thread that has the
/// turn must find that free, whether this one has woken yet or not.
pub unsafe fn relocked_in_turn(mutex: Object, result: c_int) -> c_int {
    if !matches!(result, 0 | ETIMEDOUT) || order::has_turn() {
        return result;
    }
    pthread_mutex_unlock(mutex);
    order::await_turn();
    match pthread_mutex_lock(mutex) {
        0 => result,
        error => error,
    }
}

hooks! {
    /// An allocator calls this before anything can be looked up, but then it has no rival.
    fn pthread_mutex_lock(mutex: Object) -> c_int {
        const EBUSY: c_int = 16;
        loop {
            let result = pthread_mutex_trylock(mutex);
            if result != EBUSY {
                return result;
            }
            let result = next!(pthread_mutex_lock(Object) -> c_int)(mutex);
            if result != 0 || order::has_turn() {
                return result;
            }
            pthread_mutex_unlock(mutex);
            order::await_turn();
        }
    }

    fn pthread_cond_wait(condition: Object, mutex: Object) -> c_int {
        relocked_in_turn(mutex, of_conditions!(pthread_cond_wait(Object, Object))(condition, mutex))
    }

    fn pthread_join |real| (thread: usize, result: Object) -> c_int {
        in_turn(real(thread, result))
    }

    fn pthread_barrier_wait |real| (barrier: Object) -> c_int {
        in_turn(real(barrier))
    }

    fn sem_wait |real| (semaphore: Object) -> c_int {
        in_turn(real(semaphore))
    }

    /// A thread that spins lets the others run.
    fn sched_yield |real| () -> c_int {
        order::sit_down().map_or_else(|| real(), |()| 0)
    }
}
