//! The signals that the probe catches: the wake signal, and those of a crash. A program still sees,
//! and gets, the actions that it has set.
//!
//! Safety: the handlers make only system calls, and calls of functions that were looked up before.

use crate::shared::{CRASH_SIGNALS, Page, WAKE_MARK, WAKE_SIGNAL};
use crate::sys::*;
use crate::{crashes, page};
use core::ptr::{null, null_mut};
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// glibc's `sigset_t`, of which the kernel reads the first `MASK_BYTES`.
pub type Mask = [u64; 16];
pub const MASK_BYTES: usize = 8;
const WAKE_BIT: u64 = 1 << (WAKE_SIGNAL - 1);

const SIG_DFL: usize = 0;
const SIG_IGN: usize = 1;
const SIGINFO_ON_STACK_AND_RESTART: c_int = 0x1800_0004;

pub type Handler = unsafe extern "C" fn(c_int, *const Details, *mut c_void);

/// The start of a `siginfo_t` that comes from `sigqueue`.
#[repr(C)]
pub struct Details {
    number_error_and_code: [c_int; 4],
    sender: [c_int; 2],
    value: c_int,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Action {
    handler: usize,
    mask: Mask,
    flags: c_int,
    restorer: usize,
}

const DEFAULT: Action = Action { handler: SIG_DFL, mask: [0; 16], flags: 0, restorer: 0 };

/// What the program has asked for the signal that is also the wake signal.
static mut URGENT: Action = DEFAULT;
/// A bit for each signal that `on_crash` catches. Blocking one cannot put off a fault, only hide it.
static WATCHED: AtomicU64 = AtomicU64::new(0);

fn catching(handler: Handler) -> Action {
    Action { handler: handler as usize, flags: SIGINFO_ON_STACK_AND_RESTART, ..DEFAULT }
}

unsafe fn set_action(number: c_int, new: *const Action, old: *mut Action) -> c_int {
    if let Some(new) = new.as_ref().filter(|_| CRASH_SIGNALS.contains(&number)) {
        match new.handler == catching(on_crash).handler {
            true => WATCHED.fetch_or(1 << (number - 1), Relaxed),
            false => WATCHED.fetch_and(!(1 << (number - 1)), Relaxed),
        };
    }
    next!(sigaction(c_int, *const Action, *mut Action) -> c_int)(number, new, old)
}

unsafe extern "C" fn on_wake(number: c_int, details: *const Details, context: *mut c_void) {
    keeping_errno(|| crate::timers::fire_due());
    let own = URGENT.handler;
    if (*details).value != WAKE_MARK && own > SIG_IGN {
        core::mem::transmute::<usize, Handler>(own)(number, details, context);
    }
}

unsafe extern "C" fn on_terminate(_: c_int, _: *const Details, _: *mut c_void) {
    unsafe extern "C" {
        fn exit(status: c_int) -> !;
    }
    // Not safe in a handler in general, but the supervisor signals a program that is idle.
    exit(0)
}

/// Dies of the signal as the program would have, once the supervisor has seen the stack.
unsafe extern "C" fn on_crash(number: c_int, _: *const Details, context: *mut c_void) {
    crashes::report_own(number, context);
    set_action(number, &DEFAULT, null_mut());
    kernel!(TGKILL, kernel!(GETPID), kernel!(GETTID), number);
}

pub unsafe fn install(page: &Page) {
    const SIGTERM: c_int = 15;
    let (mut old, on_wake) = (DEFAULT, catching(on_wake));
    set_action(WAKE_SIGNAL, &on_wake, &mut old);
    if old.handler != on_wake.handler {
        URGENT = old;
    }
    if page.exit_on_terminate.load(Relaxed) {
        set_action(SIGTERM, &catching(on_terminate), null_mut());
    }
    for number in CRASH_SIGNALS {
        if set_action(number, null(), &mut old) == 0 && old.handler == SIG_DFL {
            set_action(number, &catching(on_crash), null_mut());
        }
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
    mask[0] &= !(WAKE_BIT | WATCHED.load(Relaxed));
    call(&mask)
}

unsafe fn is_caught(number: c_int) -> bool {
    (number == WAKE_SIGNAL || CRASH_SIGNALS.contains(&number)) && page::get().is_some()
}

hooks! {
    fn sigaction(number: c_int, action: *const Action, old: *mut Action) -> c_int {
        if !is_caught(number) {
            return set_action(number, action, old);
        }
        let (new, mut before) = (action.as_ref().copied(), DEFAULT);
        if number == WAKE_SIGNAL {
            before = URGENT;
            URGENT = new.unwrap_or(before);
        } else {
            let own = catching(on_crash);
            let new = new.map(|new| if new.handler == SIG_DFL { own } else { new });
            if set_action(number, new.as_ref().map_or(null(), core::ptr::from_ref), &mut before) < 0 {
                return -1;
            }
            before = if before.handler == own.handler { DEFAULT } else { before };
        }
        if !old.is_null() {
            *old = before;
        }
        0
    }

    fn signal |real| (number: c_int, handler: usize) -> usize {
        const RESTART: c_int = 0x1000_0000;
        if !is_caught(number) {
            return real(number, handler);
        }
        let mut old = DEFAULT;
        sigaction(number, &Action { handler, flags: RESTART, ..DEFAULT }, &mut old);
        old.handler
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
