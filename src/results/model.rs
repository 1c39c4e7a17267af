//! The model behind `results.json` and every report. See docs/formats.md.

use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::visual::{Change, Digest, Shot};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The output as it was printed.
pub const OUTPUT_FILE: &str = "output.prt";
pub const OUTPUT_NAME: &str = "output.txt";
/// The name under which a failure is reported that is no one test's.
pub const WHOLE_RUN: &str = "the run";
pub const RESULTS_VERSION: u32 = 1;

/// From the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Recorded,
    Skipped,
    /// It failed, then passed on a retry.
    Flaky,
    Failed,
    SetupFailed,
    BadInput,
    CouldNotWork,
}

impl Status {
    pub fn is_ok(self) -> bool {
        self.exit_status() == 0
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Self::Passed | Self::Recorded | Self::Skipped | Self::Flaky => 0,
            Self::Failed | Self::SetupFailed => 1,
            Self::BadInput => 2,
            Self::CouldNotWork => 3,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Recorded => "recorded",
            Self::Skipped => "skipped",
            Self::Flaky => "flaky",
            Self::Failed => "failed",
            Self::SetupFailed => "failed in set-up",
            Self::BadInput => "had bad input",
            Self::CouldNotWork => "could not run",
        }
    }
}

/// A line of a script.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// From 1.
    pub line: u32,
    /// As it is written, with no variable expanded.
    pub text: String,
    /// The `Call` lines that led to it, the innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Place>,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}: {}", self.file, self.line, self.text.trim())?;
        self.callers.iter().try_for_each(|caller| write!(out, ", called from {caller}"))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    /// An unmet expectation, a step that cannot be played, bad input.
    #[default]
    Error,
    Crash,
    /// The program was not responding, or the test's time was up.
    Hang,
    Interrupted,
    /// A baseline file is missing or cannot be used.
    Baseline,
    Picture,
    Added,
    Removed,
    Output,
}

impl ProblemKind {
    /// Whether it stopped the play, as a difference from the baseline does not.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Error | Self::Crash | Self::Hang | Self::Interrupted)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<PictureChange>,
    /// A unified diff of the output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Equal changes, in whichever tests, have the same one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<Digest>,
    /// The id of its cause, which [`TestResult::name_causes`] gives it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cause: String,
}

impl Problem {
    pub fn new(kind: ProblemKind, message: String) -> Self {
        Self { kind, message, ..Self::default() }
    }

    pub fn changes(&self) -> &[Change] {
        self.picture.as_ref().map_or(&[], |picture| &picture.changes)
    }
}

/// Its files are in the test's folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PictureChange {
    /// What `xqa accept --picture` calls it.
    pub label: String,
    pub recorded: Option<Shot>,
    pub current: Option<Shot>,
    /// A transparent PNG of the differing pixels.
    pub overlay: Option<String>,
    pub pixels: u64,
    pub regions: Vec<Rect>,
    pub changes: Vec<Change>,
}

/// Why something differs from play to play, and what would mend that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub cause: String,
    pub remedy: Option<Remedy>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Remedy {
    /// For anywhere in the script.
    Line(String),
    Mask {
        area: Rect,
        before: Place,
    },
}

/// What `-r` did to a test's baseline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recording {
    New,
    Changed,
    Unchanged,
}

/// What the judge makes of one play.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub advice: Vec<Advice>,
    /// The files that its processes had mapped, if those were asked for.
    pub loaded: BTreeSet<String>,
    pub environment: Vec<String>,
    pub acceptable: bool,
    pub filmstrip: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    /// Empty for a failure of the whole run, which is reported as if it were a test's.
    #[serde(default)]
    pub script: String,
    pub status: Status,
    #[serde(default)]
    pub seconds: f64,
    /// The cluster's node that played it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// Where its output and pictures are, below the results folder.
    #[serde(default)]
    pub folder: String,
    /// The logs of its set-up and clean-up and what it put into `$XQA_OUTPUT`, in its folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<String>,
    /// The folder of the baseline that it was compared with, or that it was recorded into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<Recording>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    /// What a reader should know though it fails nothing, such as that real time was used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// How this machine differs from the one that recorded the baseline.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub environment: Vec<String>,
    /// Whether `xqa accept` can make this play the baseline.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub acceptable: bool,
    /// Of a test that can be accepted: the scripts that were played, from the suite's root.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, Digest>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub filmstrip: bool,
    /// As in its verdict.
    #[serde(skip)]
    pub loaded: BTreeSet<String>,
}

