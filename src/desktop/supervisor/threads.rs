//! Watches every thread of the desktop through `/proc`.
//!
//! A sweep that finds each thread asleep, with the switch counts that it had when last seen asleep,
//! proves an instant at which all slept at once. The files stay open, as opening costs more than
//! reading.

use super::processes::{Owner, owner_of_orphan};
use crate::error::{Blame, Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

pub const MAX_THREADS: usize = 2000;

pub struct Process {
    pub pid: i32,
    pub owner: Owner,
    /// As `ps` shows it.
    pub name: String,
    /// Whether the probe governs its time; unknown after it starts or changes its program.
    pub(super) is_entered: Option<bool>,
    is_zombie: bool,
    /// Its id in its own PID namespace, which a sandbox may have given it.
    inner_pid: i32,
    threads: Vec<Thread>,
}

struct Thread {
    tid: i32,
    inner_tid: i32,
    status: File,
    children: File,
    /// Voluntary and forced switches when it was last seen asleep.
    switches: Option<(u64, u64)>,
}

#[derive(PartialEq)]
pub enum Sweep {
    Busy {
        pid: i32,
        tid: i32,
    },
    /// All slept, but some had run since the last sweep.
    Stirred,
    Still,
}

struct Status<'a> {
    name: &'a str,
    state: &'a str,
    threads: usize,
    switches: (u64, u64),
}

impl<'a> Status<'a> {
    /// The kernel prints the state before the counts, which is the order that the proof needs.
    fn parse(text: &'a str) -> Option<Self> {
        let value = |rest: &'a str| rest.split('\n').next();
        let after = |key| value(text.split_once(key)?.1);
        let (rest, forced) = text.rsplit_once("\nnonvoluntary_ctxt_switches:\t")?;
        Some(Self {
            name: value(text.strip_prefix("Name:\t")?)?,
            state: after("\nState:\t")?.get(..1)?,
            threads: after("\nThreads:\t")?.parse().ok()?,
            switches: (rest.rsplit_once('\t')?.1.parse().ok()?, value(forced)?.parse().ok()?),
        })
    }
}

/// The last id on a line of `status` that has one for each nested namespace.
fn innermost(status: &str, key: &str) -> Option<i32> {
    status.split_once(key)?.1.lines().next()?.rsplit('\t').next()?.parse().ok()
}

/// The whole file; nothing if its thread has gone.
fn read<'a>(file: &File, buffer: &'a mut Vec<u8>) -> std::borrow::Cow<'a, str> {
    let mut length = file.read_at(buffer, 0).unwrap_or(0);
    // A long list of children comes a page at a time.
    while length > 4000 {
        buffer.resize(buffer.len().max(length * 2), 0);
        match file.read_at(&mut buffer[length..], length as u64) {
            Ok(more @ 1..) => length += more,
            _ => break,
        }
    }
    String::from_utf8_lossy(&buffer[..length])
}

pub fn pids_in(list: &str) -> impl Iterator<Item = i32> {
    list.split_ascii_whitespace().filter_map(|pid| pid.parse().ok())
}

impl Thread {
    fn open(pid: i32, tid: i32) -> std::io::Result<Self> {
        let open = |name| File::open(format!("/proc/{pid}/task/{tid}/{name}"));
        Ok(Self {
            tid,
            inner_tid: tid,
            status: open("status")?,
            children: open("children")?,
            switches: None,
        })
    }

    /// A thread that is preempted on its way to sleep reads as asleep, though it may yet find work.
    /// The kernel gives its system call only once it has left the run queue.
    fn is_still_queued(&self, pid: i32) -> bool {
        std::fs::read(format!("/proc/{pid}/task/{}/syscall", self.tid))
            .is_ok_and(|call| call.starts_with(b"running"))
    }
}

impl Process {
    fn new(pid: i32, owner: Owner) -> Self {
        Self {
            pid,
            owner,
            name: String::new(),
            is_entered: None,
            is_zombie: false,
            inner_pid: pid,
            threads: Vec::new(),
        }
    }

