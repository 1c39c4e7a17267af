//! The one way in which a thread waits: it registers its deadline and blocks without one.
//!
//! Safety: the limit that a call gets lies in a slot of the shared page, which outlives the call.

use crate::shared::{MICROSECOND, MILLISECOND, NEVER, Page, kind, state};
use crate::sys::*;
use crate::{clock, mailbox, order, page, signals, spinning, turns};
use core::sync::atomic::Ordering::SeqCst;

/// Far away, both as a span and as a time on any clock.
const FAR_SECONDS: i64 = 1 << 33;
/// No wait is shorter than Linux's usual timer slack, so a loop of tiny sleeps gets somewhere.
const SLACK: i64 = 50 * MICROSECOND;
const INTERRUPTED: isize = -EINTR as isize;

pub struct Wait {
    page: &'static Page,
    deadline: i64,
    /// The toolkits for which the thread answers questions meanwhile.
    toolkits: i64,
    /// The seconds of a limit with which the call returns at once.
    expired_seconds: i64,
}

impl Wait {
    /// A wait of `span`; none where the real call serves.
    pub unsafe fn lasting(span: *const Timespec) -> Option<Self> {
        let span = span.as_ref().filter(|span| span.is_valid() && span.total() > 0)?;
        let page = page::with_virtual_clock()?;
        Some(Self {
            page,
            deadline: clock::deadline_after(page, span.total().max(SLACK)),
            toolkits: 0,
            expired_seconds: 0,
        })
    }

    pub unsafe fn until(time: *const Timespec) -> Option<Self> {
        let time = time.as_ref().filter(|time| time.is_valid())?;
        let page = page::with_virtual_clock()?;
        Some(Self {
            page,
            deadline: clock::deadline_at(page, *time),
            toolkits: 0,
            expired_seconds: 0,
        })
    }

    /// For a function of glibc that waits on a futex. Given a time of 0 the kernel would sleep for a
    /// moment, which looks like idleness; given a negative one glibc does not ask the kernel.
    pub fn on_glibc_futex(self) -> Self {
        Self { expired_seconds: -1, ..self }
    }

    /// Blocks through `call`, which gets its real time limit and returns `timed_out` when that
    /// ends it, or `-EINTR` when a signal does.
    pub unsafe fn block(
        &self,
        timed_out: isize,
        mut call: impl FnMut(*const Timespec) -> isize,
    ) -> isize {
        let is_due = || self.page.now.load(SeqCst) >= self.deadline;
        while !is_due() {
            let (result, was_woken) =
                self.block_once(Timespec { seconds: FAR_SECONDS, nanoseconds: 0 }, &mut call);
            if result == timed_out && is_due() {
                return result;
            }
            if result != timed_out && !(was_woken && result == INTERRUPTED) {
                return result;
            }
        }
        call(&Timespec { seconds: self.expired_seconds, nanoseconds: 0 })
    }

    /// Returns the call's result, and whether the supervisor ended it.
    unsafe fn block_once(
        &self,
        limit: Timespec,
        call: &mut impl FnMut(*const Timespec) -> isize,
    ) -> (isize, bool) {
        signals::let_wake_through();
        let slot = page::claim(
            self.page,
            if self.toolkits == 0 { kind::WAIT } else { kind::TOOLKIT_WAIT },
        );
        slot.timer.store(self.toolkits, SeqCst);
        slot.deadline.store(self.deadline, SeqCst);
        slot.is_creeping.store(crate::local::get().is_creeping.get(), SeqCst);
        slot.limit[0].store(limit.seconds, SeqCst);
        slot.limit[1].store(limit.nanoseconds, SeqCst);
        slot.expired_seconds.store(self.expired_seconds, SeqCst);
        slot.state.store(state::WAITING, SeqCst);
        let result = call(slot.limit.as_ptr().cast());
        let ended = slot.state.swap(state::CLAIMED, SeqCst);
        page::release(slot);
        if ended == state::ASKED {
            let own = crate::local::get();
            own.is_answering.set(true);
            keeping_errno(|| mailbox::answer(self.page, crate::toolkits::answer));
            own.is_answering.set(false);
        }
        (result, ended != state::WAITING)
    }
}

