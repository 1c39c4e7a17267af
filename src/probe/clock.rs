//! Reading the clock.
//!
//! Safety: each hook writes only through the pointers that its C function would write through.

use crate::page;
use crate::shared::{MILLISECOND, Page, SECOND};
use crate::sys::*;
use core::sync::atomic::{AtomicI64, AtomicU32, Ordering::SeqCst};

pub const REALTIME: c_int = 0;
/// What the monotonic clocks read when the desktop starts; programs take 0 to mean "never".
const UPTIME: i64 = 1000 * SECOND;

/// What `clock` read when the desktop started. Clocks of CPU time are not virtual.
pub fn origin(page: &Page, clock: c_int) -> Option<i64> {
    match clock {
        // Realtime: plain, coarse, alarm and TAI.
        0 | 5 | 8 | 11 => Some(page.epoch.load(SeqCst)),
        // Monotonic: plain, raw, coarse, boot time and its alarm.
        1 | 4 | 6 | 7 | 9 => Some(UPTIME),
        _ => None,
    }
}

/// Puts an absolute time on the scale of `Page::now`. Condition variables and timers do not say
/// which clock they use, but the two kinds are decades apart.
pub fn deadline_at(page: &Page, time: Timespec) -> i64 {
    let (time, epoch) = (time.total(), page.epoch.load(SeqCst));
    time.saturating_sub(if time > epoch / 2 { epoch } else { UPTIME })
}

pub fn deadline_after(page: &Page, span: i64) -> i64 {
    page.now.load(SeqCst).saturating_add(span)
}

pub unsafe fn read(clock: c_int) -> Option<i64> {
    let page = page::with_virtual_clock()?;
    Some(origin(page, clock)? + page.now.load(SeqCst))
}

/// A read that the program makes.
unsafe fn read_counted(clock: c_int) -> Option<i64> {
    crate::creep::count_read(page::with_virtual_clock().filter(|it| origin(it, clock).is_some())?);
    read(clock)
}

/// By system call, because `dlsym` may allocate, and an allocator may be the caller.
pub unsafe fn read_real(clock: c_int, time: *mut Timespec) -> isize {
    kernel!(CLOCK_GETTIME, clock, time)
}

pub unsafe fn real_date() -> i64 {
    let mut time = Timespec::default();
    read_real(REALTIME, &mut time);
    time.total()
}

unsafe fn date() -> i64 {
    read_counted(REALTIME).unwrap_or_else(|| real_date())
}

pub unsafe fn read_into(clock: c_int, time: *mut Timespec) -> isize {
    let Some(now) = read_counted(clock) else { return read_real(clock, time) };
    *time = Timespec::from_nanoseconds(now);
    0
}

/// Counts how often something happens while the clock stands still.
pub struct Tally {
    instant: AtomicI64,
    count: AtomicU32,
}

impl Tally {
    pub const fn new() -> Self {
        Self { instant: AtomicI64::new(0), count: AtomicU32::new(0) }
    }

    /// Adds one, and gives the sum for this instant.
    pub unsafe fn count(&self) -> u32 {
        let now = page::get().map_or(0, |page| page.now.load(SeqCst));
        if self.instant.swap(now, SeqCst) != now {
            self.count.store(0, SeqCst);
        }
        self.count.fetch_add(1, SeqCst).saturating_add(1)
    }
}

hooks! {
    fn clock_gettime(clock: c_int, time: *mut Timespec) -> c_int {
        to_libc(read_into(clock, time)) as c_int
    }

    fn gettimeofday(time: *mut Timeval, zone: *mut [c_int; 2]) -> c_int {
        if let Some(time) = time.as_mut() {
            *time = Timeval::from_nanoseconds(date());
        }
        if let Some(zone) = zone.as_mut() {
            *zone = [0, 0];
        }
        0
    }

    fn time(copy: *mut i64) -> i64 {
        let seconds = date() / SECOND;
        if let Some(copy) = copy.as_mut() {
            *copy = seconds;
        }
        seconds
    }

    fn timespec_get(time: *mut Timespec, base: c_int) -> c_int {
        const TIME_UTC: c_int = 1;
        if base == TIME_UTC && read_into(REALTIME, time) == 0 { base } else { 0 }
    }

    fn times |real| (usage: *mut c_void) -> c_long {
        const MONOTONIC: c_int = 1;
        let ticks = real(usage);
        read_counted(MONOTONIC).map_or(ticks, |now| now / (10 * MILLISECOND))
    }
}
