//! Waiting for another thread or process: conditions, locks, semaphores, futexes, queues, signals.
//!
//! The C library reads the limit again after each signal, so changing it ends these waits.
//!
//! Safety: each hook passes its pointers on unchanged, but for the limit.

use crate::clock;
use crate::order::in_turn;
use crate::signals::{Mask, without_wake};
use crate::sys::*;
use crate::waiter::Wait;

type Object = *mut c_void;
type Limit = *const Timespec;

/// For functions that return the number of their error.
unsafe fn returning(
    timed_out: c_int,
    wait: Option<Wait>,
    limit: Limit,
    call: impl Fn(Limit) -> c_int,
) -> c_int {
    match wait {
        Some(wait) => wait.block(timed_out as isize, |limit| call(limit) as isize) as c_int,
        None => call(limit),
    }
}

unsafe fn on_futex(time: Limit) -> Option<Wait> {
    Wait::until(time).map(Wait::on_glibc_futex)
}

/// Whether a call with this limit must not reach the kernel as it is. That would really sleep for the
/// timer slack, with no slot, and the clock would jump meanwhile.
unsafe fn is_expired(limit: Limit) -> bool {
    limit.as_ref().is_some_and(|it| it.total() == 0) && crate::page::with_virtual_clock().is_some()
}

/// `struct sembuf`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Operation {
    number_and_change: [u16; 2],
    flags: u16,
}

unsafe fn pthread_wait(time: Limit, call: impl Fn(Limit) -> c_int) -> c_int {
    in_turn(returning(ETIMEDOUT, on_futex(time), time, call))
}

unsafe fn condition_wait(mutex: Object, time: Limit, call: impl Fn(Limit) -> c_int) -> c_int {
    super::untimed::relocked_in_turn(mutex, returning(ETIMEDOUT, on_futex(time), time, call))
}

unsafe fn c11_wait(time: Limit, call: impl Fn(Limit) -> c_int) -> c_int {
    const THRD_TIMEDOUT: c_int = 4;
    in_turn(returning(THRD_TIMEDOUT, on_futex(time), time, call))
}

/// For functions that return -1 and set `errno`.
unsafe fn setting_errno(
    timed_out: c_int,
    wait: Option<Wait>,
    limit: Limit,
    mut call: impl FnMut(Limit) -> isize,
) -> isize {
    in_turn(match wait {
        Some(wait) => to_libc(wait.block(-timed_out as isize, |limit| from_libc(call(limit)))),
        None => call(limit),
    })
}

unsafe fn semaphore_wait(time: Limit, call: impl Fn(Limit) -> c_int) -> c_int {
    setting_errno(ETIMEDOUT, on_futex(time), time, |limit| call(limit) as isize) as c_int
}

unsafe fn futex(arguments: [isize; 6]) -> isize {
    const WAIT: isize = 0;
    const WAIT_BITSET: isize = 9;
    let [word, operation, value, limit, other, bits] = arguments;
    let wait = match operation & 0x7f {
        WAIT => Wait::lasting(limit as Limit),
        WAIT_BITSET => Wait::until(limit as Limit),
        _ => None,
    };
    let call =
        |limit: Limit| match matches!(operation & 0x7f, WAIT | WAIT_BITSET) && is_expired(limit) {
            true if (word as *const u32).read_volatile() == value as u32 => -ETIMEDOUT as isize,
            true => -EAGAIN as isize,
            false => kernel!(FUTEX, word, operation, value, limit, other, bits),
        };
    match wait {
        Some(wait) => wait.block(-ETIMEDOUT as isize, call),
        None => call(limit as Limit),
    }
}

