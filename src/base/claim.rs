//! Names and files that one process holds at a time.

use std::fs::File;
use std::io;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::Path;

/// An abstract socket: it needs no file, holds between users, and goes when its process does.
pub struct Claim(#[expect(dead_code, reason = "held, not read")] UnixDatagram);

impl Claim {
    pub fn take(name: &str) -> Option<Self> {
        let name = format!("xqa-{:016x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes()));
        UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(name).ok()?).ok().map(Self)
    }
}

/// Waits for the lock on a file that its holder may remove. Unlike a folder's, it also holds
/// between the hosts that share an NFS disk.
pub fn lock_file(path: &Path) -> io::Result<File> {
    loop {
        let file = open_lock_file(path)?;
        file.lock()?;
        if path.metadata().is_ok_and(|now| file.metadata().is_ok_and(|it| it.ino() == now.ino())) {
            return Ok(file);
        }
    }
}

/// NFS locks only a file that is open for writing.
pub fn open_lock_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).truncate(false).custom_flags(libc::O_NOFOLLOW).open(path)
}
