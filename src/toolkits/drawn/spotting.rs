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

    /// Whether most pixels around `rect` are plain ground. The gaps between letters have shapes too,
    /// but lie on no ground.
    fn is_on_ground(&self, rect: Rect, ground: f32, contrast: f32) -> bool {
        let is_ground = |&(x, y): &(i32, i32)| {
            let level = self.index(x, y).map_or(ground, |at| self.levels[at].into());
            ((level - ground) / contrast).abs() < TOLERANCE
        };
        let row = |y| (rect.x - 1..=rect.right()).map(|x| (x, y)).filter(is_ground).count() as i32;
        let column = |x| (rect.y..rect.bottom()).map(|y| (x, y)).filter(is_ground).count() as i32;
        let above = row(rect.y - 1);
        let all = above + row(rect.bottom()) + column(rect.x - 1) + column(rect.right());
        2 * above >= rect.width + 2 && all >= rect.width + rect.height + 2
    }

    /// With its anchor at a pixel, whose brightness comes after that of the one above.
    fn fit<'a>(&self, shape: &'a Shape, x: i32, y: i32, levels: [u8; 2]) -> Option<Spot<'a>> {
        let ([above, own], anchor) = (levels.map(f32::from), shape.anchor);
        let (left, top) = (self.area.x + x - anchor.x, self.area.y + y - anchor.y);
        let higher = f32::from(self.levels[self.index(left + anchor.x, top - 2)?]);
        self.index(left, top).and(self.index(left + shape.width, top + shape.height))?;
        let contrast = (own - above) / (anchor.coverage - shape.above_anchor);
        let (rect, ground) = (
            Rect::new(left, top, shape.width, shape.height),
            above - contrast * shape.above_anchor,
        );
        let plain = Spot { shape, rect, ground, contrast, merit: 0.0 };
        self.weigh(plain, 0.0).or_else(|| {
            // Light text on a coloured button has a dark copy of itself one pixel higher.
            let contrast = (own - higher) / anchor.coverage;
            let shadow = ((above - higher) / contrast - shape.above_anchor) / anchor.coverage;
            (shape.height > 2 && (-0.7..-0.1).contains(&shadow)).then_some(())?;
            self.weigh(Spot { ground: higher, contrast, ..plain }, shadow)
        })
    }

    /// Gives a spot its merit, if the pixels bear it out. `shadow` is the coverage that full ink adds
    /// to the pixel above it.
    fn weigh<'a>(&self, spot: Spot<'a>, shadow: f32) -> Option<Spot<'a>> {
        let Spot { shape, rect, ground, contrast, .. } = spot;
        (LEAST_CONTRAST..400.0).contains(&contrast.abs()).then_some(())?;
        let (corner, scale) = (self.index(rect.x, rect.y)? as i32, contrast.recip());
        let (mut lacking, mut surplus, mut gain) = (0.0, 0.0, 0.0);
        for &Sample { x, y, coverage, below } in shape.ink.iter().chain(&shape.guard) {
            let level = f32::from(self.levels[(corner + y * self.area.width + x) as usize]);
            let seen = (level - ground) * scale - (1.0 - coverage) * below * shadow;
            let off = seen.max(0.0) - coverage;
            *(if off < 0.0 { &mut lacking } else { &mut surplus }) += off * off;
            if off < -TOLERANCE || lacking > 0.025 * shape.energy || surplus > 0.4 * shape.energy {
                return None;
            }
            gain += coverage * (coverage + 2.0 * off.min(0.1));
        }
        let rise = i32::from(shadow != 0.0);
        let with_shadow = Rect { y: rect.y - rise, height: rect.height + rise, ..rect };
        let merit = (gain - 6.0 * lacking - surplus) * contrast * contrast;
        self.is_on_ground(with_shadow, ground, contrast).then_some(Spot { merit, ..spot })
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

impl Spot<'_> {
    fn tone(&self) -> usize {
        usize::from(self.contrast > 0.0)
    }
}

/// The spots that explain a plane best, each of which stands free of other ink.
pub struct Page<'a> {
    plane: Plane,
    /// For each pixel, the coverage of the dark spots on it, and of the light ones.
    explained: Vec<[f32; 2]>,
    pub spots: Vec<Spot<'a>>,
}

impl<'a> Page<'a> {
    pub fn of(plane: Plane, shapes: &[&'a Shape]) -> Self {
        let mut all = plane.spots(shapes);
        all.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let mut page =
            Self { explained: vec![[0.0; 2]; plane.levels.len()], plane, spots: Vec::new() };
        all.retain(|spot| {
            let shared =
                |(at, coverage): (usize, f32)| page.explained[at][spot.tone()].min(coverage);
            let is_free = page.pixels(spot).map(shared).sum::<f32>() < 0.22 * spot.shape.mass;
            if is_free {
                page.paint(spot, 1.0);
            }
            is_free
        });
        let (kept, dropped): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| page.stands_free(it));
        dropped.iter().for_each(|spot| page.paint(spot, -1.0));
        page.spots = page.without_counters(kept);
        page
    }

    /// What lies inside a better spot, in other colours, is its counter or its shadow.
    fn without_counters(&self, mut best_first: Vec<Spot<'a>>) -> Vec<Spot<'a>> {
        // For each pixel, the contrast of the spot whose rectangle holds it.
        let mut owners = vec![0.0; self.explained.len()];
        best_first.retain(|spot| {
            let is_foreign =
                |&(at, _): &(usize, f32)| owners[at] != 0.0 && spot.contrast / owners[at] < 0.5;
            let is_own = 2 * self.pixels(spot).filter(is_foreign).count() < spot.shape.ink.len();
            let Rect { x, y, width, height } = spot.rect;
            for start in (y..y + height).filter_map(|y| self.plane.index(x, y)).filter(|_| is_own) {
                owners[start..][..width as usize].fill(spot.contrast);
            }
            is_own
        });
        best_first
    }

    fn pixels(&self, spot: &Spot<'a>) -> impl Iterator<Item = (usize, f32)> + use<'a> {
        let (corner, width) =
            (self.plane.index(spot.rect.x, spot.rect.y).unwrap_or(0), self.plane.area.width);
        spot.shape.ink.iter().map(move |it| (corner + (it.y * width + it.x) as usize, it.coverage))
    }

    fn paint(&mut self, spot: &Spot<'a>, sign: f32) {
        self.pixels(spot)
            .for_each(|(at, coverage)| self.explained[at][spot.tone()] += sign * coverage);
    }

    /// The coverage of a pixel in the colours of `spot`, and how much of that no spot explains.
    fn ink(&self, spot: &Spot, x: i32, y: i32) -> [f32; 2] {
        let Some(at) = self.plane.index(x, y) else { return [0.0; 2] };
        let seen = ((f32::from(self.plane.levels[at]) - spot.ground) / spot.contrast).min(1.0);
        [seen, (seen - self.explained[at][spot.tone()] - TOLERANCE).max(0.0)]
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
