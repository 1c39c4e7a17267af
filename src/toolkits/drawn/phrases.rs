//! Joins the glyphs of a page into words, and the words into phrases.

use super::atlas::Reading;
use super::spotting::{Page, Spot};
use crate::base::geometry::Rect;
use std::collections::{BTreeMap, HashMap};

const UNREAD: &str = "\u{fffd}";

/// A glyph on its line.
#[derive(Clone)]
struct Letter<'a> {
    spot: Spot<'a>,
    /// All that its pixels could mean there; never empty.
    readings: Vec<&'a Reading>,
}

impl Letter<'_> {
    fn size(&self) -> i32 {
        self.readings[0].size
    }

    /// Whether it is more than a stroke or a dot, which any drawing has.
    fn is_telling(&self) -> bool {
        let Rect { width, height, .. } = self.spot.rect;
        let is_solid = self.spot.shape.mass >= 0.8 * (width * height) as f32;
        self.readings[0].text.starts_with(char::is_alphanumeric) && width > 2 && !is_solid
    }

    fn is_low_line(&self) -> bool {
        self.spot.rect.height <= 2 && self.readings[0].top <= 0
    }

    /// From where the pen stood after this letter to where it stood for the next.
    fn gap_to(&self, next: &Self) -> i32 {
        let end = self.readings.iter().map(|it| self.spot.rect.x - it.left + it.advance).max();
        let start = next.readings.iter().map(|it| next.spot.rect.x - it.left).min();
        start.unwrap_or(0) - end.unwrap_or(0)
    }
}

#[derive(Debug, Clone)]
struct Glyph {
    /// Each text that it may stand for, the likeliest first.
    texts: Vec<String>,
    rect: Rect,
}

/// Words on one baseline with no wide gap between them.
#[derive(Debug, Clone)]
pub struct Phrase {
    /// A space is a glyph too.
    glyphs: Vec<Glyph>,
    pub baseline: i32,
    /// Whether it has more in it than strokes and dots.
    pub is_text: bool,
}

/// Some or all of a phrase.
#[derive(Debug, Clone, PartialEq)]
pub struct Words {
    pub text: String,
    pub rect: Rect,
    pub is_whole: bool,
}

impl Phrase {
    fn part(&self, range: std::ops::Range<usize>) -> Words {
        let glyphs = &self.glyphs[range];
        Words {
            text: glyphs.iter().map(|it| it.texts[0].as_str()).collect(),
            rect: glyphs.iter().map(|it| it.rect).reduce(Rect::union).unwrap_or_default(),
            is_whole: glyphs.len() == self.glyphs.len(),
        }
    }

    pub fn whole(&self) -> Words {
        self.part(0..self.glyphs.len())
    }

    /// Each of its words, if it has several.
    pub fn words(&self) -> impl Iterator<Item = Words> {
        let mut start = 0;
        let words = self.glyphs.split(|it| it.texts[0] == " ").map(move |word| {
            let first = start;
            start += word.len() + 1;
            self.part(first..first + word.len())
        });
        words.filter(|it| !it.is_whole)
    }

    /// Where `wanted` stands as whole words, which may have brackets, quotes or a stop around them.
    pub fn find(&self, wanted: &str) -> impl Iterator<Item = Words> {
        let is_end = |mut rest: std::slice::Iter<Glyph>, marks: &str, is_back: bool| {
            let mut next = || if is_back { rest.next_back() } else { rest.next() };
            std::iter::from_fn(&mut next)
                .find(|it| !marks.contains(&it.texts[0]) && it.texts[0] != "...")
                .is_none_or(|it| it.texts[0] == " ")
        };
        (0..self.glyphs.len()).filter_map(move |start| {
            let (mut rest, mut end) = (wanted, start);
            while !rest.is_empty() {
                rest = self.glyphs.get(end)?.texts.iter().find_map(|it| rest.strip_prefix(it))?;
                end += 1;
            }
            let stands_alone = end > start
                && is_end(self.glyphs[..start].iter(), "([\"'“‘", true)
                && is_end(self.glyphs[end..].iter(), ")]\"'”’.,:;!?", false);
            stands_alone.then(|| Words { text: wanted.into(), ..self.part(start..end) })
        })
    }
}

