//! A desktop's D-Bus session and its accessibility bus. Both are sockets in a folder that only the
//! user can enter. `dbus-daemon` is started when a program first connects to the session; the
//! accessibility bus is xqa itself.

mod message;
mod peer;
mod registry;
mod services;

pub use message::{Body, Message, Values};
pub use peer::Peer;
pub use registry::ROOT;

use super::{Desktop, Display, Folder, Owner, Start, Supervisor, Variables, executable};
use crate::base::error::{Error, Result};
use crate::settings::{Auto, Settings};
use rustix::event::{PollFd, PollFlags};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::time::Duration;
use x11rb::connection::Connection as _;
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt as _;

/// How long to wait for the next reply before making sure that none will come.
const PATIENCE: Duration = Duration::from_millis(2);

/// A question for an accessible object.
pub struct Call<'a> {
    pub path: &'a str,
    /// The interface and the member.
    pub method: [&'static str; 2],
    pub body: Body,
}

/// What it takes to start the daemon.
struct Dormant {
    listener: UnixListener,
    variables: Variables,
    folder: PathBuf,
}

pub struct Bus {
    dormant: Option<Dormant>,
    /// On the session bus, xqa tells where the accessibility bus is, and hears the daemon's refusals.
    session: Vec<Peer>,
    listener: UnixListener,
    address: String,
    pub(super) services: services::Services,
    /// Those on the accessibility bus, in the order in which they came.
    pub peers: Vec<Peer>,
}

impl Bus {
    /// Makes the sockets, and puts the session's address into `variables`.
    pub(super) fn prepare(
        folder: &Folder,
        variables: &mut Variables,
        offered: &[String],
    ) -> Result<Self> {
        let services = services::Services::of(&folder.home());
        services.offer(offered, &folder.runtime().join("services"))?;
        let [session, accessibility] = ["bus", "at-spi"].map(|name| folder.runtime().join(name));
        let listener = UnixListener::bind(&accessibility)?;
        listener.set_nonblocking(true)?;
        let dormant = Dormant {
            listener: UnixListener::bind(&session)?,
            variables: variables.clone(),
            folder: folder.runtime(),
        };
        variables.set("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", session.display()));
        let address = format!("unix:path={}", accessibility.display());
        Ok(Self {
            dormant: Some(dormant),
            session: Vec::new(),
            listener,
            address,
            services,
            peers: Vec::new(),
        })
    }

    /// What to wait on: the sockets in the order in which [`Supervisor::serve_bus`] takes them.
    pub(super) fn sources(&self) -> impl Iterator<Item = PollFd<'_>> {
        let listeners =
            [&self.listener].into_iter().chain(self.dormant.as_ref().map(|it| &it.listener));
        let peers = self.session.iter().chain(&self.peers);
        let listeners = listeners.map(|listener| PollFd::new(listener, PollFlags::IN));
        listeners.chain(peers.map(|peer| PollFd::new(&peer.socket, PollFlags::IN)))
    }
}

impl Supervisor {
    /// `ready` has a flag for each of [`Bus::sources`]. True if there was anything to do.
    pub(super) fn serve_bus(&mut self, ready: &[bool]) -> Result<bool> {
        let Some(bus) = &mut self.bus else { return Ok(false) };
        let mut flags = ready.iter().copied();
        let has_newcomer = flags.next() == Some(true);
        let is_session_wanted = bus.dormant.is_some() && flags.next() == Some(true);
        let mut has_served = ready.contains(&true);
        let address = if has_served { bus.address.clone() } else { String::new() };
        for (peer, is_ready) in bus.session.iter_mut().chain(&mut bus.peers).zip(flags) {
            for message in if is_ready { peer.receive() } else { Vec::new() } {
                bus.services.overhear(&message);
                registry::handle(peer, message, &address);
            }
            has_served |= peer.flush();
        }
        bus.peers.retain(|peer| !peer.is_closed());
        bus.session.retain(|peer| !peer.is_closed());
        if has_newcomer && let Ok((socket, _)) = bus.listener.accept() {
            bus.peers.push(Peer::of_program(socket)?);
        }
        if is_session_wanted {
            self.start_session()?;
        }
        Ok(has_served)
    }

