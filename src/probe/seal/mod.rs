//! Seals a process off from the machine: its paths, sockets, random numbers and hardware.
//!
//! It needs no namespace and no privilege, since it stands in for the C library's functions. The
//! `unsafe` here relies on the supervisor having written the rules before this process started,
//! and on `getauxval` giving the program's own, mapped, headers.

pub mod addresses;
mod arena;
mod arguments;
mod calls;
mod exec;
mod ipc;
mod listings;
pub mod machine;
mod mirror;
mod names;
pub mod paths;
pub mod random;
mod seeds;
mod stack;
mod temporary;

pub use arguments::show_seen_paths;
pub use calls::system_call;

use crate::page;
use crate::shared::{PROGRAM_VARIABLE, Page};
use crate::sys::*;
use crate::view::{UNSEALED_VARIABLE, View};
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

unsafe extern "C" {
    static mut environ: *mut *const c_char;
    fn getauxval(kind: usize) -> usize;
    fn realloc(old: *mut u8, size: usize) -> *mut u8;
    fn strdup(text: *const c_char) -> *mut c_char;
}

const ENOENT: isize = 2;

const UNKNOWN: u8 = 0;
const UNSEALED: u8 = 1;
const PROGRAM: u8 = 2;
const COMMAND: u8 = 3;
static ROLE: AtomicU8 = AtomicU8::new(UNKNOWN);

/// Half of a Go program's calls bypass the C library, and the other half must agree with them.
#[cold]
unsafe fn find_role() -> u8 {
    const AT_PHDR: usize = 3;
    let head = core::slice::from_raw_parts((getauxval(AT_PHDR) & !4095) as *const u8, 4096);
    if exec::is_go(head) || !getenv(UNSEALED_VARIABLE.as_ptr()).is_null() {
        return UNSEALED;
    }
    if getenv(PROGRAM_VARIABLE.as_ptr()).is_null() { COMMAND } else { PROGRAM }
}

/// The page, unless this process is to see the machine as it is.
unsafe fn sealed() -> Option<&'static Page> {
    let page = page::get()?;
    if ROLE.load(Relaxed) == UNKNOWN {
        ROLE.store(find_role(), Relaxed);
    }
    (ROLE.load(Relaxed) != UNSEALED).then_some(page)
}

/// None where paths are the real ones.
unsafe fn view() -> Option<View<'static>> {
    let seal = &sealed()?.seal;
    let rules = if ROLE.load(Relaxed) == PROGRAM { &seal.for_programs } else { &seal.for_commands };
    let length = rules.length.load(Relaxed) as usize;
    (length > 0).then(|| View(core::slice::from_raw_parts(rules.bytes.as_ptr().cast(), length)))
}

unsafe fn bytes_of<'a>(text: *const c_char) -> &'a [u8] {
    if text.is_null() { b"" } else { CStr::from_ptr(text).to_bytes() }
}

/// Whether a text has a real path in the desktop's folder.
unsafe fn names_folder(text: &[u8]) -> bool {
    let folder = page::folder();
    text.windows(folder.len()).any(|part| part == folder)
}

/// FNV-1a.
fn hash(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
