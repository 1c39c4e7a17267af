//! Compares a test's output, which is bytes in any encoding, with its `.prt`.

use super::pids::Ids;
use super::steady::{Lines, Steadier};
use super::{Ending, Judge, Mode, advice, baseline_problem};
use crate::base::error::Result;
use crate::results::{Problem, ProblemKind};
use crate::visual::Digest;
use similar::{Algorithm, ChangeTag};
use std::io::ErrorKind;
use std::time::{Duration, Instant};

const MAX_DIFF_LINES: usize = 400;
const MAX_DIFF_LINE_BYTES: usize = 1000;
/// Of a longer stretch of removed or of added lines, a diff shows the start.
const MAX_DIFF_STRETCH: usize = 100;

pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

impl Judge {
    /// How the output differs from the baseline's, and the `.prt` that accepting it would give.
    pub(super) fn judge_output(&mut self, ending: Ending) -> Result<Option<(Problem, Vec<u8>)>> {
        let fault = match &self.snapshot.prt {
            Ok(recorded) if recorded == ending.output => return Ok(None),
            Ok(_) => None,
            Err(fault)
                if fault.kind() == ErrorKind::NotFound && self.setup.mode == Mode::NoPictures =>
            {
                return Ok(None);
            }
            Err(fault) => Some(baseline_problem(&self.setup.compared().prt, fault)),
        };
        let steadier = Steadier::new(&self.setup, ending)?;
        let (starts, current) = steadier.current(ending.output);
        let recorded =
            steadier.recorded(self.snapshot.prt.as_deref().unwrap_or_default(), &current);
        let current = Ids::new(ending.pids, ending.port).generalise(&current, &recorded);
        let problem = fault.or_else(|| self.output_problem(&recorded, &current));
        Ok(problem.map(|it| (it, self.with_remarks(starts.into_iter().zip(current), true))))
    }

    /// The `.prt` of a recording, from this play and the first, or from this and the `.prt` that
    /// the plays so far have agreed on.
    pub(super) fn agree_on_output(
        &mut self,
        ending: Ending,
        (first_output, first_ids): (&[u8], Ids),
        agreed: Option<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let steadier = Steadier::new(&self.setup, ending)?;
        let ids = Ids::new(ending.pids, ending.port);
        let (starts, current) = steadier.current(ending.output);
        let earlier = match agreed {
            Some(agreed) => steadier.recorded(&agreed, &current),
            None => {
                let first = steadier.current(first_output).1;
                let partners = partners(&first, &current);
                let join = |(line, other): (&Vec<u8>, &[u8])| first_ids.join(line, other, &ids);
                first.iter().zip(partners).map(join).collect()
            }
        };
        let current = ids.generalise(&current, &earlier);
        let problem = self.output_problem(&earlier, &current);
        self.problems.extend(problem);
        Ok(self.with_remarks(starts.into_iter().zip(current), true))
    }

    pub(super) fn output_problem(&mut self, old: &Lines, new: &Lines) -> Option<Problem> {
        let tolerance = self.setup.number_tolerance;
        let forgiven = (tolerance > 0.0).then(|| super::numbers::forgive(old, new, tolerance));
        let new = forgiven.as_ref().unwrap_or(new);
        let (problem, removed, added) = difference(old, new, self.setup.mode.verb())?;
        self.advice.extend(advice::for_output(&removed, &added));
        self.explain_by_age(removed.iter().zip(&added).map(|(old, new)| (&old[..], &new[..])));
        Some(problem)
    }
}

/// For each line of `first`, the one of `second` that it is but for its numbers, or nothing.
fn partners<'a>(first: &Lines, second: &'a Lines) -> Vec<&'a [u8]> {
    let [old, new] = [first, second]
        .map(|lines| Vec::from_iter(lines.iter().map(|it| super::pids::skeleton(it))));
    let mut partners = vec![&[][..]; first.len()];
    for operation in operations(&old, &new) {
        if let (similar::DiffTag::Equal, old, new) = operation.as_tag_tuple() {
            old.zip(new).for_each(|(old, new)| partners[old] = &second[new]);
        }
    }
    partners
}

pub(super) fn operations(old: &Lines, new: &Lines) -> Vec<similar::DiffOp> {
    let deadline = Some(Instant::now() + Duration::from_secs(2));
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline)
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
            if text.starts_with(b"TRACE:(") {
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

/// Describes how two outputs differ, with a unified diff of bounded size. Also gives the lines
/// that were removed and those that were added.
fn difference(old: &Lines, new: &Lines, what: &str) -> Option<(Problem, Lines, Lines)> {
    if old == new {
        return None;
    }
    let (mut diff, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
    let mut signature = Digest::default();
    for hunk in similar::group_diff_ops(operations(old, new), 3) {
        diff.push(similar::udiff::UnifiedHunkHeader::new(&hunk).to_string());
        let changes: Vec<_> = hunk.iter().flat_map(|it| it.iter_changes(old, new)).collect();
        for stretch in changes.chunk_by(|a, b| a.tag() == b.tag()) {
            let tag = stretch[0].tag();
            let first = stretch.iter().take(MAX_DIFF_STRETCH);
            diff.extend(first.map(|change| format!("{tag}{}", shown(change.value_ref()))));
            if let more @ 1.. = stretch.len().saturating_sub(MAX_DIFF_STRETCH) {
                let fate = if tag == ChangeTag::Insert { "added" } else { "removed" };
                diff.push(format!("... and {more} more {fate}"));
            }
            for change in stretch.iter().filter(|_| tag != ChangeTag::Equal) {
                signature = signature.then(&[tag as u8]).then(change.value_ref());
                (if tag == ChangeTag::Insert { &mut added } else { &mut removed })
                    .push(change.value());
            }
        }
    }
    if let more @ 1.. = diff.len().saturating_sub(MAX_DIFF_LINES) {
        diff.splice(MAX_DIFF_LINES.., [format!("... and {more} more lines")]);
    }
    let lost = crate::base::text::plural(removed.len(), "line");
    let message = format!("the output {what}: {lost} removed, {} added", added.len());
    let (diff, signature) = (Some(diff.join("\n") + "\n"), Some(signature));
    Some((
        Problem { diff, signature, ..Problem::new(ProblemKind::Output, message) },
        removed,
        added,
    ))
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
