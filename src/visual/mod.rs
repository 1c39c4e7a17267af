//! Pictures, their comparison, and the files that keep them.

mod album;
pub mod align;
mod baseline;
mod colour;
mod compare;
mod conceal;
mod environment;
mod explain;
mod gallery;
mod merge;
pub mod osf;
mod osf_palette;
mod picture;
mod png;
mod png_diff;
mod vis;

pub use album::Album;
pub use baseline::{Baseline, Snapshot, Writer, is_lfs_pointer};
pub use colour::parse_colour;
pub use compare::{Difference, Rules, Tolerance};
pub use conceal::{conceal_pixels, conceal_widgets};
pub use environment::Environment;
pub use explain::{Change, ChangeKind, Side, explain, signature};
pub use gallery::Gallery;
pub use merge::merge;
pub use picture::{MAX_PIXELS, Picture, PixelHash, row_hash};
pub use png::{PngRows, channels, runs};
pub use png_diff::diff_pngs;
pub use vis::{
    Checkpoint, Digest, Manifest, Shot, TIMING_VERSION, VIS_VERSION, Vis, parse_versioned,
};
