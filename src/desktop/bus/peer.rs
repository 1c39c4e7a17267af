//! One D-Bus connection, which never blocks.

use super::message::{self, Body, Message, field};
use std::collections::HashMap;
use std::io::{ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;

/// xqa's name on the accessibility bus.
pub const OWN_NAME: &str = ":1.0";

#[derive(PartialEq)]
enum Stage {
    /// Waiting for the daemon to accept xqa.
    Applying,
    /// Letting a program in.
    Admitting,
    Open,
    Closed,
}

pub struct Peer {
    pub pid: i32,
    /// The objects that it has reported as shown and not yet as hidden, oldest first.
    pub shown: Vec<String>,
    pub(super) socket: UnixStream,
    pub(super) replies: HashMap<u32, Message>,
    pub(super) has_listed_listeners: bool,
    stage: Stage,
    serial: u32,
    unread: Vec<u8>,
    unsent: Vec<u8>,
}

impl Peer {
    fn new(socket: UnixStream, stage: Stage, unsent: Vec<u8>) -> std::io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self {
            pid: rustix::net::sockopt::socket_peercred(&socket)?.pid.as_raw_pid(),
            shown: Vec::new(),
            socket,
            replies: HashMap::new(),
            has_listed_listeners: false,
            stage,
            serial: 0,
            unread: Vec::new(),
            unsent,
        })
    }

    pub(super) fn of_daemon(socket: UnixStream) -> std::io::Result<Self> {
        Self::new(socket, Stage::Applying, b"\0AUTH EXTERNAL\r\nDATA\r\nBEGIN\r\n".into())
    }

    /// The socket is in a folder that only this user can enter, so whoever comes is let in.
    pub(super) fn of_program(socket: UnixStream) -> std::io::Result<Self> {
        Self::new(socket, Stage::Admitting, Vec::new())
    }

    pub(super) fn is_closed(&self) -> bool {
        self.stage == Stage::Closed
    }

    /// Queues a message, and returns its serial number.
    pub(super) fn send(
        &mut self,
        kind: u8,
        reply_to: u32,
        fields: &[(u8, &str)],
        body: &Body,
    ) -> u32 {
        self.serial += 1;
        self.unsent.extend(body.encode(kind, self.serial, reply_to, fields));
        self.serial
    }

    pub(super) fn call(&mut self, to: &str, path: &str, method: [&str; 2], body: &Body) -> u32 {
        let fields = [
            (field::PATH, path),
            (field::INTERFACE, method[0]),
            (field::MEMBER, method[1]),
            (field::DESTINATION, to),
            (field::SENDER, OWN_NAME),
        ];
        self.send(message::CALL, 0, &fields, body)
    }

    /// Writes what the socket takes, and says whether it took anything.
    pub(super) fn flush(&mut self) -> bool {
        let sent =
            if self.unsent.is_empty() { 0 } else { self.socket.write(&self.unsent).unwrap_or(0) };
        self.unsent.drain(..sent);
        sent > 0
    }

    pub(super) fn receive(&mut self) -> Vec<Message> {
        let outcome = self.socket.read_to_end(&mut self.unread);
        if !outcome.is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
            self.stage = Stage::Closed;
        }
        self.shake_hands();
        let (mut messages, mut used) = (Vec::new(), 0);
        while self.stage == Stage::Open
            && let Some((message, length)) = Message::decode(&self.unread[used..])
        {
            messages.push(message);
            used += length;
        }
        self.unread.drain(..used);
        messages
    }

    fn shake_hands(&mut self) {
        while matches!(self.stage, Stage::Applying | Stage::Admitting)
            && let Some(end) = memchr::memchr(b'\n', &self.unread)
        {
            let line: Vec<u8> = self.unread.drain(..=end).collect();
            let line = String::from_utf8_lossy(&line);
            let words: Vec<_> = line.trim_matches('\0').split_whitespace().collect();
            let answer = match (&self.stage, &words[..]) {
                (Stage::Applying, ["OK", ..]) | (Stage::Admitting, ["BEGIN"]) => {
                    self.stage = Stage::Open;
                    ""
                }
                (Stage::Applying, _) => "",
                (_, ["AUTH", "EXTERNAL"]) => "DATA\r\n",
                (_, ["AUTH", "EXTERNAL", _] | ["DATA", ..]) => {
                    "OK 00000000000000000000000000000001\r\n"
                }
                (_, ["AUTH", ..]) => "REJECTED EXTERNAL\r\n",
                _ => "ERROR\r\n",
            };
            self.unsent.extend(answer.bytes());
        }
    }
}
