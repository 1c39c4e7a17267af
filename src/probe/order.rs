//! Runs the threads and processes of a test one at a time, in a fixed order.
//!
//! A thread keeps the turn until the whole desktop sleeps. One that starts or wakes meanwhile takes a
//! seat before it does anything, and the supervisor gives the turn to each seat in the order of the
//! threads' ages. So it does not matter how a thread was woken, or what the holder blocks in. A thread
//! that wakes from a call that the probe does not see runs out of turn until its next one.
//!
//! Safety: the futexes are words of the shared page, which is never unmapped.

use crate::shared::{Order, Page, UNSETTLED};
use crate::sys::*;
use crate::{local, page};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed, Ordering::SeqCst};

static TAKES_PART: AtomicBool = AtomicBool::new(false);

pub unsafe fn join(page: &Page) {
    TAKES_PART.store(page.order.is_open.load(SeqCst), Relaxed);
    await_turn();
}

/// The child has a copy of its parent's token.
pub unsafe fn forked() {
    local::get().token.set(0);
    await_turn();
}

/// The order and this thread's token, if it has to keep to that.
unsafe fn in_force() -> Option<(&'static Order, u32)> {
    let order = &TAKES_PART.load(Relaxed).then(|| page::get())??.order;
    let own = local::get();
    if own.token.get() == 0 {
        own.token.set(order.tokens.fetch_add(1, SeqCst) + 1);
    }
    (!own.is_relay.get() && !order.is_suspended.load(SeqCst)).then_some((order, own.token.get()))
}

/// Takes the turn if nobody has it.
pub unsafe fn has_turn() -> bool {
    let Some((order, token)) = in_force() else { return true };
    order.holder.load(SeqCst) == token
        || order.holder.compare_exchange(0, token, SeqCst, SeqCst).is_ok()
}

pub unsafe fn await_turn() {
    if !has_turn() {
        sit_down();
    }
}

/// Waits for the next turn, even if this thread has the present one.
pub unsafe fn sit_down() -> Option<()> {
    const FUTEX_WAIT: c_int = 0;
    let (order, token) = in_force()?;
    let (index, seat) = order
        .seats
        .iter()
        .enumerate()
        .find(|(_, seat)| seat.token.compare_exchange(0, UNSETTLED, SeqCst, SeqCst).is_ok())?;
    order.seats_used.fetch_max(index as u32 + 1, SeqCst);
    seat.tid.store(kernel!(GETTID) as i32, SeqCst);
    seat.token.store(token, SeqCst);
    while seat.token.load(SeqCst) == token {
        kernel!(FUTEX, seat.token.as_ptr(), FUTEX_WAIT, token, 0);
    }
    Some(())
}

/// For the result of a call that may have blocked.
pub unsafe fn in_turn<T>(result: T) -> T {
    await_turn();
    result
}
