//! Runs a desktop's processes: starts them, knows when they are idle, moves their clock, and ends
//! them. Nothing here knows of X. There is one supervisor in a process, on its main thread.

mod backtrace;
mod calls;
mod clients;
mod clock;
mod confinement;
mod cpu;
mod crashes;
mod filter;
mod guard;
mod idle;
mod order;
mod output;
mod own_ports;
mod page;
mod peers;
mod processes;
mod questions;
mod teardown;
mod terminals;
mod threads;
mod watch;

pub use clients::{ClientState, Doing};
pub use crashes::Crash;
pub use processes::{Exit, Owner, Start};
pub use teardown::kill_descendants;
pub use watch::Process;

use super::folder::Folder;
use crate::base::error::Result;
use crate::settings::{Clock, Settings};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

pub struct Supervisor {
    pub output: output::Output,
    /// The ends of processes that no other process of the desktop waited for.
    pub exits: Vec<Exit>,
    /// In the order in which they came.
    pub crashes: Vec<Crash>,
    crashes_read: u32,
    /// Whether a thread that keeps busy is left to itself, and not waited for.
    pub is_hasty: bool,
    /// When the test's real time is up.
    pub deadline: Instant,
    pub(super) bus: Option<super::bus::Bus>,
    pub(super) page: page::SharedPage,
    threads: threads::Threads,
    terminals: terminals::Terminals,
    peers: peers::Peers,
    guard: Option<guard::Guard>,
    confinement: Option<confinement::Confinement>,
    launcher: processes::Launcher,
    /// Whether the clock keeps to real time for the whole test.
    always_paced: bool,
    is_idle: bool,
    notes: BTreeSet<String>,
    timeout: Duration,
    busy_timeout: Duration,
    _cpu: Option<crate::base::claim::Claim>,
}

impl Supervisor {
    pub fn start(folder: &Folder, settings: &Settings) -> Result<Self> {
        let cpu = cpu::claim();
        let launcher = processes::Launcher::new(folder)?;
        let output = output::Output::new()?;
        let page = page::SharedPage::create(folder, settings, output.inode()?)?;
        let guard =
            (!settings.network).then(|| guard::Guard::install(settings.confine)).transpose()?;
        let confinement =
            settings.confine.then(|| confinement::Confinement::to(folder.path())).transpose()?;
        let threads = threads::Threads::new(guard.as_ref().and_then(guard::Guard::thread))?;
        Ok(Self {
            output,
            exits: Vec::new(),
            crashes: Vec::new(),
            crashes_read: 0,
            is_hasty: false,
            deadline: Instant::now() + settings.timeout,
            bus: None,
            page,
            threads,
            terminals: terminals::Terminals::new(folder)?,
            peers: peers::Peers::default(),
            guard,
            launcher,
            always_paced: settings.clock == Clock::Real,
            is_idle: true,
            notes: confinement.iter().flat_map(|it| it.caveat()).collect(),
            confinement,
            timeout: settings.timeout,
            busy_timeout: settings.busy_timeout,
            _cpu: cpu,
        })
    }

    /// The living processes, as of the last idle instant.
    pub fn processes(&self) -> impl Iterator<Item = &Process> {
        self.threads.processes()
    }

    /// False after a wait for idleness has failed.
    pub fn is_idle(&self) -> bool {
        self.is_idle
    }

    pub fn process(&self, pid: i32) -> Option<&Process> {
        self.processes().find(|process| process.pid == pid)
    }

    /// Every process and thread that was started or seen, living or not.
    pub fn pids(&self) -> Vec<i32> {
        self.threads.ever_seen.iter().copied().collect()
    }

    /// Adds a sentence to the test's result.
    pub fn note(&mut self, note: String) {
        self.notes.insert(note);
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.iter().cloned().chain(self.guard.iter().flat_map(guard::Guard::notes)).collect()
    }
}
