//! Notices connections: to the X server, which marks a toolkit's own thread, and to anything
//! else, which may lie outside the desktop and its clock.

use crate::sys::*;
use crate::{page, xt};
use core::sync::atomic::Ordering::SeqCst;

unsafe fn count_connection() {
    if let Some(page) = page::get() {
        page.connections.fetch_add(1, SeqCst);
    }
}

unsafe fn is_x_server(address: *const u8, length: c_uint) -> bool {
    const MARK: &[u8] = b"/.X11-unix/X";
    !address.is_null()
        && core::slice::from_raw_parts(address, length as usize)
            .windows(MARK.len())
            .any(|part| part == MARK)
}

hooks! {
    fn connect |real| (fd: c_int, address: *const u8, length: c_uint) -> c_int {
        let result = real(fd, address, length);
        if is_x_server(address, length) {
            keeping_errno(|| xt::adopt_thread());
        } else {
            count_connection();
        }
        result
    }

    fn accept |real| (fd: c_int, address: *mut u8, length: *mut c_uint) -> c_int {
        let result = real(fd, address, length);
        count_connection();
        result
    }

    fn accept4 |real| (fd: c_int, address: *mut u8, length: *mut c_uint, flags: c_int) -> c_int {
        let result = real(fd, address, length, flags);
        count_connection();
        result
    }
}
