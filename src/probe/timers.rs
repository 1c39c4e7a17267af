//! Alarms, POSIX timers and timer descriptors.
//!
//! The kernel's timer stays disarmed and a slot holds the deadline. When that is due, the wake
//! signal's handler makes the kernel's timer expire, so it notifies as the program asked.
//!
//! Safety: the handler makes only system calls, and calls of functions that were looked up before.

use crate::shared::{NEVER, Page, SECOND, Slot, kind, state};
use crate::sys::*;
use crate::{clock, page};
use core::ptr::null_mut;
use core::sync::atomic::Ordering::SeqCst;

const ABSOLUTE: c_int = 1;
const ITIMER_REAL: c_int = 0;

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Setting<T> {
    interval: T,
    value: T,
}

impl Setting<i64> {
    fn to<T>(self, unit: fn(i64) -> T) -> Setting<T> {
        Setting { interval: unit(self.interval), value: unit(self.value) }
    }
}

unsafe fn find(page: &Page, kind: u32, timer: i64) -> Option<&Slot> {
    page::own_slots(page)
        .find(|slot| slot.kind.load(SeqCst) == kind && slot.timer.load(SeqCst) == timer)
}

unsafe fn find_or_claim(page: &Page, kind: u32, timer: i64) -> &Slot {
    find(page, kind, timer).unwrap_or_else(|| {
        let slot = page::claim(page, kind);
        slot.timer.store(timer, SeqCst);
        slot
    })
}

fn remaining(page: &Page, slot: Option<&Slot>) -> Setting<i64> {
    slot.map_or_else(Setting::default, |slot| Setting {
        interval: slot.interval.load(SeqCst),
        value: match slot.deadline.load(SeqCst) {
            NEVER => 0,
            deadline => (deadline - page.now.load(SeqCst)).max(1),
        },
    })
}

/// Returns the setting that it replaces.
fn arm(page: &Page, slot: &Slot, new: Setting<Timespec>, flags: c_int) -> Setting<i64> {
    let old = remaining(page, Some(slot));
    let deadline = match new.value.total() {
        0 => NEVER,
        _ if flags & ABSOLUTE != 0 => clock::deadline_at(page, new.value),
        span => clock::deadline_after(page, span),
    };
    slot.interval.store(new.interval.total(), SeqCst);
    slot.deadline.store(deadline, SeqCst);
    slot.state.store(state::WAITING, SeqCst);
    old
}

unsafe fn report<T>(setting: Setting<i64>, unit: fn(i64) -> T, out: *mut Setting<T>) -> c_int {
    if let Some(out) = out.as_mut() {
        *out = setting.to(unit);
    }
    0
}

unsafe fn set_alarm(page: &Page, new: Setting<i64>) -> Setting<i64> {
    arm(page, find_or_claim(page, kind::ALARM, 0), new.to(Timespec::from_nanoseconds), 0)
}

fn is_valid(setting: &&Setting<Timespec>) -> bool {
    setting.value.is_valid() && setting.interval.is_valid()
}

/// Runs in the wake signal's handler.
pub unsafe fn fire_due() {
    let Some(page) = page::get() else { return };
    for slot in page::own_slots(page) {
        let kind = slot.kind.load(SeqCst);
        let is_timer = matches!(kind, kind::TIMER_FD | kind::POSIX_TIMER);
        if is_timer
            && slot.state.compare_exchange(state::FIRED, state::WAITING, SeqCst, SeqCst).is_ok()
        {
            let (timer, count) = (slot.timer.load(SeqCst), slot.expire(page.now.load(SeqCst)));
            if kind == kind::POSIX_TIMER {
                expire_posix_timer(timer);
            } else if !add_ticks(timer as c_int, count) {
                page::release(slot);
            }
        }
    }
}

/// False if the descriptor has been closed.
unsafe fn add_ticks(fd: c_int, count: u64) -> bool {
    const TFD_IOC_SET_TICKS: usize = 0x4008_5400;
    let mut setting = Setting::<Timespec>::default();
    if kernel!(TIMERFD_GETTIME, fd, &raw mut setting) < 0 {
        return false;
    }
    let (mut polled, mut no_wait, mut ticks) = (PollFd::readable(fd), Timespec::default(), 0u64);
    if kernel!(PPOLL, &raw mut polled, 1, &raw mut no_wait, 0, 0) > 0 {
        kernel!(READ, fd, &raw mut ticks, 8);
    }
    ticks += count;
    kernel!(IOCTL, fd, TFD_IOC_SET_TICKS, &raw const ticks) == 0
}

