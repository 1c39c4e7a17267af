//! Tells the wait of Qt's event loop from a wait inside a slot. There a model may be half changed,
//! and asking for its rows can crash the program.
//!
//! Its `unsafe` relies on only the toolkit's thread touching `POLLED`, whose descriptors outlive
//! the wait that set it.

use crate::sys::*;
use crate::toolkits::ToolkitBit;
use core::ptr::null;

/// What the toolkit's thread is polling. No other thread touches it.
static mut POLLED: (*const PollFd, usize) = (null(), 0);

pub unsafe fn polling<T>(fds: *const PollFd, count: usize, wait: impl FnOnce() -> T) -> T {
    if count == 0 || !crate::toolkits::is_thread_of(ToolkitBit::Qt) {
        return wait();
    }
    // An answer may poll too, as when Qt asks the X server something.
    let outer = (&raw mut POLLED).replace((fds, count));
    let result = wait();
    POLLED = outer;
    result
}

/// Both of Qt's dispatchers are woken through an eventfd, which a wait for a process or a socket
/// does not poll.
pub unsafe fn is_waiting() -> bool {
    let (fds, count) = POLLED;
    (0..count).any(|index| name_of((*fds.add(index)).fd as isize) == *b"anon_inode:[eventfd]")
}
