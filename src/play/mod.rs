//! Plays a script on a session: commands become input and checks.

mod aim;
mod by_hand;
mod clipboard;
mod components;
mod expect;
mod files;
mod fill;
mod fold;
mod hidden;
mod landing;
mod memory;
mod menu;
mod overflow;
mod phases;
mod pictures;
mod player;
mod pointer;
mod scroll;
mod search;
mod select;
mod sightings;
mod slide;
mod stored;
mod tentative;
mod trail;
mod verdict;
mod waits;
mod window;

pub use phases::{Dialect, Director, Failure, Modern, Production, place_of, place_of_step};
pub use pictures::Subject;
pub use player::{Audience, Options, Player};
pub use verdict::Played;
pub use window::Manner;
