//! Judging differences after the fact: the dialog, `review`, `accept` and `prune`.

mod dialog;
mod groups;
mod last_run;
mod platforms;
mod prune;

pub use dialog::canvas::{Canvas, Fallible};
pub use dialog::{Answer, Dialog, Question, check_display};
pub use groups::review;
pub use last_run::{Case, Selection};
pub use prune::Survey;
