//! A live desktop, as its parent process sees it.

use super::desk::{Answer, Order, WORKER};
use super::protocol::{Request, write_line};
use crate::base::error::{Blame, Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::desktop::Folder;
use crate::play::Played;
use crate::runner::worker;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout};

pub struct Remote {
    child: Child,
    answers: BufReader<ChildStdout>,
    test: String,
    /// Once the worker has gone.
    ended: Option<Played>,
}

fn failed(error: Error) -> Played {
    Played { failures: vec![(error, None)], ..Played::default() }
}

impl Remote {
    /// Returns when the set-up has run. The error is the play, if that has ended already.
    pub fn start(order: &Order) -> Result<Self, Box<Played>> {
        let spawned =
            worker::command(WORKER).spawn().blame(Error::Machine, "cannot start a worker");
        let mut child = spawned.map_err(failed)?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut remote = Self { child, answers, test: order.job.test.name.clone(), ended: None };
        _ = remote.exchange(order);
        remote.ended.take().map_or(Ok(remote), |played| Err(played.into()))
    }

    pub fn ask(&mut self, request: &Request) -> Result<Value> {
        self.exchange(request)
    }

    pub fn finish(mut self, failure: Option<String>) -> Played {
        let refusal = self.exchange(&Request::Finish { failure }).err();
        self.ended.take().unwrap_or_else(|| failed(refusal.unwrap_or(Error::Interrupted)))
    }

    fn exchange(&mut self, message: &impl serde::Serialize) -> Result<Value> {
        if self.ended.is_none() {
            _ = self.child.stdin.as_mut().map(|input| write_line(input, message));
            self.await_answer();
            let mut line = String::new();
            _ = self.answers.read_line(&mut line);
            self.ended = Some(match serde_json::from_str(&line) {
                Ok(Answer::Reply(outcome)) => return outcome,
                Ok(Answer::Ended(played)) => *played,
                Err(_) => {
                    _ = self.child.wait();
                    Folder::remove_abandoned(&self.test);
                    failed(Error::Machine("xqa's worker process died".into()))
                }
            });
        }
        let first = self.ended.iter().flat_map(|played| &played.failures).next();
        Err(first.map_or(Error::Input("the desktop has ended".into()), |it| it.0.clone()))
    }

    /// Ends the worker on Ctrl-C, or when nobody is left to read this process's output.
    fn await_answer(&self) {
        const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        let (answers, output) = (self.answers.get_ref(), std::io::stdout());
        loop {
            let mut ends =
                [PollFd::new(answers, PollFlags::IN), PollFd::new(&output, PollFlags::empty())];
            _ = poll(&mut ends, Some(&TICK));
            if !ends[0].revents().is_empty() {
                return;
            }
            if is_interrupted() || !ends[1].revents().is_empty() {
                _ = kill_process(Pid::from_child(&self.child), Signal::TERM);
                return;
            }
        }
    }
}

/// The end of its input makes the worker end its desktop.
impl Drop for Remote {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        _ = std::io::copy(&mut self.answers, &mut std::io::sink());
        _ = self.child.wait();
    }
}
