//! Lets the clock creep for a thread that goes on reading it, such as one that sizes its work by the
//! time that has passed, or spins until a deadline.
//!
//! The thread sleeps, by a count of its own reads. So it repeats, and since only the supervisor moves
//! the clock, nobody sees time go backwards and the timers on the way fire in order.
//!
//! Safety: a sleep makes only system calls, so it is as safe in a signal handler as a read is.

use crate::shared::{MILLISECOND, Page};
use crate::sys::*;
use crate::{local, waiter};
use core::sync::atomic::Ordering::SeqCst;

/// More than a program needs that only stamps what it does.
const FREE_READS: u32 = 20_000;
/// From there on, a read takes a microsecond.
const READS_A_MILLISECOND: u32 = 1_000;

/// Counts a read of the clock.
pub unsafe fn count_read(page: &'static Page) {
    let (own, now) = (local::get(), page.now.load(SeqCst));
    if own.instant.replace(now) != now {
        own.reads.set(0);
    }
    if own.is_answering.get() || own.reads.replace(own.reads.get() + 1) < FREE_READS {
        return;
    }
    own.reads.set(0);
    if !crate::server::is_this_process(page) {
        keeping_errno(|| waiter::hold_until(page, (now / MILLISECOND + 1) * MILLISECOND));
        own.instant.set(page.now.load(SeqCst));
        own.reads.set(FREE_READS - READS_A_MILLISECOND);
    }
}
