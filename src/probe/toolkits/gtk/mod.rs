//! Describes the widgets of GTK 2, 3 and 4, on the program's own thread while that waits. Over
//! AT-SPI the same tree takes thousands of messages, and lacks the names that its author gave.
//!
//! Its `unsafe` relies on each `call!` giving the signature that the loaded version of GTK has for
//! that name.

/// Calls a function of GTK or of a library below it, or gives up if there is none.
macro_rules! call {
    ($($call:tt)*) => { call_in!($crate::toolkits::gtk::library(), $($call)*) };
}

mod atk;
mod input;
mod kinds;
mod objects;
mod rows;
mod tree;

use crate::mailbox::{Answer, Question};
use crate::sys::*;
use crate::toolkits::Library;

static LIBRARY: Library =
    Library::new(&[(3, c"libgtk-3.so.0"), (4, c"libgtk-4.so.1"), (2, c"libgtk-x11-2.0.so.0")]);

fn library() -> *mut c_void {
    LIBRARY.scope()
}

fn is_version_4() -> bool {
    LIBRARY.version() == 4
}

fn is_version_2() -> bool {
    LIBRARY.version() == 2
}

/// An interpreter may open the display with GDK before it loads GTK.
pub unsafe fn is_loaded() -> bool {
    [c"libgdk-x11-2.0.so.0", c"libgdk-3.so.0", c"libgtk-4.so.1"]
        .into_iter()
        .any(|file| !loaded_library(file).is_null())
}

/// The question is `rows` with an extent for the tree, or `property HANDLE NAME`.
pub unsafe fn answer(mut question: Question, answer: &mut Answer) -> Option<()> {
    LIBRARY.find().then_some(())?;
    let wanted = match question.word()?.to_bytes() {
        b"takes" => return input::describe(question, answer),
        b"group" => return input::describe_group(question, answer),
        b"rows" => tree::Wanted::Tree(question.extent()?),
        _ => tree::Wanted::Property { widget: question.number()? as _, name: question.word()? },
    };
    tree::describe_all(wanted, answer)
}
