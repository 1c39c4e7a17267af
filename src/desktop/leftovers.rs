//! Removes what a desktop's programs have left outside its folder.

use crate::probe::view::{IPC_FILE, ipc};
use std::path::Path;

pub fn remove(folder: &Path) {
    let list = std::fs::read(folder.join(IPC_FILE)).unwrap_or_default();
    for &[kind, id] in list.as_chunks::<4>().0.as_chunks().0 {
        remove_system_v(i32::from_ne_bytes(kind), i32::from_ne_bytes(id));
    }
    let semaphores = format!("sem.{}.", folder.file_name().unwrap_or_default().display());
    for entry in std::fs::read_dir("/dev/shm").into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(semaphores.as_bytes()) {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

/// An id has a sequence number in it, so one that is gone names no newer object.
#[expect(unsafe_code, reason = "rustix has no System V IPC")]
fn remove_system_v(kind: i32, id: i32) {
    // SAFETY: `IPC_RMID` reads and writes no memory.
    unsafe {
        match kind {
            ipc::MEMORY => libc::shmctl(id, libc::IPC_RMID, std::ptr::null_mut()),
            ipc::SEMAPHORES => libc::semctl(id, 0, libc::IPC_RMID),
            ipc::QUEUE => libc::msgctl(id, libc::IPC_RMID, std::ptr::null_mut()),
            _ => 0,
        }
    };
}
