//! What each X client of the test is doing while the desktop is idle.

use super::calls::Call;
use super::{Supervisor, backtrace};
use crate::probe::Client;
use std::cmp::Reverse;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Doing {
    /// It waits for input, or in a way that only its own toolkit could tell from that.
    Listening,
    /// It waits for a line from its terminal.
    Prompting,
    StoppedByDebugger,
    Stopped,
    /// It is in a plain sleep.
    Dozing,
    /// It waits for something else: a child, a thread, a pipe, a lock.
    Blocked,
}

#[derive(Debug, Clone, Copy)]
pub struct ClientState {
    /// The process that the server takes to own its windows, and the one that now has the connection.
    pub connector: i32,
    pub pid: i32,
    /// The thread that connected to the X server.
    tid: i32,
    pub doing: Doing,
    /// When it last looked for events without waiting.
    pub looked_at: Option<Duration>,
    /// When it last did so with no input lying in its queue.
    pub caught_up_at: Option<Duration>,
    pub can_be_held: bool,
}

impl Supervisor {
    /// Of processes that share a connection, the one that attends to it best.
    pub fn clients(&self) -> Vec<ClientState> {
        let claimed = self.page.vitals.clients.iter().filter(|it| it.pid.load(SeqCst) != 0);
        let mut clients: Vec<_> = claimed.filter_map(|client| self.state_of(client)).collect();
        clients.sort_by_key(|it| {
            (
                it.connector,
                it.doing != Doing::Listening,
                Reverse(it.looked_at),
                it.pid != it.connector,
            )
        });
        clients.dedup_by_key(|it| it.connector);
        clients
    }

    /// Until then, a client that looks for events stays there as if it waited for them.
    pub fn hold_pollers(&self, until: Duration) {
        let clients = self.page.vitals.clients.iter();
        clients.for_each(|it| it.held_until.store(until.as_nanos() as i64, SeqCst));
    }

    /// If the pointer is grabbed, a window that may be getting all its events.
    pub fn sole_pointer_window(&self) -> Option<u32> {
        Some(self.page.vitals.sole_pointer_window.load(SeqCst)).filter(|&it| it != 0)
    }

    fn state_of(&self, client: &Client) -> Option<ClientState> {
        let (inner_pid, inner_tid) = (client.pid.load(SeqCst), client.tid.load(SeqCst));
        let Some(process) = self.processes().find(|it| it.inner_pid == inner_pid) else {
            client.pid.store(0, SeqCst);
            return None;
        };
        let (pid, first) =
            (process.pid, process.threads.iter().find(|it| it.inner_tid == inner_tid));
        let thread = first.or(process.threads.first()).filter(|_| process.owner.is_tested())?;
        let doing = match thread.state {
            b't' => Doing::StoppedByDebugger,
            b'T' => Doing::Stopped,
            _ if client.listeners.load(SeqCst) > 0 => Doing::Listening,
            _ if client.is_dozing.load(SeqCst) => Doing::Dozing,
            _ => match Call::of(pid, thread.tid) {
                Some(Call::Poll { .. }) if !client.is_in_known_wait.load(SeqCst) => {
                    Doing::Listening
                }
                Some(Call::Read { fd })
                    if fd == client.fd.load(SeqCst) && is_open_on(pid, fd, "socket:") =>
                {
                    Doing::Listening
                }
                Some(Call::Read { fd }) if is_open_on(pid, fd, TERMINALS) => Doing::Prompting,
                Some(Call::Poll { .. }) if is_prompting(pid) => Doing::Prompting,
                _ => Doing::Blocked,
            },
        };
        let [looked_at, caught_up_at] = [&client.looked_at, &client.caught_up_at]
            .map(|it| (it.load(SeqCst) as u64).checked_sub(1).map(Duration::from_nanos));
        let connector = client.connector.load(SeqCst);
        let connector =
            self.processes().find(|it| it.inner_pid == connector).map_or(connector, |it| it.pid);
        let (tid, can_be_held) = (thread.tid, client.can_be_held.load(SeqCst));
        Some(ClientState { connector, pid, tid, doing, looked_at, caught_up_at, can_be_held })
    }

    /// The name of a client, and where it is blocked.
    pub fn describe_client(&self, client: &ClientState) -> (String, String) {
        (self.name_of(client.pid), backtrace::of_thread(client.pid, client.tid))
    }
}

const TERMINALS: &str = "/dev/pts/";

fn is_open_on(pid: i32, fd: i32, start: &str) -> bool {
    std::fs::read_link(format!("/proc/{pid}/fd/{fd}"))
        .is_ok_and(|it| it.to_string_lossy().starts_with(start))
}

/// A line editor polls its terminal, which it has taken out of canonical mode.
fn is_prompting(pid: i32) -> bool {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let modes = || {
        rustix::termios::tcgetattr(rustix::fs::open(
            format!("/proc/{pid}/fd/0"),
            flags,
            Mode::empty(),
        )?)
    };
    is_open_on(pid, 0, TERMINALS)
        && modes().is_ok_and(|it| !it.local_modes.contains(rustix::termios::LocalModes::ICANON))
}
