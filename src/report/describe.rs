//! A failure in words: the same for the terminal, JUnit, annotations and the dialog.

use crate::base::text::printable;
use crate::results::{Problem, TestResult};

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
        let diff: Vec<_> = diff.map(String::from).collect();
        // Each stretch is cut short by itself, or a long removal would hide what was added.
        let stretches = diff.chunk_by(|a, b| a.chars().next() == b.chars().next());
        let diff = stretches.flat_map(|it| first(it.iter().cloned(), limit.saturating_mul(2)));
        let diff = first(diff, limit.saturating_mul(5));
        let mut lines = describe_problem(problem, limit);
        lines.extend(diff.iter().map(|line| format!("  {line}")));
        lines.join(if problem.place.is_some() { "\n  " } else { "\n" })
    });
    let mut lines = first(problems, limit);
    lines.extend(describe_environment(&result.environment, limit));
    lines.extend(result.notes.iter().map(|note| format!("note: {note}")));
    printable(&lines.join("\n"))
}
