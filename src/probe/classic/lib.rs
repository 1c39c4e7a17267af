//! A second preloaded library, for classic tests and `Set colors forced` only. It does to a Motif
//! program what QATS's automation library did, which the program was once linked with.
//!
//! It is apart from the probe because it hides functions of Xt and Motif, which would break a
//! program that loads those with `dlopen`.
//!
//! Its `unsafe` relies on the program linking Xt and Motif, so that each hidden function exists and
//! keeps its C signature.

#![no_std]
#![expect(
    unsafe_op_in_unsafe_fn,
    reason = "nearly every line stands in for a C function, and inherits that function's contract"
)]

#[macro_use]
#[path = "../loader.rs"]
#[expect(dead_code, unused_macros, reason = "shared with the probe")]
mod loader;
#[macro_use]
#[path = "../sys.rs"]
#[expect(dead_code, unused_imports, reason = "shared with the probe")]
mod sys;

/// A function of Xlib, Xt or Motif, if the program has it.
macro_rules! toolkit {
    ($($signature:tt)*) => { function!(core::ptr::null_mut(), $($signature)*) };
}

mod colours;
mod contract;
mod creation;
#[path = "../../visual/osf_palette.rs"]
mod palette;
mod panel;
mod pixmaps;
#[path = "../toolkits/xt/records.rs"]
#[expect(dead_code, reason = "shared with the probe")]
mod records;
#[path = "../shared.rs"]
#[expect(dead_code, reason = "shared with the probe")]
mod shared;

/// Xt's `Arg`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Arg {
    name: *const sys::c_char,
    value: usize,
}

unsafe fn is_asked(variable: &sys::CStr) -> bool {
    !sys::getenv(variable.as_ptr()).is_null()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: abort has no preconditions.
    unsafe { sys::abort() }
}
