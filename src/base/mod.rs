//! What every other module builds on.

pub(crate) mod claim;
pub mod error;
pub mod geometry;
pub(crate) mod interrupt;
pub mod numbers;
pub mod source;
pub mod text;

/// How the path of each desktop's folder starts.
pub const DESKTOP_FOLDER_PREFIX: &str = "/tmp/xqa-";
