//! xqa's connection to the desktop's X server.

use super::server::COOKIE_KIND;
use crate::base::error::{Blame, Error, Result};
use crate::base::geometry::Rect;
use rustix::event::{PollFd, PollFlags, Timespec};
use std::io::{self, IoSlice};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::Path;
use x11rb::connection::Connection as _;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::xproto::{self, Window};
use x11rb::reexports::x11rb_protocol::{parse_display::parse_display, xauth::get_auth};
use x11rb::rust_connection::{DefaultStream, PollMode, RustConnection, Stream};
use x11rb::utils::RawFdContainer;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie { WM_STATE, _NET_WM_STATE_MODAL, _NET_WM_NAME, _NET_ACTIVE_WINDOW, _XKB_RULES_NAMES, InterpRegistry, Comm, AT_SPI_BUS, }
}

/// A socket that gives up on a server that has stopped answering.
pub struct Impatient(DefaultStream);

impl Stream for Impatient {
    fn poll(&self, mode: PollMode) -> io::Result<()> {
        const LIMIT: Timespec = Timespec { tv_sec: 20, tv_nsec: 0 };
        let mut wanted = PollFlags::empty();
        wanted.set(PollFlags::IN, mode.readable());
        wanted.set(PollFlags::OUT, mode.writable());
        let wait = || rustix::event::poll(&mut [PollFd::new(&self.0, wanted)], Some(&LIMIT));
        match rustix::io::retry_on_intr(wait)? {
            0 => Err(io::ErrorKind::TimedOut.into()),
            _ => Ok(()),
        }
    }

    fn read(&self, buffer: &mut [u8], fds: &mut Vec<RawFdContainer>) -> io::Result<usize> {
        self.0.read(buffer, fds)
    }

    fn write(&self, buffer: &[u8], fds: &mut Vec<RawFdContainer>) -> io::Result<usize> {
        self.0.write(buffer, fds)
    }

    fn write_vectored(
        &self,
        buffers: &[IoSlice],
        fds: &mut Vec<RawFdContainer>,
    ) -> io::Result<usize> {
        self.0.write_vectored(buffers, fds)
    }
}

pub type Connection = RustConnection<Impatient>;

pub struct Display {
    pub x: Connection,
    pub root: Window,
    pub atoms: Atoms,
    screen: usize,
    inbox: Option<Window>,
}

impl Display {
    pub(super) fn connect_own(socket: &Path, cookie: &[u8]) -> Result<Self> {
        // The abstract name is the one that is certain to be this server's.
        let address = SocketAddr::from_abstract_name(socket.as_os_str().as_encoded_bytes())?;
        let (stream, _) = DefaultStream::from_unix_stream(UnixStream::connect_addr(&address)?)?;
        Self::open(stream, 0, (COOKIE_KIND.into(), cookie.into()))
    }

    /// Connects to a server that was already running, with the caller's authority.
    pub fn connect(name: &str) -> Result<Self> {
        let doing = format!("cannot open display {name}");
        let parsed = parse_display(Some(name)).blame(Error::Input, &doing)?;
        let attempts = parsed.connect_instruction().map(|address| DefaultStream::connect(&address));
        let attempt = attempts.reduce(Result::or).unwrap_or(Err(io::ErrorKind::NotFound.into()));
        let (stream, (family, address)) = attempt.blame(Error::Machine, &doing)?;
        let authority = get_auth(family, &address, parsed.display).ok().flatten();
        Self::open(stream, parsed.screen.into(), authority.unwrap_or_default())
    }

    fn open(
        stream: DefaultStream,
        screen: usize,
        (kind, secret): (Vec<u8>, Vec<u8>),
    ) -> Result<Self> {
        let x =
            Connection::connect_to_stream_with_auth_info(Impatient(stream), screen, kind, secret)
                .blame(Error::Machine, "the X server refused the connection")?;
        let atoms = Atoms::new(&x)?.reply()?;
        Ok(Self { root: x.setup().roots[screen].root, x, atoms, screen, inbox: None })
    }

    /// Whether descriptors can be passed to the server.
    pub fn is_local(&self) -> bool {
        let own_end = rustix::net::getsockname(&self.x.stream().0);
        own_end.is_ok_and(|end| end.address_family() == rustix::net::AddressFamily::UNIX)
    }

    /// A window of xqa's, never shown, in whose properties programs leave answers.
    pub fn inbox(&mut self) -> Result<Window> {
        if let Some(inbox) = self.inbox {
            return Ok(inbox);
        }
        let (inbox, class) = (self.x.generate_id()?, xproto::WindowClass::INPUT_ONLY);
        let attributes = xproto::CreateWindowAux::new().override_redirect(1);
        xproto::create_window(&self.x, 0, inbox, self.root, 0, 0, 1, 1, 0, class, 0, &attributes)?;
        Ok(*self.inbox.insert(inbox))
    }

    pub fn screen(&self) -> &xproto::Screen {
        &self.x.setup().roots[self.screen]
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.screen().width_in_pixels.into(), self.screen().height_in_pixels.into())
    }
}

/// The reply, or none if the window asked about has gone meanwhile.
pub fn unless_gone<T>(reply: Result<T, ReplyError>) -> Result<Option<T>> {
    match reply {
        Ok(reply) => Ok(Some(reply)),
        Err(ReplyError::X11Error(_)) => Ok(None),
        Err(ReplyError::ConnectionError(error)) => Err(error.into()),
    }
}

macro_rules! machine_errors {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Error {
            fn from(error: $kind) -> Self {
                Self::Machine(format!("the X server failed: {error}"))
            }
        }
    )*};
}

machine_errors!(ConnectionError, ReplyError, ReplyOrIdError);