/// Each spot's letter, by baseline. Where a shape could stand on several, its neighbours decide.
fn lines<'a>(spots: &[Spot<'a>]) -> BTreeMap<i32, Vec<Letter<'a>>> {
    let mut possible = HashMap::<i32, Vec<&Spot>>::new();
    for spot in spots {
        for reading in &spot.shape.readings {
            possible.entry(spot.rect.y + reading.top).or_default().push(spot);
        }
    }
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for &spot in spots {
        let support = |reading: &&Reading| {
            let is_near = |it: &&&Spot| {
                it.rect != spot.rect && (it.rect.x - spot.rect.x).abs() <= 2 * reading.size
            };
            let near = possible[&(spot.rect.y + reading.top)].iter().filter(is_near);
            (near.map(|it| it.shape.mass as i32).max(), reading.text.is_ascii())
        };
        let Some(best) = spot.shape.readings.iter().max_by_key(support) else { continue };
        let mut readings: Vec<_> =
            spot.shape.readings.iter().filter(|it| it.top == best.top).collect();
        readings.sort_by_key(|it| {
            (!it.text.is_ascii(), !it.text.starts_with(char::is_alphanumeric), &it.text)
        });
        lines.entry(spot.rect.y + best.top).or_default().push(Letter { spot, readings });
    }
    lines
}

/// An underline looks like a row of underscores, but lies under letters.
fn drop_underlines(line: &mut Vec<Letter>) {
    let (low, letters): (Vec<_>, Vec<_>) = line.iter().partition(|it| it.is_low_line());
    let runs = low.chunk_by(|a, b| b.spot.rect.x <= a.spot.rect.right() + 1);
    let spans = runs.map(|run| run[0].spot.rect.x..run[run.len() - 1].spot.rect.right());
    let under: Vec<_> = spans
        .filter(|span| letters.iter().any(|it| span.contains(&it.spot.rect.centre().x)))
        .collect();
    line.retain(|it| !it.is_low_line() || !under.iter().any(|span| span.contains(&it.spot.rect.x)));
}

fn phrase(page: &Page, baseline: i32, letters: &[Letter]) -> Phrase {
    let mut glyphs = Vec::new();
    let is_in_word = |a: &Letter, b: &Letter| 5 * a.gap_to(b) < a.size().min(b.size()).max(10);
    for word in letters.chunk_by(is_in_word) {
        let (first, last) = (&word[0], &word[word.len() - 1]);
        let mark = |text: &str, rect| Glyph { texts: vec![text.into()], rect };
        let unread = |letter: &Letter, is_before: bool| {
            // Just past where the pen started or stopped.
            let (rect, reading) = (letter.spot.rect, letter.readings[0]);
            let bearing =
                if is_before { reading.left } else { reading.advance - reading.left - rect.width };
            let (width, height) = (bearing.max(0) + (reading.size / 6).max(2), reading.size / 2);
            let x = if is_before { rect.x - width } else { rect.right() };
            page.has_unread_ink(&letter.spot, Rect::new(x, baseline - height, width, height))
                .then(|| mark(UNREAD, rect))
        };
        let [before, after] = [unread(first, true), unread(last, false)];
        // Strokes amid other ink are part of a drawing.
        if (before.is_some() || after.is_some())
            && !word.iter().any(Letter::is_telling)
            && letters.len() > word.len()
        {
            continue;
        }
        glyphs.extend((!glyphs.is_empty()).then(|| mark(" ", first.spot.rect)));
        glyphs.extend(before);
        let is_lower_case =
            word.iter().skip(1).any(|it| it.readings[0].text.starts_with(char::is_lowercase));
        for (index, letter) in word.iter().enumerate() {
            let mut texts: Vec<_> = letter.readings.iter().map(|it| it.text.clone()).collect();
            // An I and an l may be the same pixels.
            texts.sort_by_key(|it| !(is_lower_case && index > 0 && it == "l"));
            glyphs.push(Glyph { texts, rect: letter.spot.rect });
        }
        glyphs.extend(after);
    }
    Phrase { glyphs, baseline, is_text: letters.iter().any(Letter::is_telling) }
}

/// The gap that ends a phrase, in tenths of the font's size.
pub const WIDE_GAP: i32 = 9;
/// The widest that a space in wanted words may be: a few spaces of a terminal.
pub const WIDEST_SPACE: i32 = 25;

/// From the top down, and from left to right.
pub fn phrases(page: &Page, gap: i32) -> Vec<Phrase> {
    let mut all = Vec::new();
    for (baseline, mut line) in lines(&page.spots) {
        line.sort_by_key(|it| 2 * it.spot.rect.x + it.spot.rect.width);
        drop_underlines(&mut line);
        let runs = line.chunk_by(|a, b| 10 * a.gap_to(b) < gap * a.size().max(b.size()));
        all.extend(runs.map(|letters| phrase(page, baseline, letters)));
    }
    all
}
