//! Starts processes and learns how they ended.

use super::super::folder::Folder;
use super::Supervisor;
use crate::base::error::{Blame, Error, Result};
use crate::probe::PROGRAM_VARIABLE;
use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Server,
    WindowManager,
    /// The message bus and the like.
    Service,
    /// A `Setup`, `Run` or similar command, or what it left running.
    Command,
    /// A launched program or its offspring, counted from 0.
    Program(usize),
}

impl Owner {
    /// Whether it is the test's own, whose output is compared.
    pub fn is_tested(self) -> bool {
        self >= Self::Command
    }
}

#[derive(Debug, Clone)]
pub struct Exit {
    pub pid: i32,
    pub owner: Owner,
    /// Empty if it ended before it was seen.
    pub name: String,
    pub status: ExitStatus,
    /// Whether the supervisor started it, as opposed to adopting it.
    pub was_started: bool,
}

impl Exit {
    /// As a shell gives it.
    pub fn number(&self) -> i32 {
        self.status.code().unwrap_or_else(|| 128 + self.status.signal().unwrap_or(0))
    }

    pub fn is_crash(&self) -> bool {
        use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
        matches!(
            self.status.signal(),
            Some(SIGABRT | SIGBUS | SIGFPE | SIGILL | SIGSEGV | SIGSYS | SIGTRAP)
        )
    }

    /// Completes "the program …".
    pub fn describe(&self) -> String {
        let verb = if self.is_crash() { "crashed with" } else { "was ended by" };
        match self.status.signal().map(|it| (it, signal_hook::low_level::signal_name(it))) {
            Some((_, Some(name))) => format!("{verb} {name}"),
            Some((number, None)) => format!("{verb} signal {number}"),
            None => format!("exited with status {}", self.number()),
        }
    }
}

/// What to start.
pub struct Start<'a> {
    pub owner: Owner,
    pub executable: &'a Path,
    /// With the program's name as it is to see it.
    pub words: &'a [String],
    pub variables: &'a BTreeMap<OsString, OsString>,
    pub folder: &'a Path,
    /// Its standard input, which is otherwise empty.
    pub input: Option<OwnedFd>,
    /// A file for what it prints; otherwise the test's output gets it, or for a service the log.
    pub log: Option<&'a Path>,
}

pub struct Launcher {
    log: PathBuf,
    usual_file_limit: Rlimit,
}

impl Launcher {
    pub fn new(folder: &Folder) -> Result<Self> {
        process::set_child_subreaper(Some(process::getpid()))?;
        let files = process::getrlimit(Resource::Nofile);
        process::setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files })?;
        // A crash is reported by its signal; writing its core would take longer than the test.
        let cores = process::getrlimit(Resource::Core);
        process::setrlimit(Resource::Core, Rlimit { current: Some(0), ..cores })?;
        // The kernel's defaults, whatever the caller's shell has made of them.
        let at_most = |most: u64| Some(files.maximum.unwrap_or(most).min(most));
        let usual_file_limit = Rlimit { current: at_most(1024), maximum: at_most(4096) };
        keep_descriptors_from_programs()?;
        process::umask(0o022.into());
        keep_addresses_fixed();
        Ok(Self { log: folder.join("log"), usual_file_limit })
    }
}

