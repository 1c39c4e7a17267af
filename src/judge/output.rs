//! Compares a test's output, which is bytes in any encoding, with its `.prt`.

use super::lines::{ANSWER, NO_IMAGE, VISERROR};
use crate::base::error::{Blame, Error, Result};
use crate::results::{Problem, ProblemKind};
use crate::visual::Digest;
use regex::bytes::Regex;
use similar::{Algorithm, ChangeTag};
use std::borrow::Cow;
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// How the lines start that are written but never compared. A recording keeps the trace.
const TRACES: [&str; 2] = ["TRACE:(", "TRACE** : ("];
const REMARKS: [&str; 4] =
    [VISERROR, NO_IMAGE, ANSWER, "PERFORMANCE_MESSAGE** : Automation command duration"];

const MAX_DIFF_LINES: usize = 400;
const MAX_DIFF_LINE_BYTES: usize = 1000;

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// Cuts from each marker through its newline. A marker need not start its line, since the
/// program may have been in the middle of one.
fn cut(text: &[u8], markers: &[&str]) -> Vec<u8> {
    let finders: Vec<_> = markers.iter().map(memchr::memmem::Finder::new).collect();
    let mut kept = Vec::with_capacity(text.len());
    for line in lines(text) {
        let start = finders.iter().filter_map(|finder| finder.find(line)).min();
        kept.extend_from_slice(&line[..start.unwrap_or(line.len())]);
    }
    kept
}

/// The output less the lines that are never compared.
pub fn compared(output: &[u8]) -> Vec<u8> {
    cut(output, &[&TRACES[..], &REMARKS].concat())
}

/// The output less the lines that are never stored.
pub fn storable(output: &[u8]) -> Vec<u8> {
    cut(output, &REMARKS)
}

/// QATS's recordings were given a header of `#` lines that no run prints.
pub fn without_header<'a>(recorded: &'a [u8], current: &[u8]) -> &'a [u8] {
    let header = |text| lines(text).take_while(|line| line.starts_with(b"#")).count();
    let extra = header(recorded).saturating_sub(header(current));
    &recorded[lines(recorded).take(extra).map(<[u8]>::len).sum()..]
}

/// QATS warned when it asked mwm about a panel before mwm had seen it. Its recordings have these
/// lines by chance, and they say nothing of the program. Nor do blank lines that an editor left
/// after the line with which every test ends.
pub fn without_mishaps(recorded: &[u8]) -> Vec<u8> {
    let mut raises_panel = false;
    let is_kept = |line: &&[u8]| match line.trim_ascii() {
        b"AUTOWARNING** : selection value is NULL!" => false,
        b"SCRWARNING** : WindowRaise : Command failure" => !raises_panel,
        text => {
            if text.starts_with(TRACES[0].as_bytes()) {
                raises_panel = text.ends_with(b") Continue") || text.ends_with(b") Exit");
            }
            true
        }
    };
    let mut kept = lines(recorded).filter(is_kept).collect::<Vec<_>>().concat();
    if kept.trim_ascii_end().ends_with(b"Exiting Test...Please Standby...") {
        kept.truncate(kept.trim_ascii_end().len() + 1);
    }
    kept
}

pub struct Patterns(Vec<(Regex, String)>);

impl Patterns {
    pub fn new(patterns: &[(String, String)]) -> Result<Self> {
        let compile = |(pattern, replacement): &(String, String)| {
            let regex = Regex::new(pattern).blame(Error::Input, "bad pattern for the output")?;
            Ok((regex, replacement.clone()))
        };
        patterns.iter().map(compile).collect::<Result<_>>().map(Self)
    }

    /// Replaces what is volatile in `text`, which is to be compared with `other`.
    ///
    /// A number may equal a process id by chance, and a stored line has had its replacements
    /// already. So a line that `other` has too is left as it is, or with only the patterns applied.
    pub fn steady(&self, text: &[u8], pids: &[i32], other: &[u8]) -> Vec<u8> {
        let pids: HashSet<_> = pids.iter().map(|pid| pid.to_string().into_bytes()).collect();
        let known = std::cell::LazyCell::new(|| lines(other).collect::<HashSet<_>>());
        let mut steady = Vec::with_capacity(text.len());
        for line in lines(text) {
            let replaced = match replace_pids(line, &pids) {
                Some(_) if known.contains(line) || known.contains(&*self.apply(line)) => None,
                replaced => replaced,
            };
            steady.extend_from_slice(&self.apply(replaced.as_deref().unwrap_or(line)));
        }
        steady
    }

