//! The filmstrip: the screen after every step, kept in a bounded buffer and written on a failure.
//!
//! Passing tests pay for it too, so a step costs only the run-length coding of its changed rows.

use crate::base::geometry::Rect;
use crate::results::Place;
use crate::visual::{Album, Difference, Picture, Rules, runs};
use serde::Serialize;
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::Range;

const MAX_BYTES: usize = 16 << 20;
const MAX_FRAMES: usize = 1000;

struct Frame {
    place: Place,
    /// A colour in the low 24 bits of each, and above it how often it repeats.
    words: Vec<u32>,
    /// Each changed row, and where its words are. Equal neighbours share theirs.
    rows: Vec<(u32, Range<usize>)>,
    failed: bool,
}

impl Frame {
    fn bytes(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.rows)
    }

    fn rows(&self) -> impl Iterator<Item = (u32, &[u32])> {
        self.rows.iter().map(|(y, words)| (*y, &self.words[words.clone()]))
    }
}

#[derive(Default)]
pub struct Film {
    screen: (u32, u32),
    /// The screen before the first frame that is still held.
    base: BTreeMap<u32, Vec<u32>>,
    /// Where a frame is put together, so that it is allocated once and at its size.
    words: Vec<u32>,
    frames: VecDeque<Frame>,
    bytes: usize,
    dropped_before: usize,
    dropped_after: usize,
    /// The next frame is of a checkpoint that failed.
    failing: bool,
    /// The number of the first such frame.
    first_failure: Option<usize>,
}

/// A frame as the report reads it.
#[derive(Serialize)]
struct Still<'a> {
    place: &'a Place,
    failed: bool,
    /// Where `film/<index>.png` goes on the frame before; nothing if the screen stayed the same.
    patch: Option<Rect>,
}

impl Film {
    /// Marks the step under way as failed. The steps before the first failure matter most.
    pub fn keep_from_here(&mut self) {
        self.failing = true;
        self.first_failure.get_or_insert(self.dropped_before + self.frames.len());
    }

    pub fn add<'a>(
        &mut self,
        place: &Place,
        screen: (u32, u32),
        changed_rows: impl IntoIterator<Item = (u32, &'a [u32])>,
    ) {
        if self.dropped_after > 0 {
            self.dropped_after += 1;
            return;
        }
        self.screen = screen;
        let failed = std::mem::take(&mut self.failing);
        let (mut above, mut start, mut rows): (&[u32], _, _) = (&[], 0, Vec::new());
        self.words.clear();
        for (y, row) in changed_rows {
            if row != above {
                (above, start) = (row, self.words.len());
                pack(row, &mut self.words);
            }
            rows.push((y, start..self.words.len()));
        }
        rows.shrink_to_fit();
        let frame = Frame { place: place.clone(), words: self.words.clone(), rows, failed };
        self.bytes += frame.bytes();
        self.frames.push_back(frame);
        while self.frames.len() > 1 && (self.bytes > MAX_BYTES || self.frames.len() > MAX_FRAMES) {
            let middle = self.dropped_before + self.frames.len() / 2;
            if self.first_failure.is_some_and(|failure| failure < middle) {
                self.frames.pop_back();
                self.dropped_after = 1;
                break;
            }
            if let Some(oldest) = self.frames.pop_front() {
                self.bytes -= oldest.bytes();
                for (y, words) in oldest.rows() {
                    words.clone_into(self.base.entry(y).or_default());
                }
                self.dropped_before += 1;
            }
        }
    }

    /// Writes `film.js`, since a page opened from a file can load a script but not JSON. Says
    /// whether there was anything to write.
    pub fn write(&self, album: &Album) -> io::Result<bool> {
        let mut screen = Picture::filled(self.screen.0, self.screen.1, 0);
        if screen.pixels.is_empty() {
            return Ok(false);
        }
        let mut row = Vec::new();
        let mut paint = |screen: &mut Picture, y: u32, packed: &[u32], changed: &mut Difference| {
            if y < screen.height {
                unpack(packed, &mut row);
                row.resize(screen.width as usize, 0);
                changed.add_row(y as i32, screen.row(y), &row, &Rules::default());
                screen.row_mut(y).copy_from_slice(&row);
            }
        };
        for (&y, packed) in &self.base {
            paint(&mut screen, y, packed, &mut Difference::default());
        }
        let (mut stills, mut focus) = (Vec::new(), None::<Rect>);
        for (index, frame) in self.frames.iter().enumerate() {
            let mut changed = Difference::default();
            for (y, packed) in frame.rows() {
                paint(&mut screen, y, packed, &mut changed);
            }
            let area = if index == 0 { screen.bounds() } else { changed.bounds() };
            let busy = if index == 0 { content(&screen) } else { area };
            if !busy.is_empty() {
                focus = Some(focus.map_or(busy, |focus| focus.union(busy)));
            }
            let patch = (!area.is_empty()).then_some(area);
            if patch.is_some() {
                album.add(&format!("film/{index}.png"), &screen.crop(area).to_png()?)?;
            }
            stills.push(Still { place: &frame.place, failed: frame.failed, patch });
        }
        let film = serde_json::json!({
            "focus": focus.unwrap_or(screen.bounds()),
            "before": self.dropped_before,
            "after": self.dropped_after,
            "frames": stills,
        });
        album.add("film.js", format!("xqaFilm({film});\n").as_bytes())?;
        Ok(true)
    }
}

/// The part of the screen that is not bare, taking its last pixel for the root's colour.
fn content(screen: &Picture) -> Rect {
    let bare = vec![screen.pixels[screen.pixels.len() - 1]; screen.width as usize];
    let mut covered = Difference::default();
    for (y, row) in (0..).zip(screen.rows()) {
        covered.add_row(y, &bare, row, &Rules::default());
    }
    covered.bounds()
}

fn pack(row: &[u32], words: &mut Vec<u32>) {
    for (colour, mut length) in runs(row) {
        while length > 0 {
            let part = length.min(256);
            words.push(colour & 0xff_ffff | (part as u32 - 1) << 24);
            length -= part;
        }
    }
}

fn unpack(words: &[u32], row: &mut Vec<u32>) {
    row.clear();
    for word in words {
        row.resize(row.len() + (word >> 24) as usize + 1, word & 0xff_ffff);
    }
}
