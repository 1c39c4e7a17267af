//! The failures that stay open until their tests are played again, whichever run they are from.

use super::{Purpose, Results, ResultsFolder, Run, Status, TestResult, replace_file};
use crate::base::error::{Blame, Error, Result};
use crate::visual::parse_versioned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub(super) const OPEN_FILE: &str = "open.json";
const OPEN_VERSION: u32 = 1;

/// A test's latest result, which is a failure.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OpenFailure {
    /// The id of its run, and the suite's root and commit in that run.
    pub run: String,
    pub root: String,
    pub commit: Option<String>,
    /// The script's whole path. The failure goes when the script does.
    script: PathBuf,
    pub result: TestResult,
}

impl OpenFailure {
    pub fn of(run: &Run, result: TestResult) -> Self {
        let script = std::path::absolute(&result.script).unwrap_or_default();
        Self {
            script,
            run: run.id.clone(),
            root: run.root.clone(),
            commit: run.commit.clone(),
            result,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Open {
    version: u32,
    /// By the test's name.
    pub failures: BTreeMap<String, OpenFailure>,
}

impl Open {
    /// Takes a test's new result. One with no verdict leaves the old one open.
    pub fn update(&mut self, run: &Run, result: TestResult) {
        let has_verdict = result.status != Status::Skipped && !result.was_interrupted();
        if result.script.is_empty() || !has_verdict && self.failures.contains_key(&result.name) {
            return;
        }
        if result.status.is_ok() {
            self.failures.remove(&result.name);
        } else {
            self.failures.insert(result.name.clone(), OpenFailure::of(run, result));
        }
    }
}

impl ResultsFolder {
    /// A folder of 0.2.0 has only the failures of its last run.
    pub fn open_failures(&self) -> Result<Open> {
        let path = self.0.join(OPEN_FILE);
        if let Ok(json) = std::fs::read(&path) {
            return parse_versioned(&json, OPEN_VERSION).blame(Error::Input, path.display());
        }
        let mut open = Open { version: OPEN_VERSION, failures: BTreeMap::new() };
        if let Ok(Results { run, tests, .. }) = self.load()
            && run.purpose != Some(Purpose::TwoVersions)
        {
            tests.into_iter().for_each(|test| open.update(&run, test));
        }
        Ok(open)
    }

    /// Changes the open failures, and clears away what ended runs have left for no open one. The
    /// caller has the folder's turn.
    pub(super) fn change_open(&self, change: impl FnOnce(&mut Open) -> Result<()>) -> Result<()> {
        // A damaged list must not stop every later run.
        let empty = |_| Open { version: OPEN_VERSION, failures: BTreeMap::new() };
        let mut open = self.open_failures().unwrap_or_else(empty);
        open.failures.retain(|_, failure| failure.script.exists());
        change(&mut open)?;
        replace_file(&self.0.join(OPEN_FILE), &self.0, |out| {
            Ok(serde_json::to_writer(out, &open)?)
        })?;
        self.clear_ended_runs(&open.failures.values().map(|it| &*it.result.folder).collect())
    }
}
