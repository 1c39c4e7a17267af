//! Random numbers that repeat: a stream for each thread, made of the setting `seed`, the program's
//! name, how many processes of that name have drawn before, and the thread's number.
//!
//! So a further command in a script changes no other program's numbers. The `unsafe` here relies on
//! buffers being as large as their callers say.

use super::{bytes_of, hash, sealed};
use crate::sys::*;
use core::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};

/// SplitMix64's step and output function.
fn mix(state: u64, count: u64) -> u64 {
    let mut it = state.wrapping_add(count.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    it = (it ^ (it >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    it = (it ^ (it >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    it ^ (it >> 31)
}

/// What stands for this process in every play. None if random numbers are real.
pub(super) unsafe fn process_key() -> Option<u64> {
    unsafe extern "C" {
        static program_invocation_short_name: *const c_char;
    }
    static PID: AtomicI32 = AtomicI32::new(0);
    static KEY: AtomicU64 = AtomicU64::new(0);
    let seal = &sealed().filter(|page| page.seal.is_seeded.load(Relaxed))?.seal;
    let pid = kernel!(GETPID) as i32;
    if PID.load(Relaxed) != pid {
        let name = hash(bytes_of(program_invocation_short_name));
        let earlier = seal.drawers[name as usize % seal.drawers.len()].fetch_add(1, Relaxed);
        KEY.store(mix(mix(seal.seed.load(Relaxed), name), earlier.into()), Relaxed);
        PID.store(pid, Relaxed);
    }
    Some(KEY.load(Relaxed))
}

/// As the system call `getrandom`.
pub unsafe fn fill(out: *mut u8, length: usize, flags: c_uint) -> isize {
    let Some(process) = process_key().filter(|_| !out.is_null()) else {
        return kernel!(GETRANDOM, out, length, flags);
    };
    let (thread, draws) = (crate::threads::number(), &crate::local::get().draws);
    let draw = mix(mix(process, thread.into()), draws.replace(draws.get() + 1));
    for (part, count) in core::slice::from_raw_parts_mut(out, length).chunks_mut(8).zip(0..) {
        part.copy_from_slice(&mix(draw, count).to_le_bytes()[..part.len()]);
    }
    length as isize
}

pub(super) unsafe fn number() -> u64 {
    let mut bytes = [0; 8];
    fill(bytes.as_mut_ptr(), bytes.len(), 0);
    u64::from_le_bytes(bytes)
}

/// The device is a file in memory, since `stdio` reads past the probe. `read` goes on beyond its end.
const DEVICE_BYTES: usize = (128 << 10) + size_of::<Tail>();
/// Its end: a random number and `mix` of that, by which it is told from other files. A sandbox such
/// as Chromium's kills a process that marks or examines it with `fcntl`.
type Tail = [u64; 2];
/// A bit for each descriptor, modulo 64, that may be such a file. Standard input is inherited.
static SUSPECTS: AtomicU64 = AtomicU64::new(1);

pub unsafe fn open_device(path: &[u8], flags: c_int) -> Option<c_int> {
    matches!(path, b"/dev/urandom" | b"/dev/random").then(|| process_key())??;
    let fd = super::machine::memory_file(flags, |write| {
        let mut part = [0; 4096];
        for _ in 0..DEVICE_BYTES / part.len() {
            fill(part.as_mut_ptr(), part.len(), 0);
            write(&part);
        }
        let last = number();
        write([last, mix(last, 0)].map(u64::to_ne_bytes).as_flattened());
    })?;
    SUSPECTS.fetch_or(1 << (fd % 64), Relaxed);
    Some(fd)
}

/// Takes the result of a `read`, and fills it up if the device's file has run out.
unsafe fn topped_up(fd: c_int, out: *mut u8, wanted: usize, got: isize) -> isize {
    const FROM_HERE: c_int = 1;
    if !(0..wanted as isize).contains(&got) {
        return got;
    }
    let bit = 1 << (fd % 64);
    if got > 0 && SUSPECTS.load(Relaxed) & bit == 0 {
        return got;
    }
    let has_tail = || {
        let mut tail = Tail::default();
        kernel!(PREAD, fd, tail.as_mut_ptr(), size_of::<Tail>(), DEVICE_BYTES - size_of::<Tail>());
        tail[1] == mix(tail[0], 0)
    };
    if kernel!(LSEEK, fd, 0, FROM_HERE) != DEVICE_BYTES as isize || !has_tail() {
        SUSPECTS.fetch_and(!bit, Relaxed);
        return got;
    }
    got + fill(out.offset(got), wanted - got as usize, 0).max(0)
}

hooks! {
    fn read |hidden| (fd: c_int, out: *mut u8, wanted: usize) -> isize {
        topped_up(fd, out, wanted, crate::order::in_turn(hidden(fd, out, wanted)))
    }

    fn __read_chk |hidden| (fd: c_int, out: *mut u8, wanted: usize, size: usize) -> isize {
        topped_up(fd, out, wanted, crate::order::in_turn(hidden(fd, out, wanted, size)))
    }

    fn getrandom(out: *mut u8, length: usize, flags: c_uint) -> isize {
        to_libc(fill(out, length, flags))
    }

    fn getentropy(out: *mut u8, length: usize) -> c_int {
        const EIO: isize = 5;
        to_libc(if length > 256 { -EIO } else { fill(out, length, 0).min(0) }) as c_int
    }

    fn arc4random() -> u32 {
        number() as u32
    }

    fn arc4random_uniform(bound: u32) -> u32 {
        ((u128::from(number()) * u128::from(bound)) >> 64) as u32
    }

    fn arc4random_buf(out: *mut u8, length: usize) -> () {
        let mut done = 0;
        while done < length {
            done += fill(out.add(done), length - done, 0).max(0) as usize;
        }
    }

    /// C++'s `std::random_device`, which would ask the processor.
    fn _ZNSt13random_device9_M_getvalEv(_device: *mut c_void) -> u32 {
        number() as u32
    }
}
