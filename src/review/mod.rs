//! Judging differences after the fact: the dialog, `review`, `accept` and `prune`.

mod dialog;

pub use dialog::{Answer, Dialog, Question, check_display};
