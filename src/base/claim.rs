//! Names that one process on this machine holds at a time.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

/// An abstract socket: it needs no file, holds between users, and goes when its process does.
pub struct Claim(#[expect(dead_code, reason = "held, not read")] UnixDatagram);

impl Claim {
    pub fn take(name: &str) -> Option<Self> {
        let name = format!("xqa-{:016x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes()));
        UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(name).ok()?).ok().map(Self)
    }
}
