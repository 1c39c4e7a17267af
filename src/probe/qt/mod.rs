//! Describes the widgets of Qt 5 and Qt 6, on the program's own thread while that waits. It asks
//! the interfaces that Qt's bridge to AT-SPI asks, and spares it hundreds of messages.
//!
//! It relies only on what Qt keeps binary compatible within a major version.

/// Calls a function of Qt by its mangled name, or gives up if there is none.
macro_rules! call {
    ($($call:tt)*) => { call_in!($crate::qt::library(), $($call)*) };
}

mod accessible;
pub mod event_loop;
mod quick;
mod rows;
mod tree;
mod values;

use crate::mailbox::{Answer, Question};
use crate::sys::*;
use accessible::Accessible;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
pub use quick::paces_this_frame;

static LIBRARY: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
static IS_VERSION_6: AtomicBool = AtomicBool::new(false);

fn library() -> *mut c_void {
    LIBRARY.load(Relaxed)
}

fn is_version_6() -> bool {
    IS_VERSION_6.load(Relaxed)
}

pub unsafe fn is_loaded() -> bool {
    for (file, is_version_6) in [(c"libQt5Gui.so.5", false), (c"libQt6Gui.so.6", true)] {
        if library().is_null() {
            LIBRARY.store(loaded_library(file), Relaxed);
            IS_VERSION_6.store(is_version_6, Relaxed);
        }
    }
    !library().is_null()
}

/// The question is `rows FIRST LAST` for the tree, with those rows of each table besides the ones
/// in view, or `property ID NAME`.
pub unsafe fn answer(mut question: Question, answer: &mut Answer) -> Option<()> {
    (!library().is_null() && event_loop::is_waiting()).then_some(())?;
    if question.word()? == c"rows" {
        return tree::describe_all([question.number()?, question.number()?], answer);
    }
    let widget = Accessible::with_id(question.number()? as c_uint)?;
    answer.field(widget.property(question.word()?)?);
    Some(())
}