impl TestResult {
    pub fn new(name: impl Into<String>, script: impl Into<String>, status: Status) -> Self {
        Self {
            name: name.into(),
            script: script.into(),
            status,
            seconds: 0.0,
            node: None,
            folder: String::new(),
            kept: Vec::new(),
            baseline: None,
            recording: None,
            problems: Vec::new(),
            notes: Vec::new(),
            environment: Vec::new(),
            acceptable: false,
            sources: BTreeMap::new(),
            filmstrip: false,
            loaded: BTreeSet::new(),
        }
    }

    /// A test that failed before any play, or with no script the whole run.
    pub fn failed(name: impl Into<String>, script: impl Into<String>, error: &Error) -> Self {
        let mut result = Self::new(name, script, Status::Failed);
        result.fail(error, None);
        result
    }

    pub fn was_interrupted(&self) -> bool {
        self.problems.iter().any(|problem| problem.kind == ProblemKind::Interrupted)
    }

    /// Its output and the pictures that differed: a telling name, and the path in its folder.
    pub fn files(&self) -> Vec<(String, String)> {
        let mut files = vec![(OUTPUT_NAME.into(), OUTPUT_FILE.into())];
        for change in self.problems.iter().filter_map(|problem| problem.picture.as_ref()) {
            for (side, shot) in [("recorded", &change.recorded), ("current", &change.current)] {
                files
                    .extend(shot.as_ref().map(|shot| {
                        (format!("{}-{side}.png", change.label), shot.picture_entry())
                    }));
            }
        }
        files
    }

    pub fn absorb(&mut self, verdict: Verdict) {
        self.acceptable = verdict.acceptable && self.status.is_ok();
        if !verdict.problems.is_empty() {
            self.status = self.status.max(Status::Failed);
        }
        self.problems.extend(verdict.problems);
        self.notes.extend(verdict.notes);
        self.environment = verdict.environment;
        self.filmstrip = verdict.filmstrip;
        self.loaded = verdict.loaded;
    }

    pub fn fail(&mut self, error: &Error, place: Option<Place>) {
        let (status, kind) = match error {
            Error::Failed(_) => (Status::Failed, ProblemKind::Error),
            Error::Crashed(_) => (Status::Failed, ProblemKind::Crash),
            Error::Hung(_) => (Status::Failed, ProblemKind::Hang),
            Error::Interrupted => (Status::Failed, ProblemKind::Interrupted),
            Error::Input(_) => (Status::BadInput, ProblemKind::Error),
            Error::Machine(_) => (Status::CouldNotWork, ProblemKind::Error),
        };
        self.status = self.status.max(status);
        self.acceptable = false;
        // Before the differences, of which a reader may be shown only the first few.
        let index = self.problems.iter().take_while(|had| had.kind.is_error()).count();
        let problem = Problem::new(kind, error.to_string());
        self.problems.insert(index, Problem { place, ..problem });
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts(pub BTreeMap<Status, usize>);

impl Counts {
    pub fn add(&mut self, status: Status) {
        *self.0.entry(status).or_default() += 1;
    }

    pub fn of(&self, wanted: impl Fn(Status) -> bool) -> usize {
        self.0.iter().filter(|(status, _)| wanted(**status)).map(|(_, count)| count).sum()
    }

    pub fn worst(&self) -> Option<Status> {
        self.0.keys().next_back().copied()
    }
}

/// Such as `5 passed, 1 failed`.
impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.0.iter().map(|(status, count)| format!("{count} {}", status.words()));
        out.write_str(&parts.collect::<Vec<_>>().join(", "))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub id: String,
    pub started: jiff::Timestamp,
    pub seconds: f64,
    pub host: String,
    /// The suite's root on that host.
    pub root: String,
    pub commit: Option<String>,
    pub shard: Option<Shard>,
    /// Nothing in the results of 0.2.0.
    pub purpose: Option<Purpose>,
    /// The results folder, as it was given.
    pub folder: String,
    /// What was compared, unless that was the tests with their baselines.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// Which values only the failing rows of each matrix have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<String>,
    /// How many tests were to be played.
    pub total: usize,
    pub counts: Counts,
    pub interrupted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Compare,
    Record,
    /// `-c`
    NoPictures,
    /// `xqa against` or `xqa diff`, which say nothing of how a test stands to its baseline.
    TwoVersions,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub count: u32,
    /// How many tests all the shards have, and a digest of which has which.
    pub tests: usize,
    pub plan: Digest,
}

/// All of `results.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    pub run: Run,
    pub tests: Vec<TestResult>,
}
