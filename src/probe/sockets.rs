//! Notices whom a socket talks to: the X server, which marks a toolkit's own thread, or anyone
//! else, who may live outside the desktop and its clock.
//!
//! The `unsafe` here relies on an address being as long as its caller says.

use crate::seal::addresses::with_real;
use crate::shared::{SLOTS, kind, state};
use crate::sys::*;
use crate::{file_times, page, toolkits, turns};
use core::sync::atomic::{AtomicU64, Ordering::SeqCst};

const UNIX: u8 = 1;
const INTERNET: u8 = 2;
const INTERNET_6: u8 = 10;

unsafe fn bytes<'a>(address: *const u8, length: c_uint) -> &'a [u8] {
    if address.is_null() { &[] } else { core::slice::from_raw_parts(address, length as usize) }
}

/// The port of an Internet address, negated if it is not on loopback.
fn port_of(address: &[u8]) -> Option<i64> {
    let (port, host) = match *address {
        [INTERNET, 0, high, low, ..] => ([high, low], address.get(4..8)?),
        [INTERNET_6, 0, high, low, ..] => ([high, low], address.get(8..24)?),
        _ => return None,
    };
    let is_loopback = matches!(
        host,
        [0 | 127, _, _, _] | [0, 0, .., 0, 0 | 1] | [0, 0, .., 255, 255, 127, _, _, _]
    );
    let port = i64::from(u16::from_be_bytes(port));
    Some(if is_loopback { port } else { -port })
}

/// The process at the other end of a Unix socket, or 0.
unsafe fn local_peer(fd: c_int) -> i32 {
    const SOL_SOCKET: c_int = 1;
    const SO_PEERCRED: c_int = 17;
    let (mut credentials, mut length) = ([0i32; 3], 12u32);
    kernel!(GETSOCKOPT, fd, SOL_SOCKET, SO_PEERCRED, credentials.as_mut_ptr(), &raw mut length);
    credentials[0]
}

unsafe fn report_peer(fd: c_int, address: &[u8]) -> Option<()> {
    /// A program may send thousands of datagrams between two looks of the supervisor.
    static LAST_REPORTED: AtomicU64 = AtomicU64::new(0);
    let page = page::with_virtual_clock().filter(|page| page.used_slots().len() < SLOTS / 2)?;
    let (kind, peer) = if address.first() == Some(&UNIX) {
        (kind::LOCAL_PEER, Some(i64::from(local_peer(fd))).filter(|&pid| pid != 0)?)
    } else {
        (kind::INTERNET_PEER, port_of(address)?)
    };
    let inode = file_times::inode_of(fd)?;
    let news = inode ^ (peer as u64) << 32;
    if LAST_REPORTED.swap(news, SeqCst) != news {
        let slot = page::claim(page, kind);
        slot.timer.store(inode as i64, SeqCst);
        slot.interval.store(peer, SeqCst);
        slot.state.store(state::WAITING, SeqCst);
    }
    Some(())
}

unsafe fn accepted(fd: c_int) -> c_int {
    let (mut address, mut length) = ([0u8; 128], 128u32);
    if fd >= 0 && kernel!(GETPEERNAME, fd, address.as_mut_ptr(), &raw mut length) == 0 {
        turns::accepted(fd, local_peer(fd));
        report_peer(fd, &address);
    }
    fd
}

/// The network guard cannot afford to stop each `sendmsg`, so it is asked about the address with
/// a `connect` of no socket.
unsafe fn may_send(fd: c_int, message: *const Message) -> bool {
    const ENETUNREACH: isize = 101;
    let address = message.as_ref().map_or(&[][..], |it| bytes(it.address, it.address_length));
    if port_of(address).is_none() {
        return true;
    }
    let is_refused = kernel!(CONNECT, -1, address.as_ptr(), address.len()) == -ENETUNREACH;
    if is_refused {
        to_libc(-ENETUNREACH);
    } else {
        report_peer(fd, address);
    }
    !is_refused
}

hooks! {
    fn connect |real| (fd: c_int, address: *const u8, length: c_uint) -> c_int {
        const MARK: &[u8] = b"/.X11-unix/X";
        const EINPROGRESS: isize = 115;
        let name = bytes(address, length);
        let is_x_server = name.windows(MARK.len()).any(|part| part == MARK);
        turns::connecting(fd, is_x_server);
        let result = with_real(address, length, |address, length| real(fd, address, length));
        if is_x_server {
            keeping_errno(|| toolkits::adopt_thread());
            if result == 0 {
                crate::attention::connected(fd);
            }
        } else if [0, -EINPROGRESS].contains(&from_libc(result as isize)) {
            report_peer(fd, name);
        }
        result
    }

    fn accept |real| (fd: c_int, address: *mut u8, length: *mut c_uint) -> c_int {
        accepted(real(fd, address, length))
    }

    fn accept4 |real| (fd: c_int, address: *mut u8, length: *mut c_uint, flags: c_int) -> c_int {
        accepted(real(fd, address, length, flags))
    }

    fn sendto |real| (fd: c_int, data: *const u8, size: usize, flags: c_int, address: *const u8, length: c_uint) -> isize {
        let result = with_real(address, length, |to, length| real(fd, data, size, flags, to, length));
        if result >= 0 {
            report_peer(fd, bytes(address, length));
        }
        result
    }

    fn sendmsg |real| (fd: c_int, message: *const Message, flags: c_int) -> isize {
        let Some(&given) = message.as_ref() else { return real(fd, message, flags) };
        let send = |address, address_length| real(fd, &Message { address, address_length, ..given }, flags);
        let send = || with_real(given.address, given.address_length, send);
        if may_send(fd, message) { turns::writing(fd, send) } else { -1 }
    }

    fn sendmmsg |real| (fd: c_int, messages: *const Message, count: c_uint, flags: c_int) -> c_int {
        if count == 0 || may_send(fd, messages) { real(fd, messages, count, flags) } else { -1 }
    }
}
