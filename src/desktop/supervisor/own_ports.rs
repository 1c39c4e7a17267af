//! Tells the ports of a desktop's own sockets from those of the machine's services.

use std::collections::{BTreeSet, HashSet};

/// The ports to which the sockets with these inodes are bound. In the tables of proc_net(5), the
/// second column is the local address and the tenth the inode.
pub fn own_ports(inodes: &HashSet<u64>) -> BTreeSet<i64> {
    let tables = ["tcp", "tcp6", "udp", "udp6"]
        .map(|name| std::fs::read_to_string(format!("/proc/net/{name}")));
    let port_if_own = |row: &str| {
        let columns: Vec<_> = row.split_whitespace().collect();
        inodes.get(&columns.get(9)?.parse().ok()?)?;
        i64::from_str_radix(columns[1].rsplit(':').next()?, 16).ok()
    };
    tables.iter().flatten().flat_map(|table| table.lines()).filter_map(port_if_own).collect()
}
