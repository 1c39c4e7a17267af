//! Knows which toolkits the program uses and on which thread, and passes questions on to them.
//!
//! Its `unsafe` relies on a question coming only while the toolkit's own thread waits, on that
//! thread, so that no widget changes or dies during an answer.

mod bits;
mod freetype;
#[expect(dead_code, reason = "the supervisor reads what the probe writes")]
mod glyph_log;
mod gtk;
mod guard;
mod java;
pub mod qt;
#[expect(dead_code, reason = "the supervisor reads what the probe writes")]
mod record;
#[path = "../../model/role.rs"]
#[expect(dead_code, reason = "some of it is for the supervisor alone")]
mod role;
mod table_view;
mod xt;

pub use bits::ToolkitBit;
use role::Role;

use crate::mailbox::{Answer, Question};
use crate::sys::{CStr, c_char, c_void, loaded_library, pthread_self};
use core::sync::atomic::{AtomicI64, AtomicPtr, AtomicUsize, Ordering::Relaxed};

/// A toolkit's library, in whichever major version the program has loaded.
pub struct Library {
    /// Each version's number and file, the one to prefer first.
    files: &'static [(usize, &'static CStr)],
    scope: AtomicPtr<c_void>,
    version: AtomicUsize,
}

impl Library {
    pub const fn new(files: &'static [(usize, &'static CStr)]) -> Self {
        Self { files, scope: AtomicPtr::new(core::ptr::null_mut()), version: AtomicUsize::new(0) }
    }

    /// Looks for it, unless it has been found before.
    pub unsafe fn find(&self) -> bool {
        for &(version, file) in self.files {
            if self.scope().is_null() {
                self.scope.store(loaded_library(file), Relaxed);
                self.version.store(version, Relaxed);
            }
        }
        !self.scope().is_null()
    }

    /// Null until it is found.
    pub fn scope(&self) -> *mut c_void {
        self.scope.load(Relaxed)
    }

    pub fn version(&self) -> usize {
        self.version.load(Relaxed)
    }
}

/// For text that is UTF-8 in every locale, or null.
unsafe fn utf8<'a>(text: *const c_char) -> &'a str {
    if text.is_null() { "" } else { CStr::from_ptr(text).to_str().unwrap_or_default() }
}

impl Answer<'_> {
    fn record(&mut self, record: &record::Record<impl Default + core::fmt::Display>) {
        record.write(|field| self.field(field));
    }
}

impl Question<'_> {
    fn extent(&mut self) -> Option<record::Extent> {
        let rows = [self.number()?, self.number()?];
        Some(record::Extent { rows, with_overflow: self.number()? != 0 })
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
    if OWN_THREAD.load(Relaxed) == 0 && java::is_loaded() {
        IN_USE.store(ToolkitBit::Java as i64, Relaxed);
    }
}

/// A bit for each toolkit that this thread can answer for.
pub unsafe fn of_this_thread() -> i64 {
    if OWN_THREAD.load(Relaxed) == 0 && IN_USE.load(Relaxed) != 0 && java::is_own_thread() {
        OWN_THREAD.store(pthread_self(), Relaxed);
    }
    if OWN_THREAD.load(Relaxed) == pthread_self() { IN_USE.load(Relaxed) } else { 0 }
}

pub unsafe fn is_thread_of(toolkit: ToolkitBit) -> bool {
    of_this_thread() & toolkit as i64 != 0
}

/// Whether this thread handles events that another reads for it, and is woken through an eventfd.
pub unsafe fn has_events_relayed() -> bool {
    is_thread_of(ToolkitBit::Qt)
}

/// An empty answer means that there is no such widget or property.
pub unsafe fn answer(question: Question, answer: &mut Answer) {
    let mut rest = question.rest();
    if rest.word() == Some(c"java") {
        java::answer(rest, answer);
    } else if !guard::survives(&mut || _ = pass_on(question.rest(), answer)) {
        answer.clear();
        answer.field(record::FAULT);
    }
}

unsafe fn pass_on(question: Question, answer: &mut Answer) -> Option<()> {
    let mut rest = question.rest();
    match rest.word()?.to_bytes() {
        b"gtk" => gtk::answer(rest, answer),
        b"qt" => qt::answer(rest, answer),
        _ => xt::answer(question, answer),
    }
}
