//! The supervisor's view of the probe, which `build.rs` compiles on its own from `lib.rs`.

#[expect(dead_code, reason = "some of it is for the probe alone")]
mod shared;
#[expect(dead_code, reason = "some of it is for the probe alone")]
pub mod view;

pub mod toolkits {
    pub mod bits;
    pub mod table_view;
}

pub use shared::*;
pub use toolkits::bits::ToolkitBit;

pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/probe.so"));

/// The same for the library that classic tests get besides.
pub mod classic {
    mod contract;
    pub use contract::*;

    pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/classic.so"));
}
