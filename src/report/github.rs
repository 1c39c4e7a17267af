//! GitHub Actions' workflow commands, which put a failure beside its line of the script.

use super::describe::describe_problem;
use crate::base::text::printable;
use crate::results::TestResult;
use crate::visual::Digest;
use std::path::{Path, PathBuf};

/// Text in which the runner will find no command.
pub fn inert(text: &str) -> String {
    if !text.contains("::") && !text.contains("##[") {
        return text.into();
    }
    let token = Digest::of(text.as_bytes());
    format!("::stop-commands::{token}\n{text}\n::{token}::")
}

pub fn annotations(result: &TestResult, limit: usize) -> String {
    let commands = result.problems.iter().take(limit).map(|problem| {
        let file = problem.place.as_ref().map_or(&result.script, |place| &place.file);
        let line = problem.place.as_ref().map_or(1, |place| place.line);
        let file = property(&in_workspace(Path::new(file)).to_string_lossy());
        let message = data(&describe_problem(problem, limit).join("\n"));
        format!("::error file={file},line={line},title={}::{message}\n", property(&result.name))
    });
    commands.collect()
}

/// GitHub wants a path from the repository's root.
fn in_workspace(file: &Path) -> PathBuf {
    let relative = || {
        let workspace = std::fs::canonicalize(std::env::var_os("GITHUB_WORKSPACE")?).ok()?;
        Some(file.canonicalize().ok()?.strip_prefix(workspace).ok()?.to_owned())
    };
    relative().unwrap_or_else(|| file.into())
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
