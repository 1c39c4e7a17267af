//! What can be asked of the history. No query reads more than one row a run or one row a test.

use super::{Fault, History};
use rusqlite::{Params, Row};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};

type Answer<T> = Result<Vec<T>, Fault>;

#[derive(Debug, Clone, Serialize)]
pub struct RunRow {
    pub id: i64,
    pub started: String,
    pub seconds: f64,
    pub host: String,
    pub commit: Option<String>,
    pub passed: u32,
    pub failed: u32,
    pub flaky: u32,
    pub skipped: u32,
    pub interrupted: bool,
}

/// One test in one run.
#[derive(Debug, Clone, Serialize)]
pub struct Execution {
    pub run: RunRow,
    pub test: String,
    pub status: String,
    pub seconds: f64,
    pub change: Option<Change>,
    #[serde(skip)]
    pub details: Option<String>,
    #[serde(skip)]
    files: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    BeganFailing,
    StoppedFailing,
}

#[derive(Debug, Clone, Serialize)]
pub struct Ranked {
    pub test: String,
    pub plays: u32,
    pub failures: u32,
    /// Plays that passed only on a retry.
    pub retried: u32,
    /// How often it began or stopped failing.
    pub changes: u32,
    pub mean_seconds: f64,
}

#[derive(Clone, Copy)]
pub enum Order {
    Slowest,
    Flakiest,
}

fn run_row(row: &Row) -> rusqlite::Result<RunRow> {
    let (id, started, seconds, host, commit, passed, failed, flaky, skipped, interrupted) =
        row.try_into()?;
    Ok(RunRow { id, started, seconds, host, commit, passed, failed, flaky, skipped, interrupted })
}

impl History {
    fn rows<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Answer<T> {
        Ok(self.0.prepare(sql)?.query_map(parameters, read)?.collect::<Result<_, _>>()?)
    }

    /// Newest first.
    pub fn runs(&self, most: u32) -> Answer<RunRow> {
        self.rows("SELECT * FROM runs ORDER BY id DESC LIMIT ?", [most], run_row)
    }

    /// `source` joins `runs`, `results` and `tests`; CROSS JOIN fixes the order in which SQLite does.
    fn executions(&self, source: &str, parameters: impl Params) -> Answer<Execution> {
        let columns =
            "runs.*, name, status, results.seconds, results.failed, changed, details, files";
        self.rows(&format!("SELECT {columns} FROM {source}"), parameters, |row| {
            let change = if row.get(13)? { Change::BeganFailing } else { Change::StoppedFailing };
            Ok(Execution {
                run: run_row(row)?,
                test: row.get(10)?,
                status: row.get(11)?,
                seconds: row.get(12)?,
                change: row.get::<_, bool>(14)?.then_some(change),
                details: row.get(15)?,
                files: row.get(16)?,
            })
        })
    }

    /// Failures first.
    pub fn of_run(&self, run: i64, most: u32) -> Answer<Execution> {
        self.executions(
            "runs CROSS JOIN results ON run = runs.id CROSS JOIN tests ON tests.id = test WHERE runs.id = ? \
             ORDER BY results.failed DESC, status, name LIMIT ?",
            (run, most),
        )
    }

    /// Newest first: from run `newest` back, all or only those in which it began or stopped failing.
    pub fn of_test(
        &self,
        test: &str,
        newest: i64,
        only_changes: bool,
        most: u32,
    ) -> Answer<Execution> {
        self.executions(
            "tests CROSS JOIN runs CROSS JOIN results ON run = runs.id AND test = tests.id \
             WHERE name = ? AND runs.id <= ? AND changed >= ? ORDER BY runs.id DESC LIMIT ?",
            (test, newest, only_changes, most),
        )
    }

    /// Where any test began or stopped failing, newest first.
    pub fn changes(&self, most: u32) -> Answer<Execution> {
        self.executions(
            "results INDEXED BY changes CROSS JOIN runs ON runs.id = run CROSS JOIN tests ON tests.id = test \
             WHERE changed ORDER BY run DESC LIMIT ?",
            [most],
        )
    }

    pub fn ranked(&self, order: Order, most: u32) -> Answer<Ranked> {
        let choice = match order {
            Order::Slowest => "plays > 0 ORDER BY seconds / plays",
            // A test that broke once and was mended once is not flaky.
            Order::Flakiest => {
                "retried > 0 OR changes > 2 ORDER BY (2.0 * retried + changes) / plays"
            }
        };
        let sql = format!(
            "SELECT name, plays, failures, retried, changes, seconds / plays FROM tests WHERE {choice} DESC, name LIMIT ?"
        );
        self.rows(&sql, [most], |row| {
            let (test, plays, failures, retried, changes, mean_seconds) = row.try_into()?;
            Ok(Ranked { test, plays, failures, retried, changes, mean_seconds })
        })
    }

    /// Every test that was ever played, with the seconds of its last play.
    pub fn last_durations(&self) -> Result<HashMap<String, f64>, Fault> {
        let rows = self.rows(
            "SELECT name, last_seconds FROM tests WHERE last_seconds NOT NULL",
            [],
            |row| row.try_into(),
        )?;
        Ok(rows.into_iter().collect())
    }

    /// Each kept file of an execution, by its name.
    pub fn files(&self, execution: &Execution) -> Answer<(String, Vec<u8>)> {
        let hashes: BTreeMap<String, String> =
            serde_json::from_str(execution.files.as_deref().unwrap_or("{}"))
                .map_err(std::io::Error::from)?;
        let read = |(name, hash)| {
            Ok((
                name,
                self.0.query_row("SELECT bytes FROM contents WHERE hash = ?", [hash], |row| {
                    row.get(0)
                })?,
            ))
        };
        hashes.into_iter().map(read).collect()
    }
}
