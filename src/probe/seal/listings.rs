//! Lists a folder in the order of its names, whatever the file system's own.
//!
//! The `unsafe` here relies on one thread at a time using a `DIR`, as POSIX requires. It may
//! allocate, since `opendir` does.

use super::paths::{Use, real};
use super::{bytes_of, realloc, sealed, view};
use crate::sys::*;
use crate::view::PathText;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// The head of `struct dirent`, which is the same as `dirent64`.
#[repr(C)]
pub struct Entry {
    inode: u64,
    offset: i64,
    pub length: u16,
    kind: u8,
    name: [c_char; 0],
}

/// Programs copy this much of an entry, whatever its length.
const WHOLE_ENTRY: usize = 280;

pub unsafe fn name_of<'a>(entry: *const Entry) -> &'a [u8] {
    bytes_of((&raw const (*entry).name).cast())
}

type Folder = *mut c_void;

/// `memory` has the entries, and from `order` on a sorted pointer to each.
struct Listing {
    memory: *mut u8,
    order: *mut *mut Entry,
    count: usize,
    next: usize,
    error: isize,
}

/// A folder that is opened beyond these keeps the kernel's order.
const MOST_OPEN: usize = 1024;
static FOLDERS: [AtomicPtr<c_void>; MOST_OPEN] = [const { AtomicPtr::new(null_mut()) }; MOST_OPEN];
static mut LISTINGS: [core::mem::MaybeUninit<Listing>; MOST_OPEN] =
    [const { core::mem::MaybeUninit::uninit() }; MOST_OPEN];

unsafe fn read_all(folder: Folder) -> Listing {
    let read = next!(readdir64(Folder) -> *mut Entry);
    let (mut memory, mut size, mut used, mut count) = (null_mut(), 0, 0, 0);
    let error = loop {
        set_errno(0);
        let entry = read(folder);
        let error = from_libc(-1);
        let needed = used + 2 * WHOLE_ENTRY + (count + 1) * size_of::<usize>();
        if needed > size {
            size = 2 * needed;
            memory = realloc(memory, size);
            assert!(!memory.is_null());
        }
        let Some(length) = entry.as_ref().map(|it| usize::from(it.length)) else { break error };
        memory.add(used).copy_from(entry.cast(), length);
        (used, count) = (used + length, count + 1);
    };
    let order: *mut *mut Entry = memory.add(used).cast();
    let mut entry: *mut Entry = memory.cast();
    for at in 0..count {
        order.add(at).write(entry);
        entry = entry.byte_add((*entry).length.into());
    }
    core::slice::from_raw_parts_mut(order, count).sort_unstable_by_key(|&entry| name_of(entry));
    Listing { memory, order, count, next: 0, error }
}

fn place_of(folder: Folder) -> Option<usize> {
    FOLDERS.iter().position(|it| !folder.is_null() && it.load(SeqCst) == folder)
}

/// Reads the folder on first use.
unsafe fn listing<'a>(folder: Folder) -> Option<&'a mut Listing> {
    sealed()?;
    let place = place_of(folder).or_else(|| {
        let claim = |it: &AtomicPtr<_>| it.compare_exchange(null_mut(), folder, SeqCst, SeqCst);
        let place = FOLDERS.iter().position(|it| claim(it).is_ok())?;
        keeping_errno(|| _ = LISTINGS[place].write(read_all(folder)));
        Some(place)
    })?;
    Some(LISTINGS[place].assume_init_mut())
}

unsafe fn forget(folder: Folder) {
    if let Some(place) = place_of(folder) {
        free(LISTINGS[place].assume_init_ref().memory as usize);
        FOLDERS[place].store(null_mut(), SeqCst);
    }
}

unsafe extern "C" fn by_name(a: *const *const Entry, b: *const *const Entry) -> c_int {
    name_of(*a).cmp(name_of(*b)) as c_int
}

type Order = Option<unsafe extern "C" fn(*const *const Entry, *const *const Entry) -> c_int>;
type Opaque = *const c_void;

