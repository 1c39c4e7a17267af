//! A failure in words: the same for the terminal, JUnit, annotations and the dialog.

use crate::results::{Problem, TestResult};

/// Spells out the characters that would steer a terminal or that XML forbids. Newlines and tabs stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let is_odd = letter.is_control() || reorders || matches!(letter, '\u{fffe}' | '\u{ffff}');
        if is_odd && !matches!(letter, '\n' | '\t') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Such as `1 test` or `2 tests`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first `limit` of `lines`, and a line that counts the rest.
fn first(lines: impl Iterator<Item = String>, limit: usize) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    if lines.len() - lines.len().min(limit) > 1 {
        let more = lines.drain(limit..).count();
        lines.push(format!("... and {more} more"));
    }
    lines
}

/// The script's line, what is wrong, and at most `limit` widgets that account for it.
pub fn describe_problem(problem: &Problem, limit: usize) -> Vec<String> {
    let place = problem.place.iter().map(ToString::to_string);
    let changes = first(problem.changes().iter().map(ToString::to_string), limit);
    let lines = place.chain(problem.message.lines().map(String::from));
    lines
        .chain(changes.iter().map(|change| format!("  {change}")))
        .map(|it| printable(&it))
        .collect()
}

pub fn describe_environment(changes: &[String], limit: usize) -> Vec<String> {
    first(changes.iter().map(|change| format!("environment: {}", printable(change))), limit)
}

/// All that is to be said of a test, with at most `limit` items of each kind.
pub fn describe_test(result: &TestResult, limit: usize) -> String {
    let problems = result.problems.iter().map(|problem| {
        let diff = problem.diff.iter().flat_map(|diff| diff.split_terminator('\n'));
        let diff = first(diff.map(String::from), limit.saturating_mul(5));
        let mut lines = describe_problem(problem, limit);
        lines.extend(diff.iter().map(|line| format!("  {line}")));
        lines.join(if problem.place.is_some() { "\n  " } else { "\n" })
    });
    let mut lines = first(problems, limit);
    lines.extend(describe_environment(&result.environment, limit));
    lines.extend(result.notes.iter().map(|note| format!("note: {note}")));
    printable(&lines.join("\n"))
}
