//! Gives a desktop its own System V keys, shared memory and named semaphores, and lists the System V
//! objects that it makes, for the supervisor to remove.
//!
//! The `unsafe` here relies on names being C strings.

use super::{bytes_of, hash, view};
use crate::page;
use crate::sys::*;
use crate::view::{IPC_FILE, ipc, split_last};

// The probe's own, which translate the path.
unsafe extern "C" {
    fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    fn unlink(path: *const c_char) -> c_int;
}

const PRIVATE: c_int = 0;

unsafe fn get(kind: i32, key: c_int, flags: c_int, call: impl FnOnce(c_int) -> c_int) -> c_int {
    const CREATE: c_int = 0o1000;
    if view().is_none() {
        return call(key);
    }
    let id = call(if key == PRIVATE { key } else { key ^ hash(page::folder()) as c_int });
    if id >= 0 && (key == PRIVATE || flags & CREATE != 0) {
        page::append(IPC_FILE, [kind.to_ne_bytes(), id.to_ne_bytes()].as_flattened());
    }
    id
}

/// `name` without its leading slashes, if it is a valid one and names are private.
unsafe fn bare<'a>(name: *const c_char) -> Option<&'a [u8]> {
    let (slashes, name) = split_last(bytes_of(name));
    view().and(Some(name)).filter(|_| !name.is_empty() && slashes.iter().all(|&it| it == b'/'))
}

unsafe fn memory_file(name: *const c_char) -> Option<Text<300>> {
    Some(Text::of(&[b"/dev/shm/", bare(name)?]))
}

/// The C library insists on the machine's `/dev/shm` for these, so the folder's name goes in front.
unsafe fn semaphore_name(name: *const c_char) -> Option<Text<300>> {
    Some(Text::of(&[b"/", split_last(page::folder()).1, b".", bare(name)?]))
}

hooks! {
    fn shmget |hidden| (key: c_int, size: usize, flags: c_int) -> c_int {
        get(ipc::MEMORY, key, flags, |key| hidden(key, size, flags))
    }

    fn semget |hidden| (key: c_int, count: c_int, flags: c_int) -> c_int {
        get(ipc::SEMAPHORES, key, flags, |key| hidden(key, count, flags))
    }

    fn msgget |hidden| (key: c_int, flags: c_int) -> c_int {
        get(ipc::QUEUE, key, flags, |key| hidden(key, flags))
    }

    fn shm_open |hidden| (name: *const c_char, flags: c_int, mode: c_uint) -> c_int {
        match memory_file(name) {
            Some(file) => open(file.as_ptr(), flags | O_CLOEXEC, mode),
            None => hidden(name, flags, mode),
        }
    }

    fn shm_unlink |hidden| (name: *const c_char) -> c_int {
        match memory_file(name) {
            Some(file) => unlink(file.as_ptr()),
            None => hidden(name),
        }
    }

    /// Variadic, like `open`.
    fn sem_open |hidden| (name: *const c_char, flags: c_int, mode: c_uint, value: c_uint) -> *mut c_void {
        hidden(semaphore_name(name).as_ref().map_or(name, Text::as_ptr), flags, mode, value)
    }

    fn sem_unlink |hidden| (name: *const c_char) -> c_int {
        hidden(semaphore_name(name).as_ref().map_or(name, Text::as_ptr))
    }
}
