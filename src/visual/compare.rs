//! Which pixels of two pictures differ, and whether that is allowed.

use super::Picture;
use super::png::encode_stencil;
use crate::base::geometry::{Point, Rect};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How far a picture may stray. The default is exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// So many pixels may differ.
    pub pixels: u64,
    /// A pixel whose red, green and blue are each within this distance does not differ.
    pub colour_distance: u8,
    /// The least structural similarity, from 0 to 1. If `pixels` is set too, both must hold.
    pub similarity: Option<f64>,
}

/// How one checkpoint is compared.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// Areas of the picture that are not compared.
    pub masks: Vec<Rect>,
    pub tolerance: Tolerance,
}

impl Rules {
    pub fn is_exact(&self) -> bool {
        *self == Self::default()
    }

    /// Whether no pixel of `area` is left to compare. If any is, then so is one at a corner that
    /// the edges of the area and of the masks make.
    pub fn mask_all(&self, area: Rect) -> bool {
        let columns = || self.masks.iter().map(|mask| mask.right()).chain([area.x]);
        let rows = self.masks.iter().map(|mask| mask.bottom()).chain([area.y]);
        let corners = rows.flat_map(|y| columns().map(move |x| Point::new(x, y)));
        corners
            .filter(|&corner| area.contains(corner))
            .all(|corner| self.masks.iter().any(|mask| mask.contains(corner)))
    }

    pub fn allow(&self, old: &Picture, new: &Picture) -> bool {
        if old.size() != new.size() {
            return false;
        }
        let count = Difference::between(old, new, self).count;
        let Tolerance { pixels, similarity, .. } = self.tolerance;
        match similarity {
            Some(least) if count > 0 => {
                (pixels == 0 || count <= pixels) && self.similarity(old, new) >= least
            }
            _ => count <= pixels,
        }
    }

    /// The structural similarity of two pictures of one size, outside the masks.
    pub fn similarity(&self, old: &Picture, new: &Picture) -> f64 {
        let mut new = new.clone();
        for mask in self.masks.iter().filter_map(|mask| mask.intersection(old.bounds())) {
            new.paste(&old.crop(mask), mask.x, mask.y);
        }
        let rgb =
            |from: &Picture| image::RgbImage::from_raw(from.width, from.height, from.to_rgb());
        let algorithm = image_compare::Algorithm::MSSIMSimple;
        rgb(old)
            .zip(rgb(&new))
            .and_then(|(a, b)| image_compare::rgb_similarity_structure(&algorithm, &a, &b).ok())
            .map_or(0.0, |similarity| similarity.score)
    }
}

/// The most by which any channel differs.
pub(super) fn distance(old: u32, new: u32) -> u8 {
    let channels = old.to_be_bytes().into_iter().zip(new.to_be_bytes());
    channels.fold(0, |most, (old, new)| most.max(old.abs_diff(new)))
}

/// The pixels that differ. With two sizes, each pixel that only one picture has differs too.
#[derive(Debug, Clone, Default)]
pub struct Difference {
    pub count: u64,
    /// Stretches one pixel high, top to bottom and left to right.
    pub spans: Vec<Rect>,
}

impl Difference {
    pub fn between(old: &Picture, new: &Picture, rules: &Rules) -> Self {
        let mut difference = Self::default();
        for y in 0..old.height.max(new.height) {
            let [old, new] = [old, new].map(|from| if y < from.height { from.row(y) } else { &[] });
            difference.add_row(y as i32, old, new, rules);
        }
        difference
    }

    /// Reads back what [`Self::to_png`] wrote.
    pub fn from_overlay(overlay: &Picture) -> Self {
        let mut difference = Self::default();
        for (y, row) in (0..).zip(overlay.rows()) {
            let mut x = 0;
            for (colour, length) in super::runs(row) {
                if colour >> 24 == 0 {
                    difference.add(Rect::new(x, y, length as i32, 1));
                }
                x += length as i32;
            }
        }
        difference
    }

