//! Asks git.

use crate::base::error::{Blame, Error, Result};
use std::ffi::OsStr;
use std::path::Path;

/// Variables by which a hook or `git bisect` would turn git to the caller's own repository.
pub const REPOSITORY_VARIABLES: [&str; 4] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// What git prints when run in `folder`.
pub fn output(folder: &Path, words: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
    let mut git = std::process::Command::new("git");
    git.args(words).current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0");
    REPOSITORY_VARIABLES.iter().for_each(|name| _ = git.env_remove(name));
    let answer = git.output().blame(Error::Machine, "cannot run git")?;
    if !answer.status.success() {
        let complaint = String::from_utf8_lossy(&answer.stderr);
        return Err(Error::Input(format!("git: {}", complaint.trim())));
    }
    Ok(answer.stdout)
}

pub fn line(folder: &Path, words: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&output(folder, words)?).trim_end_matches('\n').into())
}

/// The commit that a revision names.
pub fn resolve(folder: &Path, revision: &str) -> Result<String> {
    let name = format!("{revision}^{{commit}}");
    line(folder, &["rev-parse", "--verify", "--end-of-options", &name])
        .map_err(|error| error.reworded(|why| format!("there is no commit `{revision}`; {why}")))
}

/// The commit that is checked out, if `folder` is in a repository.
pub fn commit(folder: &Path) -> Option<String> {
    let folder = std::path::absolute(folder.join(".")).ok()?;
    folder.ancestors().find(|folder| folder.join(".git").exists())?;
    resolve(&folder, "HEAD").ok()
}
