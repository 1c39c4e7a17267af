//! Keeps track of every thread of the desktop.
//!
//! A sweep that finds each thread asleep, with the switch counts that it had when last seen asleep,
//! proves an instant at which all slept at once.

use super::processes::{Owner, owner_of_orphan};
use super::watch::{Look, MAX_THREADS, Process, Sweep, Thread, pids_in, read, too_many};
use crate::base::error::{Blame, Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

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

    /// What the living processes, and the children that they have waited for, have used so far.
    pub fn processor_time(&self) -> Duration {
        const TICK: Duration = Duration::from_millis(10);
        let ticks = |process: &Process| {
            let stat = std::fs::read(format!("/proc/{}/stat", process.pid)).ok()?;
            let fields =
                String::from_utf8_lossy(stat.rsplit(|&byte| byte == b')').next()?).into_owned();
            // utime, stime, cutime and cstime, by proc_pid_stat(5).
            Some(fields.split(' ').skip(12).take(4).flat_map(str::parse::<u32>).sum::<u32>())
        };
        TICK * self.processes().filter_map(ticks).sum::<u32>()
    }

    pub fn count(&self) -> usize {
        self.processes().map(|it| it.threads.len()).sum()
    }

    /// Stops waiting for a busy thread.
    pub fn excuse(&mut self, pid: i32, tid: i32) {
        let threads = self.processes.get_mut(&pid).into_iter().flat_map(|it| &mut it.threads);
        threads.filter(|thread| thread.tid == tid).for_each(|thread| thread.is_excused = true);
    }

    /// Says whether any was excused.
    pub fn excuse_none(&mut self) -> bool {
        let threads = self.processes.values_mut().flat_map(|it| &mut it.threads);
        threads.fold(false, |any, thread| std::mem::take(&mut thread.is_excused) | any)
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
        pids_in(read(&self.own_children, &mut self.buffer)).collect()
    }

    /// Finds new processes, and says whether there were any.
    pub fn find_children(&mut self) -> Result<bool> {
        let mut found = Vec::new();
        let mut list = |file: &File, owner: Option<Owner>| {
            let text = read(file, &mut self.buffer);
            found.extend(
                pids_in(text)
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

    pub fn sweep(&mut self, look: Look) -> Result<Sweep> {
        // The process that was busy a moment ago is the cheapest way to learn that it still is.
        let first = self.last_busy;
        let mut is_stirred = look == Look::Glance;
        for wanted_first in [true, false] {
            for process in
                self.processes.values_mut().filter(|it| (it.pid == first) == wanted_first)
            {
                match process.sweep(&mut self.buffer, look)? {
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
        match self.guard.sweep_known(&mut self.buffer, look).0 {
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
