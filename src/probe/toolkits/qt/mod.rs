//! Describes the widgets of Qt 5 and Qt 6, on the program's own thread while that waits. It asks
//! the interfaces that Qt's bridge to AT-SPI asks, and spares it hundreds of messages.
//!
//! It relies only on what Qt keeps binary compatible within a major version.
//!
//! Its `unsafe` relies on each `call!` giving the signature that its mangled name stands for, and
//! on Qt being at its event loop.

/// Calls a function of Qt by its mangled name, or gives up if there is none.
macro_rules! call {
    ($($call:tt)*) => { call_in!($crate::toolkits::qt::library(), $($call)*) };
}

mod accessible;
pub mod event_loop;
mod input;
mod muting;
mod quick;
mod rows;
mod tree;
mod values;

use crate::mailbox::{Answer, Question};
use crate::sys::*;
use crate::toolkits::Library;
use accessible::Accessible;
pub use quick::paces_this_frame;

static LIBRARY: Library = Library::new(&[(5, c"libQt5Gui.so.5"), (6, c"libQt6Gui.so.6")]);

fn library() -> *mut c_void {
    LIBRARY.scope()
}

fn is_version_6() -> bool {
    LIBRARY.version() == 6
}

pub unsafe fn is_loaded() -> bool {
    LIBRARY.find()
}

/// The question is `rows` with an extent for the tree, or `property HANDLE NAME`.
pub unsafe fn answer(question: Question, answer: &mut Answer) -> Option<()> {
    (!library().is_null() && event_loop::is_waiting()).then_some(())?;
    muting::muted(|| describe(question, answer))
}

unsafe fn describe(mut question: Question, answer: &mut Answer) -> Option<()> {
    match question.word()?.to_bytes() {
        b"rows" => return tree::describe_all(question.extent()?, answer),
        b"takes" => return input::describe(question, answer),
        b"modal" => return input::describe_modal(question, answer),
        _ => {}
    }
    let handle = question.number().filter(|&it| it as usize & quick::NO_INTERFACE == 0)?;
    let widget = Accessible::with_id(handle as c_uint)?;
    answer.field(widget.property(question.word()?)?);
    Some(())
}
