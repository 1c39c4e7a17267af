//! Keeps a question from crashing the program. A fault on the answering thread abandons the answer,
//! and the supervisor fails the step in xqa's name.
//!
//! Its `unsafe` relies on one question at a time, on glibc's `struct sigaction`, and on the abandoned
//! frames owning nothing but memory, which leaks.

use crate::sys::*;
use core::ptr::{null, null_mut};

/// SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
const FAULTS: [c_int; 5] = [4, 6, 7, 8, 11];

#[repr(C)]
#[derive(Clone, Copy)]
struct Action {
    handler: usize,
    mask: [u64; 16],
    flags: c_int,
    restorer: usize,
}

const DEFAULT: Action = Action { handler: 0, mask: [0; 16], flags: 0, restorer: 0 };

/// Larger than a `sigjmp_buf` of any processor.
static mut WAY_OUT: [u128; 32] = [0; 32];
static mut THREAD: usize = 0;
static mut PROGRAMS_OWN: [Action; FAULTS.len()] = [DEFAULT; FAULTS.len()];

unsafe extern "C" {
    /// The name by which no preloaded library hides `sigaction`.
    fn __sigaction(signal: c_int, new: *const Action, old: *mut Action) -> c_int;
    fn __sigsetjmp();
    fn siglongjmp(place: *mut c_void, value: c_int) -> !;
    fn raise(signal: c_int) -> c_int;
}

/// False if `work` faulted.
pub unsafe fn survives(mut work: &mut dyn FnMut()) -> bool {
    const WITH_INFORMATION_ON_ALTERNATE_STACK: c_int = 0x0800_0004;
    unsafe extern "C" fn run(work: *mut c_void) {
        (*work.cast::<&mut dyn FnMut()>())();
    }
    let handler = caught as *const () as usize;
    let catching = Action { handler, flags: WITH_INFORMATION_ON_ALTERNATE_STACK, ..DEFAULT };
    THREAD = pthread_self();
    for (index, signal) in FAULTS.into_iter().enumerate() {
        __sigaction(signal, null(), &raw mut PROGRAMS_OWN[index]);
        __sigaction(signal, &catching, null_mut());
    }
    let has_jumped = call_with_way_out(run, (&raw mut work).cast(), (&raw mut WAY_OUT).cast());
    restore();
    has_jumped == 0
}

unsafe fn restore() {
    for (index, signal) in FAULTS.into_iter().enumerate() {
        __sigaction(signal, &raw const PROGRAMS_OWN[index], null_mut());
    }
}

/// Another thread's fault is the program's, and comes again when its instruction does.
unsafe extern "C" fn caught(signal: c_int, information: *const [c_int; 3]) {
    if pthread_self() == THREAD {
        siglongjmp((&raw mut WAY_OUT).cast(), 1);
    }
    restore();
    let [_, _, cause] = *information;
    if cause <= 0 {
        raise(signal);
    }
}

/// Rust cannot call a function that returns twice.
#[unsafe(naked)]
unsafe extern "C" fn call_with_way_out(
    work: unsafe extern "C" fn(*mut c_void),
    argument: *mut c_void,
    way_out: *mut c_void,
) -> c_int {
    #[cfg(target_arch = "x86_64")]
    core::arch::naked_asm!(
        "push rdi; push rsi; push rax",
        "mov rdi, rdx; mov esi, 1; call {}@PLT",
        "test eax, eax; jnz 2f",
        "mov rdi, [rsp + 8]; call [rsp + 16]; xor eax, eax",
        "2: add rsp, 24; ret",
        sym __sigsetjmp
    );
    #[cfg(target_arch = "aarch64")]
    core::arch::naked_asm!(
        "stp x29, x30, [sp, -32]!; stp x0, x1, [sp, 16]",
        "mov x0, x2; mov w1, 1; bl {}",
        "cbnz w0, 2f",
        "ldp x1, x0, [sp, 16]; blr x1; mov w0, 0",
        "2: ldp x29, x30, [sp], 32; ret",
        sym __sigsetjmp
    );
}
