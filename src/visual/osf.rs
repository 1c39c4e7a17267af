//! Reads the `.vis` files of QATS. Their pictures hold codes for a widget's colours, not colours.

use super::Picture;
use crate::base::error::{Blame, Error, Result};
use std::io::Read;
use std::ops::Range;
use std::path::Path;

pub use super::osf_palette::PALETTE;

const FILE_MAGIC: u32 = 0x1234_5678;
const IMAGE_MAGIC: u32 = 0x8765_4321;
const FILE_HEADER: usize = 8;
/// The index offset of a recording whose program died.
const UNFINISHED: usize = 4;
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_IMAGE_PIXELS: usize = 1 << 24;
const MAX_IMAGES: usize = u16::MAX as usize;

/// The colour of a code. One from 10 up is a colormap index, and gets an arbitrary colour.
pub fn colour_of(code: u8) -> u32 {
    PALETTE.get(usize::from(code)).copied().unwrap_or(0xff_8000 | u32::from(code))
}

/// A file whose structure has been checked. Its pictures are decoded one at a time.
pub struct Recording {
    name: String,
    bytes: Vec<u8>,
    images: Vec<Stored>,
    /// False if the program died while it was recorded.
    pub finished: bool,
}

struct Stored {
    checksum: u32,
    width: u16,
    height: u16,
    runs: Range<usize>,
}

/// One code for each pixel, in rows from the top.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub codes: Vec<u8>,
}

impl Image {
    pub fn picture(&self) -> Picture {
        let pixels = self.codes.iter().map(|&code| colour_of(code)).collect();
        Picture { width: self.width, height: self.height, pixels }
    }
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Reads a code and its length, and moves `at` past them.
fn run(bytes: &[u8], at: &mut usize) -> Option<(u8, usize)> {
    let (&code, digits) = bytes.get(*at..)?.split_first()?;
    let digits = &digits[..=digits.iter().take(4).position(|digit| digit & 0x80 == 0)?];
    *at += 1 + digits.len();
    Some((code, digits.iter().rev().fold(0, |sum, digit| sum << 7 | usize::from(digit & 0x7f))))
}

fn stored(bytes: &[u8], start: usize) -> Result<Stored, &'static str> {
    let header = [0, 4, 8].map(|offset| word(bytes, start + offset));
    let [Some(IMAGE_MAGIC), Some(checksum), Some(size)] = header else {
        return Err("has no header");
    };
    let (width, height) = ((size >> 16) as u16, size as u16);
    let (mut left, mut at) = (usize::from(width) * usize::from(height), start + 12);
    if left > MAX_IMAGE_PIXELS {
        return Err("has over 16 million pixels");
    }
    // QATS never wrote a last run of one pixel.
    let ends_here = |at| at == bytes.len() || word(bytes, at) == Some(IMAGE_MAGIC);
    while left > 1 || left == 1 && !ends_here(at) {
        let (_, length) = run(bytes, &mut at).ok_or("is cut short")?;
        left = left.checked_sub(length).ok_or("has too many pixels")?;
    }
    Ok(Stored { checksum, width, height, runs: start + 12..at })
}

impl Recording {
    /// Whether the file can be read and starts as one of these does.
    pub fn is_at(path: &Path) -> bool {
        let mut magic = [0; 4];
        let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic));
        read.is_ok() && magic == FILE_MAGIC.to_be_bytes()
    }

    pub fn open(path: &Path) -> Result<Self> {
        let (name, mut bytes) = (crate::base::source::shown(path), Vec::new());
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .blame(Error::Input, &name)?;
        Self::from_bytes(name, bytes)
    }

    /// `name` is for messages.
    pub fn from_bytes(name: String, bytes: Vec<u8>) -> Result<Self> {
        let bad = |why: &str| Error::Input(format!("{name} is no sound QATS recording: {why}"));
        let (Some(FILE_MAGIC), Some(index)) = (word(&bytes, 0), word(&bytes, 4)) else {
            return Err(bad("it has no header"));
        };
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(bad("it is over 64 MiB"));
        }
        let finished = index as usize != UNFINISHED;
        let end = if finished { index as usize } else { bytes.len() };
        let (body, index) = bytes.split_at_checked(end).ok_or_else(|| bad("it is cut short"))?;
        let (mut images, mut at) = (Vec::new(), FILE_HEADER);
        while at < body.len() {
            let image =
                if images.len() < MAX_IMAGES { stored(body, at) } else { Err("is too many") };
            let image = image.map_err(|why| bad(&format!("picture {} {why}", images.len() + 1)))?;
            at = image.runs.end;
            images.push(image);
        }
        let counted = index.starts_with(&(images.len() as u16).to_be_bytes());
        if finished && !(counted && index.len() >= 2 + 8 * images.len()) {
            return Err(bad("its index does not match its pictures"));
        }
        Ok(Self { name, bytes, images, finished })
    }

    /// The width and height of each picture.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = (u32, u32)> {
        self.images.iter().map(|image| (image.width.into(), image.height.into()))
    }

    /// Decodes the picture at `index`, from 0, and checks its sum.
    pub fn image(&self, index: usize) -> Result<Image> {
        let bad = |why| Error::Input(format!("{}: picture {} {why}", self.name, index + 1));
        let stored = self.images.get(index).ok_or_else(|| bad("does not exist"))?;
        let (width, height) = (u32::from(stored.width), u32::from(stored.height));
        let pixels = width * height;
        let (mut codes, mut at) = (Vec::with_capacity(pixels as usize), stored.runs.start);
        let mut sum = 0u32;
        while let Some((code, length)) = run(&self.bytes[..stored.runs.end], &mut at) {
            let weight =
                weight_before(codes.len() + length, width) - weight_before(codes.len(), width);
            sum = sum.wrapping_add((weight * u64::from(code)) as u32);
            codes.resize(codes.len() + length, code);
        }
        let lacking = stored.checksum.wrapping_sub(sum);
        if codes.len() < pixels as usize {
            let last = (0..=u8::MAX).find(|&code| pixels.wrapping_mul(code.into()) == lacking);
            codes.push(last.ok_or_else(|| bad("has a wrong checksum"))?);
        } else if lacking != 0 {
            return Err(bad("has a wrong checksum"));
        }
        Ok(Image { width, height, codes })
    }
}

/// The sum of (x + 1)(y + 1) over the first `count` pixels: what the checksum weighs codes by.
fn weight_before(count: usize, width: u32) -> u64 {
    let (count, width) = (count as u64, u64::from(width.max(1)));
    let triangle = |n: u64| n * (n + 1) / 2;
    triangle(width) * triangle(count / width) + triangle(count % width) * (count / width + 1)
}
