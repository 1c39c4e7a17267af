//! Adds a run to the history, and drops the oldest ones that no longer fit.

use super::{Fault, History, Limits};
use crate::results::{Run, Status, TestResult};
use rusqlite::{Transaction, TransactionBehavior, params};
use std::collections::BTreeMap;
use std::path::Path;

/// A larger file is left out, so that one test cannot push all others out.
const LARGEST_FILE: u64 = 4 << 20;

impl History {
    /// All of the run or none of it. `folder` is the results folder, which has the tests' files.
    pub fn add(
        &mut self,
        run: &Run,
        tests: impl Iterator<Item = std::io::Result<TestResult>>,
        folder: &Path,
        limits: Limits,
    ) -> Result<(), Fault> {
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let count = |wanted: fn(Status) -> bool| run.counts.of(wanted) as i64;
        transaction.execute(
            "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                run.started.to_string(),
                run.seconds,
                run.host,
                run.commit,
                count(|it| matches!(it, Status::Passed | Status::Recorded)),
                count(|it| !it.is_ok()),
                count(|it| it == Status::Flaky),
                count(|it| it == Status::Skipped),
                run.interrupted
            ],
        )?;
        let id = transaction.last_insert_rowid();
        let mut room = u64::from(limits.megabytes) << 19;
        for test in tests {
            let test = test?;
            // A test that Ctrl-C cut short did not begin to fail, and the run itself is no test.
            if !test.was_interrupted() && test.name != crate::results::WHOLE_RUN {
                let files = add_files(&transaction, id, &test, folder, &mut room)?;
                add_result(&transaction, id, &test, files)?;
            }
        }
        while drop_oldest(&transaction, id, limits)? {}
        Ok(transaction.commit()?)
    }
}

fn add_result(
    transaction: &Transaction,
    run: i64,
    test: &TestResult,
    files: Option<String>,
) -> Result<(), Fault> {
    let (is_played, has_failed) = (test.status != Status::Skipped, !test.status.is_ok());
    transaction
        .prepare_cached("INSERT OR IGNORE INTO tests (name) VALUES (?)")?
        .execute([&test.name])?;
    let (id, had_failed): (i64, bool) = transaction
        .prepare_cached("SELECT id, last_failed FROM tests WHERE name = ?")?
        .query_row([&test.name], |row| row.try_into())?;
    let has_changed = is_played && has_failed != had_failed;
    let has_details = !test.problems.is_empty() || !test.notes.is_empty();
    let details = has_details
        .then(|| serde_json::to_string(test))
        .transpose()
        .map_err(std::io::Error::from)?;
    let status = serde_json::to_value(test.status).map_err(std::io::Error::from)?;
    transaction
        .prepare_cached("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
        run,
        id,
        status.as_str(),
        test.seconds,
        has_failed,
        has_changed,
        details,
        files
    ])?;
    if is_played {
        let sums = "UPDATE tests SET plays = plays + 1, failures = failures + ?2, retried = retried + ?3, \
                    changes = changes + ?4, seconds = seconds + ?5, last_seconds = ?5, last_failed = ?2 WHERE id = ?1";
        let is_flaky = test.status == Status::Flaky;
        transaction.prepare_cached(sums)?.execute(params![
            id,
            has_failed,
            is_flaky,
            has_changed,
            test.seconds
        ])?;
    }
    Ok(())
}

/// Keeps the output, and both sides of each picture that differed, while the run has `room`.
fn add_files(
    transaction: &Transaction,
    run: i64,
    test: &TestResult,
    folder: &Path,
    room: &mut u64,
) -> Result<Option<String>, Fault> {
    let mut hashes = BTreeMap::new();
    for (name, path) in test.files() {
        let path = folder.join(&test.folder).join(path);
        if !path
            .symlink_metadata()
            .is_ok_and(|file| file.is_file() && (1..=LARGEST_FILE.min(*room)).contains(&file.len()))
        {
            continue;
        }
        let bytes = std::fs::read(path)?;
        let hash = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&bytes));
        let added = transaction
            .prepare_cached("INSERT OR IGNORE INTO contents VALUES (?, ?)")?
            .execute(params![hash, bytes])?;
        transaction
            .prepare_cached("INSERT OR REPLACE INTO uses VALUES (?, ?)")?
            .execute(params![hash, run])?;
        *room = room.saturating_sub((added * bytes.len()) as u64);
        hashes.insert(name, hash);
    }
    Ok((!hashes.is_empty())
        .then(|| serde_json::to_string(&hashes))
        .transpose()
        .map_err(std::io::Error::from)?)
}

/// False if the history is within its limits, or holds only the newest run.
fn drop_oldest(transaction: &Transaction, newest: i64, limits: Limits) -> rusqlite::Result<bool> {
    let (oldest, bytes): (i64, i64) = transaction.query_row(
        "SELECT (SELECT min(id) FROM runs), (page_count - freelist_count) * page_size \
         FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
        [],
        |row| row.try_into(),
    )?;
    if oldest == newest
        || (newest - oldest < limits.runs.into() && bytes <= i64::from(limits.megabytes) << 20)
    {
        return Ok(false);
    }
    for statement in [
        "UPDATE tests SET plays = plays - 1, failures = failures - old.failed, \
         retried = retried - (old.status = 'flaky'), changes = changes - old.changed, seconds = tests.seconds - old.seconds \
         FROM results old WHERE old.run = ?1 AND old.test = tests.id AND old.status != 'skipped'",
        "DELETE FROM results WHERE run = ?1",
        "DELETE FROM contents WHERE hash IN (SELECT hash FROM uses WHERE last_run <= ?1)",
        "DELETE FROM uses WHERE last_run <= ?1",
        "DELETE FROM runs WHERE id = ?1",
    ] {
        transaction.prepare_cached(statement)?.execute([oldest])?;
    }
    Ok(true)
}
