//! Maps the shared page and hands out its slots.
//!
//! The `unsafe` here relies on the page staying mapped for the life of the process, and on every
//! thread that races to map it writing the same folder.

use crate::shared::{FOLDER_VARIABLE, NEVER, PAGE_FILE, Page, Slot, kind, state};
use crate::sys::*;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::SeqCst};

pub const FOLDER_MAX: usize = 256;

static PAGE: AtomicPtr<Page> = AtomicPtr::new(null_mut());
/// A copy, since programs overwrite their environment to set their title.
static mut FOLDER: [u8; FOLDER_MAX] = [0; FOLDER_MAX];

/// Maps it on first use: another library's constructor may read the clock before ours runs.
pub unsafe fn get() -> Option<&'static Page> {
    if PAGE.load(SeqCst).is_null() {
        map();
    }
    PAGE.load(SeqCst).as_ref()
}

pub unsafe fn with_virtual_clock() -> Option<&'static Page> {
    get().filter(|page| page.is_virtual.load(SeqCst))
}

#[cold]
unsafe fn map() {
    const READ_AND_WRITE: c_int = 3;
    const O_RDWR: c_int = 2;
    const MAP_SHARED: c_int = 1;
    let named = getenv(FOLDER_VARIABLE.as_ptr());
    if named.is_null() {
        return;
    }
    FOLDER = Text::of(&[CStr::from_ptr(named).to_bytes()]).bytes;
    let fd = kernel!(OPENAT, AT_FDCWD, path_of(PAGE_FILE).as_ptr(), O_RDWR | O_CLOEXEC);
    if fd >= 0 {
        let address = kernel!(MMAP, 0, size_of::<Page>(), READ_AND_WRITE, MAP_SHARED, fd, 0);
        kernel!(CLOSE, fd);
        PAGE.store(address.max(0) as *mut Page, SeqCst);
    }
}

pub unsafe fn folder() -> &'static [u8] {
    CStr::from_ptr((&raw const FOLDER).cast()).to_bytes()
}

pub unsafe fn path_of(name: &str) -> Text<FOLDER_MAX> {
    Text::of(&[folder(), b"/", name.as_bytes()])
}

/// Adds to a list in the desktop's folder.
pub unsafe fn append(name: &str, bytes: &[u8]) {
    const CREATE_AND_APPEND: c_int = 0o2101;
    let list =
        kernel!(OPENAT, AT_FDCWD, path_of(name).as_ptr(), CREATE_AND_APPEND | O_CLOEXEC, 0o600);
    kernel!(WRITE, list, bytes.as_ptr(), bytes.len());
    kernel!(CLOSE, list);
}

pub unsafe fn claim(page: &Page, kind: u32) -> &Slot {
    let is_won = |slot: &Slot| {
        slot.state.load(SeqCst) == state::FREE
            && slot.state.compare_exchange(state::FREE, state::CLAIMED, SeqCst, SeqCst).is_ok()
    };
    let index = page.slots.iter().position(is_won).expect("a desktop has fewer threads than slots");
    page.slots_used.fetch_max(index as u32 + 1, SeqCst);
    let slot = &page.slots[index];
    slot.pid.store(kernel!(GETPID) as i32, SeqCst);
    slot.tid.store(kernel!(GETTID) as i32, SeqCst);
    slot.kind.store(kind, SeqCst);
    slot.deadline.store(NEVER, SeqCst);
    slot.interval.store(0, SeqCst);
    slot.is_creeping.store(false, SeqCst);
    slot
}

pub fn release(slot: &Slot) {
    slot.pid.store(0, SeqCst);
    slot.state.store(state::FREE, SeqCst);
}

pub unsafe fn own_slots(page: &Page) -> impl Iterator<Item = &Slot> {
    let pid = kernel!(GETPID) as i32;
    page.used_slots().iter().filter(move |slot| slot.pid.load(SeqCst) == pid)
}

/// `exec` ends a process's other threads and its POSIX timers, but not its alarm or descriptors.
pub unsafe fn forget_previous_image(page: &Page) {
    own_slots(page)
        .filter(|slot| {
            matches!(slot.kind.load(SeqCst), kind::WAIT | kind::TOOLKIT_WAIT | kind::POSIX_TIMER)
        })
        .for_each(release);
}