unsafe fn expire_posix_timer(timer: i64) {
    let set = next!(timer_settime(i64, c_int, *const Setting<Timespec>, *mut c_void) -> c_int);
    let get = next!(timer_gettime(i64, *mut Setting<Timespec>) -> c_int);
    let mut setting = Setting { interval: 0, value: 1 }.to(Timespec::from_nanoseconds);
    set(timer, 0, &setting, null_mut());
    // The desktop must not look idle before the kernel's interrupt has come.
    while get(timer, &mut setting) == 0 && setting.value.total() != 0 {}
}

hooks! {
    fn alarm |real| (seconds: c_uint) -> c_uint {
        let Some(page) = page::with_virtual_clock() else { return real(seconds) };
        let old = set_alarm(page, Setting { interval: 0, value: i64::from(seconds) * SECOND });
        ((old.value + SECOND - 1) / SECOND) as c_uint
    }

    fn ualarm |real| (value: c_uint, interval: c_uint) -> c_uint {
        let Some(page) = page::with_virtual_clock() else { return real(value, interval) };
        let new = Setting { interval: i64::from(interval) * 1000, value: i64::from(value) * 1000 };
        (set_alarm(page, new).value / 1000) as c_uint
    }

    fn setitimer |real| (which: c_int, new: *const Setting<Timeval>, old: *mut Setting<Timeval>) -> c_int {
        let (Some(page), ITIMER_REAL) = (page::with_virtual_clock(), which) else { return real(which, new, old) };
        let new = new.as_ref().copied().unwrap_or_default();
        let new = Setting { interval: new.interval.total(), value: new.value.total() };
        report(set_alarm(page, new), Timeval::from_nanoseconds, old)
    }

    fn getitimer |real| (which: c_int, out: *mut Setting<Timeval>) -> c_int {
        let (Some(page), ITIMER_REAL) = (page::with_virtual_clock(), which) else { return real(which, out) };
        report(remaining(page, find(page, kind::ALARM, 0)), Timeval::from_nanoseconds, out)
    }

    fn timer_create |real| (id: c_int, event: *mut c_void, timer: *mut i64) -> c_int {
        let result = real(id, event, timer);
        if let Some(page) = page::with_virtual_clock()
            && result == 0
            && clock::origin(page, id).is_some()
        {
            find_or_claim(page, kind::POSIX_TIMER, *timer);
        }
        result
    }

    fn timer_delete |real| (timer: i64) -> c_int {
        if let Some(slot) = page::get().and_then(|page| find(page, kind::POSIX_TIMER, timer)) {
            page::release(slot);
        }
        real(timer)
    }

    fn timer_settime |real| (timer: i64, flags: c_int, new: *const Setting<Timespec>, old: *mut Setting<Timespec>) -> c_int {
        if let (Some(page), Some(new)) = (page::get(), new.as_ref().filter(is_valid))
            && let Some(slot) = find(page, kind::POSIX_TIMER, timer)
        {
            return report(arm(page, slot, *new, flags), Timespec::from_nanoseconds, old);
        }
        real(timer, flags, new, old)
    }

    fn timer_gettime |real| (timer: i64, out: *mut Setting<Timespec>) -> c_int {
        if let Some(page) = page::get()
            && let slot @ Some(_) = find(page, kind::POSIX_TIMER, timer)
        {
            return report(remaining(page, slot), Timespec::from_nanoseconds, out);
        }
        real(timer, out)
    }

    fn timerfd_create |real| (id: c_int, flags: c_int) -> c_int {
        let fd = real(id, flags);
        // A closed timer may have had this number.
        if let Some(slot) = page::get().and_then(|page| find(page, kind::TIMER_FD, fd.into())) {
            page::release(slot);
        }
        fd
    }

    fn timerfd_settime |real| (fd: c_int, flags: c_int, new: *const Setting<Timespec>, old: *mut Setting<Timespec>) -> c_int {
        let (Some(page), Some(new)) = (page::with_virtual_clock(), new.as_ref().filter(is_valid)) else {
            return real(fd, flags, new, old);
        };
        // Disarming checks the descriptor and clears its ticks.
        if real(fd, 0, &Setting::default(), null_mut()) < 0 {
            return -1;
        }
        let slot = find_or_claim(page, kind::TIMER_FD, fd.into());
        report(arm(page, slot, *new, flags), Timespec::from_nanoseconds, old)
    }

    fn timerfd_gettime |real| (fd: c_int, out: *mut Setting<Timespec>) -> c_int {
        match (real(fd, out), page::with_virtual_clock()) {
            (0, Some(page)) => report(remaining(page, find(page, kind::TIMER_FD, fd.into())), Timespec::from_nanoseconds, out),
            (result, _) => result,
        }
    }
}
