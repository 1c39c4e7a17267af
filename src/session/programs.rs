//! Launches the programs under test, and judges how they end.

use super::Session;
use super::commands::last_lines;
use crate::base::error::{Error, Result};
use crate::desktop::{Exit, Owner, executable};

struct Program {
    name: String,
    /// The process whose end is the program's.
    pid: i32,
    end: Option<Exit>,
    is_end_expected: bool,
}

pub struct Programs {
    all: Vec<Program>,
    /// How many of the supervisor's exits have been looked at.
    exits_seen: usize,
    /// The statuses of the `ExpectExit` lines that are still to come.
    expectations: Vec<i32>,
    /// Whether an `ExpectExit` may come that no script has announced.
    is_exit_awaited: bool,
}

impl Programs {
    pub fn expecting(expectations: Vec<i32>) -> Self {
        Self { all: Vec::new(), exits_seen: 0, expectations, is_exit_awaited: false }
    }

    /// Whether the script says that this process is to end with this status.
    pub fn expects(&self, pid: i32, status: i32) -> bool {
        let is_it = |it: &&Program| it.end.as_ref().is_some_and(|end| end.pid == pid);
        let program = self.all.iter().find(is_it);
        program.is_some_and(|it| it.is_end_expected || self.expectations.contains(&status))
    }

    pub fn names(&self) -> Vec<String> {
        self.all.iter().map(|program| program.name.clone()).collect()
    }

    fn unexpected_ends(&self) -> impl Iterator<Item = (&str, &Exit)> {
        let unexpected = self.all.iter().filter(|program| !program.is_end_expected);
        unexpected.filter_map(|program| Some((program.name.as_str(), program.end.as_ref()?)))
    }
}

impl Session {
    pub(super) fn update_programs(&mut self) {
        let (supervisor, programs) = (&self.desktop.supervisor, &mut self.programs);
        let exits = &supervisor.exits[programs.exits_seen..];
        for (index, exit) in exits.iter().enumerate() {
            let Owner::Program(number) = exit.owner else { continue };
            let Some(program) = programs.all.get_mut(number) else { continue };
            let is_clean = program.end.as_ref().is_none_or(|end| end.status.success());
            if !is_clean || !(exit.pid == program.pid || exit.is_crash()) {
                continue;
            }
            // After a launcher that forks and exits, its child is the program, which may have ended
            // in the same instant.
            let living = supervisor.processes().find(|it| it.owner == exit.owner).map(|it| it.pid);
            let is_launcher = !self.windows.owners.contains(&Some(exit.owner));
            let others =
                exits.iter().enumerate().filter(|&(at, it)| at != index && it.owner == exit.owner);
            let ended = others
                .map(|(_, it)| it)
                .filter(|it| is_launcher && it.status.code().is_some())
                .max_by_key(|it| !it.status.success());
            match living.filter(|_| exit.status.success()) {
                Some(heir) => program.pid = heir,
                None => {
                    program.end =
                        Some(ended.filter(|_| exit.status.success()).unwrap_or(exit).clone())
                }
            }
        }
        programs.exits_seen = supervisor.exits.len();
    }

    /// Starts a program, and lets time pass until it shows a window or ends.
    pub fn launch(&mut self, words: &[String]) -> Result<()> {
        if self.programs.all.is_empty() {
            // Only now, since the set-up may have made the locale.
            self.desktop.variables.require_locale(&self.settings.locale, &self.work)?;
        }
        let path = self.find_program(&words[0])?;
        if executable::is_set_id(&path) && !self.settings.network {
            let note = format!(
                "`{}` ran without its setuid or setgid rights, which need `Set network on`",
                words[0]
            );
            self.note(note);
        }
        let wrapped = [&self.wrap[..], &[path.display().to_string()], &words[1..]].concat();
        let owner = Owner::Program(self.programs.all.len());
        let windows = self.desktop.windows_mapped;
        let pid =
            self.start_process(owner, if self.wrap.is_empty() { words } else { &wrapped }, None)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        self.programs.all.push(Program { name, pid, end: None, is_end_expected: false });
        self.desktop.settle()?;
        self.wait_until(self.settings.wait_limit, |Session { desktop, .. }| {
            Ok(desktop.windows_mapped > windows
                || desktop.supervisor.processes().all(|it| it.owner != owner))
        })?;
        self.pause()?;
        self.test_windows().map(drop)
    }

    /// The last program's exit status, once every program that was launched has ended.
    pub fn ended_with(&mut self) -> Option<i32> {
        self.update_programs();
        let statuses =
            self.programs.all.iter().map(|program| program.end.as_ref().map(Exit::number));
        statuses.collect::<Option<Vec<_>>>()?.pop()
    }

