//! Tells the supervisor whether an X client is at its events: in a wait that input would end.
//!
//! Safety: the descriptors that a hook is given are read as its C function would read them.

use crate::shared::{Client, MILLISECOND, Page};
use crate::sys::*;
use crate::{page, toolkits, turns, xlib};
use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicI32, AtomicPtr, AtomicU8, AtomicUsize};

const UNKNOWN: u8 = 0;
/// A connection to the X server, or an epoll descriptor that watches one.
const INPUT: u8 = 1;
/// An eventfd, through which one thread may wake another.
const WAKER: u8 = 2;
const OTHER: u8 = 3;

static KINDS: [AtomicU8; 4096] = [const { AtomicU8::new(UNKNOWN) }; 4096];
/// The thread that connected first, and its connection.
static FIRST_THREAD: AtomicUsize = AtomicUsize::new(0);
static FIRST_FD: AtomicI32 = AtomicI32::new(0);
static CONNECTOR: AtomicI32 = AtomicI32::new(0);
static RECORD: AtomicPtr<Client> = AtomicPtr::new(core::ptr::null_mut());
/// Whether one thread reads the connection for another, which handles the events. Then the reader's
/// wait says nothing.
static IS_RELAYED: AtomicBool = AtomicBool::new(false);

fn kind_of(fd: c_int) -> u8 {
    KINDS.get(fd as usize).map_or(OTHER, |kind| kind.load(Relaxed))
}

fn set_kind(fd: c_int, kind: u8) {
    KINDS.get(fd as usize).inspect(|known| known.store(kind, Relaxed));
}

pub unsafe fn is_first_thread() -> bool {
    FIRST_THREAD.load(Relaxed) == pthread_self()
}

pub unsafe fn connected(fd: c_int) {
    let pid = kernel!(GETPID) as i32;
    let has_first = kind_of(FIRST_FD.load(Relaxed)) == INPUT && CONNECTOR.load(Relaxed) == pid;
    set_kind(fd, INPUT);
    _ = FIRST_THREAD.compare_exchange(0, pthread_self(), Relaxed, Relaxed);
    if is_first_thread() && !has_first {
        FIRST_FD.store(fd, Relaxed);
        CONNECTOR.store(pid, Relaxed);
        record().inspect(|client| describe_connection(client));
    }
    if toolkits::has_events_relayed() && kernel!(GETTID) == kernel!(GETPID) {
        IS_RELAYED.store(true, Relaxed);
    }
}

fn describe_connection(client: &Client) {
    client.fd.store(FIRST_FD.load(Relaxed), SeqCst);
    client.connector.store(CONNECTOR.load(Relaxed), SeqCst);
}

/// The child has the connection too, and may be all that is left to attend to it.
pub unsafe fn forked() {
    if is_first_thread() && kind_of(FIRST_FD.load(Relaxed)) == INPUT {
        record();
    }
}

/// This process's record, if it has one.
unsafe fn own_record() -> Option<&'static Client> {
    RECORD.load(Relaxed).as_ref().filter(|it| it.pid.load(SeqCst) as isize == kernel!(GETPID))
}

unsafe fn record() -> Option<&'static Client> {
    own_record().or_else(|| {
        let pid = kernel!(GETPID) as i32;
        let is_won = |it: &&Client| it.pid.compare_exchange(0, pid, SeqCst, SeqCst).is_ok();
        let client = page::get()?.vitals.clients.iter().find(is_won)?;
        client.tid.store(kernel!(GETTID) as i32, SeqCst);
        describe_connection(client);
        client.listeners.store(0, SeqCst);
        for time in [&client.looked_at, &client.caught_up_at, &client.held_until] {
            time.store(0, SeqCst);
        }
        client.can_be_held.store(false, SeqCst);
        client.is_dozing.store(false, SeqCst);
        client.is_in_known_wait.store(false, SeqCst);
        RECORD.store(core::ptr::from_ref(client).cast_mut(), Relaxed);
        Some(client)
    })
}

/// `exec` has closed the connection.
pub unsafe fn forget_previous_image(page: &Page) {
    let pid = kernel!(GETPID) as i32;
    page.vitals.clients.iter().for_each(|it| _ = it.pid.compare_exchange(pid, 0, SeqCst, SeqCst));
}

