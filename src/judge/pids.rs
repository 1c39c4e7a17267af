//! `<pid>` in a `.prt`: where it is written, and what it matches.

use std::collections::{HashMap, HashSet};

pub const PID: &[u8] = b"<pid>";

/// The numbers that the machine chose for one play.
#[derive(Default)]
pub struct Ids {
    pids: HashSet<Vec<u8>>,
    port: Option<Vec<u8>>,
}

/// A line as its numbers, its `<pid>`s and the text between them.
fn pieces(mut line: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while !line.is_empty() {
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let starts_number = |&at: &usize| line[at].is_ascii_digit() || line[at..].starts_with(PID);
        let length = match digits {
            0 if line.starts_with(PID) => PID.len(),
            0 => (1..line.len()).find(starts_number).unwrap_or(line.len()),
            digits => digits,
        };
        pieces.extend(line.split_off(..length));
    }
    pieces
}

/// What lines share that differ only in their numbers.
pub fn skeleton(line: &[u8]) -> Vec<u8> {
    let is_number = |piece: &[u8]| piece == PID || piece[0].is_ascii_digit();
    let blanked =
        pieces(line).into_iter().flat_map(|piece| if is_number(piece) { b"0" } else { piece });
    blanked.copied().collect()
}

/// Whether the number after `before` can only be a process id, given that it equals one.
fn is_unmistakable(before: &[u8], number: &[u8], after: &[u8]) -> bool {
    let label = before.to_ascii_lowercase();
    let label = label.trim_ascii_end();
    let label = label.strip_suffix(b"=").or(label.strip_suffix(b":")).unwrap_or(label);
    let is_labelled = label.ends_with(b"pid") || label.ends_with(b"process");
    // GLib's and valgrind's messages.
    let is_framed = before.ends_with(b":") && after.starts_with(b"): ")
        || before.ends_with(b"==") && after.starts_with(b"==");
    let joins_numbers = |text: &[u8]| matches!(text, b"." | b"," | b":" | b"-");
    let is_long = number.len() >= 5 && !joins_numbers(before) && !joins_numbers(after);
    is_labelled || is_framed || is_long
}

impl Ids {
    pub fn new(pids: &[i32], port: Option<u16>) -> Self {
        let pids = pids.iter().map(|pid| pid.to_string().into_bytes()).collect();
        Self { pids, port: port.map(|port| port.to_string().into_bytes()) }
    }

    fn is_port(&self, piece: &[u8]) -> bool {
        self.port.as_deref() == Some(piece)
    }

    fn has(&self, piece: &[u8]) -> bool {
        self.pids.contains(piece) || self.is_port(piece)
    }

    pub fn matches(&self, stored: &[u8], line: &[u8]) -> bool {
        stored == line || {
            let (stored, line) = (pieces(stored), pieces(line));
            let fits = |(old, new): (&&[u8], &&[u8])| old == new || *old == PID && self.has(new);
            stored.len() == line.len() && stored.iter().zip(&line).all(fits)
        }
    }

    /// `line`, with `<pid>` where it and `other`, a play with `other_ids`, each have their own id.
    pub fn join(&self, line: &[u8], other: &[u8], other_ids: &Self) -> Vec<u8> {
        let others = pieces(other);
        let joined = pieces(line).into_iter().enumerate().flat_map(|(at, piece)| {
            let varies = |other: &&[u8]| *other != piece && other_ids.has(other);
            let is_id =
                self.is_port(piece) || self.has(piece) && others.get(at).is_some_and(varies);
            if is_id { PID } else { piece }
        });
        joined.copied().collect()
    }

    /// The lines of a play as they would be stored over `recorded`. One that a recorded line
    /// matches is that line.
    pub fn generalise(&self, lines: &[Vec<u8>], recorded: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let known = std::cell::LazyCell::new(|| recorded.iter().collect::<HashSet<_>>());
        let kin = std::cell::LazyCell::new(|| {
            let mut kin = HashMap::<_, Vec<&[u8]>>::new();
            recorded.iter().for_each(|line| kin.entry(skeleton(line)).or_default().push(line));
            kin
        });
        let generalise = |(index, line): (usize, &Vec<u8>)| {
            if let Some(stored) = recorded.get(index).filter(|it| self.matches(it, line)) {
                return stored.clone();
            }
            let own = pieces(line);
            if !own.iter().any(|piece| self.has(piece)) || known.contains(line) {
                return line.clone();
            }
            let kin = kin.get(&skeleton(line)).map_or(&[][..], Vec::as_slice);
            if let Some(stored) = kin.iter().find(|stored| self.matches(stored, line)) {
                return stored.to_vec();
            }
            let model = kin.first().map(|stored| pieces(stored));
            let beside = |at: usize| own.get(at).copied().unwrap_or_default();
            let is_id = |at: usize| match &model {
                _ if self.is_port(own[at]) => true,
                _ if !self.has(own[at]) => false,
                Some(model) => model.get(at) == Some(&PID),
                None => is_unmistakable(beside(at.wrapping_sub(1)), own[at], beside(at + 1)),
            };
            (0..own.len()).flat_map(|at| if is_id(at) { PID } else { own[at] }).copied().collect()
        };
        lines.iter().enumerate().map(generalise).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn stored(line: &str, recorded: &[&str]) -> String {
        let recorded: Vec<_> = recorded.iter().map(|it| it.as_bytes().to_vec()).collect();
        let lines = Ids::new(&[7, 600, 54321], None).generalise(&[line.into()], &recorded);
        String::from_utf8(lines.concat()).unwrap()
    }

    #[test]
    fn an_id_is_written_only_where_one_was_or_nothing_else_fits() {
        assert_eq!(stored("job 600 saved 7", &["job <pid> saved 9"]), "job <pid> saved 7");
        assert_eq!(stored("saved 54321", &["saved 9"]), "saved 54321");
        assert_eq!(stored("(app:600): 10:00:00.600 7", &[]), "(app:<pid>): 10:00:00.600 7");
        assert_eq!(stored("pid=7, job 54321 ran", &[]), "pid=<pid>, job <pid> ran");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_is_stored_matches_its_own_play(line in "([a.: ]|7|600|pid|<pid>){0,8}", old in "([a.: ]|7|9|<pid>){0,8}") {
            let ids = Ids::new(&[7, 600], None);
            prop_assert!(ids.matches(stored(&line, &[&old]).as_bytes(), line.as_bytes()));
        }
    }
}
