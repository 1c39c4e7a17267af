//! Judging differences after the fact: `review`, `accept` and `prune`.

mod groups;
mod last_run;
mod platforms;
mod prune;

pub use groups::review;
pub use last_run::{Case, CaseFilter};
pub use prune::Survey;
