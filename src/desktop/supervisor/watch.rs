//! Watches the threads of one process through `/proc`. The files stay open, as opening costs more
//! than reading.

use super::processes::Owner;
use crate::error::{Error, Result};
use std::collections::BTreeSet;
use std::fs::File;
use std::os::unix::fs::FileExt;

pub const MAX_THREADS: usize = 2000;

pub struct Process {
    pub pid: i32,
    pub owner: Owner,
    /// As `ps` shows it.
    pub name: String,
    /// Whether the probe governs its time; unknown after it starts or changes its program.
    pub(super) is_entered: Option<bool>,
    pub(super) is_zombie: bool,
    /// Its id in its own PID namespace, which a sandbox may have given it.
    pub(super) inner_pid: i32,
    pub(super) threads: Vec<Thread>,
}

pub struct Thread {
    pub tid: i32,
    pub inner_tid: i32,
    status: File,
    pub children: File,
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
pub fn read<'a>(file: &File, buffer: &'a mut Vec<u8>) -> std::borrow::Cow<'a, str> {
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
    pub fn open(pid: i32, tid: i32) -> std::io::Result<Self> {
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
    pub(super) fn new(pid: i32, owner: Owner) -> Self {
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

    pub(super) fn find_threads(&mut self) -> Result<()> {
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

    pub(super) fn sweep(&mut self, buffer: &mut Vec<u8>, follow_threads: bool) -> Result<Sweep> {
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

pub fn too_many() -> Error {
    Error::Failed(format!(
        "the test has more threads and processes than the limit of {MAX_THREADS}"
    ))
}