// The probe's own, which are defined elsewhere.
unsafe extern "C" {
    fn opendir(path: *const c_char) -> Folder;
    fn lstat(path: *const c_char, out: *mut c_void) -> c_int;
    fn stat(path: *const c_char, out: *mut c_void) -> c_int;
}

/// `glob_t`.
#[repr(C)]
struct Matches {
    found: [usize; 3],
    flags: c_int,
    functions: [Opaque; 5],
}

hooks! {
    fn readdir |hidden| (folder: Folder) -> *mut Entry {
        let Some(listing) = listing(folder) else { return hidden(folder) };
        if listing.next >= listing.count {
            to_libc(listing.error);
            return null_mut();
        }
        listing.next += 1;
        *listing.order.add(listing.next - 1)
    }

    fn readdir64(folder: Folder) -> *mut Entry {
        readdir(folder)
    }

    fn readdir_r |hidden| (folder: Folder, out: *mut Entry, found: *mut *mut Entry) -> c_int {
        let Some(error) = listing(folder).map(|it| it.error) else { return hidden(folder, out, found) };
        *found = readdir(folder);
        if (*found).is_null() {
            return -error as c_int;
        }
        let length = core::mem::offset_of!(Entry, name) + name_of(*found).len() + 1;
        out.cast::<u8>().copy_from((*found).cast(), length);
        *found = out;
        0
    }

    fn readdir64_r(folder: Folder, out: *mut Entry, found: *mut *mut Entry) -> c_int {
        readdir_r(folder, out, found)
    }

    fn telldir |hidden| (folder: Folder) -> isize {
        listing(folder).map_or_else(|| hidden(folder), |it| it.next as isize)
    }

    fn seekdir |hidden| (folder: Folder, place: isize) -> () {
        listing(folder).map_or_else(|| hidden(folder, place), |it| it.next = place as usize)
    }

    fn rewinddir |hidden| (folder: Folder) -> () {
        forget(folder);
        hidden(folder)
    }

    fn closedir |hidden| (folder: Folder) -> c_int {
        forget(folder);
        hidden(folder)
    }

    fn scandirat |hidden| (folder: c_int, path: *const c_char, out: Opaque, filter: Opaque, order: Order) -> c_int {
        let order = order.or(sealed().and(Some(by_name)));
        hidden(folder, real(folder, path, Use::Read, &mut PathText::default()), out, filter, order)
    }

    fn scandirat64(folder: c_int, path: *const c_char, out: Opaque, filter: Opaque, order: Order) -> c_int {
        scandirat(folder, path, out, filter, order)
    }

    fn scandir(path: *const c_char, out: Opaque, filter: Opaque, order: Order) -> c_int {
        scandirat(AT_FDCWD, path, out, filter, order)
    }

    fn scandir64(path: *const c_char, out: Opaque, filter: Opaque, order: Order) -> c_int {
        scandirat(AT_FDCWD, path, out, filter, order)
    }

    /// The C library's own calls pass the probe by, unless it is told which functions to use.
    fn glob |hidden| (pattern: *const c_char, flags: c_int, on_error: Opaque, out: *mut Matches) -> c_int {
        const OTHER_FUNCTIONS: c_int = 1 << 9;
        if flags & OTHER_FUNCTIONS != 0 || out.is_null() || view().is_none() {
            return hidden(pattern, flags, on_error, out);
        }
        (*out).functions = [
            closedir as Opaque,
            readdir as Opaque,
            opendir as Opaque,
            lstat as Opaque,
            stat as Opaque,
        ];
        let result = hidden(pattern, flags | OTHER_FUNCTIONS, on_error, out);
        (*out).flags &= !OTHER_FUNCTIONS;
        result
    }

    fn glob64(pattern: *const c_char, flags: c_int, on_error: Opaque, out: *mut Matches) -> c_int {
        glob(pattern, flags, on_error, out)
    }
}
