//! The probe: a library preloaded into every process of a desktop.
//!
//! It gives them one virtual clock and one identity, and answers questions about widgets. It
//! has no dependencies and never allocates, since allocators read the clock. Where the shared
//! page is missing, every function behaves as the C library's does.

#![no_std]
#![expect(
    unsafe_op_in_unsafe_fn,
    reason = "nearly every line stands in for a C function, and inherits that function's contract"
)]

#[macro_use]
mod loader;
#[macro_use]
mod sys;

mod attention;
mod clock;
mod crashes;
mod creep;
mod file_times;
mod identity;
mod local;
mod lookups;
mod mailbox;
mod opens;
mod order;
mod page;
mod seal;
mod server;
#[expect(dead_code, reason = "some of it is for the supervisor alone")]
mod shared;
mod signals;
mod sockets;
mod spinning;
mod terminals;
mod threads;
mod timers;
mod toolkits;
mod turns;
#[expect(dead_code, reason = "some of it is for the supervisor alone")]
mod view;
mod waiter;
mod waits;
mod xlib;

use core::ffi::{c_char, c_int};

/// glibc calls a constructor with the arguments of `main`.
#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: unsafe extern "C" fn(c_int, *const *const c_char) = start;

unsafe extern "C" fn start(count: c_int, arguments: *const *const c_char) {
    let Some(page) = page::get() else { return };
    server::stand_in_for_xkbcomp(page, core::slice::from_raw_parts(arguments, count as usize));
    seal::show_seen_paths(arguments.cast_mut());
    page::forget_previous_image(page);
    attention::forget_previous_image(page);
    crashes::prepare(page);
    signals::install(page);
    terminals::unbuffer_output(page);
    order::join(page);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: abort has no preconditions.
    unsafe { sys::abort() }
}
