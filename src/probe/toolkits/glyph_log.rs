//! The file in which the probes of a desktop note each glyph that FreeType draws for them. The
//! supervisor compiles this file too.
//!
//! The file starts with the number of bytes in use after that number. Each entry is a [`Header`],
//! and then a byte of coverage for each pixel, row by row.

pub const FILE: &str = "glyphs";
pub const BYTES: usize = 32 << 20;
pub const START: usize = size_of::<u32>();

/// Lengths are in pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Header {
    pub width: i32,
    pub height: i32,
    /// From the pen to the first column, and from the baseline up to the top of the first row.
    pub left: i32,
    pub top: i32,
    pub advance: i32,
    /// Of the font.
    pub size: i32,
    /// More than one for a ligature; the rest are 0.
    pub letters: [u32; 3],
}

impl Header {
    pub const BYTES: usize = 36;

    pub fn to_bytes(self) -> [[u8; 4]; 9] {
        let Self { width, height, left, top, advance, size, letters } = self;
        let [first, second, third] = letters.map(|it| it as i32);
        [width, height, left, top, advance, size, first, second, third].map(i32::to_ne_bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let words: &[[u8; 4]; 9] = bytes.as_chunks().0.first_chunk()?;
        let [width, height, left, top, advance, size, letters @ ..] = words.map(i32::from_ne_bytes);
        Some(Self { width, height, left, top, advance, size, letters: letters.map(|it| it as u32) })
    }

    pub fn pixels(self) -> usize {
        (self.width.max(0) as usize).saturating_mul(self.height.max(0) as usize)
    }
}
