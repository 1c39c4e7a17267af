//! `poll`, `select` and `epoll_wait`.

use crate::shared::MILLISECOND;
use crate::signals::{MASK_BYTES, Mask, without_wake};
use crate::sys::*;
use crate::toolkits::qt::event_loop;
use crate::turns::deaf_if;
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
        let wait = || for_events(span, |limit| kernel!(PPOLL, fds, count, limit, mask, MASK_BYTES));
        to_libc(deaf_if(count == 0, || event_loop::polling(fds, count, wait)).0) as c_int
    })
}

unsafe fn select_for(
    count: c_int,
    sets: Sets,
    span: Option<i64>,
    mask: *const Mask,
) -> (c_int, i64) {
    // A time-out empties the sets, and the wait may have to go on after one.
    let mut wanted = [[0u8; 128]; 3];
    let bytes = (count.max(0) as usize).div_ceil(8).min(128);
    let given = || sets.into_iter().enumerate().filter(|(_, set)| !set.is_null());
    given().for_each(|(index, set)| set.copy_to(wanted[index].as_mut_ptr(), bytes));
    let (result, left) = without_wake(mask, |mask| {
        let mask = [mask as usize, MASK_BYTES];
        let call = |limit| {
            given().for_each(|(index, set)| set.copy_from(wanted[index].as_ptr(), bytes));
            kernel!(PSELECT, count, sets[0], sets[1], sets[2], limit, mask.as_ptr())
        };
        deaf_if(count <= 0 || given().next().is_none(), || for_events(span, call))
    });
    (to_libc(result) as c_int, left)
}

/// `epoll_wait` takes no `timespec` on older kernels, but its descriptor can be polled.
unsafe fn epoll_for(
    fd: c_int,
    events: *mut c_void,
    most: c_int,
    span: Option<i64>,
    mask: *const Mask,
) -> c_int {
    let real = next!(epoll_pwait(c_int, *mut c_void, c_int, c_int, *const Mask) -> c_int);
    without_wake(mask, |mask| {
        if span.is_none() && !crate::turns::are_taken() {
            return real(fd, events, most, -1, mask);
        }
        let wait = |limit| loop {
            let mut polled = PollFd::readable(fd);
            let ready = kernel!(PPOLL, &raw mut polled, 1, limit, mask, MASK_BYTES);
            let taken = if ready > 0 {
                from_libc(real(fd, events, most, 0, null()) as isize)
            } else {
                ready
            };
            // Another thread may have taken the events.
            if ready <= 0 || taken != 0 {
                return taken;
            }
        };
        to_libc(for_events(span, wait).0) as c_int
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
