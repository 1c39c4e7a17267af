//! Keeps the desktop off the network, without namespaces or privileges.
//!
//! A seccomp filter hands `socket`, `connect` and addressed `sendto` calls to a thread of the
//! supervisor. That thread makes each Internet socket itself, bound to the loopback device, and
//! refuses and remembers other addresses. So it holds for static programs too. It guards against
//! accidents, not against a hostile program.

#![expect(unsafe_code, reason = "seccomp has no safe wrapper that offers notifications")]

use super::filter::{SETS, filter};
use super::own_ports::own_ports;
use crate::base::error::{Blame, Error, Result};
use libc::{seccomp_notif, seccomp_notif_addfd, seccomp_notif_resp, sock_filter};
use rustix::io::Errno;
use rustix::net::{AddressFamily, Protocol, SocketFlags, SocketType, socket_with};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::net::{IpAddr, SocketAddr};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, mpsc};

const MOST_NOTES: usize = 8;

fn apply(mut filter: Vec<sock_filter>, flags: libc::c_ulong) -> std::io::Result<i32> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: `program` points to `filter`, which outlives the call; the kernel copies it.
    match unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    } {
        -1 => Err(std::io::Error::last_os_error()),
        result => Ok(result as i32),
    }
}

pub struct Guard {
    thread: Option<i32>,
    notes: Arc<Mutex<BTreeSet<String>>>,
}

impl Guard {
    /// Filters the calling thread and all that it starts, for good. A confined desktop reaches only
    /// its own servers on loopback, and so not the machine's printers or databases.
    pub fn install(is_confined: bool) -> Result<Self> {
        let notes = Arc::<Mutex<BTreeSet<String>>>::default();
        let ((give_listener, get_listener), (give_id, get_id)) = (mpsc::channel(), mpsc::channel());
        let shared = Arc::clone(&notes);
        // Started first, so that it is not filtered itself.
        std::thread::spawn(move || {
            _ = give_id.send(rustix::thread::gettid().as_raw_pid());
            let own_sockets = is_confined.then(Default::default);
            get_listener.recv().map(|fd| Listener { fd, notes: shared, own_sockets }.serve())
        });
        rustix::thread::set_no_new_privs(true)?;
        let notify = filter(libc::SECCOMP_RET_USER_NOTIF, libc::SECCOMP_RET_USER_NOTIF);
        if let Some(Ok(fd)) =
            can_pass_sockets().then(|| apply(notify, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER))
        {
            // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
            _ = give_listener.send(unsafe { OwnedFd::from_raw_fd(fd) });
            return Ok(Self { thread: get_id.recv().ok(), notes });
        }
        // An old kernel, or a container that has a listener of its own.
        let refuse =
            filter(libc::SECCOMP_RET_ERRNO | libc::EAFNOSUPPORT as u32, libc::SECCOMP_RET_ALLOW);
        apply(refuse, 0).blame(
            Error::Machine,
            "cannot keep tests off the network (`network = true` does without)",
        )?;
        let note = "loopback was closed too, as seccomp notifications are not available; `Set network on` opens both";
        Ok(Self { thread: None, notes: Arc::new(Mutex::new([note.into()].into())) })
    }

    pub fn thread(&self) -> Option<i32> {
        self.thread
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.lock().iter().flat_map(|notes| notes.iter().cloned()).collect()
    }
}

/// `SECCOMP_IOCTL_NOTIF_ADDFD` came with Linux 5.9.
fn can_pass_sockets() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    release.split('.').take(2).flat_map(str::parse::<u32>).ge([5, 9])
}

struct Listener {
    fd: OwnedFd,
    /// If the desktop is confined, the inodes of the sockets that were made for it.
    own_sockets: Option<RefCell<HashSet<u64>>>,
    notes: Arc<Mutex<BTreeSet<String>>>,
}

