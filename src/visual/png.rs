//! Pictures as PNG.

use super::{MAX_PIXELS, Picture};
use png::{BitDepth, ColorType, DeflateCompression, Filter, Transformations};
use std::collections::HashMap;
use std::io::{self, Cursor};

impl Picture {
    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        match self.indexed() {
            Some((colours, indices)) => encode(self.size(), &indices, |encoder| {
                encoder.set_color(ColorType::Indexed);
                encoder.set_palette(colours.into_iter().flat_map(channels).collect::<Vec<_>>());
                encoder.set_filter(Filter::NoFilter);
            }),
            None => encode(self.size(), &self.to_rgb(), |encoder| {
                encoder.set_color(ColorType::Rgb);
                encoder.set_filter(Filter::Up);
            }),
        }
    }

    pub fn from_png(bytes: &[u8]) -> io::Result<Self> {
        let mut rows = PngRows::new(bytes)?;
        let mut picture = Self::filled(rows.width, rows.height, 0);
        rows.read(&mut picture.pixels)?;
        Ok(picture)
    }

    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels.iter().map(|&pixel| channels(pixel)).collect::<Vec<_>>().into_flattened()
    }

    /// A palette and each pixel's place in it. Most screens have few colours, and a third of
    /// the bytes compresses in a third of the time.
    fn indexed(&self) -> Option<(Vec<u32>, Vec<u8>)> {
        let mut colours = Vec::new();
        let mut places = HashMap::new();
        let mut recent = [None; 256];
        let mut indices = Vec::with_capacity(self.pixels.len());
        let mut above: &[u32] = &[];
        for row in self.rows() {
            if row == std::mem::replace(&mut above, row) {
                indices.extend_from_within(indices.len() - row.len()..);
                continue;
            }
            for (colour, length) in runs(row) {
                let slot = &mut recent[(colour.wrapping_mul(0x9e37_79b1) >> 24) as usize];
                let index = match *slot {
                    Some((known, index)) if known == colour => index,
                    _ => {
                        let place = *places.entry(colour).or_insert_with(|| {
                            colours.push(colour);
                            colours.len() - 1
                        });
                        slot.insert((colour, u8::try_from(place).ok()?)).1
                    }
                };
                indices.resize(indices.len() + length, index);
            }
        }
        Some((colours, indices))
    }
}

/// Each stretch of one colour in a row, with its length.
pub fn runs(mut row: &[u32]) -> impl Iterator<Item = (u32, usize)> {
    std::iter::from_fn(move || {
        let colour = *row.first()?;
        // With no early exit this becomes a few vector instructions.
        let is_plain = |block: &[u32; 16]| block.iter().fold(0, |odd, it| odd | it ^ colour) == 0;
        let mut length = 1;
        while length < row.len().min(4) && row[length] == colour {
            length += 1;
        }
        if length == 4 {
            while row[length..].first_chunk().is_some_and(is_plain) {
                length += 16;
            }
            while length < row.len() && row[length] == colour {
                length += 1;
            }
        }
        row = &row[length..];
        Some((colour, length))
    })
}

/// Red, green and blue.
pub fn channels(pixel: u32) -> [u8; 3] {
    [(pixel >> 16) as u8, (pixel >> 8) as u8, pixel as u8]
}

/// A transparent PNG with `colour` where a bit is set. Each row starts on a byte.
pub(super) fn encode_stencil(size: (u32, u32), bits: &[u8], colour: u32) -> io::Result<Vec<u8>> {
    encode(size, bits, |encoder| {
        encoder.set_color(ColorType::Indexed);
        encoder.set_depth(BitDepth::One);
        encoder.set_palette([[0; 3], channels(colour)].concat());
        encoder.set_trns(vec![0]);
        encoder.set_filter(Filter::NoFilter);
    })
}

fn encode(
    (width, height): (u32, u32),
    data: &[u8],
    describe: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>),
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_deflate_compression(DeflateCompression::Level(3));
    describe(&mut encoder);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(data)?;
    writer.finish()?;
    Ok(bytes)
}

/// Decodes a PNG a few rows at a time. Transparency, which no screen has, goes into the top
/// byte, so that it counts as a difference.
pub struct PngRows<'a> {
    pub width: u32,
    pub height: u32,
    reader: png::Reader<Cursor<&'a [u8]>>,
    /// An interlaced picture, which can only be decoded whole, and how much of it has been read.
    whole: Option<(Vec<u8>, usize)>,
}

impl<'a> PngRows<'a> {
    pub fn new(bytes: &'a [u8]) -> io::Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let (width, height) = decoder.read_header_info()?.size();
        if u64::from(width) * u64::from(height) > MAX_PIXELS || width.max(height) > 1 << 16 {
            return Err(io::Error::other(format!(
                "a picture of {width}x{height} is past the limit of {MAX_PIXELS} pixels, \
                 and 65536 a side"
            )));
        }
        let mut reader = decoder.read_info()?;
        let mut whole = None;
        if reader.info().interlaced {
            let mut frame = vec![0; reader.output_buffer_size().unwrap_or_default()];
            reader.next_frame(&mut frame)?;
            whole = Some((frame, 0));
        }
        Ok(Self { width, height, reader, whole })
    }

    /// Fills `pixels`, which holds a whole number of rows, with the next ones.
    pub fn read(&mut self, pixels: &mut [u32]) -> io::Result<()> {
        let samples = self.reader.output_color_type().0.samples();
        for row in pixels.chunks_mut(self.width as usize) {
            let bytes = match &mut self.whole {
                Some((frame, used)) => {
                    *used += row.len() * samples;
                    frame.get(*used - row.len() * samples..*used)
                }
                None => self.reader.next_row()?.map(|row| row.data()),
            };
            let bytes = bytes.ok_or(io::ErrorKind::UnexpectedEof)?;
            match samples {
                1 => convert(bytes, row, |[grey]| [0, grey, grey, grey]),
                2 => convert(bytes, row, |[grey, alpha]| [!alpha, grey, grey, grey]),
                3 => convert(bytes, row, |[r, g, b]| [0, r, g, b]),
                _ => convert(bytes, row, |[r, g, b, alpha]| [!alpha, r, g, b]),
            }
        }
        Ok(())
    }
}

fn convert<const N: usize>(bytes: &[u8], row: &mut [u32], order: impl Fn([u8; N]) -> [u8; 4]) {
    for (pixel, samples) in row.iter_mut().zip(bytes.as_chunks().0) {
        *pixel = u32::from_be_bytes(order(*samples));
    }
}
