//! System calls, and the little of the C library that the probe needs.
//!
//! Safety: each system call gets the arguments of its manual page, from callers that vouch for them.

pub use crate::loader::*;
use crate::shared::SECOND;
pub use core::ffi::{CStr, c_char, c_int, c_long, c_uint, c_void};

pub const EINTR: c_int = 4;
pub const EAGAIN: c_int = 11;
pub const EINVAL: c_int = 22;
pub const ETIMEDOUT: c_int = 110;
pub const AT_FDCWD: c_int = -100;
pub const O_NOFOLLOW: c_int = if cfg!(target_arch = "x86_64") { 0o400000 } else { 0o100000 };
pub const O_CLOEXEC: c_int = 0o2000000;

#[link(name = "c")]
#[link(name = "dl")]
#[link(name = "pthread")]
unsafe extern "C" {
    pub fn abort() -> !;
    pub fn malloc(size: usize) -> *mut u8;
    pub fn free(block: usize);
    pub fn getenv(name: *const c_char) -> *const c_char;
    pub fn pthread_self() -> usize;
    fn pthread_setcanceltype(kind: c_int, old: *mut c_int) -> c_int;
    fn __errno_location() -> *mut c_int;
}

macro_rules! system_calls {
    ($($name:ident $x86_64:literal $aarch64:literal,)*) => {
        pub mod nr {
            $(pub const $name: isize = if cfg!(target_arch = "x86_64") { $x86_64 } else { $aarch64 };)*
        }
    };
}

system_calls! {
    CLOCK_GETTIME 228 113, CLOSE 3 57, CONNECT 42 203, EXIT_GROUP 231 94, FSTAT 5 80,
    FSTATAT 262 79, FUTEX 202 98, GETGID 104 176, GETPEERNAME 52 205, GETPID 39 172,
    GETSOCKOPT 55 209, GETTID 186 178, GETUID 102 174, IOCTL 16 29, LSEEK 8 62, MMAP 9 222, OPENAT 257 56,
    PIPE2 293 59, PPOLL 271 73, PSELECT 270 72, READ 0 63, READLINKAT 267 78, SENDMSG 46 211,
    SIGPROCMASK 14 135, SOCKET 41 198, STATX 332 291, SYMLINKAT 266 36, TIMERFD_GETTIME 287 87,
    MUNMAP 11 215, PRCTL 157 167, SIGALTSTACK 131 132, TGKILL 234 131,
    UNAME 63 160, UNLINKAT 263 35, UTIMENSAT 280 88, WRITE 1 64,
    EXECVE 59 221, FACCESSAT 269 48, FACCESSAT2 439 439, PREAD 17 67, GETCWD 79 17, GETDENTS 217 61,
    GETRANDOM 318 278, MEMFD_CREATE 319 279, MKDIRAT 258 34, OPENAT2 437 437,
    RENAMEAT2 316 276, SENDFILE 40 71,
}

/// A system call, which leaves `errno` alone and returns an error as a negative number.
macro_rules! kernel {
    ($name:ident $(, $argument:expr)*) => {
        $crate::sys::system_call($crate::sys::nr::$name, &[$($argument as isize),*])
    };
}

#[inline(always)]
pub unsafe fn system_call(number: isize, given: &[isize]) -> isize {
    let mut a = [0; 6];
    a[..given.len()].copy_from_slice(given);
    let result;
    #[cfg(target_arch = "x86_64")]
    core::arch::asm!(
        "syscall", inlateout("rax") number => result, in("rdi") a[0], in("rsi") a[1],
        in("rdx") a[2], in("r10") a[3], in("r8") a[4], in("r9") a[5], lateout("rcx") _,
        lateout("r11") _, options(nostack)
    );
    #[cfg(target_arch = "aarch64")]
    core::arch::asm!(
        "svc 0", in("x8") number, inlateout("x0") a[0] => result, in("x1") a[1], in("x2") a[2],
        in("x3") a[3], in("x4") a[4], in("x5") a[5], options(nostack)
    );
    result
}

/// Fresh memory, all zeros, that takes no room until it is used.
pub unsafe fn map_private(length: usize) -> Option<*mut u8> {
    const READ_AND_WRITE: c_int = 3;
    const PRIVATE_AND_ANONYMOUS: c_int = 0x22;
    let start = kernel!(MMAP, 0, length, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0);
    (start > 0).then_some(start as *mut u8)
}

/// Makes a blocking system call a cancellation point, as the C library's own are.
pub unsafe fn cancellable(call: impl FnOnce() -> isize) -> isize {
    const ASYNCHRONOUS: c_int = 1;
    let mut old = 0;
    pthread_setcanceltype(ASYNCHRONOUS, &mut old);
    let result = call();
    pthread_setcanceltype(old, &mut old);
    result
}

