//! Describes the widgets of Qt 5 and Qt 6, on the program's own thread while that waits. It asks
//! the interfaces that Qt's bridge to AT-SPI asks, and spares it hundreds of messages.
//!
//! It relies only on what Qt keeps binary compatible within a major version.

/// Calls a function of Qt by its mangled name, or gives up if there is none.
macro_rules! call {
    ($($call:tt)*) => { call_in!($crate::toolkits::qt::library(), $($call)*) };
}

mod accessible;
pub mod event_loop;
mod quick;
mod rows;
mod tree;
mod values;

use crate::mailbox::{Answer, Question};
use crate::sys::*;
use crate::toolkits::Library;
use accessible::Accessible;
pub use quick::paces_this_frame;

static LIBRARY: Library = Library::new([c"libQt5Gui.so.5", c"libQt6Gui.so.6"]);

fn library() -> *mut c_void {
    LIBRARY.scope()
}

fn is_version_6() -> bool {
    LIBRARY.is_later()
}

pub unsafe fn is_loaded() -> bool {
    LIBRARY.find()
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
