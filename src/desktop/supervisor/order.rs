//! Passes the turn from thread to thread; `probe/order.rs` has the rules.

use super::Supervisor;
use crate::probe::{Order, Seat};
use rustix::thread::futex;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

/// Each turn costs a look at every thread. More looks than this at one instant mean a computation,
/// which the order would only slow.
const MOST_LOOKS: usize = 100_000;
/// How much processor time a thread gets while others wait, since it may be spinning on one of them.
pub const PATIENCE: Duration = Duration::from_millis(500);

/// The turns between two idle instants.
#[derive(Default)]
pub struct Turns {
    looks: usize,
    last_age: u32,
}

fn let_go(seat: &Seat) {
    seat.token.store(0, SeqCst);
    _ = futex::wake(&seat.token, futex::Flags::empty(), i32::MAX as u32);
}

impl Turns {
    /// With all asleep, gives the turn to the next seat, going round so that none starves. False if no
    /// thread waits for it.
    pub fn pass_on(&mut self, order: &Order, threads: usize) -> bool {
        let age = |seat: &Seat| (seat.tid.load(SeqCst) as u32).wrapping_sub(std::process::id());
        let next = order.taken_seats().min_by_key(|it| (age(it) <= self.last_age, age(it)));
        let Some(seat) = next else {
            order.holder.store(0, SeqCst);
            return false;
        };
        (self.last_age, self.looks) = (age(seat), self.looks + threads);
        if self.looks > MOST_LOOKS {
            suspend(order);
        } else {
            order.holder.store(seat.token.load(SeqCst), SeqCst);
            let_go(seat);
        }
        true
    }
}

/// Lets all threads run at once, until the desktop is idle.
pub fn suspend(order: &Order) {
    order.is_suspended.store(true, SeqCst);
    order.taken_seats().for_each(let_go);
}

impl Supervisor {
    /// Puts the processes that start from now on in order.
    pub fn begin_order(&self) {
        self.page.order.is_open.store(self.page.is_virtual.load(SeqCst), SeqCst);
    }
}
