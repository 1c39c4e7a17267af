//! The wake signal, which programs must not block, catch or wait for.

use crate::shared::{Page, WAKE_SIGNAL};
use crate::sys::*;
use core::ptr::{null, null_mut};

/// glibc's `sigset_t`, of which the kernel reads the first `MASK_BYTES`.
pub type Mask = [u64; 16];
pub const MASK_BYTES: usize = 8;
const WAKE_BIT: u64 = 1 << (WAKE_SIGNAL - 1);

#[repr(C)]
struct Action {
    handler: unsafe extern "C" fn(c_int),
    mask: Mask,
    flags: c_int,
    restorer: usize,
}

unsafe extern "C" fn on_wake(_: c_int) {
    keeping_errno(|| crate::timers::fire_due());
}

unsafe extern "C" fn on_terminate(_: c_int) {
    unsafe extern "C" {
        fn exit(status: c_int) -> !;
    }
    // Not safe in a handler in general, but the supervisor signals a program that is idle.
    exit(0)
}

pub unsafe fn install(page: &Page) {
    const SIGTERM: c_int = 15;
    const ON_STACK_AND_RESTART: c_int = 0x1800_0000;
    let catch = |number, handler| {
        let action = Action { handler, mask: [0; 16], flags: ON_STACK_AND_RESTART, restorer: 0 };
        next!(sigaction(c_int, *const Action, *mut Action) -> c_int)(number, &action, null_mut());
    };
    catch(WAKE_SIGNAL, on_wake);
    if page.exit_on_terminate.load(core::sync::atomic::Ordering::SeqCst) {
        catch(SIGTERM, on_terminate);
    }
    let_wake_through();
}

/// The C library blocks all signals in some threads of its own, as does a handler's mask.
pub unsafe fn let_wake_through() {
    const UNBLOCK: c_int = 1;
    let wake = WAKE_BIT;
    kernel!(SIGPROCMASK, UNBLOCK, &raw const wake, 0, MASK_BYTES);
}

pub unsafe fn without_wake<T>(mask: *const Mask, call: impl FnOnce(*const Mask) -> T) -> T {
    let Some(mut mask) = mask.as_ref().copied() else { return call(null()) };
    mask[0] &= !WAKE_BIT;
    call(&mask)
}

hooks! {
    fn sigaction |real| (number: c_int, action: *const Action, old: *mut Action) -> c_int {
        real(number, if number == WAKE_SIGNAL { null() } else { action }, old)
    }

    fn signal |real| (number: c_int, handler: usize) -> usize {
        if number == WAKE_SIGNAL { 0 } else { real(number, handler) }
    }

    fn sigprocmask |real| (how: c_int, mask: *const Mask, old: *mut Mask) -> c_int {
        without_wake(mask, |mask| real(how, mask, old))
    }

    fn pthread_sigmask |real| (how: c_int, mask: *const Mask, old: *mut Mask) -> c_int {
        without_wake(mask, |mask| real(how, mask, old))
    }

    fn sigsuspend |real| (mask: *const Mask) -> c_int {
        without_wake(mask, |mask| real(mask))
    }

    fn sigwait |real| (set: *const Mask, number: *mut c_int) -> c_int {
        without_wake(set, |set| real(set, number))
    }

    fn sigwaitinfo |real| (set: *const Mask, details: *mut c_void) -> c_int {
        without_wake(set, |set| real(set, details))
    }

    fn signalfd |real| (fd: c_int, set: *const Mask, flags: c_int) -> c_int {
        without_wake(set, |set| real(fd, set, flags))
    }
}
