//! Ends every process of the desktop.

use super::watch::pids_in;
use super::{Owner, Supervisor};
use crate::base::interrupt::interrupt_flag;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, wait};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How long programs get to end by themselves, in virtual and in real time.
const GRACE: Duration = Duration::from_secs(2);

impl Supervisor {
    /// Allows time for cleaning up, even after an interruption. Programs that were never idle are
    /// killed, since nothing could be waited for beside them.
    pub fn recover(&mut self) {
        interrupt_flag().store(false, Relaxed);
        self.deadline = Instant::now() + self.timeout;
        self.is_hasty = false;
        self.is_idle &= !self.threads.excuse_none();
        if !self.is_idle && self.settle_within(Duration::from_millis(200)).is_err() {
            let is_program =
                |pid: &Pid| matches!(self.threads.identify(pid.as_raw_pid()).0, Owner::Program(_));
            kill_trees(
                children_of(std::process::id() as i32).into_iter().filter(is_program).collect(),
            );
            self.threads.some_ended = true;
        }
    }

    /// Sends SIGTERM to the test's own processes, and waits for as long as they work on it.
    pub fn end_programs(&mut self) {
        let remaining = |this: &Self| {
            let tested = this.processes().filter(|process| process.owner.is_tested());
            tested.filter_map(|process| Pid::from_raw(process.pid)).collect::<Vec<_>>()
        };
        // A memory checker or a profiler works longest at the end.
        let grace =
            if self.page.exit_on_terminate.load(Relaxed) { self.busy_timeout } else { GRACE };
        (self.deadline, self.busy_timeout) = (Instant::now() + grace, grace);
        remaining(self).into_iter().for_each(|pid| _ = kill_process(pid, Signal::TERM));
        let end = self.now() + GRACE;
        let mut is_well = self.settle().is_ok();
        while is_well && self.now() < end && !remaining(self).is_empty() {
            is_well = self.tick_towards(end).is_ok();
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        kill_descendants();
    }
}

/// Kills and reaps everything below this process, which must be a subreaper.
pub fn kill_descendants() {
    while kill_trees(children_of(std::process::id() as i32)) > 0 {
        _ = wait(WaitOptions::empty());
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
    }
}

/// Returns how many processes were signalled.
fn kill_trees(mut found: Vec<Pid>) -> usize {
    // Stopped from the top down, so that none can fork or reap behind the walk's back.
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        _ = kill_process(pid, Signal::STOP);
        found.extend(children_of(pid.as_raw_pid()));
        next += 1;
    }
    found.into_iter().rev().filter(|&pid| kill_process(pid, Signal::KILL).is_ok()).count()
}

fn children_of(pid: i32) -> Vec<Pid> {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.flat_map(|it| std::fs::read_to_string(it.path().join("children"))).collect();
    pids_in(lists.as_bytes()).filter_map(Pid::from_raw).collect()
}
