//! Notices a thread that polls without waiting until the clock moves, which it never would.
//!
//! After very many polls in a row that find nothing, the next one waits for the clock's next move.
//! The count is far above what work done in idle callbacks needs, and starts anew when the program
//! draws.
//!
//! Safety: `pthread_self` has no preconditions.

use crate::sys::pthread_self;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

const MOST_EMPTY_POLLS: u32 = 10_000;

static THREAD: AtomicUsize = AtomicUsize::new(0);
static EMPTY_POLLS: AtomicU32 = AtomicU32::new(0);

pub fn saw_progress() {
    EMPTY_POLLS.store(0, Relaxed);
}

/// Takes the result of a poll that did not wait.
pub unsafe fn is_spinning(result: isize) -> bool {
    let is_same_thread = THREAD.swap(pthread_self(), Relaxed) == pthread_self();
    let is_spinning = EMPTY_POLLS.fetch_add(1, Relaxed) >= MOST_EMPTY_POLLS;
    if is_spinning || result != 0 || !is_same_thread {
        saw_progress();
    }
    is_spinning && result == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unbroken_run_of_empty_polls_is_spinning() {
        // SAFETY: `pthread_self` has no preconditions.
        let spins_within = |polls| (0..polls).any(|_| unsafe { is_spinning(0) });
        assert!(!spins_within(MOST_EMPTY_POLLS));
        saw_progress();
        assert!(!spins_within(MOST_EMPTY_POLLS));
        assert!(spins_within(1));
    }
}