    fn find_threads(&mut self) -> Result<()> {
        let entries =
            std::fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten().flatten();
        let known: BTreeSet<_> = self.threads.iter().map(|thread| thread.tid).collect();
        for tid in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
            match (!known.contains(&tid)).then(|| Thread::open(self.pid, tid)) {
                Some(Ok(thread)) => self.threads.push(thread),
                Some(Err(error)) if error.raw_os_error() == Some(libc::EMFILE) => {
                    return Err(too_many());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn sweep(&mut self, buffer: &mut Vec<u8>, follow_threads: bool) -> Result<Sweep> {
        let (mut sweep, mut count, mut index) = (Sweep::Still, usize::MAX, 0);
        while let Some(thread) = self.threads.get_mut(index) {
            let text = read(&thread.status, buffer);
            let Some(status) = Status::parse(&text) else {
                self.threads.remove(index);
                sweep = Sweep::Stirred;
                continue;
            };
            if thread.tid == self.pid && status.name != self.name {
                (self.name, self.is_entered) = (status.name.to_owned(), None);
            }
            if thread.switches.is_none() {
                thread.inner_tid = innermost(&text, "\nNSpid:").unwrap_or(thread.tid);
                self.inner_pid = innermost(&text, "\nNStgid:").unwrap_or(self.pid);
            }
            let was_preempted = thread.switches.map(|old| old.1) != Some(status.switches.1);
            if !"SZTt".contains(status.state) || (was_preempted && thread.is_still_queued(self.pid))
            {
                return Ok(Sweep::Busy { pid: self.pid, tid: thread.tid });
            }
            if thread.switches.replace(status.switches) != Some(status.switches) {
                sweep = Sweep::Stirred;
            }
            self.is_zombie = status.state == "Z" && status.threads == 1;
            (count, index) = (status.threads, index + 1);
        }
        if follow_threads && count != self.threads.len() {
            self.find_threads()?;
            sweep = Sweep::Stirred;
        }
        Ok(sweep)
    }
}

fn too_many() -> Error {
    Error::Failed(format!(
        "the test has more threads and processes than the limit of {MAX_THREADS}"
    ))
}

pub struct Threads {
    processes: BTreeMap<i32, Process>,
    /// The supervisor's children: what it started, and orphans.
    own_children: File,
    /// The network guard's thread, for which a sleeping program may be waiting.
    guard: Process,
    /// What the supervisor started, each the leader of a process group.
    pub started: BTreeMap<i32, Owner>,
    pub ever_seen: BTreeSet<i32>,
    /// Whether a process has ended since this was last cleared.
    pub some_ended: bool,
    /// Whether a thread has run since the children were last listed.
    may_have_forked: bool,
    last_busy: i32,
    buffer: Vec<u8>,
}

impl Threads {
    pub fn new(guard_thread: Option<i32>) -> Result<Self> {
        let pid = std::process::id() as i32;
        let own = Thread::open(pid, pid)
            .blame(Error::Machine, "xqa needs /proc, with CONFIG_PROC_CHILDREN")?;
        let mut guard = Process::new(pid, Owner::Service);
        guard.threads.extend(guard_thread.map(|tid| Thread::open(pid, tid)).transpose()?);
        Ok(Self {
            processes: BTreeMap::new(),
            own_children: own.children,
            guard,
            started: BTreeMap::new(),
            ever_seen: BTreeSet::new(),
            some_ended: false,
            may_have_forked: false,
            last_busy: 0,
            buffer: vec![0; 8192],
        })
    }

    pub fn processes(&self) -> impl Iterator<Item = &Process> {
        self.processes.values().filter(|process| !process.is_zombie)
    }

    pub fn processes_mut(&mut self) -> impl Iterator<Item = &mut Process> {
        self.processes.values_mut().filter(|process| !process.is_zombie)
    }

    pub fn is_alive(&self, pid: i32) -> bool {
        self.processes.get(&pid).is_some_and(|process| !process.is_zombie)
    }

    pub fn any_calls_itself(&self, inner_pid: i32) -> bool {
        self.is_alive(inner_pid) || self.processes().any(|process| process.inner_pid == inner_pid)
    }

    /// The threads that know themselves by these ids. Sandboxes in namespaces of their own may
    /// share ids; one that is woken in error waits again.
    pub fn calling_themselves(
        &self,
        inner_pid: i32,
        inner_tid: i32,
    ) -> impl Iterator<Item = (i32, i32)> {
        self.processes().filter(move |process| process.inner_pid == inner_pid).flat_map(
            move |process| {
                let threads =
                    process.threads.iter().filter(move |thread| thread.inner_tid == inner_tid);
                threads.map(|thread| (process.pid, thread.tid))
            },
        )
    }

    /// Each open descriptor of each process, as its link in `/proc` and what that names.
    pub fn descriptors(&self) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        let folders =
            self.processes().flat_map(|it| std::fs::read_dir(format!("/proc/{}/fd", it.pid)));
        let links = folders.flatten().flatten().map(|entry| entry.path());
        links.filter_map(|link| std::fs::read_link(&link).ok().map(|target| (link, target)))
    }

    pub fn add_started(&mut self, pid: i32, owner: Owner) {
        self.started.insert(pid, owner);
        self.add(pid, owner);
    }

    fn add(&mut self, pid: i32, owner: Owner) {
        self.processes.insert(pid, Process::new(pid, owner));
        self.ever_seen.insert(pid);
    }

    /// Whose a child of the supervisor is, and its name if that was ever seen.
    pub fn identify(&self, pid: i32) -> (Owner, &str) {
        match self.processes.get(&pid) {
            Some(process) => (process.owner, &process.name),
            None => (owner_of_orphan(pid, &self.started), ""),
        }
    }

    pub fn own_children(&mut self) -> Vec<i32> {
        pids_in(&read(&self.own_children, &mut self.buffer)).collect()
    }

    /// Finds new processes, and says whether there were any.
    pub fn find_children(&mut self) -> Result<bool> {
        let mut found = Vec::new();
        let mut list = |file: &File, owner: Option<Owner>| {
            let text = read(file, &mut self.buffer);
            found.extend(
                pids_in(&text)
                    .filter(|pid| !self.processes.contains_key(pid))
                    .map(|pid| (pid, owner)),
            );
        };
        let mut total = 0;
        for process in self.processes.values() {
            process.threads.iter().for_each(|thread| list(&thread.children, Some(process.owner)));
            total += process.threads.len();
            self.ever_seen.extend(process.threads.iter().skip(1).map(|thread| thread.tid));
        }
        list(&self.own_children, None);
        if total + found.len() > MAX_THREADS {
            return Err(too_many());
        }
        for &(pid, owner) in &found {
            self.add(pid, owner.unwrap_or_else(|| owner_of_orphan(pid, &self.started)));
            self.processes.get_mut(&pid).map(Process::find_threads).transpose()?;
        }
        Ok(!found.is_empty())
    }

    pub fn sweep(&mut self) -> Result<Sweep> {
        // The process that was busy a moment ago is the cheapest way to learn that it still is.
        let first = self.last_busy;
        let mut is_stirred = false;
        for wanted_first in [true, false] {
            for process in
                self.processes.values_mut().filter(|it| (it.pid == first) == wanted_first)
            {
                match process.sweep(&mut self.buffer, true)? {
                    Sweep::Still => {}
                    Sweep::Stirred => {
                        (is_stirred, self.may_have_forked) = (true, true);
                        self.some_ended |= process.is_zombie || process.threads.is_empty();
                    }
                    busy => {
                        (self.last_busy, self.may_have_forked) = (process.pid, true);
                        return Ok(busy);
                    }
                }
            }
        }
        self.processes.retain(|_, process| !process.threads.is_empty());
        match self.guard.sweep(&mut self.buffer, false)? {
            Sweep::Still => {}
            Sweep::Stirred => is_stirred = true,
            busy => return Ok(busy),
        }
        if std::mem::take(&mut self.may_have_forked) {
            self.find_children()?;
            is_stirred = true;
        }
        Ok(if is_stirred { Sweep::Stirred } else { Sweep::Still })
    }
}
