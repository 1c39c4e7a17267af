//! Pictures, their comparison, and the files that keep them.

mod environment;
pub mod osf;
mod picture;

pub use environment::Environment;
pub use picture::{MAX_PIXELS, Picture, PixelHash, row_hash};
