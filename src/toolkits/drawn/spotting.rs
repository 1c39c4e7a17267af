//! Finds where the shapes of an atlas lie in a picture, in any colour on any plain ground.

use super::atlas::{Sample, Shape, WINDOW, WINDOW_LEFT};
use crate::base::geometry::Rect;
use crate::visual::Picture;

/// In brightness, from 0 to 255.
const LEAST_STEP: u8 = 14;
const LEAST_CONTRAST: f32 = 24.0;
/// How far a pixel's coverage may be off, as it is after a toolkit's gamma or on a shaded button.
const TOLERANCE: f32 = 0.27;
/// An edge that runs on for longer is a frame.
const LONGEST_STROKE: usize = 48;

/// The brightness of an area of the screen.
pub struct Plane {
    area: Rect,
    levels: Vec<u8>,
}

impl Plane {
    /// Beyond the picture's edge, that edge goes on.
    pub fn of(picture: &Picture, area: Rect) -> Self {
        let brightness = |&pixel: &u32| {
            (((pixel >> 16 & 255) * 77 + (pixel >> 8 & 255) * 150 + (pixel & 255) * 29) >> 8) as u8
        };
        let seen = area.intersection(picture.bounds()).unwrap_or(Rect::new(0, 0, 1, 1));
        let area = Rect::new(
            seen.x - WINDOW,
            seen.y - WINDOW,
            seen.width + 2 * WINDOW,
            seen.height + 2 * WINDOW,
        );
        let mut levels = Vec::with_capacity((area.width * area.height) as usize);
        let columns = area.x.max(0)..area.right().min(picture.width as i32);
        for y in area.y..area.bottom() {
            let row = picture.row(y.clamp(0, picture.height as i32 - 1) as u32);
            let row = &row[columns.start as usize..columns.end as usize];
            let repeated =
                |pixel, count: i32| std::iter::repeat_n(brightness(pixel), count as usize);
            levels.extend(repeated(&row[0], columns.start - area.x));
            levels.extend(row.iter().map(brightness));
            levels.extend(repeated(&row[row.len() - 1], area.right() - columns.end));
        }
        Self { area, levels }
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (x - self.area.x, y - self.area.y);
        let is_inside = (0..self.area.width).contains(&x) && (0..self.area.height).contains(&y);
        is_inside.then(|| (y * self.area.width + x) as usize)
    }

    /// A bit for each pixel of the window at `index` that is at least 0.4 of the way from the
    /// brightness above it to its own.
    fn bits(&self, index: usize) -> u64 {
        let width = self.area.width as usize;
        let [above, own] = [index - width, index].map(|it| i32::from(self.levels[it]));
        let (limit, flip) = (above + (own - above) * 2 / 5, if own < above { 255 } else { 0 });
        let mut bits = 0;
        for y in 0..WINDOW as usize {
            let row = &self.levels[index + y * width - WINDOW_LEFT as usize..][..WINDOW as usize];
            let flags: [u8; 8] =
                std::array::from_fn(|x| u8::from(row[x] ^ flip > limit as u8 ^ flip));
            // The product gathers the lowest bit of each byte in the top one.
            bits |=
                (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * y);
        }
        bits
    }

    /// Every place at which one of `shapes` fits. They overlap, and some are parts of other things.
    pub fn spots<'a>(&self, shapes: &[&'a Shape]) -> Vec<Spot<'a>> {
        let (width, margin) = (self.area.width as usize, WINDOW as usize);
        let ink_bits: Vec<_> = shapes.iter().map(|shape| shape.ink_bits).collect();
        let mut spots = Vec::new();
        for y in margin..self.area.height as usize - margin {
            let (above, row) = self.levels[(y - 1) * width..][..2 * width].split_at(width);
            if above == row {
                continue;
            }
            let mut run = 0;
            for x in margin..width - margin {
                if row[x].abs_diff(above[x]) < LEAST_STEP {
                    continue;
                }
                run = if (row[x], above[x]) == (row[x - 1], above[x - 1]) { run + 1 } else { 0 };
                if run > LONGEST_STROKE {
                    continue;
                }
                let bits = self.bits(y * width + x);
                for (shape, _) in shapes.iter().zip(&ink_bits).filter(|(_, ink)| *ink & !bits == 0)
                {
                    // A caret or an underline may cross a few blank pixels.
                    if (shape.blank_bits & bits).count_ones() <= 5 {
                        spots.extend(self.fit(shape, x as i32, y as i32, [above[x], row[x]]));
                    }
                }
            }
        }
        spots
    }

    fn fit<'a>(&self, shape: &'a Shape, x: i32, y: i32, levels: [u8; 2]) -> Option<Spot<'a>> {
        let [above, own] = levels.map(f32::from);
        let contrast = (own - above) / (shape.anchor.coverage - shape.above_anchor);
        let (x, y) = (x - shape.anchor.x, y - shape.anchor.y);
        let is_inside = x >= 0
            && y >= 1
            && x + shape.width <= self.area.width
            && y + shape.height <= self.area.height;
        (is_inside && (LEAST_CONTRAST..400.0).contains(&contrast.abs())).then_some(())?;
        let (ground, scale) = (above - contrast * shape.above_anchor, contrast.recip());
        let seen = |it: &Sample| {
            let level = self.levels[((y + it.y) * self.area.width + x + it.x) as usize];
            ((f32::from(level) - ground) * scale).max(0.0)
        };
        let (mut lacking, mut surplus, mut gain) = (0.0, 0.0, 0.0);
        for sample in shape.ink.iter().chain(&shape.guard) {
            let off = seen(sample) - sample.coverage;
            *(if off < 0.0 { &mut lacking } else { &mut surplus }) += off * off;
            if off < -TOLERANCE || lacking > 0.025 * shape.energy || surplus > 0.4 * shape.energy {
                return None;
            }
            gain += sample.coverage * (sample.coverage + 2.0 * off.min(0.1));
        }
        let rect = Rect::new(self.area.x + x, self.area.y + y, shape.width, shape.height);
        let merit = (gain - 6.0 * lacking - surplus) * contrast * contrast;
        Some(Spot { shape, rect, ground, contrast, merit })
    }
}

