//! The same machine everywhere: one processor, 8 GiB of memory, disks that are half full, no load.
//!
//! The `unsafe` here relies on the layout of the C library's structures on 64-bit Linux.

use super::paths::{Use, real};
use super::{random, sealed};
use crate::sys::*;
use crate::view::PathText;
use core::fmt::Write;

const MEMORY: u64 = 8 << 30;
const FREE_MEMORY: u64 = 6 << 30;
const DISK: u64 = 128 << 30;
const UPTIME: u64 = 3600;

fn fixed_text(path: &[u8]) -> Option<&'static str> {
    Some(match path {
        b"/proc/meminfo" => {
            "MemTotal:        8388608 kB\nMemFree:         6291456 kB\nMemAvailable:    6291456 kB\n\
             Buffers:               0 kB\nCached:                0 kB\nSwapCached:            0 kB\n\
             Active:          2097152 kB\nInactive:              0 kB\nSwapTotal:             0 kB\n\
             SwapFree:              0 kB\nDirty:                 0 kB\nShmem:                 0 kB\n\
             Slab:                  0 kB\nSReclaimable:          0 kB\n"
        }
        b"/proc/stat" => {
            "cpu  0 0 0 360000 0 0 0 0 0 0\ncpu0 0 0 0 360000 0 0 0 0 0 0\nintr 0\nctxt 0\n\
             btime 0\nprocesses 1\nprocs_running 1\nprocs_blocked 0\n"
        }
        b"/proc/loadavg" => "0.00 0.00 0.00 1/1 1\n",
        b"/sys/devices/system/cpu/online" | b"/sys/devices/system/cpu/present" => "0\n",
        b"/etc/machine-id" | b"/var/lib/dbus/machine-id" => "78716178716178716178716178716178\n",
        b"/proc/sys/kernel/random/boot_id" => "78716178-7161-4871-a178-716178716178\n",
        b"/etc/hostname" | b"/proc/sys/kernel/hostname" => "localhost\n",
        _ => return None,
    })
}

/// A file with what `fill` writes, opened at its start.
pub(super) unsafe fn memory_file(flags: c_int, fill: impl FnOnce(&dyn Fn(&[u8]))) -> Option<c_int> {
    let fd = kernel!(MEMFD_CREATE, c"xqa".as_ptr(), (flags & O_CLOEXEC != 0) as c_int);
    (fd >= 0).then_some(())?;
    fill(&|bytes| _ = kernel!(WRITE, fd, bytes.as_ptr(), bytes.len()));
    kernel!(LSEEK, fd, 0, 0);
    Some(fd as c_int)
}

/// The first processor's lines. What it can do stays true, since programs choose their code by that.
#[inline(never)]
unsafe fn describe_processor(write: &dyn Fn(&[u8])) {
    const FIXED: [(&str, &str); 7] = [
        ("model name", "Processor"),
        ("cpu MHz", "2500.000"),
        ("siblings", "1"),
        ("cpu cores", "1"),
        ("bogomips", "5000.00"),
        ("BogoMIPS", "5000.00"),
        ("cache size", "8192 KB"),
    ];
    let mut text = [0u8; 8192];
    let file = kernel!(OPENAT, AT_FDCWD, c"/proc/cpuinfo".as_ptr(), O_CLOEXEC);
    let length = kernel!(READ, file, text.as_mut_ptr(), text.len()).max(0);
    kernel!(CLOSE, file);
    for line in text[..length as usize].split(|&it| it == b'\n').take_while(|it| !it.is_empty()) {
        match FIXED.iter().find(|(name, _)| line.starts_with(name.as_bytes())) {
            Some((name, value)) => [name, "\t: ", value].iter().for_each(|it| write(it.as_bytes())),
            None => write(line),
        }
        write(b"\n");
    }
    write(b"\n");
}

/// A descriptor to read in place of a file that describes the machine.
pub unsafe fn stand_in(path: &[u8], flags: c_int) -> Option<c_int> {
    const ACCESS_MODE: c_int = 3;
    sealed().filter(|_| flags & ACCESS_MODE == 0)?;
    match path {
        b"/proc/cpuinfo" => memory_file(flags, |write| describe_processor(write)),
        b"/proc/sys/kernel/random/uuid" => {
            let ([a, b], mut text) = ([random::number(), random::number()], Text::<40>::of(&[]));
            _ = write!(text, "{:08x}-{:04x}-4{:03x}", a >> 32, a as u16, (a >> 16) & 0xfff);
            _ = writeln!(text, "-a{:03x}-{:012x}", b & 0xfff, b >> 16);
            memory_file(flags, |write| write(&text.bytes[..37]))
        }
        _ => match fixed_text(path) {
            Some(text) => memory_file(flags, |write| write(text.as_bytes())),
            None => random::open_device(path, flags),
        },
    }
}

