//! Turns the server's pixels, of any depth, into `0x00RRGGBB`.

use super::display::Display;
use crate::base::error::{Error, Result};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageOrder, VisualClass};

pub struct Format {
    pixel_bytes: usize,
    row_padding: usize,
    colours: Colours,
}

#[derive(PartialEq)]
enum Colours {
    Masks([u32; 3]),
    Palette(Vec<u32>),
}

const USUAL: Colours = Colours::Masks([0xff_0000, 0xff00, 0xff]);

impl Format {
    pub fn of(display: &Display) -> Result<Self> {
        let (setup, screen) = (display.x.setup(), display.screen());
        let layout = setup.pixmap_formats.iter().find(|format| format.depth == screen.root_depth);
        let layout = layout
            .filter(|it| it.bits_per_pixel >= 8 && setup.image_byte_order == ImageOrder::LSB_FIRST);
        let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
        let (Some(layout), Some(visual)) =
            (layout, visuals.find(|it| it.visual_id == screen.root_visual))
        else {
            return Err(Error::Machine(
                "the screen must be little-endian and at least 8 bits deep".into(),
            ));
        };
        let colours = match visual.class {
            VisualClass::TRUE_COLOR | VisualClass::DIRECT_COLOR => {
                Colours::Masks([visual.red_mask, visual.green_mask, visual.blue_mask])
            }
            _ => Colours::Palette(vec![0; visual.colormap_entries.into()]),
        };
        let bytes = |bits| usize::from(bits) / 8;
        Ok(Self {
            pixel_bytes: bytes(layout.bits_per_pixel),
            row_padding: bytes(layout.scanline_pad),
            colours,
        })
    }

    /// Reads the installed colour map, whose changes cause no damage. True if it has changed.
    pub fn update_palette(&mut self, display: &Display) -> Result<bool> {
        let Colours::Palette(palette) = &mut self.colours else { return Ok(false) };
        let installed = display.x.list_installed_colormaps(display.root)?.reply()?.cmaps;
        let map = installed.first().copied().unwrap_or(display.screen().default_colormap);
        let colours =
            display.x.query_colors(map, &Vec::from_iter(0..palette.len() as u32))?.reply()?.colors;
        let pack = |channels: [u16; 3]| {
            channels.iter().fold(0, |rgb, channel| rgb << 8 | u32::from(channel >> 8))
        };
        let current: Vec<_> = colours.iter().map(|it| pack([it.red, it.green, it.blue])).collect();
        Ok(std::mem::replace(palette, current) != *palette)
    }

    pub fn row_bytes(&self, width: usize) -> usize {
        (width * self.pixel_bytes).next_multiple_of(self.row_padding)
    }

    pub fn colour_of(&self, pixel: u32) -> u32 {
        match &self.colours {
            Colours::Palette(palette) => palette.get(pixel as usize).copied().unwrap_or(0),
            Colours::Masks(masks) => masks.iter().fold(0, |rgb, &mask| {
                let (value, most) =
                    ((pixel & mask) >> mask.trailing_zeros(), mask >> mask.trailing_zeros());
                (rgb << 8) | ((value * 255 + most / 2) / most)
            }),
        }
    }

    pub fn decode(&self, bytes: &[u8], row: &mut [u32]) {
        if self.pixel_bytes == 4 && self.colours == USUAL {
            // The fourth byte is padding, whatever was drawn into it.
            for (pixel, bytes) in row.iter_mut().zip(bytes.as_chunks().0) {
                *pixel = u32::from_le_bytes(*bytes) & 0xff_ffff;
            }
            return;
        }
        for (pixel, bytes) in row.iter_mut().zip(bytes.chunks_exact(self.pixel_bytes)) {
            *pixel = self
                .colour_of(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte)));
        }
    }
}