/// A shape at a place of the screen.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub shape: &'a Shape,
    pub rect: Rect,
    ground: f32,
    /// From the ground's brightness to the ink's.
    contrast: f32,
    /// How much of the picture it explains.
    merit: f32,
}

/// The spots that explain a plane best, each of which stands free of other ink.
pub struct Page<'a> {
    plane: Plane,
    /// For each pixel, the coverage of the spots on it.
    explained: Vec<f32>,
    pub spots: Vec<Spot<'a>>,
}

impl<'a> Page<'a> {
    pub fn of(plane: Plane, shapes: &[&'a Shape]) -> Self {
        let mut all = plane.spots(shapes);
        all.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let mut page = Self { explained: vec![0.0; plane.levels.len()], plane, spots: Vec::new() };
        all.retain(|spot| {
            let shared = |(at, coverage): (usize, f32)| page.explained[at].min(coverage);
            let is_free = page.pixels(spot).map(shared).sum::<f32>() < 0.22 * spot.shape.mass;
            if is_free {
                page.paint(spot, 1.0);
            }
            is_free
        });
        let (kept, dropped): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| page.stands_free(it));
        dropped.iter().for_each(|spot| page.paint(spot, -1.0));
        Self { spots: kept, ..page }
    }

    fn pixels(&self, spot: &Spot<'a>) -> impl Iterator<Item = (usize, f32)> + use<'a> {
        let (corner, width) =
            (self.plane.index(spot.rect.x, spot.rect.y).unwrap_or(0), self.plane.area.width);
        spot.shape.ink.iter().map(move |it| (corner + (it.y * width + it.x) as usize, it.coverage))
    }

    fn paint(&mut self, spot: &Spot<'a>, sign: f32) {
        self.pixels(spot).for_each(|(at, coverage)| self.explained[at] += sign * coverage);
    }

    /// The coverage of a pixel in the colours of `spot`, and how much of that no spot explains.
    fn ink(&self, spot: &Spot, x: i32, y: i32) -> [f32; 2] {
        let Some(at) = self.plane.index(x, y) else { return [0.0; 2] };
        let seen = ((f32::from(self.plane.levels[at]) - spot.ground) / spot.contrast).min(1.0);
        [seen, (seen - self.explained[at] - TOLERANCE).max(0.0)]
    }

    fn is_rule(&self, spot: &Spot, mut pixels: impl Iterator<Item = (i32, i32)>) -> bool {
        pixels.all(|(x, y)| self.ink(spot, x, y)[0] > TOLERANCE)
    }

    /// But for a caret, a frame or an underline.
    fn stands_free(&self, spot: &Spot) -> bool {
        let Rect { x: left, y: top, width, .. } = spot.rect;
        let (right, bottom) = (spot.rect.right(), spot.rect.bottom());
        let baseline = top + spot.shape.readings.iter().map(|it| it.top).min().unwrap_or(0);
        let is_upright = |&x: &i32| {
            (width > 3 || x < left || x >= right)
                && self.is_rule(spot, (top - 1..=bottom).map(|y| (x, y)))
        };
        let is_underline = |&y: &i32| {
            let span = if width > 3 { left + 1..right - 1 } else { left - 1..right + 1 };
            y >= baseline.min(bottom) && self.is_rule(spot, span.map(|x| (x, y)))
        };
        let rows: Vec<_> = (top - 1..=bottom).filter(|y| !is_underline(y)).collect();
        let columns = (left - 1..=right).filter(|x| !is_upright(x));
        let stray = columns.flat_map(|x| rows.iter().map(move |&y| self.ink(spot, x, y)[1]));
        stray.sum::<f32>() <= 0.1 * spot.shape.mass
    }

    /// Whether `zone`, beside `spot`, has ink that might be a letter which could not be read. A
    /// caret, a frame or another ground goes on below the baseline, at which the zone ends.
    pub fn has_unread_ink(&self, spot: &Spot, zone: Rect) -> bool {
        let is_upright =
            |&x: &i32| self.is_rule(spot, (zone.y - 2..=zone.bottom()).map(|y| (x, y)));
        let columns = (zone.x..zone.right()).filter(|x| !is_upright(x));
        let unread =
            columns.flat_map(|x| (zone.y..zone.bottom()).map(move |y| self.ink(spot, x, y)[1]));
        unread.sum::<f32>() > 1.0
    }
}
