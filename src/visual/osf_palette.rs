//! The colours of QATS's codes. The library for classic tests compiles this file too.

/// A colour for each code, picked so that most pictures still look like Motif.
pub const PALETTE: [u32; 10] = [
    0xc4c4c4, 0x9fb6cd, 0x5c5c5c, 0x000000, 0x00008b, 0xffffff, 0xe0e0a0, 0x2e8b57, 0xb22222,
    0xda70d6,
];
