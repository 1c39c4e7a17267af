//! Waits until the desktop is idle: nothing more can happen until input comes or a timer fires.

use super::Supervisor;
use super::order::{self, Turns};
use super::watch::{Look, Sweep};
use crate::base::error::{Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::desktop::bus::Bus;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

/// Less than any other thread needs to be switched in and out.
const SHORTEST_TURN: Duration = Duration::from_micros(4);
const BUSY_LOOK: Duration = Duration::from_millis(100);
/// How much processor time a hasty supervisor waits for.
const HASTE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(2);

impl Supervisor {
    pub fn settle(&mut self) -> Result<()> {
        self.settle_within(self.busy_timeout)
    }

    pub(super) fn settle_within(&mut self, limit: Duration) -> Result<()> {
        let started = Instant::now();
        self.is_idle = false;
        let (mut pause, mut in_vain, mut last_busy) = (Duration::ZERO, 0u32, None);
        let (mut next_look, mut used_before) = (BUSY_LOOK, None);
        let (mut look, mut turns, mut turn_began) = (Look::Glance, Turns::default(), None);
        // The desktop shares this processor, so it works while the supervisor stands back.
        std::thread::yield_now();
        for round in 1u64.. {
            let has_served = self.serve(std::mem::take(&mut pause))? | self.collect_crashes()?;
            match self.threads.sweep(std::mem::replace(&mut look, Look::Thorough))? {
                Sweep::Still
                    if !has_served && turns.pass_on(&self.page.order, self.threads.count()) =>
                {
                    (look, turn_began) = (Look::Glance, None);
                    std::thread::yield_now();
                }
                Sweep::Still
                    if !has_served && !self.release_sleepers() && !self.collect_crashes()? =>
                {
                    break;
                }
                Sweep::Still | Sweep::Stirred => {}
                Sweep::Busy { pid, tid } => {
                    (last_busy, look) = (Some((pid, tid)), Look::Glance);
                    // Yielding is in vain while the thread waits for a disk or runs elsewhere.
                    let yielded = Instant::now();
                    std::thread::yield_now();
                    in_vain =
                        if yielded.elapsed() < SHORTEST_TURN { (in_vain + 1).min(1000) } else { 0 };
                    pause = (SHORTEST_TURN * (in_vain / 4).pow(2)).min(LONGEST_PAUSE);
                }
            }
            if round % 64 == 0 {
                // A program that forks without end may never let a sweep get that far.
                self.threads.find_children()?;
            }
            // Processor time, so that a loaded machine fails no test. Few waits last this long.
            if started.elapsed() > next_look {
                let used = self.threads.processor_time();
                let busy_for = used.saturating_sub(*used_before.get_or_insert(used));
                if busy_for >= limit {
                    return Err(never_idle(last_busy, busy_for));
                }
                let turn = used.saturating_sub(*turn_began.get_or_insert(used));
                if turn >= order::PATIENCE && self.page.order.taken_seats().next().is_some() {
                    order::suspend(&self.page.order);
                }
                if let Some((pid, tid)) = last_busy.filter(|_| self.is_hasty && busy_for >= HASTE) {
                    self.threads.excuse(pid, tid);
                }
                next_look = started.elapsed() + BUSY_LOOK;
            }
            self.check_time().map_err(|error| match error {
                Error::Hung(why) => Error::Hung(format!(
                    "{why}\nAt that moment {} was busy.{}",
                    culprit(last_busy),
                    stack(last_busy)
                )),
                other => other,
            })?;
        }
        (self.is_idle, self.peers.has_just_closed) = (true, false);
        self.page.order.is_suspended.store(false, SeqCst);
        self.check_time()
    }

    /// Waits for the threads that were left to keep busy.
    pub fn end_haste(&mut self) -> Result<()> {
        self.is_hasty = false;
        if self.threads.excuse_none() { self.settle() } else { Ok(()) }
    }

    /// Lets go of what only the supervisor holds back. True if that may have woken a process.
    fn release_sleepers(&mut self) -> bool {
        self.page.pass_turn_on() || self.terminals.release_closed(&self.threads)
    }

    pub(in crate::desktop) fn check_time(&self) -> Result<()> {
        if is_interrupted() {
            return Err(Error::Interrupted);
        }
        if Instant::now() > self.deadline {
            return Err(Error::Hung(format!(
                "time-out: the test ran for more than {:?}; `Set timeout SECONDS` allows more",
                self.timeout
            )));
        }
        Ok(())
    }

    /// Does what a sleeping process may be waiting for, after at most `pause`. True if there was
    /// anything to do.
    pub(in crate::desktop) fn serve(&mut self, pause: Duration) -> Result<bool> {
        let mut sources = vec![
            PollFd::new(self.output.reader(), PollFlags::IN),
            PollFd::new(self.terminals.socket(), PollFlags::IN),
        ];
        sources.extend(self.bus.iter().flat_map(Bus::sources));
        _ = poll(&mut sources, Some(&Timespec::try_from(pause).unwrap_or_default()));
        let ready: Vec<_> = sources.iter().map(|source| !source.revents().is_empty()).collect();
        let (has_output, has_terminal) = (ready[0], ready[1]);
        let has_message = self.serve_bus(&ready[2..])?;
        if has_output {
            self.output.collect()?;
        }
        if has_terminal {
            self.terminals.receive()?;
        }
        self.terminals.flush();
        let has_reaped = std::mem::take(&mut self.threads.some_ended) && self.reap()?;
        Ok(has_output || has_terminal || has_message || has_reaped)
    }
}

fn culprit(busy: Option<(i32, i32)>) -> String {
    let name = |pid, tid| {
        let name = std::fs::read_to_string(format!("/proc/{pid}/task/{tid}/comm"));
        name.unwrap_or_default().trim_end().to_owned()
    };
    match busy {
        Some((pid, tid)) if pid == tid => format!("the main thread of `{}`", name(pid, pid)),
        Some((pid, tid)) => format!("thread `{}` of `{}`", name(pid, tid), name(pid, pid)),
        None => "a process".into(),
    }
}

fn stack(busy: Option<(i32, i32)>) -> String {
    busy.map(|(pid, tid)| super::backtrace::of_thread(pid, tid)).unwrap_or_default()
}

fn never_idle(busy: Option<(i32, i32)>, busy_for: Duration) -> Error {
    let culprit = culprit(busy);
    Error::Hung(format!(
        "time-out: the desktop never became idle; {culprit} was still busy after {} s\n\
         If it only needs longer, use `Set busy_timeout SECONDS`.{}",
        busy_for.as_secs(),
        stack(busy)
    ))
}