/// From the kernel's convention to the C library's: -1 and `errno`.
pub unsafe fn to_libc(result: isize) -> isize {
    if (-4095..0).contains(&result) {
        *__errno_location() = -result as c_int;
        return -1;
    }
    result
}

pub unsafe fn from_libc(result: isize) -> isize {
    if result == -1 { -*__errno_location() as isize } else { result }
}

pub unsafe fn set_errno(number: c_int) {
    *__errno_location() = number;
}

pub unsafe fn keeping_errno(work: impl FnOnce()) {
    let saved = *__errno_location();
    work();
    *__errno_location() = saved;
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Timespec {
    pub seconds: i64,
    pub nanoseconds: i64,
}

impl Timespec {
    pub fn from_nanoseconds(total: i64) -> Self {
        Self { seconds: total.div_euclid(SECOND), nanoseconds: total.rem_euclid(SECOND) }
    }

    pub fn total(self) -> i64 {
        self.seconds.saturating_mul(SECOND).saturating_add(self.nanoseconds)
    }

    pub fn is_valid(self) -> bool {
        self.seconds >= 0 && (0..SECOND).contains(&self.nanoseconds)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Timeval {
    pub seconds: i64,
    pub microseconds: i64,
}

impl Timeval {
    pub fn from_nanoseconds(total: i64) -> Self {
        Self { seconds: total / SECOND, microseconds: total % SECOND / 1000 }
    }

    pub fn total(self) -> i64 {
        self.seconds.saturating_mul(SECOND).saturating_add(self.microseconds.saturating_mul(1000))
    }
}

#[repr(C)]
pub struct PollFd {
    pub fd: c_int,
    pub events: i16,
    pub returned: i16,
}

impl PollFd {
    pub fn readable(fd: c_int) -> Self {
        Self { fd, events: 1, returned: 0 }
    }
}

/// A C string built on the stack; what does not fit is dropped.
pub struct Text<const N: usize> {
    pub bytes: [u8; N],
    length: usize,
}

impl<const N: usize> Text<N> {
    pub fn of(parts: &[&[u8]]) -> Self {
        let mut text = Self { bytes: [0; N], length: 0 };
        parts.iter().for_each(|part| text.push(part));
        text
    }

    fn push(&mut self, part: &[u8]) {
        let count = part.len().min(N - 1 - self.length);
        self.bytes[self.length..][..count].copy_from_slice(&part[..count]);
        self.length += count;
    }

    pub fn as_ptr(&self) -> *const c_char {
        self.bytes.as_ptr().cast()
    }
}

impl<const N: usize> core::fmt::Write for Text<N> {
    fn write_str(&mut self, part: &str) -> core::fmt::Result {
        self.push(part.as_bytes());
        Ok(())
    }
}

pub fn link_to(fd: isize) -> Text<32> {
    use core::fmt::Write;
    let mut link = Text::of(&[]);
    _ = write!(link, "/proc/self/fd/{fd}");
    link
}

/// The start of what `/proc` calls an open file, padded with zeros.
pub unsafe fn name_of<const N: usize>(fd: isize) -> [u8; N] {
    let mut target = [0; N];
    kernel!(READLINKAT, AT_FDCWD, link_to(fd).as_ptr(), target.as_mut_ptr(), N);
    target
}

/// `struct msghdr`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Message {
    pub address: *const u8,
    pub address_length: c_uint,
    pub parts: *const [usize; 2],
    pub part_count: usize,
    pub control: *const c_void,
    pub control_length: usize,
    pub flags: c_int,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_convert_without_overflow() {
        for total in [0, 1, -1, SECOND, 5 * SECOND - 1] {
            assert_eq!(Timespec::from_nanoseconds(total).total(), total);
        }
        assert_eq!(Timespec { seconds: i64::MAX, nanoseconds: 1 }.total(), i64::MAX);
        assert_eq!(Timeval::from_nanoseconds(SECOND + 1999).total(), SECOND + 1000);
        assert!(!Timespec { seconds: 0, nanoseconds: SECOND }.is_valid());
    }

    #[test]
    fn text_that_does_not_fit_keeps_its_final_zero() {
        assert_eq!(&Text::<5>::of(&[b"ab", b"cdef", b"g"]).bytes, b"abcd\0");
    }

    #[test]
    fn an_error_passes_from_the_kernel_to_errno_and_back() {
        // SAFETY: no descriptor is -1.
        unsafe {
            let result = kernel!(CLOSE, -1);
            assert_eq!((to_libc(result), from_libc(-1)), (-1, -9));
        }
    }
}
