//! Sorts problems by their cause, so that each is read and judged once.

use super::{Problem, ProblemKind, TestResult};
use crate::visual::align::key;

impl TestResult {
    /// Gives each problem the id that equal problems have in any test.
    pub fn name_causes(&mut self) {
        let has_no_baseline = self.problems.iter().any(|it| it.kind == ProblemKind::Baseline);
        for problem in &mut self.problems {
            let cause = match problem.signature {
                _ if has_no_baseline && !problem.kind.is_error() => key("no baseline"),
                Some(signature) => key(signature),
                None => key((problem.kind as u8, problem.wording())),
            };
            problem.cause = format!("{:010x}", cause >> 24);
        }
    }
}

impl Problem {
    /// What it shares with its like. The numbers in a crash or a hang tell of seconds and processes,
    /// and its first frames tell it from another.
    fn wording(&self) -> String {
        match self.kind {
            ProblemKind::Crash | ProblemKind::Hang => {
                let start = self.message.lines().take(5).flat_map(str::chars);
                start.filter(|letter| !letter.is_ascii_digit()).collect()
            }
            _ => self.title().into(),
        }
    }

    pub fn title(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// One line that tells it from the problems of other causes.
    pub fn headline(&self) -> String {
        let first_line = |sign: char| {
            let line = self.diff.as_deref()?.lines().find_map(|line| line.strip_prefix(sign))?;
            Some(line.chars().take(80).collect::<String>())
        };
        let headline = match (self.changes(), first_line('-'), first_line('+')) {
            ([first, ..], ..) => first.to_string(),
            (_, Some(old), Some(new)) => format!("the output has “{new}” for “{old}”"),
            (_, None, Some(new)) => format!("the output gained “{new}”"),
            (_, Some(old), None) => format!("the output lost “{old}”"),
            _ => return self.title().into(),
        };
        let count = |sign| {
            self.diff.iter().flat_map(|it| it.lines()).filter(|it| it.starts_with(sign)).count()
        };
        let has_more = self.changes().len() > 1 || count('-').max(count('+')) > 1;
        headline + if has_more { ", and more" } else { "" }
    }
}

/// The failures that have one cause.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Cause {
    pub id: String,
    pub headline: String,
    /// The names of its tests.
    pub tests: Vec<String>,
    /// Whether `xqa accept` can take it in any of them.
    pub acceptable: bool,
}

#[derive(Default)]
pub struct Causes(std::collections::HashMap<String, Cause>);

impl Causes {
    pub fn add(&mut self, test: &TestResult) {
        for problem in test.problems.iter().filter(|_| !test.status.is_ok()) {
            let cause = self.0.entry(problem.cause.clone()).or_insert_with(|| Cause {
                id: problem.cause.clone(),
                headline: match problem.kind {
                    ProblemKind::Baseline => "the baseline is missing or cannot be used".into(),
                    _ => problem.headline(),
                },
                tests: Vec::new(),
                acceptable: false,
            });
            cause.acceptable |= test.acceptable;
            if cause.tests.last() != Some(&test.name) {
                cause.tests.push(test.name.clone());
            }
        }
    }

    /// The commonest first.
    pub fn sorted(self) -> Vec<Cause> {
        let mut causes: Vec<_> = self.0.into_values().collect();
        causes.iter_mut().for_each(|cause| cause.tests.sort());
        causes.sort_by(|a, b| {
            b.tests.len().cmp(&a.tests.len()).then((&a.tests, &a.id).cmp(&(&b.tests, &b.id)))
        });
        causes
    }
}
