//! Knows which toolkits the program uses and on which thread, and passes questions on to them.

mod bits;
mod gtk;
pub mod qt;
mod record;
mod table_view;
mod xt;

pub use bits::ToolkitBit;

use crate::mailbox::{Answer, Question};
use crate::sys::{CStr, c_void, loaded_library, pthread_self};
use core::sync::atomic::{AtomicBool, AtomicI64, AtomicPtr, AtomicUsize, Ordering::Relaxed};

/// A toolkit's library, in whichever of two major versions the program has loaded.
pub struct Library {
    /// The earlier version's, and the later one's.
    files: [&'static CStr; 2],
    scope: AtomicPtr<c_void>,
    is_later: AtomicBool,
}

impl Library {
    pub const fn new(files: [&'static CStr; 2]) -> Self {
        Self {
            files,
            scope: AtomicPtr::new(core::ptr::null_mut()),
            is_later: AtomicBool::new(false),
        }
    }

    /// Looks for it, unless it has been found before.
    pub unsafe fn find(&self) -> bool {
        for (file, is_later) in self.files.into_iter().zip([false, true]) {
            if self.scope().is_null() {
                self.scope.store(loaded_library(file), Relaxed);
                self.is_later.store(is_later, Relaxed);
            }
        }
        !self.scope().is_null()
    }

    /// Null until it is found.
    pub fn scope(&self) -> *mut c_void {
        self.scope.load(Relaxed)
    }

    pub fn is_later(&self) -> bool {
        self.is_later.load(Relaxed)
    }
}

/// A thread's handle, unlike its id, is the same after `fork`.
static OWN_THREAD: AtomicUsize = AtomicUsize::new(0);
static IN_USE: AtomicI64 = AtomicI64::new(0);

/// Called as a thread connects to the X server. The first to do so is taken to be the toolkit's.
pub unsafe fn adopt_thread() {
    let known = [
        (ToolkitBit::Xt, xt::is_loaded()),
        (ToolkitBit::Gtk, gtk::is_loaded()),
        (ToolkitBit::Qt, qt::is_loaded()),
    ];
    for (toolkit, _) in known.into_iter().filter(|(_, is_loaded)| *is_loaded) {
        IN_USE.fetch_or(toolkit as i64, Relaxed);
        _ = OWN_THREAD.compare_exchange(0, pthread_self(), Relaxed, Relaxed);
    }
}

/// A bit for each toolkit that this thread can answer for.
pub unsafe fn of_this_thread() -> i64 {
    if OWN_THREAD.load(Relaxed) == pthread_self() { IN_USE.load(Relaxed) } else { 0 }
}

pub unsafe fn is_thread_of(toolkit: ToolkitBit) -> bool {
    of_this_thread() & toolkit as i64 != 0
}

/// An empty answer means that there is no such widget or property.
pub unsafe fn answer(question: Question, answer: &mut Answer) -> Option<()> {
    let mut rest = question.rest();
    match rest.word()?.to_bytes() {
        b"gtk" => gtk::answer(rest, answer),
        b"qt" => qt::answer(rest, answer),
        _ => xt::answer(question, answer),
    }
}
