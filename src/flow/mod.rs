//! Event-flow generation: the ripper explores a program into a model, and paths through the
//! model's graphs become scripts. See docs/event-flow.md.

mod controls;
mod cover;
mod findings;
mod follows;
mod graph;
mod ignore;
pub mod model;
mod paths;
mod picture;
pub mod plan;
mod ripper;
pub mod shrink;
pub(crate) mod trial;
mod values;
mod walk;

pub use cover::cover;
pub use graph::Flow;
pub use ignore::Ignore;
pub use paths::{Count, Paths};
pub use picture::picture;
pub use ripper::{Progress, Ripper};
pub use values::Values;
pub use walk::Walk;
