//! What would mend a test whose plays differ, and why a baseline of 0.2.0 may fail.

use super::steady::{Lines, named_folder_pattern};
use super::{Judge, Seen};
use crate::base::geometry::Rect;
use crate::model::{Widget, quote};
use crate::results::{Advice, Remedy};
use crate::visual::{Difference, Side};
use regex::bytes::Regex;

/// More lines than these are no use to paste into a script.
const MAX_REMEDIES: usize = 5;
/// Room around differing pixels, for the plays that were not seen.
const MARGIN: i32 = 4;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Why a text would be `old` in one play and `new` in another.
fn likely_cause(old: &[u8], new: &[u8]) -> &'static str {
    let kinds = [
        (r"0x[0-9a-fA-F]{5,}", "it shows an address in memory"),
        (r"\d+:\d\d(:\d\d)?([.,]\d+)?|\d{10,}", "it shows the real time"),
        (r"[\d.]+ ?([mµun]?s|sec|seconds)\b", "it shows how long something took"),
        (r"/(tmp|dev/shm|proc)/\S+", "it shows a temporary name"),
    ];
    let accounts_for_it = |pattern: &str| {
        let kind = regex(pattern);
        kind.replace_all(old, b"") == kind.replace_all(new, b"")
    };
    let found = kinds.into_iter().find(|(pattern, _)| accounts_for_it(pattern));
    found.map_or("it shows a random value, or one from outside the test", |(_, cause)| cause)
}

/// A pattern for both lines: their common words, and anything in the place of the others.
fn common_pattern(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|line| Vec::from_iter(line.trim_end_matches('\n').split(' ')));
    let literal = |word: &str| match word.contains(|it: char| it.is_ascii_digit()) {
        true => r"\S+".into(),
        false => regex::escape(word).replace("<pid>", r"\d+").replace("<cr>", ""),
    };
    let words: Vec<String> = if old.len() == new.len() {
        old.iter().zip(&new).map(|(a, b)| if a == b { literal(a) } else { r"\S*".into() }).collect()
    } else {
        let shared = old.iter().zip(&new).take_while(|(a, b)| a == b);
        shared.map(|(word, _)| literal(word)).chain([".*".into()]).collect()
    };
    format!("^{}$", words.join(" "))
}

pub fn for_output(removed: &Lines, added: &Lines) -> Vec<Advice> {
    let sorted =
        |lines: &Lines| Vec::from_iter(std::collections::BTreeSet::from_iter(lines.clone()));
    let is_reordered = sorted(removed) == sorted(added);
    let is_paired = removed.len() == added.len() && !is_reordered;
    let pairs: Vec<_> = match is_paired {
        true => removed.iter().zip(added).collect(),
        false => removed.iter().chain(added).map(|line| (line, line)).collect(),
    };
    let advise = |(old, new): (&Vec<u8>, &Vec<u8>)| {
        let cause = match (is_paired, is_reordered) {
            (true, _) => likely_cause(old, new),
            (_, true) => "threads or processes race to print",
            _ => "a line is printed only in some plays",
        };
        let pattern = common_pattern(&String::from_utf8_lossy(old), &String::from_utf8_lossy(new));
        // A pattern with no word of its own would leave out more than these lines.
        let has_word = pattern.replace(r"\S", "").contains(char::is_alphabetic);
        let line =
            has_word.then(|| Remedy::Line(format!("Set ignore {}", quoted_pattern(&pattern))));
        Advice { cause: format!("the output: {cause}"), remedy: line }
    };
    pairs.into_iter().take(MAX_REMEDIES).map(advise).collect()
}

fn quoted_pattern(pattern: &str) -> String {
    if pattern.contains('\'') { quote(pattern) } else { format!("'{pattern}'") }
}

/// The innermost widget that holds all of `area`.
fn holder(tree: Option<&Widget>, area: Rect) -> Option<&Widget> {
    tree?.walk().filter(|widget| widget.rect.intersection(area) == Some(area)).last()
}

pub fn for_picture(seen: &Seen, old: &Side, new: &Side, difference: &Difference) -> Vec<Advice> {
    let about = |cause: &str| format!("picture {}: {cause}", seen.checkpoint.name);
    if old.picture.size() != new.picture.size() {
        let cause = about("its size varies, which no mask mends; picture a part of fixed size");
        return vec![Advice { cause, remedy: None }];
    }
    let mut regions = difference.regions();
    if regions.len() > MAX_REMEDIES {
        regions = vec![difference.bounds()];
    }
    let advise = |region: Rect| {
        let [was, is] = [old, new].map(|side| holder(side.tree.as_ref(), region));
        let retitled = was.zip(is).filter(|(was, is)| was.text() != is.text());
        let around = region.inset(-MARGIN);
        let (cause, area) = match retitled {
            Some((was, is)) => {
                (likely_cause(was.text().as_bytes(), is.text().as_bytes()), was.rect.union(is.rect))
            }
            None => {
                ("it shows random or outside data, or is taken while the program draws", around)
            }
        };
        let area = area.intersection(new.picture.bounds()).unwrap_or(region);
        let remedy = (area != new.picture.bounds()).then(|| Remedy::Mask {
            area: area.moved(seen.origin.x, seen.origin.y),
            before: seen.place.clone(),
        });
        Advice { cause: about(cause), remedy }
    };
    regions.into_iter().map(advise).collect()
}

impl Judge {
    /// Notes it if texts that changed show what 0.2.0 left to the machine and to the test's name.
    pub(super) fn explain_by_age<'a>(&mut self, texts: impl Iterator<Item = (&'a [u8], &'a [u8])>) {
        if self.album.vis.as_ref().is_none_or(|vis| vis.manifest.timing > 1) {
            return;
        }
        let folder = regex(&named_folder_pattern());
        let display = regex(r"(^|[^\d:]):\d+(\.0)?($|[^\d:])");
        for (old, new) in texts.filter(|(old, new)| old != new).take(1000) {
            let shown = if folder.is_match(old) {
                "the folder that xqa 0.2.0 named after the test"
            } else if display.replace_all(old, b"$1$3") == display.replace_all(new, b"$1$3") {
                "the number of the display on which xqa 0.2.0 recorded it"
            } else {
                continue;
            };
            self.notes.push(format!(
                "the baseline shows {shown}; that is now the same in every play, so accept it once"
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_named_only_if_it_is_all_that_differs() {
        assert!(likely_cause(b"at 0x55aa01 ok", b"at 0x55bb02 ok").contains("address"));
        assert!(likely_cause(b"took 1.5 ms", b"took 20 ms").contains("how long"));
        assert!(likely_cause(b"10:00 drew 4", b"10:00 drew 5").contains("random"));
    }

    #[test]
    fn a_pattern_fits_both_lines_and_no_unrelated_one() {
        for (old, new) in [("(a) seed 12 ok\n", "(a) seed 345 ok\n"), ("x: a b", "x: c")] {
            let pattern = regex(&common_pattern(old, new));
            assert!([old, new].iter().all(|line| pattern.is_match(line.trim_end().as_bytes())));
            assert!(!pattern.is_match(b"(a) seed 12 failed"));
        }
    }
}