    /// Compares one more row, below those so far.
    pub fn add_row(&mut self, y: i32, old: &[u32], new: &[u32], rules: &Rules) {
        const BLOCK: usize = 64;
        if old == new {
            return;
        }
        let blocks = old.chunks(BLOCK).zip(new.chunks(BLOCK)).zip((0..).step_by(BLOCK));
        for ((old, new), left) in blocks.filter(|((old, new), _)| old != new) {
            // One bit for each pixel that differs, the leftmost lowest.
            let pairs = old.iter().zip(new).rev();
            let mut bits = match rules.tolerance.colour_distance {
                0 => pairs.fold(0, |bits, (old, new)| bits << 1 | u64::from(old != new)),
                most => pairs
                    .fold(0, |bits, (&old, &new)| bits << 1 | u64::from(distance(old, new) > most)),
            };
            let stretch = |start: u32, length: u32| (u64::MAX >> (64 - length)) << start;
            let block = Rect::new(left, y, BLOCK as i32, 1);
            for masked in rules.masks.iter().filter_map(|mask| mask.intersection(block)) {
                bits &= !stretch((masked.x - left) as u32, masked.width as u32);
            }
            while bits != 0 {
                let start = bits.trailing_zeros();
                let length = (bits >> start).trailing_ones();
                self.add(Rect::new(left + start as i32, y, length as i32, 1));
                bits &= !stretch(start, length);
            }
        }
        let overhang = old.len().abs_diff(new.len());
        if overhang > 0 {
            self.add(Rect::new(old.len().min(new.len()) as i32, y, overhang as i32, 1));
        }
    }

    fn add(&mut self, span: Rect) {
        self.count += span.width as u64;
        match self.spans.last_mut() {
            Some(last) if last.y == span.y && last.right() == span.x => last.width += span.width,
            _ => self.spans.push(span),
        }
    }

    pub fn points(&self) -> impl Iterator<Item = (i32, i32)> {
        self.spans.iter().flat_map(|span| (span.x..span.right()).map(|x| (x, span.y)))
    }

    pub fn bounds(&self) -> Rect {
        self.spans.iter().copied().reduce(Rect::union).unwrap_or_default()
    }

    pub fn touches(&self, area: Rect) -> bool {
        let first = self.spans.partition_point(|span| span.y < area.y);
        let mut beside = self.spans[first..].iter().take_while(|span| span.y < area.bottom());
        beside.any(|span| span.intersection(area).is_some())
    }

    /// A rectangle round each cluster of differing pixels, from the top.
    pub fn regions(&self) -> Vec<Rect> {
        const CELL: i32 = 12;
        let mut cells = BTreeMap::new();
        for &span in &self.spans {
            for column in span.x / CELL..=(span.right() - 1) / CELL {
                let cell = cells.entry((span.y / CELL, column));
                cell.and_modify(|area: &mut Rect| *area = area.union(span)).or_insert(span);
            }
        }
        let mut regions = Vec::new();
        while let Some((first, mut region)) = cells.pop_first() {
            let mut edge = vec![first];
            while let Some((row, column)) = edge.pop() {
                for next in (0..9).map(|n| (row + n / 3 - 1, column + n % 3 - 1)) {
                    if let Some(area) = cells.remove(&next) {
                        region = region.union(area);
                        edge.push(next);
                    }
                }
            }
            regions.push(region);
        }
        regions
    }

    /// A transparent PNG that holds every differing pixel, in `colour`.
    pub fn to_png(&self, size: (u32, u32), colour: u32) -> std::io::Result<Vec<u8>> {
        let stride = size.0.div_ceil(8) as usize;
        let mut bits = vec![0; stride * size.1 as usize];
        for (x, y) in self.points() {
            bits[y as usize * stride + x as usize / 8] |= 0x80 >> (x % 8);
        }
        encode_stencil(size, &bits, colour)
    }

    /// Such as `1 pixel differs, in 1x1+7+9`.
    pub fn describe(&self, old: (u32, u32), new: (u32, u32)) -> String {
        match self.count {
            _ if old != new => {
                format!("the size was {}x{} and is now {}x{}", old.0, old.1, new.0, new.1)
            }
            1 => format!("1 pixel differs, in {}", self.bounds()),
            count => format!("{count} pixels differ, in {}", self.bounds()),
        }
    }
}
