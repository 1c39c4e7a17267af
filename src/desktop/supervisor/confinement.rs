//! Lets a desktop's processes write only inside its own folder, with Landlock.
//!
//! Like the network's guard, it is for accidents: a button that saves, deletes or prints.

#![expect(unsafe_code, reason = "rustix has no Landlock")]

use crate::base::error::{Blame, Error, Result};
use rustix::fs::{Mode, OFlags};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::path::Path;

// From linux/landlock.h.
const ASK_VERSION: usize = 1;
const RULE_PATH_BENEATH: usize = 1;
const WRITE_FILE: u64 = 1 << 1;
/// From `REMOVE_DIR` to `MAKE_SYM`.
const MAKE_AND_REMOVE: u64 = 0x1ff0;
const MAKE_DEVICE: u64 = 1 << 6 | 1 << 11;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;
const IOCTL_DEVICE: u64 = 1 << 15;
const CONNECT_SOCKET: u64 = 1 << 16;
const SCOPE_SIGNAL: u64 = 1 << 1;

/// Each right that is withheld, after the version of Landlock that brought it.
const RIGHTS: [(i64, u64); 5] = [
    (1, WRITE_FILE | MAKE_AND_REMOVE),
    (2, REFER),
    (3, TRUNCATE),
    (5, IOCTL_DEVICE),
    (9, CONNECT_SOCKET),
];
const SIGNALS_SINCE: i64 = 6;

const DEVICES: [&str; 8] = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"];

#[repr(C, packed)]
struct PathRule {
    rights: u64,
    path: i32,
}

fn checked(result: libc::c_long) -> io::Result<i64> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result as _) }
}

pub struct Confinement {
    for_programs: OwnedFd,
    /// A `Cleanup` command may have to signal what a `Setup` command started.
    for_commands: OwnedFd,
    version: i64,
}

impl Confinement {
    pub fn to(folder: &Path) -> Result<Self> {
        // SAFETY: asking for the version reads no memory.
        let version = unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION)
        };
        let version = checked(version).map_err(|cause| {
            Error::Machine(format!(
                "cannot confine the program to its own folders, as this kernel or container has no \
                 Landlock: {cause}\n`--set confine=off` lets it change whatever you can."
            ))
        })?;
        let rules = |scope| {
            ruleset(folder, version, scope).blame(Error::Machine, "cannot confine the program")
        };
        let signals = if version >= SIGNALS_SINCE { SCOPE_SIGNAL } else { 0 };
        Ok(Self { for_programs: rules(signals)?, for_commands: rules(0)?, version })
    }

    pub fn caveat(&self) -> Option<String> {
        (self.version < 3).then(|| "this kernel's Landlock does not stop `truncate`".into())
    }

    /// What confines a new process. It neither allocates nor locks, and `self` must outlive it.
    pub fn entry(&self, is_program: bool) -> impl Fn() -> io::Result<()> + use<> {
        let rules = if is_program { &self.for_programs } else { &self.for_commands }.as_raw_fd();
        move || {
            rustix::thread::set_no_new_privs(true)?;
            // SAFETY: the call takes no pointer.
            checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules, 0) }).map(drop)
        }
    }
}

fn ruleset(folder: &Path, version: i64, scope: u64) -> io::Result<OwnedFd> {
    let withheld: u64 = RIGHTS.iter().filter(|it| version >= it.0).map(|it| it.1).sum();
    let attributes = [withheld, 0, scope];
    // SAFETY: the size is that of `attributes`, whose tail older kernels accept while it is zero.
    // The descriptor is new, and nothing else owns it.
    let rules = unsafe {
        let size = size_of_val(&attributes);
        let made = libc::syscall(libc::SYS_landlock_create_ruleset, &attributes, size, 0);
        OwnedFd::from_raw_fd(checked(made)? as i32)
    };
    let allow = |path: &Path, rights: u64| {
        let opened = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
        let (Ok(path), rights @ 1..) = (opened, rights & withheld) else { return Ok(()) };
        let (rule, rules) = (PathRule { rights, path: path.as_raw_fd() }, rules.as_raw_fd());
        // SAFETY: `rule` is the structure that this kind of rule reads.
        checked(unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, rules, RULE_PATH_BENEATH, &rule, 0)
        })
        .map(drop)
    };
    allow(folder, !MAKE_DEVICE)?;
    // `shm_open` and named semaphores are files there.
    allow(Path::new("/dev/shm"), !(MAKE_DEVICE | CONNECT_SOCKET))?;
    allow(Path::new("/tmp/.X11-unix"), CONNECT_SOCKET)?;
    for device in DEVICES {
        allow(&Path::new("/dev").join(device), WRITE_FILE | TRUNCATE | IOCTL_DEVICE)?;
    }
    Ok(rules)
}
