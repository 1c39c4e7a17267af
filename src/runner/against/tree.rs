//! A commit that is checked out and built apart from the working tree, with today's tests in it.

use super::files::is_code;
use crate::base::error::{Blame, Error, Result};
use crate::report::{git, say};
use crate::results::replace_file;
use crate::runner::worker::Surroundings;
use crate::session::last_lines;
use crate::suite::Test;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Tree {
    /// The user's checkout.
    pub today: PathBuf,
    pub old: PathBuf,
}

/// Reads the objects of `source` where they are, and changes nothing there.
fn check_out(source: &Path, commit: &str, target: &Path) -> Result<()> {
    let words = ["clone", "--quiet", "--shared", "--no-checkout", "."].map(OsStr::new);
    git::output(source, &[&words[..], &[target.as_os_str()]].concat())?;
    // A shallow repository is copied and not shared, so a commit on no branch must be asked for.
    if git::resolve(target, commit).is_err() {
        git::output(target, &["fetch", "--quiet", "--update-shallow", "origin", commit])?;
    }
    git::output(
        target,
        &["-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "--detach", commit],
    )?;
    for entry in git::line(target, &["ls-files", "--stage", "-z"])?.split('\0') {
        let submodule = entry.strip_prefix("160000 ").and_then(|rest| rest.split_once(" 0\t"));
        if let Some((commit, path)) = submodule.filter(|it| source.join(it.1).join(".git").exists())
        {
            check_out(&source.join(path), commit, &target.join(path))?;
        }
    }
    Ok(())
}

impl Tree {
    /// Where a path of the checkout is in the old tree. Any other stays.
    pub fn counterpart(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.today)
            .map_or(path.into(), |below| self.old.iter().chain(below).collect())
    }

    /// A variable's value, with the old tree for the checkout in each path of it.
    pub fn redirect(&self, value: &str) -> String {
        let parts = value.split(':').map(|part| self.counterpart(Path::new(part)));
        Vec::from_iter(parts.map(|part| part.to_string_lossy().into_owned())).join(":")
    }

    /// Does nothing if an earlier run has finished it.
    pub fn build(
        &self,
        commit: &str,
        command: Option<&str>,
        surroundings: &Surroundings,
    ) -> Result<()> {
        let [done, log] = ["built", "build.log"].map(|name| self.old.with_file_name(name));
        if done.exists() {
            return Ok(());
        }
        if self.old.exists() {
            fs_err::remove_dir_all(&self.old)?;
        }
        check_out(&self.today, commit, &self.old)?;
        let folder = surroundings.folder.as_ref().unwrap_or(&self.old);
        fs_err::create_dir_all(folder)?;
        if let Some(command) = command {
            say(format_args!("Building {commit:.10} in {}", self.old.display()));
            let printed = fs_err::File::create(&log)?.into_file();
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", command]).current_dir(folder).envs(&surroundings.variables);
            git::REPOSITORY_VARIABLES.iter().for_each(|name| _ = shell.env_remove(name));
            shell.stdin(std::process::Stdio::null()).stdout(printed.try_clone()?).stderr(printed);
            let status = shell.status().blame(Error::Machine, "cannot run sh")?;
            let printed = fs_err::read(&log)?;
            let printed = crate::suite::Secrets::of_caller(&[]).conceal(&printed).into_owned();
            fs_err::write(&log, &printed)?;
            if !status.success() {
                let (last, log) = (last_lines(&printed), log.display());
                return Err(Error::Machine(format!(
                    "the build of {commit:.10} failed ({status}); {log} ends with:{last}"
                )));
            }
        }
        Ok(fs_err::write(done, "")?)
    }

    /// Scripts and settings become today's. Other files that the tests read stay the commit's,
    /// since they may be the program; data that the commit lacks is added.
    pub fn take_tests(&self, tests: &[Test], list: Option<&Path>) -> Result<()> {
        let (mut scripts, mut data) =
            (BTreeSet::from_iter(list.map(PathBuf::from)), BTreeSet::new());
        for test in tests {
            let script = test.load_script(0).unwrap_or_default();
            let settings = test.folder.ancestors().map(|folder| folder.join("xqa.toml"));
            let instructions = test.instructions.as_ref().map(|it| it.source.clone());
            scripts.extend([test.script.clone(), test.folder.join("RUN.custom")]);
            scripts.extend(settings.chain(script.includes).chain(instructions));
            scripts
                .extend(script.header.matrix.and_then(|matrix| matrix.model.canonicalize().ok()));
            data.extend(test.inputs.iter().chain(&test.settings.home));
        }
        for script in scripts.iter().filter(|path| path.starts_with(&self.today)) {
            self.copy(script)?;
        }
        let record = self.old.with_file_name("added.json");
        let added = std::fs::read(&record).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let mut added: BTreeSet<PathBuf> = added.unwrap_or_default();
        let files =
            data.into_iter().flat_map(walkdir::WalkDir::new).flatten().map(|it| it.into_path());
        let files = files.filter(|it| it.starts_with(&self.today) && it.is_file() && !is_code(it));
        added.extend(files.filter(|file| !self.counterpart(file).exists()).collect::<Vec<_>>());
        fs_err::write(record, serde_json::to_vec(&added).blame(Error::Input, "a fixture's path")?)?;
        added.iter().try_for_each(|file| self.copy(file))
    }

    /// Makes the old tree's file today's, or removes it if today has none.
    fn copy(&self, source: &Path) -> Result<()> {
        let (target, bytes) = (self.counterpart(source), std::fs::read(source).ok());
        if std::fs::read(&target).ok() == bytes {
            return Ok(());
        }
        let existing = target.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok());
        if !existing.is_some_and(|folder| folder.starts_with(&self.old)) {
            return Err(Error::Input(format!(
                "a link leads {} out of the old tree",
                target.display()
            )));
        }
        let Some(bytes) = bytes else { return Ok(fs_err::remove_file(target)?) };
        fs_err::create_dir_all(target.parent().unwrap_or(&self.old))?;
        replace_file(&target, &self.old, |out| out.write_all(&bytes))
    }
}
