//! `poll`, `select` and `epoll_wait`.
//!
//! Safety: a set is read and written only as far as the count that the kernel is given.

use crate::attention;
use crate::shared::MILLISECOND;
use crate::signals::{MASK_BYTES, Mask, without_wake};
use crate::sys::*;
use crate::toolkits::qt::event_loop;
use crate::waiter::for_events;
use core::ptr::null;

type Sets = [*mut u8; 3];

fn milliseconds(count: c_int) -> Option<i64> {
    (count >= 0).then(|| i64::from(count) * MILLISECOND)
}

/// The C library passes a bad time on to the kernel, which refuses it.
unsafe fn with_span(span: *const Timespec, wait: impl FnOnce(Option<i64>) -> c_int) -> c_int {
    match span.as_ref() {
        Some(span) if !span.is_valid() => to_libc(-EINVAL as isize) as c_int,
        span => wait(span.map(|span| span.total())),
    }
}

unsafe fn poll_for(fds: *mut PollFd, count: usize, span: Option<i64>, mask: *const Mask) -> c_int {
    without_wake(mask, |mask| {
        let call = |limit| kernel!(PPOLL, fds, count, limit, mask, MASK_BYTES);
        let watched = (0..if fds.is_null() { 0 } else { count }).map(|index| (*fds.add(index)).fd);
        let wait = |span| event_loop::polling(fds, count, || for_events(span, call));
        to_libc(attention::waiting(watched, span, wait).0) as c_int
    })
}

const FD_SET_BYTES: usize = 128;

/// Memory for the sets of a `select` that has more descriptors than an `fd_set`.
struct Scratch {
    start: *mut u8,
    length: usize,
}

impl Scratch {
    unsafe fn of(length: usize) -> Option<Self> {
        let start = map_private(length)?;
        Some(Self { start, length })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's own.
        unsafe { kernel!(MUNMAP, self.start, self.length) };
    }
}

/// `FDSize` of proc_pid_status(5).
unsafe fn descriptor_table_size() -> usize {
    const KEY: &[u8] = b"FDSize:\t";
    let mut status = [0u8; 512];
    let file = kernel!(OPENAT, AT_FDCWD, c"/proc/self/status".as_ptr(), O_CLOEXEC);
    kernel!(READ, file, status.as_mut_ptr(), status.len());
    kernel!(CLOSE, file);
    let line = status.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(KEY));
    line.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()).unwrap_or(0)
}

unsafe fn select_for(
    count: c_int,
    sets: Sets,
    span: Option<i64>,
    mask: *const Mask,
) -> (c_int, i64) {
    let given = || sets.into_iter().enumerate().filter(|(_, set)| !set.is_null());
    // A time-out empties the sets, and the wait may have to go on after one.
    let (mut small, mut large) = ([0u8; 3 * FD_SET_BYTES], None);
    let mut bytes = (count.max(0) as usize).div_ceil(8);
    if bytes > FD_SET_BYTES {
        // A program may give its limit of files as the count, with sets of the usual size. The kernel
        // reads no further than its table of descriptors goes.
        bytes = bytes.min(descriptor_table_size().div_ceil(8).max(FD_SET_BYTES));
        large = (bytes > FD_SET_BYTES).then(|| Scratch::of(3 * bytes)).flatten();
    }
    let (wanted, bytes) = match &large {
        Some(scratch) => (scratch.start, bytes),
        None => (small.as_mut_ptr(), bytes.min(FD_SET_BYTES)),
    };
    given().for_each(|(index, set)| set.copy_to(wanted.add(index * bytes), bytes));
    let last = if sets[0].is_null() { 0 } else { count.min(8 * bytes as c_int) };
    let watched = (0..last).filter(|fd| *wanted.add(*fd as usize / 8) >> (fd % 8) & 1 != 0);
    let (result, left) = without_wake(mask, |mask| {
        let mask = [mask as usize, MASK_BYTES];
        let call = |limit| {
            given().for_each(|(index, set)| set.copy_from(wanted.add(index * bytes), bytes));
            kernel!(PSELECT, count, sets[0], sets[1], sets[2], limit, mask.as_ptr())
        };
        attention::waiting(watched, span, |span| for_events(span, call))
    });
    (to_libc(result) as c_int, left)
}

/// `epoll_wait` takes no `timespec` on older kernels, but its descriptor can be polled.
unsafe fn epoll_for(
    fd: c_int,
    events: *mut c_void,
    most: c_int,
    mut span: Option<i64>,
    mask: *const Mask,
) -> c_int {
    let real = next!(epoll_pwait(c_int, *mut c_void, c_int, c_int, *const Mask) -> c_int);
    without_wake(mask, |mask| {
        if most <= 0 {
            return real(fd, events, most, 0, mask);
        }
        let mut polled = PollFd::readable(fd);
        let mut call = |limit| kernel!(PPOLL, &raw mut polled, 1, limit, mask, MASK_BYTES);
        loop {
            let (ready, left) =
                attention::waiting([fd].into_iter(), span, |span| for_events(span, &mut call));
            let taken =
                if ready > 0 { real(fd, events, most, 0, null()) } else { to_libc(ready) as c_int };
            // Another thread may have taken the events.
            if ready <= 0 || taken != 0 {
                return taken;
            }
            span = span.map(|_| left);
        }
    })
}

hooks! {
    fn poll(fds: *mut PollFd, count: usize, span: c_int) -> c_int {
        poll_for(fds, count, milliseconds(span), null())
    }

    fn __poll_chk(fds: *mut PollFd, count: usize, span: c_int, _size: usize) -> c_int {
        poll_for(fds, count, milliseconds(span), null())
    }

    fn ppoll(fds: *mut PollFd, count: usize, span: *const Timespec, mask: *const Mask) -> c_int {
        with_span(span, |span| poll_for(fds, count, span, mask))
    }

    fn __ppoll_chk(fds: *mut PollFd, count: usize, span: *const Timespec, mask: *const Mask, _size: usize) -> c_int {
        with_span(span, |span| poll_for(fds, count, span, mask))
    }

    fn select(count: c_int, read: *mut u8, write: *mut u8, except: *mut u8, span: *mut Timeval) -> c_int {
        let total = span.as_ref().map(|span| span.total());
        if total.is_some_and(|total| total < 0) {
            return to_libc(-EINVAL as isize) as c_int;
        }
        let (result, left) = select_for(count, [read, write, except], total, null());
        // A zero span may lie in read-only memory.
        if total.is_some_and(|total| total > 0) {
            *span = Timeval::from_nanoseconds(left);
        }
        result
    }

    fn pselect(count: c_int, read: *mut u8, write: *mut u8, except: *mut u8, span: *const Timespec, mask: *const Mask) -> c_int {
        with_span(span, |span| select_for(count, [read, write, except], span, mask).0)
    }

    fn epoll_wait(fd: c_int, events: *mut c_void, most: c_int, span: c_int) -> c_int {
        epoll_for(fd, events, most, milliseconds(span), null())
    }

    fn epoll_pwait(fd: c_int, events: *mut c_void, most: c_int, span: c_int, mask: *const Mask) -> c_int {
        epoll_for(fd, events, most, milliseconds(span), mask)
    }

    fn epoll_pwait2(fd: c_int, events: *mut c_void, most: c_int, span: *const Timespec, mask: *const Mask) -> c_int {
        with_span(span, |span| epoll_for(fd, events, most, span, mask))
    }
}
