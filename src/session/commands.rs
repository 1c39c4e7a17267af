//! Runs commands on the desktop: `Setup`, `Run`, `System`, `Assess` and `Cleanup`.

use super::Session;
use crate::base::error::{Error, Result};
use crate::desktop::{Exit, Owner, Start, executable};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// In the test's own time. Its real time is limited by the `timeout` setting.
const LONGEST_COMMAND: Duration = Duration::from_secs(3600);

impl Session {
    /// From the scripts' folders, then in PATH; a relative path also from the working folder.
    pub(super) fn find_program(&self, name: &str) -> Result<PathBuf> {
        let real = self.desktop.view.text_as_real(name);
        let made_by_test =
            || name.contains('/').then(|| executable::find(&real, Some(&self.work), None))?;
        let mut folders = self.folders.iter();
        let found = folders.find_map(|folder| executable::find(name, Some(folder), None));
        let found =
            found.or_else(|| executable::find(name, None, self.desktop.variables.get("PATH")));
        found.or_else(made_by_test).ok_or_else(|| {
            let folder = crate::base::source::shown(&self.folders[0].join(name));
            Error::Failed(match self.folders[0].join(name).is_file() {
                true => format!("the program {folder} is not executable; `chmod +x` it"),
                false => {
                    format!("the program `{name}` is missing: it is not {folder}, and not in PATH")
                }
            })
        })
    }

    pub(super) fn start_process(
        &mut self,
        owner: Owner,
        words: &[String],
        log: Option<&Path>,
    ) -> Result<i32> {
        let executable = self.find_program(&words[0])?;
        let (words, variables) = self.desktop.as_given_to(&executable, words);
        let pid = self.desktop.supervisor.spawn(Start {
            owner,
            executable: &executable,
            words: &words,
            variables: &variables.all,
            folder: &self.work,
            input: None,
            log,
        })?;
        Ok(pid)
    }

    /// What the command leaves running stays on the desktop.
    pub fn run_to_end(&mut self, words: &[String], log: Option<&Path>) -> Result<Exit> {
        let pid = self.start_process(Owner::Command, words, log)?;
        self.desktop.settle()?;
        self.wait_until(LONGEST_COMMAND, |it| Ok(it.desktop.supervisor.exit_of(pid).is_some()))?;
        let exit = self.desktop.supervisor.exit_of(pid).cloned().ok_or_else(|| {
            Error::Hung(format!(
                "time-out: `{}` hangs; start a server in the background, as in `sh -c 'server &'`",
                words[0]
            ))
        })?;
        self.pause()?;
        Ok(exit)
    }

    /// Runs a command that waits for a person, whose time is not the test's.
    pub fn run_for_person(&mut self, words: &[String], log: &Path) -> Result<()> {
        let pid = self.start_process(Owner::Command, words, Some(log))?;
        while self.desktop.supervisor.exit_of(pid).is_none() {
            self.off_the_clock(|session| session.wait(crate::desktop::BEAT))?;
        }
        Ok(())
    }

    /// Fails unless the command ends with status 0.
    pub fn run(&mut self, words: &[String], log: Option<&Path>) -> Result<()> {
        let printed = |this: &Self| match log {
            Some(log) => std::fs::read(log).unwrap_or_default(),
            None => this.desktop.supervisor.output.bytes().to_vec(),
        };
        let before = printed(self).len();
        let exit = self.run_to_end(words, log)?;
        if exit.status.success() {
            return Ok(());
        }
        let last_words = last_lines(printed(self).get(before..).unwrap_or_default());
        self.account_for_crashes()?;
        Err(Error::Failed(format!("`{}` {}{last_words}", words[0], exit.describe())))
    }
}

/// The end of what a process printed, to follow a message about it.
pub fn last_lines(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(&output[output.len().saturating_sub(2000)..]);
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(12)..].iter().map(|line| format!("\n> {line}")).collect()
}
