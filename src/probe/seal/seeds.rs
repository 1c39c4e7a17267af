//! Seeds that a program makes of its process id, as in `srand(time(NULL) ^ getpid())`.
//!
//! A seed is changed only if one of the usual formulas gives exactly it, so a program that changes
//! a seed of its own still draws other numbers. The `unsafe` here only calls the C library.

use super::random::process_key;
use crate::clock;
use crate::sys::*;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A constant seed may equal the id by chance.
static KNOWS_ID: AtomicBool = AtomicBool::new(false);

fn formulas(id: u32, now: Timeval) -> impl Iterator<Item = u32> {
    let (seconds, micro) = (now.seconds as u32, now.microseconds as u32);
    let times = [seconds, 0, micro, seconds ^ micro, seconds.wrapping_add(micro)];
    let ids = [id, id << 8, id << 16, id.wrapping_add(id << 15), id.wrapping_add(id << 16)];
    let pairs = times.into_iter().flat_map(move |time| ids.map(|id| (time, id)));
    pairs.flat_map(|(time, id)| {
        [time ^ id, time.wrapping_add(id), time.wrapping_sub(id), time.wrapping_mul(id)]
    })
}

unsafe fn steady(seed: u32) -> Option<u32> {
    KNOWS_ID.load(Relaxed).then_some(())?;
    let now = Timeval::from_nanoseconds(clock::read(clock::REALTIME)?);
    let id = kernel!(GETPID) as u32;
    let mut both = formulas(id, now).zip(formulas(!id, now));
    let formula = both.position(|(with_id, with_other)| with_id == seed && with_other != seed)?;
    formulas(process_key()? as u32 | 1, now).nth(formula)
}

hooks! {
    fn getpid() -> c_int {
        KNOWS_ID.store(true, Relaxed);
        kernel!(GETPID) as c_int
    }

    fn srand |hidden| (seed: u32) -> () {
        hidden(steady(seed).unwrap_or(seed))
    }

    fn srandom |hidden| (seed: u32) -> () {
        hidden(steady(seed).unwrap_or(seed))
    }

    fn srand48 |hidden| (seed: c_long) -> () {
        hidden(steady(seed as u32).map_or(seed, c_long::from))
    }

    fn initstate |hidden| (seed: u32, state: *mut u8, size: usize) -> *mut u8 {
        hidden(steady(seed).unwrap_or(seed), state, size)
    }
}
