//! Plays a script on a session: commands become input and checks.

mod aim;
mod by_hand;
mod components;
mod expect;
mod files;
mod fold;
mod hidden;
mod landing;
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

pub use phases::{Dialect, Failure, Modern, Production, place_of};
pub use pictures::Subject;
pub use player::{Audience, Options, Player};
pub use verdict::Played;
pub use window::Manner;
