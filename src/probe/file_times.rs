//! The times of files in the desktop's own folders.
//!
//! The kernel stamps a written file with the real time. The first look at such a file stamps it
//! again with the virtual time, so that it reads the same in every run and still changes with
//! each write. Its other times cannot be set, and read as the time of modification.
//!
//! The `unsafe` here relies on the kernel's layout of `stat` and `statx`.

use crate::seal::paths::{Use, real};
use crate::shared::SECOND;
use crate::sys::*;
use crate::view::PathText;
use crate::{clock, page};
use core::sync::atomic::Ordering::SeqCst;

const AT_SYMLINK_NOFOLLOW: c_int = 0x100;
const AT_EMPTY_PATH: c_int = 0x1000;

#[repr(C)]
struct Stat {
    device: u64,
    inode: u64,
    mode_and_more: [u32; 8],
    size: u64,
    blocks: [u64; 2],
    accessed: Timespec,
    modified: Timespec,
    changed: Timespec,
    reserved: [u64; 3],
}

/// A `statx_timestamp` has 32 bits of nanoseconds and 32 of zero, so it reads as a `Timespec`.
#[repr(C)]
struct Statx {
    head: [u32; 7],
    mode: u16,
    inode: u64,
    size: u64,
    blocks: [u64; 2],
    accessed: Timespec,
    born: Timespec,
    changed: Timespec,
    modified: Timespec,
}

impl Stat {
    fn mode(&self) -> u32 {
        self.mode_and_more[if cfg!(target_arch = "x86_64") { 2 } else { 0 }]
    }
}

/// Each file system has its own idea of it.
const FOLDER_SIZE: u64 = 4096;

pub fn is_folder(mode: u32) -> bool {
    mode & 0o170000 == 0o040000
}

/// The type and permissions of the file at a real path.
pub unsafe fn mode_of(folder: c_int, path: *const c_char) -> Option<u32> {
    let mut status = core::mem::MaybeUninit::<Stat>::zeroed();
    (kernel!(FSTATAT, folder, path, status.as_mut_ptr(), 0) == 0)
        .then(|| status.assume_init_ref().mode())
}

fn usage(flags: c_int) -> Use {
    if flags & AT_SYMLINK_NOFOLLOW == 0 { Use::Read } else { Use::Own }
}

#[derive(Clone, Copy)]
struct File {
    folder: c_int,
    path: *const c_char,
    flags: c_int,
}

impl File {
    /// The time to show for all of this file's times, if it is one of the desktop's.
    unsafe fn virtual_time(self, modified: Timespec, changed: Timespec) -> Option<Timespec> {
        const O_PATH: c_int = 0o10000000;
        // The kernel's stamps lag the clock by up to a tick.
        let started = page::with_virtual_clock()?.really_started.load(SeqCst) - SECOND;
        if changed.total() < started {
            return None;
        }
        let is_fresh = (started..=clock::real_date()).contains(&modified.total());
        let time = if is_fresh {
            Timespec::from_nanoseconds(clock::read(clock::REALTIME)?)
        } else {
            modified
        };
        let stamp_if_ours = |fd: isize| {
            name_of::<{ page::FOLDER_MAX }>(fd)
                .strip_prefix(page::folder())
                .filter(|rest| matches!(rest.first(), Some(b'/' | 0)))?;
            if is_fresh {
                kernel!(UTIMENSAT, AT_FDCWD, link_to(fd).as_ptr(), [time, time].as_ptr(), 0);
            }
            Some(time)
        };
        let path = if self.path.is_null() { c"" } else { CStr::from_ptr(self.path) };
        if path.is_empty() && self.folder != AT_FDCWD {
            return stamp_if_ours(self.folder as isize);
        }
        let follow = if self.flags & AT_SYMLINK_NOFOLLOW == 0 { 0 } else { O_NOFOLLOW };
        let path = if path.is_empty() { c"." } else { path };
        let fd = kernel!(OPENAT, self.folder, path.as_ptr(), O_PATH | O_CLOEXEC | follow);
        let time = (fd >= 0).then(|| stamp_if_ours(fd))?;
        kernel!(CLOSE, fd);
        time
    }
}

unsafe fn status(folder: c_int, path: *const c_char, out: *mut Stat, flags: c_int) -> c_int {
    let mut room = PathText::default();
    let path = real(folder, path, usage(flags), &mut room);
    let result = kernel!(FSTATAT, folder, path, out, flags);
    if result == 0
        && let Some(time) =
            (File { folder, path, flags }).virtual_time((*out).modified, (*out).changed)
    {
        ((*out).accessed, (*out).modified, (*out).changed) = (time, time, time);
        if is_folder((*out).mode()) {
            (*out).size = FOLDER_SIZE;
        }
    }
    to_libc(result) as c_int
}

unsafe fn descriptor_status(fd: c_int, out: *mut Stat) -> c_int {
    // -100 must fail here, not name the working folder.
    status(fd.max(-1), c"".as_ptr(), out, AT_EMPTY_PATH)
}

pub unsafe fn inode_of(fd: c_int) -> Option<u64> {
    let mut status = core::mem::MaybeUninit::<Stat>::zeroed();
    (kernel!(FSTAT, fd, status.as_mut_ptr()) == 0).then(|| status.assume_init_ref().inode)
}

/// Each function has a twin named with 64, and one for programs built before glibc 2.33.
macro_rules! status_hooks {
    ($($name:ident $name64:ident $old:ident $old64:ident ($($argument:ident: $kind:ty),*) $body:block)*) => {$(
        hooks! {
            fn $name($($argument: $kind),*) -> c_int $body
            fn $name64($($argument: $kind),*) -> c_int $body
            fn $old(_version: c_int, $($argument: $kind),*) -> c_int $body
            fn $old64(_version: c_int, $($argument: $kind),*) -> c_int $body
        }
    )*};
}

status_hooks! {
    stat stat64 __xstat __xstat64 (path: *const c_char, out: *mut Stat) {
        status(AT_FDCWD, path, out, 0)
    }
    lstat lstat64 __lxstat __lxstat64 (path: *const c_char, out: *mut Stat) {
        status(AT_FDCWD, path, out, AT_SYMLINK_NOFOLLOW)
    }
    fstat fstat64 __fxstat __fxstat64 (fd: c_int, out: *mut Stat) {
        descriptor_status(fd, out)
    }
    fstatat fstatat64 __fxstatat __fxstatat64 (folder: c_int, path: *const c_char, out: *mut Stat, flags: c_int) {
        status(folder, path, out, flags)
    }
}

hooks! {
    fn statx(folder: c_int, path: *const c_char, flags: c_int, wanted: c_uint, out: *mut Statx) -> c_int {
        const MODIFIED_AND_CHANGED: c_uint = 0xc0;
        let mut room = PathText::default();
        let path = real(folder, path, usage(flags), &mut room);
        let result = kernel!(STATX, folder, path, flags, wanted | MODIFIED_AND_CHANGED, out);
        if result == 0
            && let Some(time) = (File { folder, path, flags }).virtual_time((*out).modified, (*out).changed)
        {
            ((*out).accessed, (*out).born, (*out).changed, (*out).modified) = (time, time, time, time);
            if is_folder((*out).mode.into()) {
                (*out).size = FOLDER_SIZE;
            }
        }
        to_libc(result) as c_int
    }
}
