//! Moves the virtual clock, and wakes those who wait for it one at a time.

use super::calls::Call;
use super::page::{release, wake};
use super::{Owner, Supervisor};
use crate::base::error::Result;
use crate::desktop::executable;
use crate::probe::{MILLISECOND, NEVER, Slot, kind, state};
use rustix::process::{Pid, Signal, kill_process};
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

fn nanoseconds(span: Duration) -> i64 {
    span.as_nanos().try_into().unwrap_or(NEVER)
}

impl Supervisor {
    /// The time since the desktop started, by its own clock.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.page.now.load(SeqCst) as u64)
    }

    /// Whether the clock must run no faster than real time just now.
    pub fn is_paced(&mut self) -> bool {
        if self.always_paced {
            return true;
        }
        let mut is_paced = false;
        for process in self.threads.processes_mut().filter(|process| process.owner != Owner::Server)
        {
            let is_new = process.is_entered.is_none();
            let is_entered =
                *process.is_entered.get_or_insert_with(|| executable::is_entered(process.pid));
            if is_new && !is_entered {
                self.notes.insert(format!(
                    "real time was used, because the probe cannot enter `{}`",
                    process.name
                ));
            }
            is_paced |= !is_entered;
        }
        if let Some(name) = self.find_unseen_waiter().filter(|_| !is_paced) {
            self.notes.insert(format!(
                "real time was used while `{name}` waited by a system call of its own, which the probe \
                 does not see"
            ));
            is_paced = true;
        }
        if let Some(peer) = self.peers.find_outsider(&self.page, &self.threads) {
            self.notes.insert(format!(
                "real time was used while a socket was open to {peer}, outside the desktop; an answer \
                 from there may come at any time, so wait for it with `WaitFor`"
            ));
            is_paced = true;
        }
        is_paced || self.peers.has_just_closed
    }

    /// A process with a thread that sleeps under a limit of real time, and so has no slot.
    fn find_unseen_waiter(&mut self) -> Option<String> {
        let slots = self.page.used_slots();
        let has_slot = |tid| {
            let is_wait = |slot: &&Slot| slot.kind.load(SeqCst) <= kind::TOOLKIT_WAIT;
            slots
                .iter()
                .filter(is_wait)
                .any(|it| it.tid.load(SeqCst) == tid && it.pid.load(SeqCst) != 0)
        };
        let mut found = None;
        for process in self.threads.processes_mut().filter(|it| it.owner.is_tested()) {
            for thread in &mut process.threads {
                let is_unseen = || {
                    !has_slot(thread.inner_tid)
                        && Call::of(process.pid, thread.tid).is_some_and(Call::is_timed)
                };
                if *thread.waits_unseen.get_or_insert_with(is_unseen) {
                    found = Some(process.name.clone());
                }
            }
        }
        found
    }

    /// Keeps to real time from now on.
    pub fn pace_always(&mut self, why: &str) {
        self.always_paced = true;
        self.note(format!("real time was used, because {why}"));
    }

    pub(super) fn waiting(&self) -> impl Iterator<Item = &Slot> {
        self.page.used_slots().iter().filter(|slot| {
            let pid = slot.pid.load(SeqCst);
            if pid == 0 || slot.kind.load(SeqCst) >= kind::LOCAL_PEER {
                return false;
            }
            if !self.threads.any_calls_itself(pid) {
                // Unless the process came after the last sweep, it has gone.
                if self.threads.ever_seen.contains(&pid)
                    || !std::path::Path::new(&format!("/proc/{pid}")).exists()
                {
                    release(slot);
                }
                return false;
            }
            slot.state.load(SeqCst) == state::WAITING
        })
    }

    /// The first deadline; of equal ones, that of the oldest thread, also after ids wrap around.
    fn next_due(&self) -> Option<&Slot> {
        let own = std::process::id();
        let order = |slot: &&Slot| {
            let age = (slot.tid.load(SeqCst) as u32).wrapping_sub(own);
            (slot.deadline.load(SeqCst), age, slot.kind.load(SeqCst), slot.timer.load(SeqCst))
        };
        self.waiting().filter(|slot| slot.deadline.load(SeqCst) != NEVER).min_by_key(order)
    }

    fn set_clock(&mut self, time: i64) -> Result<()> {
        let span = Duration::from_nanos((time - self.page.now.load(SeqCst)).max(0) as u64);
        let started = Instant::now();
        if !span.is_zero() && self.is_paced() {
            while let Some(left) = span.checked_sub(started.elapsed()) {
                self.serve(left.min(Duration::from_millis(50)))?;
                self.check_time()?;
            }
            self.settle()?;
        }
        self.page.now.fetch_max(time, SeqCst);
        Ok(())
    }

    fn fire_all_due(&mut self) -> Result<()> {
        let now = self.page.now.load(SeqCst);
        while let Some(slot) = self.next_due().filter(|slot| slot.deadline.load(SeqCst) <= now) {
            match slot.kind.load(SeqCst) {
                kind::ALARM => {
                    slot.expire(now);
                    let pid = slot.pid.load(SeqCst);
                    let processes = self
                        .threads
                        .calling_themselves(pid, pid)
                        .filter_map(|(pid, _)| Pid::from_raw(pid));
                    processes.for_each(|pid| _ = kill_process(pid, Signal::ALARM));
                }
                _ => _ = wake(slot, state::FIRED, &self.threads),
            }
            self.settle()?;
        }
        Ok(())
    }

    /// Moves the clock of an idle desktop to the next timer, or to `end`, whichever is first.
    pub fn tick_towards(&mut self, end: Duration) -> Result<()> {
        let mut next = self.next_due().map_or(NEVER, |slot| slot.deadline.load(SeqCst));
        if self.is_paced() {
            // What the probe does not see may happen at any time.
            next = next.min(nanoseconds(self.now()) + 20 * MILLISECOND);
        }
        self.set_clock(next.min(nanoseconds(end)))?;
        self.fire_all_due()
    }
}