/// `statfs` and `statvfs` agree from their third word on: blocks, free ones twice, files, free ones.
unsafe fn half_full(result: c_int, out: *mut [u64; 7]) -> c_int {
    if result == 0 && sealed().is_some() && (*out)[2] > 0 {
        let blocks = DISK / (*out)[1].max(1);
        (&mut *out)[2..].copy_from_slice(&[blocks, blocks / 2, blocks / 2, 1 << 23, 1 << 22]);
    }
    result
}

macro_rules! disk_hooks {
    ($($by_path:ident $by_descriptor:ident,)*) => {$(
        hooks! {
            fn $by_path |hidden| (path: *const c_char, out: *mut [u64; 7]) -> c_int {
                half_full(hidden(real(AT_FDCWD, path, Use::Read, &mut PathText::default()), out), out)
            }

            fn $by_descriptor |hidden| (fd: c_int, out: *mut [u64; 7]) -> c_int {
                half_full(hidden(fd, out), out)
            }
        }
    )*};
}

disk_hooks! { statfs fstatfs, statfs64 fstatfs64, statvfs fstatvfs, statvfs64 fstatvfs64, }

macro_rules! constants {
    ($($name:ident = $value:expr;)*) => {$(
        hooks! {
            fn $name |hidden| () -> isize {
                if sealed().is_some() { $value as isize } else { hidden() }
            }
        }
    )*};
}

unsafe fn pages(bytes: u64) -> u64 {
    const AT_PAGESZ: usize = 6;
    bytes / super::getauxval(AT_PAGESZ) as u64
}

constants! {
    get_nprocs = 1;
    get_nprocs_conf = 1;
    sched_getcpu = 0;
    get_phys_pages = pages(MEMORY);
    get_avphys_pages = pages(FREE_MEMORY);
}

/// The desktop's processor is called 0, and no thread leaves it.
macro_rules! affinity_hooks {
    ($($get:ident $set:ident,)*) => {$(
        hooks! {
            fn $get |hidden| (who: usize, size: usize, set: *mut u8) -> c_int {
                if sealed().is_none() || size == 0 {
                    return hidden(who, size, set);
                }
                set.write_bytes(0, size);
                *set = 1;
                0
            }

            fn $set |hidden| (who: usize, size: usize, set: *const u8) -> c_int {
                if sealed().is_some() { 0 } else { hidden(who, size, set) }
            }
        }
    )*};
}

affinity_hooks! {
    sched_getaffinity sched_setaffinity,
    pthread_getaffinity_np pthread_setaffinity_np,
}

hooks! {
    fn sysconf(name: c_int) -> c_long {
        unsafe extern "C" {
            // Allocators ask before `dlsym` can be called.
            fn __sysconf(name: c_int) -> c_long;
        }
        const PROCESSORS: [c_int; 2] = [83, 84];
        const PHYSICAL_PAGES: c_int = 85;
        const AVAILABLE_PAGES: c_int = 86;
        match name {
            _ if PROCESSORS.contains(&name) && sealed().is_some() => 1,
            PHYSICAL_PAGES if sealed().is_some() => pages(MEMORY) as c_long,
            AVAILABLE_PAGES if sealed().is_some() => pages(FREE_MEMORY) as c_long,
            _ => __sysconf(name),
        }
    }

    fn pthread_attr_setaffinity_np |hidden| (options: usize, size: usize, set: *const u8) -> c_int {
        if sealed().is_some() { 0 } else { hidden(options, size, set) }
    }

    fn sysinfo |hidden| (out: *mut [u64; 14]) -> c_int {
        if sealed().is_none() {
            return hidden(out);
        }
        // After the memory come the count of processes and the unit of memory.
        *out = [UPTIME, 0, 0, 0, MEMORY, FREE_MEMORY, 0, 0, 0, 0, 1, 0, 0, 1];
        0
    }

    fn getloadavg |hidden| (out: *mut f64, count: c_int) -> c_int {
        if sealed().is_none() {
            return hidden(out, count);
        }
        out.write_bytes(0, count.clamp(0, 3) as usize);
        count.clamp(0, 3)
    }
}
