//! xqa's own windows, on the user's display.

mod canvas;
mod dialog;
mod font;
mod viewer;

pub use dialog::{AtDisplay, Dialog, check_display};
pub use viewer::{Input, Viewer};
