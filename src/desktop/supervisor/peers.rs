//! Finds sockets whose other end is outside the desktop, and so lives in real time.

use super::own_ports::own_ports;
use super::page::release;
use super::threads::Threads;
use crate::probe::{Page, kind, state};
use std::collections::HashSet;
use std::sync::atomic::Ordering::SeqCst;

#[derive(Default)]
pub struct Peers {
    /// The inode of each such socket, and who is at the other end.
    outside: Vec<(u64, String)>,
    /// Whether one was found closed since the desktop was last idle. Its answer may have come, and
    /// woken the desktop, in the meantime.
    pub has_just_closed: bool,
}

impl Peers {
    /// Who is at the other end of one such socket that is still open.
    pub fn find_outsider(&mut self, page: &Page, threads: &Threads) -> Option<&str> {
        let mut ports = Vec::new();
        for slot in
            page.used_slots().iter().filter(|slot| slot.state.load(SeqCst) == state::WAITING)
        {
            let (inode, peer) = (slot.timer.load(SeqCst) as u64, slot.interval.load(SeqCst));
            match slot.kind.load(SeqCst) {
                kind::LOCAL_PEER
                    if threads.is_alive(peer as i32) || peer == i64::from(std::process::id()) => {}
                kind::LOCAL_PEER => {
                    let name = std::fs::read_to_string(format!("/proc/{peer}/comm"));
                    self.outside.extend(name.map(|name| (inode, format!("`{}`", name.trim_end()))));
                }
                kind::INTERNET_PEER => ports.push((inode, peer)),
                _ => continue,
            }
            release(slot);
        }
        if ports.is_empty() && self.outside.is_empty() {
            return None;
        }
        let open: HashSet<u64> = threads
            .descriptors()
            .filter_map(|(_, target)| {
                target.to_str()?.strip_prefix("socket:[")?.strip_suffix(']')?.parse().ok()
            })
            .collect();
        if !ports.is_empty() {
            let own = own_ports(&open);
            let foreign = ports.into_iter().filter(|(_, port)| !own.contains(port));
            self.outside
                .extend(foreign.map(|(inode, port)| (inode, format!("port {}", port.abs()))));
        }
        self.has_just_closed |= self.outside.iter().any(|(inode, _)| !open.contains(inode));
        self.outside.retain(|(inode, _)| open.contains(inode));
        self.outside.first().map(|(_, peer)| peer.as_str())
    }
}
