//! Watches the threads of one process through `/proc`. The files stay open, as opening costs more
//! than reading.

use super::processes::Owner;
use crate::base::error::{Error, Result};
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
    /// The letter of its state, when it was last seen asleep.
    pub state: u8,
    /// Whether it sleeps under a limit of real time; unknown after it has run.
    pub waits_unseen: Option<bool>,
    /// Whether it is left to keep busy, as if it slept.
    pub is_excused: bool,
    status: File,
    pub children: File,
    /// Voluntary and forced switches when it was last seen asleep.
    switches: Option<(u64, u64)>,
    /// How many looks in a row have found that it had not run.
    rested: u8,
}

/// A thread that has rested for this many looks is left out of a glance.
const LONG_REST: u8 = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// Only at the threads that have run of late. It proves nothing, but brings their counts up to
    /// date, so that one thorough look is mostly enough.
    Glance,
    Thorough,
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
    name: &'a [u8],
    state: u8,
    threads: usize,
    switches: (u64, u64),
}

fn number<T: std::str::FromStr>(digits: &[u8]) -> Option<T> {
    str::from_utf8(digits).ok()?.parse().ok()
}

impl<'a> Status<'a> {
    /// The kernel prints the state before the counts, which is the order that the proof needs.
    fn parse(text: &'a [u8]) -> Option<Self> {
        let mut fields = fields(text);
        let mut next = |key: &[u8]| fields.find(|field| field.0 == key).map(|field| field.1);
        Some(Self {
            name: next(b"Name")?,
            state: *next(b"State")?.first()?,
            threads: number(next(b"Threads")?)?,
            switches: (
                number(next(b"voluntary_ctxt_switches")?)?,
                number(next(b"nonvoluntary_ctxt_switches")?)?,
            ),
        })
    }
}

/// The key and the value on each line of `status`.
fn fields(status: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', status).filter_map(move |end| {
        let line = &status[std::mem::replace(&mut start, end + 1)..end];
        let colon = line.iter().position(|&byte| byte == b':')?;
        Some((&line[..colon], line.get(colon + 2..)?))
    })
}

/// The last id on a line of `status` that has one for each nested namespace.
fn innermost(status: &[u8], key: &[u8]) -> Option<i32> {
    number(fields(status).find(|field| field.0 == key)?.1.rsplit(|&byte| byte == b'\t').next()?)
}

/// The whole file; nothing if its thread has gone.
pub fn read<'a>(file: &File, buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let mut length = file.read_at(buffer, 0).unwrap_or(0);
    // A long list of children comes a page at a time.
    while length > 4000 {
        buffer.resize(buffer.len().max(length * 2), 0);
        match file.read_at(&mut buffer[length..], length as u64) {
            Ok(more @ 1..) => length += more,
            _ => break,
        }
    }
    &buffer[..length]
}

pub fn pids_in(list: &[u8]) -> impl Iterator<Item = i32> {
    list.split(u8::is_ascii_whitespace).filter_map(number)
}

impl Thread {
    pub fn open(pid: i32, tid: i32) -> std::io::Result<Self> {
        let open = |name| File::open(format!("/proc/{pid}/task/{tid}/{name}"));
        Ok(Self {
            tid,
            inner_tid: tid,
            state: b'R',
            waits_unseen: None,
            is_excused: false,
            status: open("status")?,
            children: open("children")?,
            switches: None,
            rested: 0,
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

    /// Changes whenever one of its threads has run.
    pub fn wake_ups(&self) -> u64 {
        self.threads.iter().filter_map(|thread| thread.switches).map(|(own, _)| own).sum()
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

    /// Also finds its new threads.
    pub(super) fn sweep(&mut self, buffer: &mut Vec<u8>, look: Look) -> Result<Sweep> {
        match self.sweep_known(buffer, look) {
            (busy @ Sweep::Busy { .. }, _) => Ok(busy),
            (sweep, count) if count.is_none_or(|it| it == self.threads.len()) => Ok(sweep),
            _ => self.find_threads().map(|()| Sweep::Stirred),
        }
    }

    /// Also gives the number of threads that the process has, if any was looked at.
    pub(super) fn sweep_known(
        &mut self,
        buffer: &mut Vec<u8>,
        look: Look,
    ) -> (Sweep, Option<usize>) {
        let (mut sweep, mut count, mut index) = (Sweep::Still, None, 0);
        while let Some(thread) = self.threads.get_mut(index) {
            if look == Look::Glance && thread.rested >= LONG_REST {
                index += 1;
                continue;
            }
            let text = read(&thread.status, buffer);
            let Some(status) = Status::parse(text) else {
                self.threads.remove(index);
                sweep = Sweep::Stirred;
                continue;
            };
            if thread.tid == self.pid && String::from_utf8_lossy(status.name) != self.name {
                (self.name, self.is_entered) = (String::from_utf8_lossy(status.name).into(), None);
            }
            if thread.switches.is_none() {
                thread.inner_tid = innermost(text, b"NSpid").unwrap_or(thread.tid);
                self.inner_pid = innermost(text, b"NStgid").unwrap_or(self.pid);
            }
            if thread.is_excused && !b"SZTt".contains(&status.state) {
                (count, index) = (Some(status.threads), index + 1);
                continue;
            }
            let was_preempted = thread.switches.map(|old| old.1) != Some(status.switches.1);
            if !b"SZTt".contains(&status.state)
                || (was_preempted && thread.is_still_queued(self.pid))
            {
                thread.rested = 0;
                return (Sweep::Busy { pid: self.pid, tid: thread.tid }, None);
            }
            (thread.state, thread.rested) = (status.state, thread.rested.saturating_add(1));
            if thread.switches.replace(status.switches) != Some(status.switches) {
                (sweep, thread.rested, thread.waits_unseen) = (Sweep::Stirred, 0, None);
            }
            // A process ends with its last thread, which need not wake the first.
            let is_zombie = status.state == b'Z' && status.threads == 1;
            if std::mem::replace(&mut self.is_zombie, is_zombie) != is_zombie {
                sweep = Sweep::Stirred;
            }
            (count, index) = (Some(status.threads), index + 1);
        }
        // With none known, such as after `exec` in another thread, they are looked for.
        (sweep, if self.threads.is_empty() { Some(usize::MAX) } else { count })
    }
}

pub fn too_many() -> Error {
    Error::Failed(format!(
        "the test has more threads and processes than the limit of {MAX_THREADS}"
    ))
}
