//! Reads a picture with an atlas: all of an area, or only around where some words might be.

use super::atlas::{Atlas, Shape};
use super::phrases::{Phrase, WIDE_GAP, WIDEST_SPACE, Words, phrases};
use super::spotting::{Page, Plane, Spot};
use crate::base::geometry::Rect;
use crate::visual::Picture;

impl Atlas {
    pub fn read(&self, picture: &Picture, area: Rect) -> Vec<Phrase> {
        phrases(&self.page(picture, area), WIDE_GAP)
    }

    fn page(&self, picture: &Picture, area: Rect) -> Page<'_> {
        Page::of(Plane::of(picture, area), &Vec::from_iter(&self.shapes))
    }

    /// Looks for a few of the letters, and reads only where they share a line.
    pub fn find(&self, picture: &Picture, area: Rect, wanted: &str) -> Vec<Words> {
        let letters = Self::telling_letters(wanted);
        let has_letter =
            |shape: &Shape, letter: char| shape.readings.iter().any(|it| it.text.contains(letter));
        let shapes =
            self.shapes.iter().filter(|shape| letters.iter().any(|&it| has_letter(shape, it)));
        let spots = Plane::of(picture, area).spots(&shapes.collect::<Vec<_>>());
        let length = wanted.chars().count() as i32;
        let mut found: Vec<Words> = Vec::new();
        for seed in spots.iter().filter(|it| has_letter(it.shape, letters[0])) {
            let size = seed.shape.readings.iter().map(|it| it.size).max().unwrap_or(0);
            let is_in_line = |other: &&Spot| {
                let baselines = |it: &Spot| {
                    Vec::from_iter(it.shape.readings.iter().map(|reading| it.rect.y + reading.top))
                };
                (other.rect.y - seed.rect.y).abs() <= size
                    && (other.rect.x - seed.rect.x).abs() <= length * size
                    && baselines(other).iter().any(|it| baselines(seed).contains(it))
            };
            let has_all = || {
                letters.iter().all(|&letter| {
                    spots.iter().filter(is_in_line).any(|it| has_letter(it.shape, letter))
                })
            };
            let holds_seed = |it: &Words| it.rect.contains(seed.rect.centre());
            if found.iter().any(holds_seed) || !has_all() {
                continue;
            }
            // Wide enough to show what stands on either side of the words.
            let before = wanted.chars().rev().skip_while(|&it| it != letters[0]).count() as i32;
            let after = wanted.chars().skip_while(|&it| it != letters[0]).count() as i32;
            let [before, after] = [before + 2, after + 3].map(|count| count * size);
            let around = Rect::new(
                seed.rect.x - before,
                seed.rect.centre().y - size,
                before + after,
                2 * size,
            );
            let page = self.page(picture, around);
            let mut read = [WIDE_GAP, WIDEST_SPACE].into_iter().flat_map(|gap| phrases(&page, gap));
            found.extend(read.find_map(|phrase| phrase.find(wanted).find(holds_seed)));
        }
        found.sort_by_key(|it| (it.rect.bottom(), it.rect.x));
        found
    }

    /// Up to four letters of `wanted`, first those that are rare in text and no mere strokes.
    fn telling_letters(wanted: &str) -> Vec<char> {
        const COMMON_FIRST: &str = ".,:;'-_|!1Ilijtfreoansc";
        let mut letters: Vec<_> = wanted.chars().filter(|it| *it != ' ').collect();
        letters.sort_by_key(|&it| {
            (std::cmp::Reverse(COMMON_FIRST.find(it).unwrap_or(99)), it.is_lowercase(), it)
        });
        letters.dedup();
        letters.truncate(4);
        letters
    }
}

#[cfg(test)]
mod tests {
    use super::super::glyph_log::Header;
    use super::*;

