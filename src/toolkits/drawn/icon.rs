//! Finds where a picture from a file is on the screen.

use crate::base::error::{Blame, Error, Result};
use crate::base::geometry::Rect;
use crate::base::source::{read_bytes, shown};
use crate::visual::Picture;
use std::collections::HashMap;
use std::path::Path;

/// More places than anyone would number.
const MOST_PLACES: usize = 1000;

pub struct Icon {
    width: u32,
    height: u32,
    /// The place and colour of each opaque pixel, the rarest colours first.
    pixels: Vec<(u32, u32, [u8; 3])>,
}

impl Icon {
    pub fn read(path: &Path) -> Result<Self> {
        let image =
            image::load_from_memory_with_format(&read_bytes(path)?, image::ImageFormat::Png);
        let image = image.blame(Error::Input, format!("{} is no PNG picture", shown(path)))?;
        let icon = Self::of(&image.into_rgba8());
        match icon.pixels.is_empty() {
            true => Err(Error::Input(format!("{} has no opaque pixel to look for", shown(path)))),
            false => Ok(icon),
        }
    }

    fn of(image: &image::RgbaImage) -> Self {
        let opaque = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] == 255);
        let mut pixels: Vec<_> = opaque.map(|(x, y, it)| (x, y, [it[0], it[1], it[2]])).collect();
        let mut counts = HashMap::<_, u32>::new();
        pixels.iter().for_each(|it| *counts.entry(it.2).or_default() += 1);
        pixels.sort_by_key(|it| counts[&it.2]);
        Self { width: image.width(), height: image.height(), pixels }
    }

    /// `distance` is how far each channel of each pixel may be off.
    pub fn find(&self, screen: &Picture, distance: u8) -> Vec<Rect> {
        let is_at = |&(left, top): &(u32, u32)| {
            self.pixels.iter().all(|&(x, y, colour)| {
                let [_, seen @ ..] = screen.row(top + y)[(left + x) as usize].to_be_bytes();
                seen.iter().zip(colour).all(|(seen, wanted)| seen.abs_diff(wanted) <= distance)
            })
        };
        let [columns, rows] = [(screen.width, self.width), (screen.height, self.height)]
            .map(|(all, own)| (all + 1).saturating_sub(own));
        let places = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))).filter(is_at);
        let rect = |(x, y)| Rect::new(x as i32, y as i32, self.width as i32, self.height as i32);
        places.map(rect).take(MOST_PLACES).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_opaque_pixel_counts_and_no_other() {
        let icon = image::RgbaImage::from_vec(3, 1, vec![9, 0, 0, 255, 1, 1, 1, 0, 0, 0, 9, 255]);
        let icon = Icon::of(&icon.unwrap());
        let screen =
            Picture { width: 4, height: 2, pixels: vec![0x9_0000, 0, 10, 0, 0, 0x9_0000, 7, 9] };
        assert_eq!(icon.find(&screen, 0), [Rect::new(1, 1, 3, 1)]);
        assert_eq!(icon.find(&screen, 1).len(), 2);
        assert_eq!(icon.find(&Picture::filled(2, 1, 0), 255), []);
    }
}