hooks! {
    fn pthread_cond_timedwait(condition: Object, mutex: Object, time: Limit) -> c_int {
        let real = of_conditions!(pthread_cond_timedwait(Object, Object, Limit));
        condition_wait(mutex, time, |limit| real(condition, mutex, limit))
    }

    fn pthread_cond_clockwait |real| (condition: Object, mutex: Object, id: c_int, time: Limit) -> c_int {
        condition_wait(mutex, time, |limit| real(condition, mutex, id, limit))
    }

    fn pthread_mutex_timedlock |real| (mutex: Object, time: Limit) -> c_int {
        pthread_wait(time, |limit| real(mutex, limit))
    }

    fn pthread_mutex_clocklock |real| (mutex: Object, id: c_int, time: Limit) -> c_int {
        pthread_wait(time, |limit| real(mutex, id, limit))
    }

    fn pthread_rwlock_timedrdlock |real| (lock: Object, time: Limit) -> c_int {
        pthread_wait(time, |limit| real(lock, limit))
    }

    fn pthread_rwlock_timedwrlock |real| (lock: Object, time: Limit) -> c_int {
        pthread_wait(time, |limit| real(lock, limit))
    }

    fn pthread_rwlock_clockrdlock |real| (lock: Object, id: c_int, time: Limit) -> c_int {
        pthread_wait(time, |limit| real(lock, id, limit))
    }

    fn pthread_rwlock_clockwrlock |real| (lock: Object, id: c_int, time: Limit) -> c_int {
        pthread_wait(time, |limit| real(lock, id, limit))
    }

    fn pthread_timedjoin_np |real| (thread: usize, result: Object, time: Limit) -> c_int {
        pthread_wait(time, |limit| real(thread, result, limit))
    }

    fn pthread_clockjoin_np |real| (thread: usize, result: Object, id: c_int, time: Limit) -> c_int {
        pthread_wait(time, |limit| real(thread, result, id, limit))
    }

    fn cnd_timedwait |real| (condition: Object, mutex: Object, time: Limit) -> c_int {
        c11_wait(time, |limit| real(condition, mutex, limit))
    }

    fn mtx_timedlock |real| (mutex: Object, time: Limit) -> c_int {
        c11_wait(time, |limit| real(mutex, limit))
    }

    fn sem_timedwait |real| (semaphore: Object, time: Limit) -> c_int {
        semaphore_wait(time, |limit| real(semaphore, limit))
    }

    fn sem_clockwait |real| (semaphore: Object, id: c_int, time: Limit) -> c_int {
        semaphore_wait(time, |limit| real(semaphore, id, limit))
    }

    fn mq_timedsend |real| (queue: c_int, message: Object, size: usize, rank: c_uint, time: Limit) -> c_int {
        setting_errno(ETIMEDOUT, Wait::until(time), time, |limit| real(queue, message, size, rank, limit) as isize) as c_int
    }

    fn mq_timedreceive |real| (queue: c_int, message: Object, size: usize, rank: Object, time: Limit) -> isize {
        setting_errno(ETIMEDOUT, Wait::until(time), time, |limit| real(queue, message, size, rank, limit))
    }

    fn semtimedop |real| (set: c_int, operations: *const Operation, count: usize, span: Limit) -> c_int {
        const IPC_NOWAIT: u16 = 0o4000;
        // SEMOPM, the kernel's usual limit.
        let mut hasty = [Operation::default(); 500];
        let call = |limit| {
            if !is_expired(limit) || operations.is_null() || count > hasty.len() {
                return real(set, operations, count, limit) as isize;
            }
            operations.copy_to(hasty.as_mut_ptr(), count);
            hasty.iter_mut().for_each(|it| it.flags |= IPC_NOWAIT);
            real(set, hasty.as_ptr(), count, limit) as isize
        };
        setting_errno(EAGAIN, Wait::lasting(span), span, call) as c_int
    }

    fn sigtimedwait |real| (set: *const Mask, details: Object, span: Limit) -> c_int {
        without_wake(set, |set| {
            let call = |limit| real(set, details, limit) as isize;
            setting_errno(EAGAIN, Wait::lasting(span), span, call) as c_int
        })
    }

    /// GLib, Qt, libstdc++ and Rust wait for futexes this way. The function is variadic, which on
    /// both supported processors passes integers as this signature does.
    fn syscall(number: isize, a: isize, b: isize, c: isize, d: isize, e: isize, f: isize) -> isize {
        to_libc(match number {
            nr::FUTEX => in_turn(futex([a, b, c, d, e, f])),
            nr::CLOCK_GETTIME => clock::read_into(a as c_int, b as *mut Timespec),
            _ => crate::seal::system_call(number, [a, b, c, d, e, f]),
        })
    }
}
