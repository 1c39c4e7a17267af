//! Hurries data across the desktop's pseudo-terminals.
//!
//! A kernel thread carries it over while every process sleeps. Polling an end waits for that
//! thread, after which the reader is awake and a sweep sees it.

use super::super::folder::Folder;
use super::threads::Threads;
use crate::base::error::Result;
use crate::probe::TERMINAL_SOCKET;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer};
use std::io::IoSliceMut;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixDatagram;
use std::path::{Path, PathBuf};

pub struct Terminals {
    socket: UnixDatagram,
    masters: Vec<Master>,
}

struct Master {
    fd: OwnedFd,
    number: Option<String>,
    /// The link in `/proc` of a process that has this master open too.
    holder: PathBuf,
}

/// Which terminal a master's descriptor belongs to; kernels before 4.14 do not say.
fn number_of(link: &Path) -> Option<String> {
    let details = link.parent()?.with_file_name("fdinfo").join(link.file_name()?);
    let details = std::fs::read_to_string(details).ok()?;
    Some(details.split_once("tty-index:")?.1.trim().to_owned())
}

impl Master {
    /// A shell is hung up on only when the last master closes, so this one must not outlast theirs.
    fn is_still_held(&mut self, threads: &Threads) -> bool {
        if number_of(&self.holder) == self.number {
            return true;
        }
        let mut masters = threads.descriptors().filter(|(_, target)| target.ends_with("ptmx"));
        masters
            .find(|(link, _)| number_of(link) == self.number)
            .map(|(link, _)| self.holder = link)
            .is_some()
    }

    fn flush(&self) {
        let look = |fd| _ = poll(&mut [PollFd::new(fd, PollFlags::IN)], Some(&Timespec::default()));
        look(&self.fd);
        // Closing the only open slave would hang up; a terminal with a session has another.
        if rustix::termios::tcgetsid(&self.fd).is_ok()
            && let Ok(slave) =
                &ioctl_tiocgptpeer(&self.fd, OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)
        {
            look(slave);
        }
    }
}

impl Terminals {
    pub fn new(folder: &Folder) -> Result<Self> {
        Ok(Self { socket: UnixDatagram::bind(folder.join(TERMINAL_SOCKET))?, masters: Vec::new() })
    }

    pub fn socket(&self) -> &UnixDatagram {
        &self.socket
    }

    /// Takes a master that the probe has sent.
    pub fn receive(&mut self) -> Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        recvmsg(
            &self.socket,
            &mut [IoSliceMut::new(&mut [0])],
            &mut control,
            RecvFlags::CMSG_CLOEXEC,
        )?;
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(fds) = message {
                self.masters.extend(fds.map(|fd| {
                    let number = number_of(Path::new(&format!("/proc/self/fd/{}", fd.as_raw_fd())));
                    Master { fd, number, holder: PathBuf::new() }
                }));
            }
        }
        Ok(())
    }

    pub fn flush(&self) {
        self.masters.iter().for_each(Master::flush);
    }

    /// Closes the masters that the desktop has closed, and says whether there were any. All of its
    /// processes must be known.
    pub fn release_closed(&mut self, threads: &Threads) -> bool {
        let before = self.masters.len();
        self.masters.retain_mut(|master| master.is_still_held(threads));
        self.masters.len() < before
    }
}