/// Keeps the thread where it is, at any point of the program, until the clock has reached `deadline`.
/// It answers no question there, and cannot be cancelled.
pub unsafe fn hold_until(page: &'static Page, deadline: i64) {
    let wait = Wait { page, deadline, toolkits: 0, expired_seconds: 0 };
    let hold = || while wait.block(0, |limit| kernel!(PPOLL, 0, 0, limit, 0, 0)) != 0 {};
    if turns::are_taken() {
        turns::yielding(hold)
    } else {
        hold()
    }
    order::await_turn();
}

/// Waits in `poll`, `select` or a sleep for `span` nanoseconds, or with no limit; a toolkit's
/// own thread answers questions meanwhile. `call` returns 0 when its limit, a span that it may
/// overwrite, ends it, and must consume nothing. Returns the result and the time that was left.
pub unsafe fn for_events(
    mut span: Option<i64>,
    mut call: impl FnMut(*const Timespec) -> isize,
) -> (isize, i64) {
    loop {
        let (result, left) = for_events_out_of_turn(span, &mut call);
        if order::has_turn() {
            return (result, left);
        }
        order::await_turn();
        if result <= 0 {
            return (result, left);
        }
        // What was ready as it woke depends on how far the others had got.
        span = span.map(|_| left);
    }
}

unsafe fn for_events_out_of_turn(
    span: Option<i64>,
    mut call: impl FnMut(*const Timespec) -> isize,
) -> (isize, i64) {
    if span == Some(0) {
        let result = block_for_events(span, &mut call);
        if !spinning::is_spinning(result.0) {
            return result;
        }
    } else {
        spinning::saw_progress();
    }
    // A thread that spins may be waiting for the clock, or for the last fraction of a millisecond.
    let now = || page::get().map_or(0, |page| page.now.load(SeqCst));
    let span =
        span.map(|it| if it == 0 { MILLISECOND - now() % MILLISECOND } else { it.max(SLACK) });
    if !turns::are_taken() {
        return block_for_events(span, call);
    }
    let mut no_time = Timespec::default();
    match call(&raw mut no_time) {
        0 => turns::yielding(|| block_for_events(span, call)),
        ready => (ready, span.unwrap_or(0)),
    }
}

unsafe fn block_for_events(
    span: Option<i64>,
    mut call: impl FnMut(*const Timespec) -> isize,
) -> (isize, i64) {
    let mut call = |limit| cancellable(|| call(limit));
    let toolkits = crate::toolkits::of_this_thread();
    let mut left = Timespec::from_nanoseconds(span.unwrap_or(0));
    let (Some(page), false) = (page::get(), span == Some(0) || (span.is_none() && toolkits == 0))
    else {
        let limit = if span.is_some() { &raw mut left } else { core::ptr::null_mut() };
        return (call(limit), left.total());
    };
    let mut wait = Wait { page, deadline: NEVER, toolkits, expired_seconds: 0 };
    let Some(span) = span else { return (wait.block(0, call), 0) };
    if page.is_virtual.load(SeqCst) {
        wait.deadline = clock::deadline_after(page, span);
        return (wait.block(0, call), (wait.deadline - page.now.load(SeqCst)).max(0));
    }
    // On the real clock only questions interrupt the wait.
    let end = clock::real_date().saturating_add(span);
    loop {
        let (result, was_woken) = wait.block_once(left, &mut call);
        left = Timespec::from_nanoseconds((end - clock::real_date()).max(0));
        if !(was_woken && (result == 0 || result == INTERRUPTED)) {
            return (result, left.total());
        }
    }
}
