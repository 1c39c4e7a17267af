//! Why a model gives no rows.

use crate::base::error::Error;

pub type Result<T> = std::result::Result<T, Problem>;

/// What is at fault. The numbers are PICT's exit codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Generation = 2,
    Option = 3,
    Model = 4,
    Constraints = 5,
    RowsFile = 6,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub fault: Fault,
    pub message: String,
}

impl Fault {
    pub fn because(self, message: impl Into<String>) -> Problem {
        Problem { fault: self, message: message.into() }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.message)
    }
}
