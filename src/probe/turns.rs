//! Makes the X server and its clients take turns in a fixed order.
//!
//! Which events a client finds waiting, and so what it draws, depends on who ran first. Here the
//! server always does, then the clients in the order in which they connected, as under strict
//! real-time priorities, which an ordinary user cannot have. Each has a bit in `Page::busy`, set by
//! whoever writes to it and cleared when it has nothing left to do. A client that has written to
//! the server, or has woken, waits until all before it are clear. A bit that nobody clears only
//! costs time: the supervisor clears it when all are asleep.
//!
//! Safety: the futex is a word of the shared page, which is never unmapped.

use crate::shared::{Page, RANKS};
use crate::sys::*;
use crate::{page, server};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed, Ordering::SeqCst};

const SERVER: u32 = 1;
const FUTEX_WAIT_BITSET: c_int = 9;
const FUTEX_WAKE_BITSET: c_int = 10;

/// This process's bit, or 0 if it takes no turns.
static OWN: AtomicU32 = AtomicU32::new(0);
/// For each descriptor that is an X connection, the bit of its other end.
static PEERS: [AtomicU32; 1024] = [const { AtomicU32::new(0) }; 1024];

pub fn set_peer(fd: c_int, bit: u32) {
    if let Some(peer) = PEERS.get(fd as usize) {
        peer.store(bit, Relaxed);
    }
}

/// Before a socket connects, to the X server or elsewhere.
pub unsafe fn connecting(fd: c_int, is_server: bool) {
    let page =
        page::with_virtual_clock().filter(|page| is_server && page.server_pid.load(SeqCst) != 0);
    set_peer(fd, if page.is_some() { SERVER } else { 0 });
    if let Some(page) = page {
        if OWN.load(Relaxed) == 0 {
            let rank = (page.clients.fetch_add(1, SeqCst) as usize + 1).min(RANKS - 1);
            OWN.store(1 << rank, Relaxed);
        }
        page.client_pids[OWN.load(Relaxed).ilog2() as usize].store(kernel!(GETPID) as i32, SeqCst);
    }
}

pub unsafe fn accepted(fd: c_int, peer: i32) {
    if let Some(page) = page::with_virtual_clock().filter(|page| server::is_this_process(page)) {
        OWN.store(SERVER, Relaxed);
        let rank = page.client_pids.iter().position(|pid| pid.load(SeqCst) == peer);
        set_peer(fd, rank.map_or(0, |rank| 1 << rank));
    }
}

unsafe fn await_turn(page: &Page, own: u32) {
    loop {
        let busy = page.busy.fetch_or(own, SeqCst) | own;
        if busy & (own - 1) == 0 {
            return;
        }
        kernel!(FUTEX, page.busy.as_ptr(), FUTEX_WAIT_BITSET, busy, 0, 0, own);
    }
}

pub unsafe fn writing(fd: c_int, write: impl FnOnce() -> isize) -> isize {
    let peer = PEERS.get(fd as usize).map_or(0, |peer| peer.load(Relaxed));
    let Some(page) = page::get().filter(|_| peer != 0) else { return write() };
    crate::spinning::saw_progress();
    page.busy.fetch_or(peer, SeqCst);
    let result = write();
    await_turn(page, OWN.load(Relaxed));
    result
}

pub fn are_taken() -> bool {
    OWN.load(Relaxed) != 0
}

/// Gives up the turn for the length of `block`.
pub unsafe fn yielding<T>(block: impl FnOnce() -> T) -> T {
    let (own, Some(page)) = (OWN.load(Relaxed), page::get()) else { return block() };
    let others = page.busy.fetch_and(!own, SeqCst) & !own;
    if others != 0 {
        let first_and_before = others ^ (others - 1);
        kernel!(FUTEX, page.busy.as_ptr(), FUTEX_WAKE_BITSET, c_int::MAX, 0, 0, first_and_before);
    }
    let result = block();
    await_turn(page, own);
    result
}

hooks! {
    fn writev |real| (fd: c_int, parts: *const c_void, count: c_int) -> isize {
        writing(fd, || real(fd, parts, count))
    }
}
