//! Answers questions about Xt widgets, on the program's own thread while that waits.
//!
//! The thread may be waiting inside Xlib, so nothing here may make a request of the X server.
//!
//! Its `unsafe` relies on a widget's address being found in the living tree before it is used.

/// A function of Xt or Motif, if the program has it.
macro_rules! toolkit {
    ($($signature:tt)*) => { function!(core::ptr::null_mut(), $($signature)*) };
}

mod athena;
mod input;
mod parts;
mod pending;
mod records;
mod resources;
mod tree;

use crate::mailbox::{Answer, Question};
use records::Widget;

pub unsafe fn is_loaded() -> bool {
    toolkit!(XtHooksOfDisplay()).is_some()
}

pub unsafe fn answer(mut question: Question, answer: &mut Answer) -> Option<()> {
    match question.word()?.to_bytes() {
        b"showing" => tree::describe_all(&question, false, answer),
        b"all" => tree::describe_all(&question, true, answer),
        b"resource" => resources::describe(living_widget(&mut question)?, question.word()?, answer),
        b"takes" => {
            input::describe(living_widget(&mut question)?, question.number()? as usize, answer)
        }
        b"rows" => parts::describe_rows(living_widget(&mut question)?, answer),
        b"characters" => parts::describe_characters(living_widget(&mut question)?, answer),
        _ => None,
    }
}

/// The address may be that of a widget destroyed since the supervisor saw it.
unsafe fn living_widget(question: &mut Question) -> Option<Widget> {
    let wanted = question.number()? as Widget;
    let mut is_alive = false;
    records::for_each_shell(&mut |shell| is_alive |= records::holds(shell, wanted));
    is_alive.then_some(wanted)
}