unsafe fn is_waker(fd: c_int) -> bool {
    if kind_of(fd) == UNKNOWN {
        set_kind(fd, if name_of(fd as isize) == *b"anon_inode:[eventfd]" { WAKER } else { OTHER });
    }
    kind_of(fd) == WAKER
}

/// Whether input would end this thread's wait for `fds`.
unsafe fn takes_input(mut fds: impl Iterator<Item = c_int>) -> bool {
    if toolkits::has_events_relayed() {
        let takes_input = fds.any(|fd| kind_of(fd) == INPUT || is_waker(fd));
        IS_RELAYED.fetch_or(takes_input, Relaxed);
        return takes_input;
    }
    !IS_RELAYED.load(Relaxed) && fds.any(|fd| kind_of(fd) == INPUT)
}

unsafe fn note_look() -> Option<&'static Client> {
    let (client, time) = (record()?, page::get()?.now.load(SeqCst) + 1);
    client.looked_at.store(time, SeqCst);
    if !is_first_thread() || !xlib::has_input_queued() {
        client.caught_up_at.store(time, SeqCst);
    }
    Some(client)
}

/// Waits for `span` for `fds` to be readable, through `wait`, which returns its result and the time that
/// was left. With no descriptor it is a plain sleep.
pub unsafe fn waiting(
    fds: impl Iterator<Item = c_int> + Clone,
    span: Option<i64>,
    mut wait: impl FnMut(Option<i64>) -> (isize, i64),
) -> (isize, i64) {
    if FIRST_THREAD.load(Relaxed) == 0 {
        return wait(span);
    }
    let listens = takes_input(fds.clone());
    if IS_RELAYED.load(Relaxed) && !is_first_thread() && fds.clone().eq([FIRST_FD.load(Relaxed)]) {
        crate::local::get().is_relay.set(true);
    }
    if !listens || span != Some(0) {
        return attending(listens, fds.count() == 0, || wait(span));
    }
    // Some toolkits can be asked only at their events, so the supervisor may hold a poller there.
    if let (Some(client), Some(page)) = (note_look(), page::get()) {
        client.can_be_held.store(true, SeqCst);
        while page.now.load(SeqCst) < client.held_until.load(SeqCst) {
            let (result, _) = attending(true, false, || wait(Some(MILLISECOND)));
            if result != 0 {
                return (result, 0);
            }
        }
    }
    wait(span)
}

unsafe fn attending<T>(listens: bool, dozes: bool, wait: impl FnOnce() -> T) -> T {
    let client = if listens { record() } else { is_first_thread().then(|| own_record()).flatten() };
    let Some(client) = client else { return wait() };
    let flags = [(&client.is_dozing, dozes), (&client.is_in_known_wait, true)];
    let set = |is_on: bool| {
        flags.iter().filter(|it| it.1 && is_first_thread()).for_each(|it| it.0.store(is_on, SeqCst))
    };
    set(true);
    client.listeners.fetch_add(listens.into(), SeqCst);
    let result = wait();
    client.listeners.fetch_sub(listens.into(), SeqCst);
    set(false);
    result
}

hooks! {
    /// Xlib looks for events with a read that does not wait.
    fn recvmsg |real| (fd: c_int, message: *mut Message, flags: c_int) -> isize {
        let result = real(fd, message, flags);
        if result < 0 && kind_of(fd) == INPUT && !IS_RELAYED.load(Relaxed) {
            note_look();
        }
        result
    }

    fn epoll_ctl |real| (set: c_int, operation: c_int, fd: c_int, event: *mut c_void) -> c_int {
        if kind_of(fd) == INPUT {
            set_kind(set, INPUT);
        }
        real(set, operation, fd, event)
    }

    fn close |real| (fd: c_int) -> c_int {
        // The child of `vfork` shares this memory, but not the descriptors.
        if kind_of(fd) != UNKNOWN && own_record().is_some() {
            set_kind(fd, UNKNOWN);
            turns::set_peer(fd, 0);
            xlib::closing(fd);
        }
        real(fd)
    }
}