    const FONT: [(char, [&str; 7]); 5] = [
        ('R', ["####.", "#...#", "#...#", "####.", "#.#..", "#..#.", "#...#"]),
        ('P', ["####.", "#...#", "#...#", "####.", "#....", "#....", "#...."]),
        ('1', ["..#..", ".##..", "#.#..", "..#..", "..#..", "..#..", "#####"]),
        ('2', [".###.", "#...#", "....#", "..##.", ".#...", "#....", "#####"]),
        ('3', ["#####", "....#", "...#.", "..##.", "....#", "#...#", ".###."]),
    ];

    fn atlas(without: char) -> Atlas {
        let mut atlas = Atlas::default();
        for (letter, rows) in FONT.into_iter().filter(|it| it.0 != without) {
            let pixels: Vec<_> =
                rows.concat().bytes().map(|it| if it == b'#' { 255 } else { 0 }).collect();
            let letters = [letter.into(), 0, 0];
            atlas.add(
                Header { width: 5, height: 7, left: 0, top: 7, advance: 6, size: 10, letters },
                &pixels,
            );
        }
        atlas
    }

    fn drawn(text: &str, [ink, ground]: [u32; 2]) -> Picture {
        let mut picture = Picture::filled(140, 20, ground);
        for (index, letter) in text.chars().enumerate() {
            let rows =
                FONT.iter().find(|it| it.0 == letter).map(|it| it.1.concat()).unwrap_or_default();
            for (at, _) in rows.match_indices('#') {
                picture
                    .fill(Rect::new((4 + 6 * index + at % 5) as i32, 5 + at as i32 / 5, 1, 1), ink);
            }
        }
        picture
    }

    fn places(atlas: &Atlas, picture: &Picture, wanted: &str) -> Vec<(i32, bool)> {
        let found = atlas.find(picture, picture.bounds(), wanted);
        found.iter().map(|it| ((it.rect.x - 4) / 6, it.is_whole)).collect()
    }

    #[test]
    fn any_text_is_read_in_any_colours_and_found_only_as_whole_words() {
        let cases =
            ("[RP123]{1,4}( [RP123]{1,4}){0,3}", 0u32..0x70, 0x98u32..0x100, proptest::bool::ANY);
        let (mut runner, atlas) = (proptest::test_runner::TestRunner::deterministic(), atlas(' '));
        let outcome = runner.run(&cases, |(text, dark, light, is_reversed)| {
            let colours = if is_reversed { [light, dark] } else { [dark, light] };
            let picture = drawn(&text, colours.map(|grey| grey * 0x01_0101));
            let read = atlas.read(&picture, picture.bounds());
            assert_eq!(Vec::from_iter(read.iter().map(|it| it.whole().text)), [text.as_str()]);
            for wanted in ["R", "P1", "12", "3", text.split(' ').next().unwrap()] {
                let count = text.split(' ').filter(|word| *word == wanted).count();
                assert_eq!(places(&atlas, &picture, wanted).len(), count, "{wanted} in {text}");
            }
            Ok(())
        });
        outcome.unwrap();
    }

    #[test]
    fn a_wide_gap_ends_a_phrase() {
        let picture = drawn("R12   R12 P3", [0, 0xff_ffff]);
        assert_eq!(places(&atlas(' '), &picture, "R12"), [(0, true), (6, false)]);
        assert_eq!(places(&atlas(' '), &picture, "R12 R12"), [(0, false)]);
    }

    #[test]
    fn an_underline_and_a_caret_are_looked_past() {
        let mut picture = drawn("R12", [0, 0xff_ffff]);
        picture.fill(Rect::new(3, 12, 7, 1), 0);
        picture.fill(Rect::new(21, 3, 1, 12), 0);
        assert_eq!(places(&atlas(' '), &picture, "R12"), [(0, true)]);
    }

    #[test]
    fn an_unknown_letter_is_not_overlooked_or_taken_for_a_part_of_it() {
        assert_eq!(places(&atlas('3'), &drawn("R123", [0, 0xff_ffff]), "R12"), []);
        assert_eq!(places(&atlas('R'), &drawn("R12", [0, 0xff_ffff]), "P12"), []);
    }
}
