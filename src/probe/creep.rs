//! Lets the clock creep for a thread that goes on reading it, such as one that sizes its work by the
//! time that has passed, or spins until a deadline.
//!
//! Each read then takes a microsecond, so it repeats. The thread moves the shared clock, so nobody sees
//! time go backwards. At each timer on the way, and each millisecond, it sleeps and leaves the move to
//! the supervisor, so timers fire in order and a step can end.
//!
//! Safety: a sleep makes only system calls, so it is as safe in a signal handler as a read is.

use crate::shared::{MICROSECOND, MILLISECOND, Page, kind, state};
use crate::sys::*;
use crate::{local, waiter};
use core::sync::atomic::Ordering::SeqCst;

/// More than a program needs that only stamps what it does.
const FREE_READS: u32 = 20_000;

/// Two threads that creep must not stop for each other, or every read would be a sleep.
fn is_any_due(page: &Page, time: i64) -> bool {
    page.used_slots().iter().any(|slot| {
        slot.deadline.load(SeqCst) <= time
            && slot.state.load(SeqCst) == state::WAITING
            && slot.kind.load(SeqCst) < kind::LOCAL_PEER
            && !slot.is_creeping.load(SeqCst)
    })
}

/// Counts a read of the clock.
pub unsafe fn count_read(page: &'static Page) {
    let (own, now) = (local::get(), page.now.load(SeqCst));
    if own.instant.replace(now) != now {
        own.reads.set(0);
    }
    let reads = own.reads.get();
    if own.is_answering.get() || own.reads.replace(reads.saturating_add(1)) < FREE_READS {
        return;
    }
    let next = now + MICROSECOND;
    own.reads.set(0);
    if reads == FREE_READS && crate::server::is_this_process(page) {
        return;
    }
    // The first sleep lets all others finish, so that what they read does not depend on this thread.
    if reads == FREE_READS || next / MILLISECOND != now / MILLISECOND || is_any_due(page, next) {
        own.is_creeping.set(true);
        keeping_errno(|| waiter::hold_until(page, next));
        own.is_creeping.set(false);
    } else {
        page.now.fetch_max(next, SeqCst);
    }
    own.instant.set(next);
    own.reads.set(FREE_READS + 1);
}
