//! The one error type, sorted by the exit status that it earns.

use serde::{Deserialize, Serialize};
use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// The test did not hold: a difference, an unmet expectation, a crash, a time-out.
    #[error("{0}")]
    Failed(String),
    /// Bad usage, or a bad file.
    #[error("{0}")]
    Input(String),
    /// xqa could not work on this machine.
    #[error("{0}")]
    Machine(String),
}

impl Error {
    /// The work was cut short by Ctrl-C or its like.
    pub fn interrupted() -> Self {
        Self::Failed("interrupted".into())
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Failed(_) => 1,
            Self::Input(_) => 2,
            Self::Machine(_) => 3,
        }
    }
}

/// Use `fs_err` for files, so that the message names the path.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Machine(error.to_string())
    }
}

impl From<rustix::io::Errno> for Error {
    fn from(errno: rustix::io::Errno) -> Self {
        std::io::Error::from(errno).into()
    }
}

/// Gives a foreign error its kind, and says what was being done.
pub trait Blame<T> {
    fn blame(self, kind: fn(String) -> Error, doing: impl Display) -> Result<T>;
}

impl<T, E: Display> Blame<T> for Result<T, E> {
    fn blame(self, kind: fn(String) -> Error, doing: impl Display) -> Result<T> {
        self.map_err(|cause| kind(format!("{doing}: {cause}")))
    }
}
