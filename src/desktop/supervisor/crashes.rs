//! Collects the crashes that the probe reports, and those of the supervisor's own children.

use super::{Exit, Supervisor, backtrace};
use crate::probe::{self, CRASH_SIGNALS, crash_state};
use rustix::thread::futex;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::Ordering::SeqCst;

#[derive(Debug, Clone)]
pub struct Crash {
    /// 0 if it is not known.
    pub pid: i32,
    /// Empty if it is not known.
    pub name: String,
    pub signal: i32,
    /// The name of its parent, if the crash was learnt from that.
    parent: String,
    backtrace: String,
}

impl std::fmt::Display for Crash {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let signal = signal_hook::low_level::signal_name(self.signal).unwrap_or("a signal");
        match self.name.is_empty() {
            true => write!(out, "a child of `{}`", self.parent)?,
            false => write!(out, "`{}`", self.name)?,
        }
        write!(out, " crashed with {signal}{}", self.backtrace)
    }
}

impl Supervisor {
    /// What a process is called, also if it has gone.
    pub(super) fn name_of(&self, pid: i32) -> String {
        let born = self.page.vitals.birth_of(pid).map(|birth| {
            let bytes = birth.name.iter().map(|byte| byte.load(SeqCst)).take_while(|&it| it != 0);
            String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into()
        });
        let seen = self.process(pid).map(|it| it.name.clone()).filter(|name| !name.is_empty());
        seen.or(born).unwrap_or_default()
    }

    /// True if there was a new one, whose process may have been woken to die.
    pub(super) fn collect_crashes(&mut self) -> crate::base::error::Result<bool> {
        let (before, count) = (self.crashes_read, self.page.vitals.crash_count.load(SeqCst));
        while self.crashes_read != count {
            let state = self.page.vitals.crash_place(self.crashes_read).state.load(SeqCst);
            if state == crash_state::FREE && count - self.crashes_read == 1 {
                // It is still being written.
                break;
            }
            self.threads.find_children()?;
            let report = self.page.vitals.crash_place(self.crashes_read);
            let crash = (state != crash_state::FREE).then(|| self.read_crash(report, state));
            report.state.store(crash_state::FREE, SeqCst);
            _ = futex::wake(&report.state, futex::Flags::empty(), 1);
            crash.into_iter().for_each(|crash| self.add_crash(crash));
            self.crashes_read += 1;
        }
        Ok(self.crashes_read != before)
    }

    fn read_crash(&self, report: &probe::Crash, state: u32) -> Crash {
        let [pid, other, signal] =
            [&report.pid, &report.tid, &report.signal].map(|it| it.load(SeqCst));
        let mut crash = Crash {
            pid,
            name: self.name_of(pid),
            signal,
            parent: String::new(),
            backtrace: String::new(),
        };
        if state == crash_state::DEAD {
            crash.parent = self.name_of(other);
            return crash;
        }
        // A sandbox has ids of its own.
        let outer = self.threads.calling_themselves(pid, pid).next().map_or(pid, |it| it.0);
        if let Ok(name) = std::fs::read_to_string(format!("/proc/{outer}/comm")) {
            crash.name = name.trim_end().into();
        }
        crash.backtrace =
            backtrace::lines(outer, report.registers.each_ref().map(|it| it.load(SeqCst)));
        crash
    }

    /// One crash may be told by the process, and again by its parent.
    fn add_crash(&mut self, crash: Crash) {
        let is_same = |known: &Crash| match crash.pid {
            0 => known.signal == crash.signal && known.parent.is_empty(),
            pid => known.pid == pid,
        };
        match self.crashes.iter_mut().rfind(|known| is_same(known)) {
            Some(known) if known.parent.is_empty() => known.parent = crash.parent,
            Some(_) => {}
            None => self.crashes.push(crash),
        }
    }

    pub(super) fn note_if_crashed(&mut self, exit: &Exit) {
        if let Some(signal) = exit.status.signal().filter(|it| CRASH_SIGNALS.contains(it)) {
            let (pid, name) = (exit.pid, exit.name.clone());
            self.add_crash(Crash {
                pid,
                name,
                signal,
                parent: "xqa".into(),
                backtrace: String::new(),
            });
        }
    }
}
