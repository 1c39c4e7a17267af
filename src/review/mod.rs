//! Judging differences after the fact: `review`, `accept`, `diff` and `prune`.

mod commits;
mod groups;
mod last_run;
mod platforms;
mod prune;

pub use commits::diff;
pub use groups::review;
pub use last_run::{Case, CaseFilter};
pub use prune::Survey;
