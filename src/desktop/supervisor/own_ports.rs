//! Tells the ports of a desktop's own sockets from those of the machine's services.

use std::collections::HashSet;

/// Whether a socket with one of these inodes is bound to `port`. In proc(5)'s tables, the second
/// column is the local address and the tenth the inode.
pub fn is_own_port(port: u16, inodes: &HashSet<u64>) -> bool {
    let ending = format!(":{port:04X}");
    let is_own = |line: &str| {
        let mut columns = line.split_whitespace();
        columns.nth(1).is_some_and(|address| address.ends_with(&ending))
            && columns.nth(7).and_then(|it| it.parse().ok()).is_some_and(|it| inodes.contains(&it))
    };
    let tables = ["tcp", "tcp6", "udp", "udp6"].into_iter();
    let mut tables = tables.flat_map(|name| std::fs::read_to_string(format!("/proc/net/{name}")));
    tables.any(|table| table.lines().any(is_own))
}
