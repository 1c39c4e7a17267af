//! Standard output, and pseudo-terminals.
//!
//! Data crosses a pseudo-terminal in a kernel thread, while every process sleeps. The supervisor
//! can hurry that along if it has the master, so each new one is sent to it.
//!
//! Safety: the descriptors and buffers are those that the hidden functions have just filled in.

use crate::shared::{Page, TERMINAL_SOCKET};
use crate::sys::*;
use crate::{file_times, page};
use core::ptr::null_mut;
use core::sync::atomic::Ordering::SeqCst;

/// Keeps the test's stdout and stderr in the order written.
pub unsafe fn unbuffer_output(page: &Page) {
    const UNBUFFERED: c_int = 2;
    unsafe extern "C" {
        static stdout: *mut c_void;
        fn setvbuf(stream: *mut c_void, buffer: *mut c_char, mode: c_int, size: usize) -> c_int;
    }
    if file_times::inode_of(1) == Some(page.output_inode.load(SeqCst)) {
        setvbuf(stdout, null_mut(), UNBUFFERED, 0);
    }
}

#[repr(C)]
struct Address {
    family: u16,
    path: [u8; 108],
}

#[repr(C)]
struct Rights {
    length: usize,
    level: c_int,
    kind: c_int,
    fd: c_int,
}

unsafe fn send_master(fd: c_int) {
    const AF_UNIX: u16 = 1;
    const SOCK_DGRAM: c_int = 2;
    const SOL_SOCKET: c_int = 1;
    const SCM_RIGHTS: c_int = 1;
    if page::get().is_none() {
        return;
    }
    let path = Text::of(&[page::folder(), b"/", TERMINAL_SOCKET.as_bytes()]).bytes;
    let length = core::mem::offset_of!(Rights, fd) + size_of::<c_int>();
    let (address, rights) = (
        Address { family: AF_UNIX, path },
        Rights { length, level: SOL_SOCKET, kind: SCM_RIGHTS, fd },
    );
    let part = [c"".as_ptr() as usize, 1];
    let message = Message {
        address: (&raw const address).cast(),
        address_length: size_of::<Address>() as c_uint,
        parts: &part,
        part_count: 1,
        control: (&raw const rights).cast(),
        control_length: size_of::<Rights>(),
        flags: 0,
    };
    let socket = kernel!(SOCKET, AF_UNIX, SOCK_DGRAM | O_CLOEXEC, 0);
    kernel!(SENDMSG, socket, &raw const message, 0);
    kernel!(CLOSE, socket);
}

type Optional = *mut c_void;

hooks! {
    fn unlockpt |real| (master: c_int) -> c_int {
        let result = real(master);
        if result == 0 {
            send_master(master);
        }
        result
    }

    fn openpty |real| (master: *mut c_int, slave: *mut c_int, name: Optional, modes: Optional, size: Optional) -> c_int {
        let result = real(master, slave, name, modes, size);
        if result == 0 {
            send_master(*master);
        }
        result
    }

    fn forkpty |real| (master: *mut c_int, name: Optional, modes: Optional, size: Optional) -> c_int {
        let child = real(master, name, modes, size);
        if child > 0 {
            send_master(*master);
        }
        child
    }
}