    /// The name and the process id of each launched program that has not ended.
    pub fn living_programs(&mut self) -> Vec<(String, i32)> {
        self.update_programs();
        let living = self.programs.all.iter().filter(|program| program.end.is_none());
        living.map(|program| (program.name.clone(), program.pid)).collect()
    }

    /// The status of the first program, if that has ended by `exit`.
    pub fn exit_status(&mut self) -> Option<i32> {
        self.update_programs();
        self.programs.all.first()?.end.as_ref()?.status.code()
    }

    /// How many processes have ended that no other process of the desktop waited for.
    pub fn exits(&self) -> usize {
        self.desktop.supervisor.exits.len()
    }

    /// The script's next `ExpectExit` is no longer to come.
    pub fn drop_expectation(&mut self) {
        self.programs.expectations.drain(..self.programs.expectations.len().min(1));
    }

    /// For steps that arrive one by one, of which the next may be an `ExpectExit`.
    pub fn await_exit(&mut self, is_awaited: bool) {
        self.programs.is_exit_awaited = is_awaited;
    }

    pub fn expect_exit(&mut self, expected: i32) -> Result<()> {
        let limit = self.settings.wait_limit;
        self.drop_expectation();
        self.wait_until(limit, |session| {
            session.update_programs();
            Ok(session.programs.unexpected_ends().next().is_some())
        })?;
        let programs = &mut self.programs;
        // Of several that have ended, the one that fits.
        let ended = programs.all.iter_mut().filter(|it| !it.is_end_expected && it.end.is_some());
        let Some(program) =
            ended.min_by_key(|it| it.end.as_ref().map(Exit::number) != Some(expected))
        else {
            return Err(Error::Failed(format!(
                "expected an exit, but no program ended within {limit:?}"
            )));
        };
        match program.end.as_ref().filter(|end| end.number() != expected) {
            // It is reported as the crash that it is.
            Some(end) if end.is_crash() => {
                Err(Error::Failed(format!("expected exit status {expected}")))
            }
            Some(end) => {
                program.is_end_expected = true;
                Err(Error::Failed(format!(
                    "expected exit status {expected}, but `{}` {}",
                    program.name,
                    end.describe()
                )))
            }
            None => {
                program.is_end_expected = true;
                Ok(())
            }
        }
    }

    /// A crash fails the step, and so does a program's bad end unless an `ExpectExit` is still to come.
    /// Any end goes with another failure, which it probably caused.
    pub fn account_for_exits(&mut self, outcome: Result<()>) -> Result<()> {
        if outcome.as_ref().is_err_and(|error| !error.is_verdict()) {
            return outcome;
        }
        self.account_for_crashes()?;
        let describe = |(name, end): (&str, &Exit)| {
            format!(
                "`{}` {}",
                if end.was_started || end.name.is_empty() { name } else { &end.name },
                end.describe()
            )
        };
        let bad: Vec<_> = self
            .programs
            .unexpected_ends()
            .filter(|(_, end)| {
                !(end.status.success() || end.is_crash() && self.may_crash(&end.name))
            })
            .collect();
        let to_come = self.programs.expectations.len() + usize::from(self.programs.is_exit_awaited);
        if bad.len() > to_come || (outcome.is_err() && !bad.is_empty()) {
            let last_words = last_lines(self.desktop.supervisor.output.bytes());
            let kind = if bad[0].1.is_crash() { Error::Crashed } else { Error::Failed };
            return Err(kind(describe(bad[0]) + &last_words));
        }
        match (outcome, self.programs.unexpected_ends().last()) {
            (Err(Error::Failed(message)), Some(end)) => {
                Err(Error::Failed(format!("{message}\nBefore this, {}.", describe(end))))
            }
            (outcome, _) => outcome,
        }
    }

    /// Ends what still runs. A wrapper reports what it has found by its status.
    pub fn end_programs(&mut self) -> Result<()> {
        let supervisor = &mut self.desktop.supervisor;
        let (printed, exits) = (supervisor.output.bytes().len(), supervisor.exits.len());
        supervisor.end_programs();
        let crashed = self.account_for_crashes();
        if self.wrap.is_empty() {
            if let Err(crash) = crashed {
                self.note(format!("while the desktop was being ended, {crash}"));
            }
            return Ok(());
        }
        let supervisor = &self.desktop.supervisor;
        let report = supervisor.output.bytes().get(printed..).unwrap_or_default();
        fs_err::write(self.desktop.folder.kept().join("wrap.log"), report)?;
        crashed?;
        let is_complaint =
            |exit: &&Exit| exit.was_started && exit.status.code().is_some_and(|code| code != 0);
        match supervisor.exits[exits..].iter().find(is_complaint) {
            Some(exit) => Err(Error::Failed(format!(
                "`{}` {}{}",
                self.wrap[0],
                exit.describe(),
                last_lines(report)
            ))),
            None => Ok(()),
        }
    }
}
