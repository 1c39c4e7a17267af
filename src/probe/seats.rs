//! What the probe and the supervisor share to run one thread at a time; `order.rs` has the rules. Both
//! sides compile this file, and all-zero bytes are its starting state.

use core::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering::SeqCst};

/// The token of a seat that is being taken.
pub const UNSETTLED: u32 = u32::MAX;

#[repr(C)]
pub struct Order {
    /// Whether a process that starts now takes part. The X server and the window manager do not.
    pub is_open: AtomicBool,
    /// Whether all threads may run at once, until the desktop is next idle.
    pub is_suspended: AtomicBool,
    /// How many tokens have been given out. Ids would not do, as sandboxes have their own.
    pub tokens: AtomicU32,
    /// The token of the thread that may run, or 0 if the first to come may.
    pub holder: AtomicU32,
    /// No seat from this one on has ever been used.
    pub seats_used: AtomicU32,
    pub seats: [Seat; 2048],
}

/// Where a thread waits for its turn.
#[repr(C)]
pub struct Seat {
    /// A futex. The supervisor lets the thread go by making it 0.
    pub token: AtomicU32,
    pub tid: AtomicI32,
}

impl Order {
    pub fn taken_seats(&self) -> impl Iterator<Item = &Seat> {
        let used = self.seats.iter().take(self.seats_used.load(SeqCst) as usize);
        used.filter(|seat| !matches!(seat.token.load(SeqCst), 0 | UNSETTLED))
    }
}