    fn start_session(&mut self) -> Result<()> {
        let Some(Dormant { listener, variables, folder }) =
            self.bus.as_mut().and_then(|bus| bus.dormant.take())
        else {
            return Ok(());
        };
        let daemon = executable::require("dbus-daemon", "dbus-daemon")?;
        fs_err::write(folder.join("bus.conf"), include_str!("session.conf"))?;
        // Queued now, these come before anything that the waiting program can ask.
        let (name, path) = ("org.freedesktop.DBus", "/org/freedesktop/DBus");
        let join = |method, body| -> Result<Peer> {
            let mut own = Peer::of_daemon(UnixStream::connect(folder.join("bus"))?)?;
            own.call(name, path, [name, "Hello"], &Body::default());
            own.call(name, path, method, &body);
            own.flush();
            Ok(own)
        };
        let own = vec![
            join([name, "RequestName"], Body::of("su").text("org.a11y.Bus").number(0))?,
            join(["org.freedesktop.DBus.Monitoring", "BecomeMonitor"], services::refusals())?,
        ];
        // The listening socket is handed over as sd_listen_fds(3) describes.
        let script = r#"export LISTEN_PID=$$ LISTEN_FDS=1
            exec "$0" --nofork --nopidfile --nosyslog --config-file=bus.conf 3<&0 </dev/null"#;
        self.spawn(Start {
            owner: Owner::Service,
            executable: "/bin/sh".as_ref(),
            words: &["sh".into(), "-c".into(), script.into(), daemon.display().to_string()],
            variables: &variables.all,
            folder: &folder,
            input: Some(listener.into()),
            log: None,
        })?;
        self.bus.iter_mut().zip([own]).for_each(|(bus, own)| bus.session = own);
        Ok(())
    }
}

impl Desktop {
    pub(super) fn offer_bus(&mut self, settings: &Settings) -> Result<()> {
        if settings.bus != Auto::Off {
            let bus = Bus::prepare(&self.folder, &mut self.variables, &settings.services)?;
            if self.is_own_server() {
                // Qt 5 gives up if the session's answer comes after its first turn of events.
                let Display { x, root, atoms, .. } = &self.display;
                let (name, kind) = (atoms.AT_SPI_BUS, AtomEnum::STRING);
                x.change_property8(PropMode::REPLACE, *root, name, kind, bus.address.as_bytes())?;
                x.flush()?;
            }
            self.supervisor.bus = Some(bus);
        }
        if settings.bus == Auto::Off && !settings.services.is_empty() {
            return Err(Error::Input("`services` need a bus, but `bus` is off".into()));
        }
        if settings.bus == Auto::On { self.supervisor.start_session() } else { Ok(()) }
    }

    /// The processes on the accessibility bus.
    pub fn accessible_pids(&self) -> Vec<i32> {
        self.supervisor.bus.iter().flat_map(|bus| &bus.peers).map(|peer| peer.pid).collect()
    }

    pub fn accessible(&mut self, pid: i32) -> Option<&mut Peer> {
        self.supervisor.bus.as_mut()?.peers.iter_mut().find(|peer| peer.pid == pid)
    }

    /// Makes all the calls at once. An error, or a program that is not in its event loop, gives none.
    /// The desktop may not be idle afterwards.
    pub fn call_each<'a>(
        &mut self,
        pid: i32,
        calls: impl IntoIterator<Item = Call<'a>>,
    ) -> Result<Vec<Option<Message>>> {
        let mut peer = self.accessible(pid);
        let mut send = |it: Call| Some(peer.as_mut()?.call(":1.1", it.path, it.method, &it.body));
        let serials: Vec<_> = calls.into_iter().map(&mut send).collect();
        if let Some(peer) = peer {
            // These came too late for an earlier call.
            peer.replies.clear();
            peer.flush();
        }
        // Looking for idleness after each reply would cost as much as the program's own work.
        while self.accessible(pid).is_some_and(|peer| peer.replies.len() < serials.len()) {
            std::thread::yield_now();
            if !self.supervisor.serve(PATIENCE)? {
                self.supervisor.settle()?;
                break;
            }
            self.supervisor.check_time()?;
        }
        let replies = self.accessible(pid).map(|peer| std::mem::take(&mut peer.replies));
        let mut replies = replies.unwrap_or_default();
        Ok(serials
            .into_iter()
            .map(|serial| replies.remove(&serial?).filter(|it| it.kind == message::RETURN))
            .collect())
    }
}