    /// Applies the patterns to a `.prt`, which may be older than they are.
    pub fn steady_recorded(&self, recorded: &[u8], current: &[u8]) -> Vec<u8> {
        if self.0.is_empty() {
            return recorded.to_vec();
        }
        let known: HashSet<_> = lines(current).collect();
        let steady =
            |line| if known.contains(line) { Cow::Borrowed(line) } else { self.apply(line) };
        lines(recorded).map(steady).collect::<Vec<_>>().concat()
    }

    fn apply<'a>(&self, line: &'a [u8]) -> Cow<'a, [u8]> {
        let (text, end) = line.split_at(line.len() - usize::from(line.ends_with(b"\n")));
        let mut text = Cow::Borrowed(text);
        for (regex, replacement) in &self.0 {
            if let Cow::Owned(replaced) = regex.replace_all(&text, replacement.as_bytes()) {
                text = Cow::Owned(replaced);
            }
        }
        match text {
            Cow::Borrowed(_) => Cow::Borrowed(line),
            Cow::Owned(text) => Cow::Owned([&text, end].concat()),
        }
    }
}

/// The line with `<pid>` for each of those numbers, if it has any.
fn replace_pids(line: &[u8], pids: &HashSet<Vec<u8>>) -> Option<Vec<u8>> {
    let pieces = line.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let is_pid = |piece: &[u8]| piece[0].is_ascii_digit() && pids.contains(piece);
    let replaced = pieces.clone().flat_map(|piece| if is_pid(piece) { b"<pid>" } else { piece });
    pieces.clone().any(is_pid).then(|| replaced.copied().collect())
}

/// Describes how two outputs differ, with a unified diff of bounded size.
pub fn difference(old: &[u8], new: &[u8], what: &str) -> Option<Problem> {
    if old == new {
        return None;
    }
    let (old, new): (Vec<_>, Vec<_>) = (lines(old).collect(), lines(new).collect());
    let deadline = Some(Instant::now() + Duration::from_secs(2));
    let operations = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
    let (mut diff, mut length) = (String::new(), 0);
    let (mut removed, mut added, mut signature) = (0, 0, Digest::default());
    for hunk in similar::group_diff_ops(operations, 3) {
        if length < MAX_DIFF_LINES {
            diff += &format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk));
        }
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            let (tag, line) = (change.tag(), change.value());
            if tag != ChangeTag::Equal {
                *(if tag == ChangeTag::Insert { &mut added } else { &mut removed }) += 1;
                signature = signature.then(&[tag as u8]).then(line);
            }
            length += 1;
            if length <= MAX_DIFF_LINES {
                diff += &format!("{tag}{}\n", shown(line));
            }
        }
    }
    if length > MAX_DIFF_LINES {
        diff += &format!("... and {} more lines\n", length - MAX_DIFF_LINES);
    }
    let unit = if removed == 1 { "line" } else { "lines" };
    let message = format!("the output {what}: {removed} {unit} removed, {added} added");
    let problem = Problem::new(ProblemKind::Output, message);
    Some(Problem { diff: Some(diff), signature: Some(signature), ..problem })
}

/// A line as text. Bytes that are not UTF-8 are spelled out, so that two of them look different.
fn shown(line: &[u8]) -> String {
    let (text, end) =
        line.strip_suffix(b"\n").map_or((line, "\n\\ No newline at end"), |text| (text, ""));
    let start = &text[..text.len().min(MAX_DIFF_LINE_BYTES)];
    let pieces =
        start.utf8_chunks().map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii()));
    pieces.collect::<String>() + if start.len() < text.len() { "..." } else { "" } + end
}

#[cfg(test)]
mod tests {
    use super::without_mishaps;

    #[test]
    fn only_blank_lines_after_the_last_line_are_dropped() {
        let ended = b"one\n\nExiting Test...Please Standby...\n";
        assert_eq!(without_mishaps(&[ended, &b"\n \n"[..]].concat()), ended);
        assert_eq!(without_mishaps(b"one\n\n"), b"one\n\n");
    }
}
