//! A worker is a process of xqa that has one desktop. It reads its job from stdin and writes the
//! answer to stdout, both as JSON, and ends its desktop in good order if its parent is killed.

use super::stage::{self, Job};
use crate::base::error::{Blame, Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::desktop::Folder;
use crate::play::Played;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Signal};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// The first argument of a worker that plays a test.
pub const PLAY: &str = "--play-worker";

/// How a worker's folder and environment differ from its caller's.
#[derive(Debug, Clone, Default)]
pub struct Surroundings {
    pub folder: Option<PathBuf>,
    pub variables: BTreeMap<String, String>,
    pub stand_in: Option<StandIn>,
}

/// Plays a job in place of a worker that would read its script.
#[derive(Clone)]
pub struct StandIn(pub std::sync::Arc<dyn Fn(&Job) -> Played + Send + Sync>);

impl std::fmt::Debug for StandIn {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("StandIn")
    }
}

pub fn play(job: &Job) -> Played {
    if let Some(StandIn(play)) = &job.surroundings.stand_in {
        return play(job);
    }
    call_in(&job.surroundings, PLAY, job).unwrap_or_else(|error| {
        Folder::remove_abandoned(&job.test.name);
        Played { failures: vec![(error, None)], ..Played::default() }
    })
}

pub fn serve_play() -> Result<u8> {
    serve(|job| stage::play(&job))
}

/// Starts a worker of the given kind, and waits for its answer. Ctrl-C is passed on.
pub fn call<A: DeserializeOwned>(kind: &str, job: &impl Serialize) -> Result<A> {
    call_in(&Surroundings::default(), kind, job)
}

pub fn command(kind: &str) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("xqa").args([kind, &std::process::id().to_string()]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

pub fn call_in<A: DeserializeOwned>(
    surroundings: &Surroundings,
    kind: &str,
    job: &impl Serialize,
) -> Result<A> {
    let job = serde_json::to_vec(job).blame(Error::Input, "the test cannot be handed over")?;
    let mut command = command(kind);
    command.envs(&surroundings.variables);
    surroundings.folder.iter().for_each(|folder| _ = command.current_dir(folder));
    let mut child = command.spawn().blame(Error::Machine, "cannot start a worker")?;
    _ = child.stdin.take().map(|mut input| input.write_all(&job));
    if let Some(answer) = &child.stdout {
        const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        while poll(&mut [PollFd::new(answer, PollFlags::IN)], Some(&TICK)).unwrap_or(0) == 0 {
            if is_interrupted() {
                _ = process::kill_process(Pid::from_child(&child), Signal::TERM);
                break;
            }
        }
    }
    let output = child.wait_with_output()?;
    serde_json::from_slice(&output.stdout).map_err(|_| match is_interrupted() {
        true => Error::Interrupted,
        false => Error::Machine(format!("xqa's worker process died ({})", output.status)),
    })
}

/// Makes a worker end with its parent. False if that has gone already.
pub fn attach_to_parent() -> Result<bool> {
    crate::base::interrupt::catch_signals()?;
    // Its own session keeps the terminal's signals away, and is one group to the scheduler.
    _ = process::setsid();
    process::set_parent_process_death_signal(Some(Signal::TERM))?;
    let parent = std::env::args().nth(2).and_then(|pid| Pid::from_raw(pid.parse().ok()?));
    Ok(process::getppid() == parent)
}

/// The whole life of a worker.
pub fn serve<J: DeserializeOwned, A: Serialize>(work: impl FnOnce(J) -> A) -> Result<u8> {
    if !attach_to_parent()? {
        return Ok(1);
    }
    let job = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)
        .blame(Error::Input, "bad job")?;
    let answer = serde_json::to_vec(&work(job)).map_err(std::io::Error::from)?;
    // Nobody may be left to read it.
    Ok(std::io::stdout()
        .write_all(&answer)
        .and_then(|()| std::io::stdout().flush())
        .is_err()
        .into())
}