impl Listener {
    fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> Result<i32, Errno> {
        // SAFETY: each caller passes the structure that its request reads or writes.
        match unsafe { libc::ioctl(self.fd.as_raw_fd(), request, std::ptr::from_mut(argument)) } {
            -1 => Err(Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::IO)),
            result => Ok(result),
        }
    }

    fn serve(self) {
        loop {
            // SAFETY: the structure is all integers.
            let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
            match self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) {
                Ok(_) => {}
                Err(Errno::INTR | Errno::NOENT) => continue,
                Err(_) => return,
            }
            let mut reply = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
            match self.decide(&call) {
                Ok(None) => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
                Ok(Some(value)) => reply.val = value.into(),
                Err(errno) => reply.error = -errno.raw_os_error(),
            }
            _ = self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply);
        }
    }

    /// The call's result, or none to let the kernel carry it out.
    fn decide(&self, call: &seccomp_notif) -> Result<Option<i32>, Errno> {
        let calls = SETS.iter().find(|calls| calls.set == call.data.arch).ok_or(Errno::NOSYS)?;
        let (mut number, mut arguments) = (call.data.nr as u32, call.data.args);
        if call.pid == std::process::id() {
            return Ok(None);
        }
        if number == calls.socketcall {
            number = if arguments[0] == 1 { calls.socket } else { calls.connect };
            let packed: [u32; 3] =
                bytemuck::cast(peek::<12>(call.pid, arguments[1], 12).ok_or(Errno::FAULT)?);
            arguments[..3].copy_from_slice(&packed.map(u64::from));
        }
        if number == calls.socket {
            return self.make_socket(call, arguments.map(|argument| argument as i32));
        }
        let at = if number == calls.connect { 1 } else { 4 };
        // Where the address cannot be read, the socket's device still holds the packets back.
        match peek(call.pid, arguments[at], arguments[at + 1] as u32).and_then(internet_address) {
            Some(address) if !address.ip().is_loopback() && !address.ip().is_unspecified() => {
                self.refuse(call, address, Errno::NETUNREACH)
            }
            Some(address)
                if self.own_sockets.as_ref().is_some_and(|own| {
                    !own_ports(&own.borrow()).contains(&address.port().into())
                }) =>
            {
                self.refuse(call, address, Errno::CONNREFUSED)
            }
            _ => Ok(None),
        }
    }

    fn make_socket(
        &self,
        call: &seccomp_notif,
        [family, kind, protocol, ..]: [i32; 6],
    ) -> Result<Option<i32>, Errno> {
        match family {
            libc::AF_UNIX | libc::AF_NETLINK => return Ok(None),
            libc::AF_INET | libc::AF_INET6 => {}
            _ => return self.refuse(call, format!("address family {family}"), Errno::AFNOSUPPORT),
        }
        let protocol = std::num::NonZero::new(protocol as u32).map(Protocol::from_raw);
        let family = AddressFamily::from_raw(family as u16);
        let socket =
            socket_with(family, SocketType::from_raw(kind as u32), SocketFlags::CLOEXEC, protocol)?;
        // SAFETY: the option's value is the two bytes given.
        if unsafe {
            libc::setsockopt(
                socket.as_raw_fd(),
                libc::SOL_SOCKET,
                libc::SO_BINDTODEVICE,
                c"lo".as_ptr().cast(),
                2,
            )
        } != 0
        {
            return Err(Errno::ACCESS);
        }
        if let Some(own) = &self.own_sockets {
            own.borrow_mut().insert(rustix::fs::fstat(&socket)?.st_ino);
        }
        let newfd_flags = (kind & libc::SOCK_CLOEXEC) as u32;
        let mut gift = seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: socket.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags,
        };
        self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut gift).map(Some)
    }

    fn refuse(
        &self,
        call: &seccomp_notif,
        target: impl std::fmt::Display,
        errno: Errno,
    ) -> Result<Option<i32>, Errno> {
        let name = std::fs::read_to_string(format!("/proc/{}/comm", call.pid)).unwrap_or_default();
        if let Some(mut notes) = self.notes.lock().ok().filter(|notes| notes.len() < MOST_NOTES) {
            notes.insert(format!(
                "`{}` was refused the network ({target}); `Set network on` allows it",
                name.trim_end()
            ));
        }
        Err(errno)
    }
}

/// Up to `length` bytes of another process's memory, padded with zeros.
fn peek<const N: usize>(pid: u32, address: u64, length: u32) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    let memory = std::fs::File::open(format!("/proc/{pid}/mem")).ok()?;
    memory.read_exact_at(&mut bytes[..N.min(length as usize)], address).ok()?;
    Some(bytes)
}

fn internet_address(raw: [u8; 24]) -> Option<SocketAddr> {
    let host = match i32::from(u16::from_ne_bytes([raw[0], raw[1]])) {
        libc::AF_INET => IpAddr::from(<[u8; 4]>::try_from(&raw[4..8]).ok()?),
        libc::AF_INET6 => IpAddr::from(<[u8; 16]>::try_from(&raw[8..]).ok()?),
        _ => return None,
    };
    Some(SocketAddr::new(host.to_canonical(), u16::from_be_bytes([raw[2], raw[3]])))
}
