//! The history of runs: one SQLite file in the results folder.

mod query;
mod store;

pub use query::{Change, Execution, Order, Ranked, RunRow};

use crate::base::error::{Error, Result};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const FILE: &str = "history.sqlite";
const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub runs: u32,
    pub megabytes: u32,
}

pub struct History(Connection);

/// Why the history cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    #[error(transparent)]
    File(#[from] std::io::Error),
    #[error("its format is version {0}, and this xqa reads up to {VERSION}; upgrade xqa")]
    Newer(u32),
}

impl Fault {
    fn is_damage(&self) -> bool {
        let Self::Database(error) = self else { return false };
        matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        )
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Input(format!("{FILE} cannot be read: {fault}"))
    }
}

impl History {
    /// The rollback journal, unlike a write-ahead log, also works on a cluster's network disk.
    fn open(folder: &Path, flags: OpenFlags) -> Result<Self, Fault> {
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NOFOLLOW;
        let connection = Connection::open_with_flags(folder.canonicalize()?.join(FILE), flags)?;
        connection.busy_timeout(Duration::from_secs(30))?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA trusted_schema = OFF")?;
        match version(&connection)? {
            newer if newer > VERSION => Err(Fault::Newer(newer)),
            _ => Ok(Self(connection)),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        if !folder.join(FILE).exists() {
            return Err(Error::Input(format!(
                "there is no history in {}; each run adds to it",
                folder.display()
            )));
        }
        Ok(Self::open(folder, OpenFlags::empty())?)
    }

    pub fn create(folder: &Path) -> Result<Self, Fault> {
        let mut history = Self::open(folder, OpenFlags::SQLITE_OPEN_CREATE)?;
        if version(&history.0)? == 0 {
            history.0.execute_batch("PRAGMA auto_vacuum = FULL")?;
            let transaction =
                history.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // Another run may have come first.
            if version(&transaction)? == 0 {
                transaction.execute_batch(include_str!("schema.sql"))?;
            }
            transaction.commit()?;
        }
        Ok(history)
    }

    /// Does `work` on the history, whatever state that is in. What goes wrong is only told: a
    /// damaged file is kept under another name, and a new one begun.
    pub fn update<T>(
        folder: &Path,
        mut work: impl FnMut(&mut Self) -> Result<T, Fault>,
        tell: impl Fn(&str),
    ) -> Option<T> {
        let mut attempt = || Self::create(folder).and_then(|mut history| work(&mut history));
        let outcome = attempt().or_else(|fault| {
            if !fault.is_damage() {
                return Err(fault);
            }
            let kept = set_aside(folder)?;
            tell(&format!(
                "The history was damaged ({fault}). It is kept as {}, and a new one begins.",
                kept.display()
            ));
            attempt()
        });
        let path = folder.join(FILE);
        outcome
            .inspect_err(|fault| {
                tell(&format!("This run is not in the history, {}: {fault}", path.display()))
            })
            .ok()
    }
}

fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.query_row("PRAGMA user_version", [], |row| row.get(0))
}

fn set_aside(folder: &Path) -> std::io::Result<PathBuf> {
    let stamp = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f");
    let kept = folder.join(format!("history-damaged-{stamp}.sqlite"));
    fs_err::rename(folder.join(FILE), &kept)?;
    Ok(kept)
}
