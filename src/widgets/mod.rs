//! One model of widgets for every toolkit, the selectors that search it, and its sources.

mod model;
mod selector;
mod selector_search;
mod selector_shortest;
pub mod sources;
mod stacking;

pub use model::{Handle, Role, Widget};
pub use selector::Selector;
pub(crate) use selector::is_name_character;
pub use selector_shortest::{shortest_selector, shortest_selectors};
