//! A picture, and the hash that stands for its pixels.

use crate::base::geometry::Rect;
use serde::{Deserialize, Serialize};
use std::fmt;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

/// The most pixels in a picture that xqa reads from a file: a screen of 16384x8192.
pub const MAX_PIXELS: u64 = 1 << 27;

/// Rows of `0x00RRGGBB` pixels, top to bottom. The top byte is zero, since it is hashed too.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u32>,
}

impl Picture {
    pub fn filled(width: u32, height: u32, colour: u32) -> Self {
        Self { width, height, pixels: vec![colour; width as usize * height as usize] }
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.height as i32)
    }

    pub fn row(&self, y: u32) -> &[u32] {
        &self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    pub fn row_mut(&mut self, y: u32) -> &mut [u32] {
        &mut self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.height).map(|y| self.row(y))
    }

    /// The pixel at a place, or `None` outside the picture.
    pub fn pixel(&self, x: i32, y: i32) -> Option<u32> {
        let (x, y) = (usize::try_from(x).ok()?, u32::try_from(y).ok()?);
        (y < self.height).then(|| self.row(y).get(x).copied())?
    }

    /// The part of `area` that lies inside the picture.
    pub fn crop(&self, area: Rect) -> Self {
        let area = area.intersection(self.bounds()).unwrap_or_default();
        let mut pixels = Vec::with_capacity(area.width as usize * area.height as usize);
        for y in area.y..area.bottom() {
            pixels.extend_from_slice(&self.row(y as u32)[area.x as usize..area.right() as usize]);
        }
        Self { width: area.width as u32, height: area.height as u32, pixels }
    }

    /// Paints the part of `area` that lies inside the picture.
    pub fn fill(&mut self, area: Rect, colour: u32) {
        let area = area.intersection(self.bounds()).unwrap_or_default();
        for y in area.y..area.bottom() {
            self.row_mut(y as u32)[area.x as usize..area.right() as usize].fill(colour);
        }
    }

    /// Copies `other` in with its top left corner at `x`, `y`; what overhangs is dropped.
    pub fn paste(&mut self, other: &Self, x: i32, y: i32) {
        let area = other.bounds().moved(x, y).intersection(self.bounds()).unwrap_or_default();
        for row in area.y..area.bottom() {
            let source = &other.row((row - y) as u32)[(area.x - x) as usize..];
            self.row_mut(row as u32)[area.x as usize..area.right() as usize]
                .copy_from_slice(&source[..area.width as usize]);
        }
    }

    pub fn hash(&self) -> PixelHash {
        PixelHash::of_rows(self.width, &self.rows().map(row_hash).collect::<Vec<_>>())
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Picture({}x{}, {})", self.width, self.height, self.hash())
    }
}

/// The colour that has the most pixels in `runs`.
pub fn commonest(runs: impl Iterator<Item = (u32, usize)>) -> Option<u32> {
    let mut counts = std::collections::HashMap::<u32, usize>::new();
    runs.for_each(|(colour, length)| *counts.entry(colour).or_default() += length);
    counts.into_iter().max_by_key(|&(colour, count)| (count, colour)).map(|(colour, _)| colour)
}

/// The hash of one row of pixels. Whoever keeps these need only rehash the rows that changed.
pub fn row_hash(row: &[u32]) -> u64 {
    xxh3_64(bytemuck::cast_slice(row))
}

/// Stands for a picture's size and pixels. It is written as 32 hexadecimal digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PixelHash(u128);

impl PixelHash {
    /// From the [`row_hash`] of each row, top to bottom.
    pub fn of_rows(width: u32, row_hashes: &[u64]) -> Self {
        Self(xxh3_128_with_seed(bytemuck::cast_slice(row_hashes), width.into()))
    }
}

impl fmt::Display for PixelHash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

impl From<PixelHash> for String {
    fn from(hash: PixelHash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for PixelHash {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&digits, 16).map(Self)
    }
}
