//! What the probe tells the supervisor about the life of a process: whose it is, whether it is at its
//! events, and how it crashed. Both sides compile this file, and all-zero bytes are its starting state.

use core::sync::atomic::{
    AtomicBool, AtomicI32, AtomicI64, AtomicU8, AtomicU32, AtomicU64, Ordering::SeqCst,
};

/// Holds the number of the launched program that a process belongs to.
pub const PROGRAM_VARIABLE: &core::ffi::CStr = c"XQA_PROGRAM";

/// SIGILL, SIGTRAP (by which GLib and Chromium give up), SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
pub const CRASH_SIGNALS: [i32; 6] = [4, 5, 6, 7, 8, 11];

const BIRTHS: usize = 1024;

#[repr(C)]
pub struct Vitals {
    /// How many of `crashes` have been claimed; it goes on counting when they are used up.
    pub crash_count: AtomicU32,
    pub crashes: [Crash; 64],
    pub clients: [Client; 128],
    /// The window that gets all of the pointer's events under the latest grab through Xlib, or 0.
    pub sole_pointer_window: AtomicU32,
    births: [Birth; BIRTHS],
}

impl Vitals {
    /// Where the birth of a process is noted, until a later one takes the place.
    pub fn birth_place(&self, pid: i32) -> &Birth {
        &self.births[pid as usize % BIRTHS]
    }

    pub fn birth_of(&self, pid: i32) -> Option<&Birth> {
        Some(self.birth_place(pid)).filter(|birth| birth.pid.load(SeqCst) == pid)
    }

    pub fn crash_place(&self, number: u32) -> &Crash {
        &self.crashes[number as usize % self.crashes.len()]
    }
}

/// A process may end before the supervisor has seen it, and can then no longer say what it was.
#[repr(C)]
pub struct Birth {
    pub pid: AtomicI32,
    /// The value of `PROGRAM_VARIABLE` and one more, or 0.
    pub program: AtomicU32,
    /// As `ps` shows it, padded with zeros.
    pub name: [AtomicU8; 16],
}

/// A process that has connected to the X server. The supervisor frees it by zeroing `pid`.
#[repr(C)]
pub struct Client {
    pub pid: AtomicI32,
    /// The process that made the connection, and that the server takes to own the windows. A forked
    /// child shares it.
    pub connector: AtomicI32,
    /// The thread that connected first, and its connection.
    pub tid: AtomicI32,
    pub fd: AtomicI32,
    /// How many threads are in a wait that input would end.
    pub listeners: AtomicU32,
    /// Whether thread `tid` is in a plain sleep, or in any other wait that the probe makes for it.
    pub is_dozing: AtomicBool,
    pub is_in_known_wait: AtomicBool,
    /// When it last looked for events without waiting, on the scale of `Page::now` and one more, or 0.
    pub looked_at: AtomicI64,
    /// The same for the last look at which no input lay in its queue.
    pub caught_up_at: AtomicI64,
    /// Whether it looks with a wait of no time, and until when such a wait is to last all the same.
    pub can_be_held: AtomicBool,
    pub held_until: AtomicI64,
}

#[repr(C)]
pub struct Crash {
    /// A futex, with a value of `crash_state`.
    pub state: AtomicU32,
    /// 0 for a child of `system` or `popen`.
    pub pid: AtomicI32,
    /// For a process that is dead, its parent.
    pub tid: AtomicI32,
    pub signal: AtomicI32,
    /// The program counter, the stack pointer, the frame pointer and the link register.
    pub registers: [AtomicU64; 4],
}

pub mod crash_state {
    pub const FREE: u32 = 0;
    /// The thread waits in its signal handler, so that the supervisor can read its stack.
    pub const DYING: u32 = 1;
    /// A parent has been told of the crash, and the process has gone.
    pub const DEAD: u32 = 2;
}
