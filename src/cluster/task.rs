//! One task of a job array: plays a batch of tests, and leaves each result in a file at once.

use crate::base::error::{Blame, Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::results::{TestResult, replace_file, safe_name};
use crate::runner::{self, Listener};
use crate::suite::Test;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The first argument of xqa as a task.
pub const TASK: &str = "--slurm-task";
/// In an array's folder: the results that have not been collected, and the tests' files.
pub const DONE: &str = "done";
const FILES: &str = "files";

#[derive(Serialize, Deserialize)]
pub struct Batch {
    /// Longest first.
    pub tests: Vec<Test>,
    pub options: runner::Options,
    /// Where xqa was started, since messages give paths from there.
    pub started_in: PathBuf,
}

pub fn batch_file(array: &Path, index: impl std::fmt::Display) -> PathBuf {
    array.join(format!("{index}.json"))
}

pub fn files_of(array: &Path, test: &str) -> PathBuf {
    array.join(FILES).join(safe_name(test))
}

struct Outbox {
    array: PathBuf,
    node: String,
}

impl Listener for Outbox {
    fn started(&mut self, test: &str) -> PathBuf {
        files_of(&self.array, test)
    }

    /// A test that the end of the job cut short has no verdict, and is played again.
    fn finished(&mut self, mut result: TestResult) -> Result<()> {
        if is_interrupted() || result.was_interrupted() {
            return Ok(());
        }
        result.node = Some(self.node.clone());
        let path = self.array.join(DONE).join(safe_name(&result.name));
        replace_file(&path, &self.array, |out| Ok(serde_json::to_writer(out, &result)?))
    }
}

/// Slurm starts it in the array's folder.
pub fn serve() -> Result<u8> {
    crate::base::interrupt::catch_signals()?;
    let variable = |name| std::env::var(name).blame(Error::Input, name);
    let array = std::env::current_dir()?;
    let text = fs_err::read(batch_file(&array, variable("SLURM_ARRAY_TASK_ID")?))?;
    let mut batch: Batch = serde_json::from_slice(&text).blame(Error::Input, "bad batch")?;
    std::env::set_current_dir(&batch.started_in)
        .blame(Error::Machine, batch.started_in.display())?;
    batch.tests.iter_mut().for_each(crate::suite::Secrets::unpack);
    let mut outbox = Outbox { array, node: variable("SLURMD_NODENAME")? };
    runner::play_all(&batch.tests, &Default::default(), &batch.options, &mut outbox).map(|()| 0)
}
