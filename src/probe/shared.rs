//! The one definition of what the probe and the supervisor share: a page of memory, mapped from a
//! file in the desktop's folder. All-zero bytes are its starting state.

#[path = "seats.rs"]
mod seats;
#[path = "vitals.rs"]
mod vitals;

pub use seats::*;
pub use vitals::*;

use core::ffi::CStr;
use core::sync::atomic::{
    AtomicBool, AtomicI32, AtomicI64, AtomicU8, AtomicU32, AtomicU64, Ordering::SeqCst,
};

/// Tells the X server's probe where the user's cache folder is.
pub const CACHE_VARIABLE: &CStr = c"XQA_CACHE";
/// Names the desktop's folder, which holds the files below.
pub const FOLDER_VARIABLE: &CStr = c"XQA_DESKTOP";
pub const PAGE_FILE: &str = "clock";
/// A datagram socket that receives the master of each new pseudo-terminal.
pub const TERMINAL_SOCKET: &str = "terminals";
pub const KEYMAP_FILE: &str = "keymap.xkm";
/// The path of each file that the X server has opened, ended by a zero byte.
pub const SERVER_FILES: &str = "server-files";
pub const HOME_FOLDER: &str = "tmp/xqa-desktop/home";

pub const USER: &CStr = c"qauser";
/// Resolves without a name server on every machine.
pub const HOST: &CStr = c"localhost";

/// SIGURG: debuggers pass it on in silence, it is ignored by default, and few programs use it.
pub const WAKE_SIGNAL: i32 = 23;
/// The value that tells the supervisor's signal from any other SIGURG.
pub const WAKE_MARK: i32 = 0x7871_6121;

pub const MICROSECOND: i64 = 1_000;
pub const MILLISECOND: i64 = 1_000 * MICROSECOND;
pub const SECOND: i64 = 1_000 * MILLISECOND;
pub const NEVER: i64 = i64::MAX;

pub const RANKS: usize = 32;
pub const SLOTS: usize = 8192;
pub const MAILBOX_BYTES: usize = 64 << 20;

#[repr(C)]
pub struct Page {
    /// False under `Set clock real`.
    pub is_virtual: AtomicBool,
    /// Virtual nanoseconds since the desktop started.
    pub now: AtomicI64,
    /// The virtual date when `now` was 0, in nanoseconds since 1970.
    pub epoch: AtomicI64,
    /// The real date at which the desktop's folder was made.
    pub really_started: AtomicI64,
    /// The pipe that collects the test's output.
    pub output_inode: AtomicU64,
    /// The X server, whose font files are noted.
    pub server_pid: AtomicI32,
    /// Whether the server has yet to be given `KEYMAP_FILE`.
    pub keymap_is_waiting: AtomicBool,
    /// Makes SIGTERM call `exit`, at which coverage tools write their files.
    pub exit_on_terminate: AtomicBool,
    /// A futex with a bit for each rank that has work to do; `turns.rs` has the rules.
    pub busy: AtomicU32,
    /// How many processes have connected to the X server, and the process of each rank.
    pub clients: AtomicU32,
    pub client_pids: [AtomicI32; RANKS],
    pub vitals: Vitals,
    pub order: Order,
    pub seal: Seal,
    /// No slot from this one on has ever been used.
    pub slots_used: AtomicU32,
    pub slots: [Slot; SLOTS],
    pub mailbox: Mailbox,
}

impl Page {
    pub fn used_slots(&self) -> &[Slot] {
        &self.slots[..SLOTS.min(self.slots_used.load(SeqCst) as usize)]
    }
}

/// A wait or a timer. The probe takes it from `FREE` to `CLAIMED`, fills it in and makes it
/// `WAITING`; only then may the supervisor make it `FIRED` or `ASKED`, and send the wake signal.
#[repr(C)]
pub struct Slot {
    pub state: AtomicU32,
    pub kind: AtomicU32,
    pub pid: AtomicI32,
    pub tid: AtomicI32,
    /// On the scale of `Page::now`.
    pub deadline: AtomicI64,
    /// The period of a repeating timer, else 0.
    pub interval: AtomicI64,
    /// A timer's descriptor or id.
    pub timer: AtomicI64,
    /// The `timespec` on which the thread really blocks. The supervisor makes it `expired_seconds`
    /// before it signals, so a signal that comes just before the system call is not lost.
    pub limit: [AtomicI64; 2],
    pub expired_seconds: AtomicI64,
    /// Whether it is only the pause of a thread that keeps reading the clock.
    pub is_creeping: AtomicBool,
}

pub mod state {
    pub const FREE: u32 = 0;
    pub const CLAIMED: u32 = 1;
    pub const WAITING: u32 = 2;
    pub const FIRED: u32 = 3;
    pub const ASKED: u32 = 4;
}

pub mod kind {
    pub const WAIT: u32 = 0;
    /// A wait of a toolkit's own thread, which can answer the mailbox meanwhile. `timer` has the
    /// bit of each `ToolkitBit` that it can answer for.
    pub const TOOLKIT_WAIT: u32 = 1;
    /// `alarm` or `setitimer`; the supervisor sends SIGALRM itself.
    pub const ALARM: u32 = 2;
    pub const TIMER_FD: u32 = 3;
    pub const POSIX_TIMER: u32 = 4;
    /// News of a Unix socket, which the supervisor frees: `timer` is its inode, `interval` the
    /// process at the other end.
    pub const LOCAL_PEER: u32 = 5;
    /// The same for an Internet socket; `interval` is the other end's port, negated if that is
    /// not on loopback.
    pub const INTERNET_PEER: u32 = 6;
}

impl Slot {
    /// Moves a timer that is due past `now`, and returns how many times it has expired.
    pub fn expire(&self, now: i64) -> u64 {
        let (deadline, interval) = (self.deadline.load(SeqCst), self.interval.load(SeqCst));
        if interval <= 0 {
            self.deadline.store(NEVER, SeqCst);
            return 1;
        }
        let periods = now.saturating_sub(deadline).max(0) / interval + 1;
        self.deadline.store(deadline.saturating_add(periods.saturating_mul(interval)), SeqCst);
        periods as u64
    }
}

pub const RULE_BYTES: usize = 8192;

/// The part of the shared page that seals the desktop.
#[repr(C)]
pub struct Seal {
    /// Whether random numbers come from `seed` and not from the kernel.
    pub is_seeded: AtomicBool,
    /// Whether the working folder has links into the suite.
    pub has_mirror: AtomicBool,
    pub seed: AtomicU64,
    /// How many processes have drawn random numbers, by a hash of their name.
    pub drawers: [AtomicU32; 256],
    /// Written once, before any process but the X server starts.
    pub for_programs: Rules,
    pub for_commands: Rules,
}

/// Encoded as `view.rs` says.
#[repr(C)]
pub struct Rules {
    pub length: AtomicU32,
    pub bytes: [AtomicU8; RULE_BYTES],
}

/// A question and then its answer, each a run of fields that end in a zero byte.
#[repr(C)]
pub struct Mailbox {
    /// 0 while the question stands, 1 once the answer does.
    pub answered: AtomicU32,
    /// Above `MAILBOX_BYTES` when the answer did not fit.
    pub length: AtomicU32,
    pub bytes: [AtomicU8; MAILBOX_BYTES],
}

/// The name in the cache of a font's uncompressed copy. It is made of the font's last bytes, which
/// in gzip are the checksum and the length of the contents.
pub struct FontCopy(pub [u8; 8]);

impl core::fmt::Display for FontCopy {
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(out, "font-{:016x}.gz", u64::from_le_bytes(self.0))
    }
}
