//! The free port of `${port}`.

use crate::base::claim::Claim;
use crate::base::error::{Error, Result};
use crate::script::Script;
use crate::suite::Test;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};

/// Below those that the kernel hands out by itself.
const PORTS: std::ops::Range<u16> = 20000..32000;

pub struct Port {
    pub number: u16,
    /// A name that other tests on this machine see as taken, before any server binds the port.
    _claim: Claim,
}

impl Port {
    /// Reads a test's script, and claims a port if that uses one.
    pub fn load_script(test: &Test) -> Result<(Script, Option<Self>)> {
        let script = test.load_script(0)?;
        if !script.uses_port {
            return Ok((script, None));
        }
        let port = Self::claim(&test.name)?;
        Ok((test.load_script(port.number)?, Some(port)))
    }

    /// The same port for a test each time, if it is free, since programs show it.
    pub fn claim(test: &str) -> Result<Self> {
        let first = xxhash_rust::xxh3::xxh3_64(test.as_bytes()) as usize % PORTS.len();
        let claim = |number| {
            let claim = Claim::take(&format!("port {number}"))?;
            TcpListener::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
            UdpSocket::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
            Some(Self { number, _claim: claim })
        };
        let port = PORTS.cycle().skip(first).take(PORTS.len()).find_map(claim);
        port.ok_or_else(|| Error::Machine("no port on loopback is free".into()))
    }
}
