//! The one error type, sorted by the exit status that it earns.

use serde::{Deserialize, Serialize};
use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// The test did not hold: a difference, an unmet expectation, a step that cannot be played.
    #[error("{0}")]
    Failed(String),
    /// A process of the desktop died of a fault.
    #[error("{0}")]
    Crashed(String),
    /// A program is not responding, or the test's real time is up.
    #[error("{0}")]
    Hung(String),
    /// The work was cut short by Ctrl-C or its like.
    #[error("interrupted")]
    Interrupted,
    /// Bad usage, or a bad file.
    #[error("{0}")]
    Input(String),
    /// xqa could not work on this machine.
    #[error("{0}")]
    Machine(String),
}

impl Error {
    /// The same kind of error, in other words.
    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        use Error::*;
        if let Failed(text) | Crashed(text) | Hung(text) | Input(text) | Machine(text) = &mut self {
            *text = reword(text);
        }
        self
    }

    /// Whether the test or its program is at fault, and not the files, the machine or Ctrl-C.
    pub fn is_verdict(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Crashed(_) | Self::Hung(_))
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Failed(_) | Self::Crashed(_) | Self::Hung(_) | Self::Interrupted => 1,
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
