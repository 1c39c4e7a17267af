//! One model of widgets for every toolkit, the selectors that search it, and its sources.

mod model;

pub use model::{Handle, Role, Widget};
