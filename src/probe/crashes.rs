//! Reports each crash to the supervisor, whoever the parent of the process is.
//!
//! The process tells of its own crash, in time for a backtrace. Where it cannot, because it is static
//! or the kernel has reset its handler, its parent tells when it waits for it.
//!
//! Safety: `report_own` runs in a signal handler, whose context it reads by the kernel's layout.

use crate::page;
use crate::shared::{CRASH_SIGNALS, Crash, PROGRAM_VARIABLE, Page, crash_state};
use crate::sys::*;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed, Ordering::SeqCst};

/// The places of the registers of `Crash`, in a `ucontext_t` that is read as words.
const REGISTERS: [usize; 4] =
    if cfg!(target_arch = "x86_64") { [21, 20, 15, 21] } else { [55, 54, 52, 53] };

/// Notes what this process is, and makes sure that it can report an overflow of its stack.
pub unsafe fn prepare(page: &Page) {
    const STACK_BYTES: usize = 1 << 20;
    const DISABLED: usize = 2;
    unsafe extern "C" {
        fn __register_atfork(
            before: usize,
            parent: usize,
            child: unsafe extern "C" fn(),
            library: usize,
        ) -> c_int;
    }
    unsafe extern "C" fn forked() {
        page::get().inspect(|page| note_birth(page));
        crate::attention::forked();
        crate::order::forked();
    }
    note_birth(page);
    __register_atfork(0, 0, forked, 0);
    let mut old = [0usize; 3];
    kernel!(SIGALTSTACK, 0, old.as_mut_ptr());
    if let Some(stack) = (old[1] & DISABLED != 0).then(|| map_private(STACK_BYTES)).flatten() {
        kernel!(SIGALTSTACK, [stack as usize, 0, STACK_BYTES].as_ptr(), 0);
    }
}

unsafe fn note_birth(page: &Page) {
    const GET_NAME: c_int = 16;
    let (pid, mut name) = (kernel!(GETPID) as i32, [0u8; 16]);
    let number = getenv(PROGRAM_VARIABLE.as_ptr()).as_ref().map(|text| CStr::from_ptr(text));
    let number = number.and_then(|text| text.to_str().ok()?.parse::<u32>().ok());
    kernel!(PRCTL, GET_NAME, name.as_mut_ptr());
    let birth = page.vitals.birth_place(pid);
    birth.program.store(number.map_or(0, |number| number + 1), SeqCst);
    birth.name.iter().zip(name).for_each(|(cell, byte)| cell.store(byte, Relaxed));
    birth.pid.store(pid, SeqCst);
}

unsafe fn claim(pid: i32, signal: c_int) -> Option<&'static Crash> {
    let vitals = &page::get()?.vitals;
    let crash = vitals.crash_place(vitals.crash_count.fetch_add(1, SeqCst));
    crash.pid.store(pid, SeqCst);
    crash.signal.store(signal, SeqCst);
    Some(crash)
}

pub unsafe fn report_own(signal: c_int, context: *mut c_void) -> Option<()> {
    const FUTEX_WAIT: c_int = 0;
    /// Real time, in case the supervisor has gone.
    const PATIENCE: Timespec = Timespec { seconds: 30, nanoseconds: 0 };
    let crash = claim(kernel!(GETPID) as i32, signal)?;
    crash.tid.store(kernel!(GETTID) as i32, SeqCst);
    for (register, place) in crash.registers.iter().zip(REGISTERS) {
        register.store(*context.cast::<u64>().add(place), SeqCst);
    }
    crash.state.store(crash_state::DYING, SeqCst);
    let limit = core::ptr::from_ref(&PATIENCE);
    while kernel!(FUTEX, crash.state.as_ptr(), FUTEX_WAIT, crash_state::DYING, limit)
        == -EINTR as isize
    {}
    Some(())
}

/// `pid` is 0 if it is not known.
unsafe fn report_child(pid: i32, signal: c_int) {
    if CRASH_SIGNALS.contains(&signal)
        && let Some(crash) = claim(pid, signal)
    {
        crash.tid.store(kernel!(GETPID) as i32, SeqCst);
        crash.state.store(crash_state::DEAD, SeqCst);
    }
}

/// Runs one of the `wait` functions, and looks at the status that it gives.
unsafe fn waiting(status: *mut c_int, wait: impl FnOnce(*mut c_int) -> c_int) -> c_int {
    let mut own = 0;
    let status = if status.is_null() { &raw mut own } else { status };
    let pid = crate::order::in_turn(wait(status));
    if pid > 0 {
        report_child(pid, *status & 0x7f);
    }
    pid
}

/// For the functions that wait for a child inside the C library.
unsafe fn ran(status: c_int) -> c_int {
    if status > 0 {
        report_child(0, status & 0x7f);
    }
    status
}

hooks! {
    fn wait |real| (status: *mut c_int) -> c_int {
        waiting(status, |status| real(status))
    }

    fn waitpid |real| (pid: c_int, status: *mut c_int, options: c_int) -> c_int {
        waiting(status, |status| real(pid, status, options))
    }

    fn wait3 |real| (status: *mut c_int, options: c_int, usage: *mut c_void) -> c_int {
        waiting(status, |status| real(status, options, usage))
    }

    fn wait4 |real| (pid: c_int, status: *mut c_int, options: c_int, usage: *mut c_void) -> c_int {
        waiting(status, |status| real(pid, status, options, usage))
    }

    fn waitid |real| (kind: c_int, id: c_uint, details: *mut [c_int; 7], options: c_int) -> c_int {
        const KILLED: c_int = 2;
        const DUMPED: c_int = 3;
        let result = crate::order::in_turn(real(kind, id, details, options));
        if let (0, Some(&[_, _, KILLED | DUMPED, _, pid, _, signal])) = (result, details.as_ref()) {
            report_child(pid, signal);
        }
        result
    }

    fn system |real| (command: *const c_char) -> c_int {
        ran(real(command))
    }

    fn pclose |real| (stream: *mut c_void) -> c_int {
        ran(real(stream))
    }

    /// A process that is not dumpable hides from `/proc` what proves it idle, and its stack. So it only
    /// believes that it is not. The function is variadic, like `syscall`.
    fn prctl(option: c_int, a: usize, b: usize, c: usize, d: usize) -> c_int {
        const GET_DUMPABLE: c_int = 3;
        const SET_DUMPABLE: c_int = 4;
        static IS_HIDDEN: AtomicBool = AtomicBool::new(false);
        match option {
            GET_DUMPABLE if IS_HIDDEN.load(Relaxed) => return 0,
            SET_DUMPABLE if page::get().is_some() => IS_HIDDEN.store(a as c_int == 0, Relaxed),
            _ => {}
        }
        match option == SET_DUMPABLE && IS_HIDDEN.load(Relaxed) {
            true => 0,
            false => to_libc(kernel!(PRCTL, option, a, b, c, d)) as c_int,
        }
    }
}
