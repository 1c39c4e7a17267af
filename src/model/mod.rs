//! What scripts and desktops both speak of: widgets, the selectors that find them, keys and masks.

mod keys;
mod label;
mod mask;
mod pattern;
mod quirks;
mod quote;
mod role;
mod selector;
mod selector_search;
mod selector_shortest;
mod stacking;
mod widget;

pub use keys::{Chord, Modifiers, keysym_from_name, keysym_name};
pub use label::{readable, without_shortcut};
pub use mask::Mask;
pub use pattern::Pattern;
pub use quirks::Quirks;
pub(crate) use quote::unescape;
pub use quote::{quote, quote_word};
pub use role::Role;
pub(crate) use selector::is_name_character;
pub use selector::{Drawn, Selector};
pub use selector_shortest::{shortest_selector, shortest_selectors};
pub use widget::{Handle, Widget};
