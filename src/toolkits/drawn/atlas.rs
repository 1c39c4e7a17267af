//! The glyphs that the desktop's programs have drawn, or could draw with the fonts that they hold.

use super::glyph_log::Header;
use std::collections::HashMap;

/// The side of the square of pixels, below a glyph's anchor, by which most glyphs are ruled out.
pub const WINDOW: i32 = 8;
/// How many of its columns lie left of the anchor.
pub const WINDOW_LEFT: i32 = 3;

/// One meaning of a shape. A comma and an apostrophe may be the same pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub text: String,
    /// From the pen to the first column, and from the baseline up to the top of the first row.
    pub left: i32,
    pub top: i32,
    pub advance: i32,
    pub size: i32,
}

/// A pixel of a shape, with its coverage from 0 to 1.
#[derive(Clone, Copy)]
pub struct Sample {
    pub x: i32,
    pub y: i32,
    pub coverage: f32,
    /// That of the next pixel down.
    pub below: f32,
}

pub struct Shape {
    pub width: i32,
    pub height: i32,
    pub readings: Vec<Reading>,
    /// The pixels with ink, the strongest first.
    pub ink: Vec<Sample>,
    /// Blank pixels that no neighbour is likely to reach.
    pub guard: Vec<Sample>,
    /// The pixel that differs most from the one above it, and the coverage of that one.
    pub anchor: Sample,
    pub above_anchor: f32,
    /// A bit for each pixel of the window that must look like ink, and for each that should not.
    pub ink_bits: u64,
    pub blank_bits: u64,
    /// The sum of the coverage, and of its squares.
    pub mass: f32,
    pub energy: f32,
}

impl Shape {
    fn new(width: i32, height: i32, pixels: &[u8]) -> Option<Self> {
        let at = |x: i32, y: i32| match (0..width).contains(&x) && (0..height).contains(&y) {
            true => f32::from(pixels[(y * width + x) as usize]) / 255.0,
            false => 0.0,
        };
        let all = || {
            (-1..height).flat_map(|y| {
                (0..width).map(move |x| Sample { x, y, coverage: at(x, y), below: at(x, y + 1) })
            })
        };
        let merit = |it: &Sample| {
            let is_at_side = width > 3 && (it.x == 0 || it.x == width - 1);
            (it.coverage - 1.5 * at(it.x, it.y - 1)) * if is_at_side { 0.6 } else { 1.0 }
        };
        let anchor = all().reduce(|best, it| if merit(&it) > merit(&best) { it } else { best })?;
        let above_anchor = at(anchor.x, anchor.y - 1);
        let step = Some(anchor.coverage - above_anchor).filter(|&step| step > 0.15)?;
        let is_guarded = |&Sample { x, y, coverage, .. }: &Sample| {
            let is_ink = |x, y| at(x, y) > 0.3;
            let is_enclosed = (0..x).any(|it| is_ink(it, y)) && (x..width).any(|it| is_ink(it, y));
            coverage == 0.0 && (is_enclosed || is_ink(x, y - 1) || is_ink(x, y + 1))
        };
        let guard: Vec<_> = all().filter(is_guarded).collect();
        let mut ink: Vec<_> = all().filter(|it| it.coverage > 0.0).collect();
        ink.sort_by(|a, b| b.coverage.total_cmp(&a.coverage));
        let bit = |it: &Sample| {
            let place = [it.x - anchor.x + WINDOW_LEFT, it.y - anchor.y];
            let is_inside = place.iter().all(|it| (0..WINDOW).contains(it));
            if is_inside { 1 << (place[1] * WINDOW + place[0]) } else { 0 }
        };
        let strong = ink.iter().filter(|it| it.coverage - above_anchor >= 0.7 * step);
        Some(Self {
            ink_bits: strong.map(bit).sum(),
            blank_bits: guard.iter().map(bit).sum(),
            mass: ink.iter().map(|it| it.coverage).sum(),
            energy: ink.iter().map(|it| it.coverage.powi(2)).sum(),
            readings: Vec::new(),
            width,
            height,
            ink,
            guard,
            anchor,
            above_anchor,
        })
    }
}

#[derive(Default)]
pub struct Atlas {
    pub shapes: Vec<Shape>,
    /// Each shape's index, by its width and pixels.
    known: HashMap<(i32, Vec<u8>), usize>,
}

impl Atlas {
    /// Takes a byte of coverage for each pixel.
    pub fn add(&mut self, header: Header, pixels: &[u8]) {
        self.add_columns(header, pixels, header.width);
        // At the end of a label, a column that hangs over the glyph's advance may be cut off.
        let within = header.advance - header.left;
        let overhang =
            pixels.iter().skip(within.max(0) as usize).step_by(header.width.max(1) as usize);
        if within > 2 && within + 1 == header.width && overhang.max() > Some(&60) {
            self.add_columns(header, pixels, within);
        }
    }

    fn add_columns(&mut self, header: Header, pixels: &[u8], width: i32) -> Option<()> {
        const FAINTEST: u8 = 12;
        let at = |x: i32, y: i32| pixels[(y * header.width + x) as usize];
        let span = |length: i32, has_ink: &dyn Fn(i32) -> bool| {
            Some((0..length).find(|&it| has_ink(it))?..(0..length).rfind(|&it| has_ink(it))? + 1)
        };
        let columns = span(width, &|x| (0..header.height).any(|y| at(x, y) >= FAINTEST))?;
        let rows = span(header.height, &|y| (0..width).any(|x| at(x, y) >= FAINTEST))?;
        let cropped = rows.clone().flat_map(|y| columns.clone().map(move |x| at(x, y)));
        let key = (columns.len() as i32, cropped.collect::<Vec<_>>());
        if !self.known.contains_key(&key) {
            self.shapes.push(Shape::new(key.0, rows.len() as i32, &key.1)?);
        }
        let index = *self.known.entry(key).or_insert(self.shapes.len() - 1);
        let letters =
            header.letters.into_iter().filter_map(char::from_u32).filter(|&it| it != '\0');
        let reading = Reading {
            text: letters.map(spelled_out).collect(),
            left: header.left + columns.start,
            top: header.top - rows.start,
            advance: header.advance,
            size: header.size.max(4),
        };
        let readings = &mut self.shapes[index].readings;
        (!readings.contains(&reading)).then(|| readings.push(reading))
    }
}

/// What a person would type for it.
fn spelled_out(letter: char) -> String {
    const LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];
    match letter {
        '\u{fb00}'..='\u{fb04}' => LIGATURES[letter as usize - 0xfb00].into(),
        '…' => "...".into(),
        '\u{ad}' | '\u{2010}' | '\u{2011}' => "-".into(),
        _ => letter.into(),
    }
}