/// Those that xqa has inherited would reach every program.
#[expect(unsafe_code, reason = "these descriptors have no owner in this process")]
fn keep_descriptors_from_programs() -> Result<()> {
    let names = fs_err::read_dir("/proc/self/fd")?.flatten().map(|entry| entry.file_name());
    for fd in names.filter_map(|name| name.to_str()?.parse::<i32>().ok()).filter(|&fd| fd > 2) {
        // SAFETY: the call takes no pointer, and closes nothing in this process.
        unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    Ok(())
}

/// Hash tables keyed by address then give the same order in each run. Containers may refuse.
#[expect(unsafe_code, reason = "rustix has no personality")]
fn keep_addresses_fixed() {
    // SAFETY: the call takes no pointer, and affects only programs started later.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
}

pub fn owner_of_orphan(pid: i32, started: &BTreeMap<i32, Owner>) -> Owner {
    let by_group =
        || started.get(&process::getpgid(Pid::from_raw(pid)).ok()?.as_raw_pid()).copied();
    let by_variable = || {
        let variables = std::fs::read(format!("/proc/{pid}/environ")).ok()?;
        let variables = String::from_utf8_lossy(&variables).into_owned();
        let value = variables
            .split('\0')
            .find_map(|it| it.strip_prefix(PROGRAM_VARIABLE.to_str().ok()?)?.strip_prefix('='));
        value?.parse().ok().map(Owner::Program)
    };
    by_group().or_else(by_variable).unwrap_or(Owner::Command)
}

impl Supervisor {
    pub fn spawn(&mut self, start: Start) -> Result<i32> {
        let mut command = Command::new(start.executable);
        command
            .arg0(&start.words[0])
            .args(&start.words[1..])
            .current_dir(start.folder)
            .process_group(0);
        command
            .env_clear()
            .envs(start.variables)
            .stdin(start.input.map_or(Stdio::null(), Stdio::from));
        if let Owner::Program(number) = start.owner {
            command.env(&*PROGRAM_VARIABLE.to_string_lossy(), number.to_string());
        }
        let own_log = (!start.owner.is_tested()).then_some(self.launcher.log.as_path());
        let output: OwnedFd = match start.log.or(own_log) {
            None => self.output.writer()?.into(),
            Some(log) => {
                fs_err::File::options().create(true).append(true).open(log)?.into_file().into()
            }
        };
        command.stdout(output.try_clone()?).stderr(output);
        // Should the supervisor itself be killed, the server still removes its socket.
        let last_signal = if start.owner == Owner::Server { Signal::TERM } else { Signal::KILL };
        let file_limit = self.launcher.usual_file_limit;
        // The server's socket and lock lie outside the folder.
        let confinement = self.confinement.as_ref().filter(|_| start.owner != Owner::Server);
        let mut confine = confinement.map(|it| it.entry(matches!(start.owner, Owner::Program(_))));
        let prepare = move || {
            confine.as_mut().map_or(Ok(()), |confine| confine())?;
            process::set_parent_process_death_signal(Some(last_signal))?;
            Ok(process::setrlimit(Resource::Nofile, file_limit)?)
        };
        #[expect(unsafe_code, reason = "the only way to run code between fork and exec")]
        // SAFETY: `prepare` makes plain system calls, and neither allocates nor locks.
        unsafe {
            command.pre_exec(prepare)
        };
        let kind = if start.owner.is_tested() { Error::Failed } else { Error::Machine };
        let child =
            command.spawn().blame(kind, format_args!("cannot start `{}`", start.words[0]))?;
        self.threads.add_started(child.id() as i32, start.owner);
        Ok(child.id() as i32)
    }

    /// What the server, the window manager and the services have printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.launcher.log).unwrap_or_default())
            .trim_end()
            .to_owned()
    }

    pub fn exit_of(&self, pid: i32) -> Option<&Exit> {
        self.exits.iter().find(|exit| exit.pid == pid)
    }

    /// Says whether any process was reaped.
    pub(super) fn reap(&mut self) -> Result<bool> {
        let before = self.exits.len();
        for pid in self.threads.own_children() {
            // A reaped process can no longer say whose it was.
            let (mut owner, name) = self.threads.identify(pid);
            let name = Some(name.to_owned())
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| self.name_of(pid));
            let born = self
                .page
                .vitals
                .birth_of(pid)
                .map_or(0, |it| it.program.load(std::sync::atomic::Ordering::SeqCst));
            if let Some(number) = born.checked_sub(1) {
                owner = Owner::Program(number as usize);
            }
            let ended = process::waitpid(Pid::from_raw(pid), process::WaitOptions::NOHANG)?;
            if let Some((_, status)) = ended {
                let status = ExitStatus::from_raw(status.as_raw());
                let was_started = self.threads.started.contains_key(&pid);
                let exit = Exit { pid, owner, name, status, was_started };
                self.collect_crashes()?;
                self.note_if_crashed(&exit);
                self.exits.push(exit);
                self.threads.ever_seen.insert(pid);
            }
        }
        Ok(self.exits.len() > before)
    }
}
