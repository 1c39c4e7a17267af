//! A test's own desktop: an X server, a window manager, a home and the processes on them, whose
//! idleness is known and whose clock is xqa's.

pub mod bus;
mod cache;
mod display;
pub mod executable;
pub mod files;
mod folder;
mod font_choice;
mod fonts;
mod input;
mod inventory;
mod keymap;
mod layout;
mod leftovers;
mod opener;
mod pixels;
mod properties;
mod rootless;
mod screen;
mod server;
mod sketch;
mod start;
mod supervisor;
mod timing;
mod variables;
mod view;
mod windows;

pub use display::{Connection, Display, unless_gone};
pub use folder::Folder;
pub use input::Held;
pub use properties::ICONIC;
pub use screen::Screen;
pub use start::Request;
pub use supervisor::{ClientState, Crash, Doing, Exit, Owner, Start, Supervisor, kill_descendants};
pub use timing::{BEAT, PAUSE};
pub use variables::{Variables, install_library};
pub use view::{Needs, View, top_entry};
pub use windows::TopLevel;

use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::probe::ToolkitBit;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use x11rb::connection::Connection as _;
use x11rb::protocol::{Event, xproto::Mapping};
use x11rb::wrapper::ConnectionExt as _;

/// The fields are dropped in this order: the socket before its server, the processes before their
/// folder.
pub struct Desktop {
    pub display: Display,
    /// What every process started from now on gets.
    pub variables: Variables,
    /// How the paths that programs see relate to the real ones.
    pub view: View,
    /// How many times a window has appeared on the root window.
    pub windows_mapped: u64,
    /// How many times one has appeared or gone.
    pub window_changes: u64,
    /// For each child of the root window, what `windows_mapped` was when it last appeared.
    pub mapped_at: HashMap<u32, u64>,
    screen: Screen,
    /// Whether the screen lacks the pixels of the windows.
    pub is_rootless: bool,
    /// Whether the server or the window manager has died, and the test has failed for it.
    is_failure_known: bool,
    /// Read when first needed, and again after a program has changed it.
    layout: Option<layout::Layout>,
    mapped_files: BTreeSet<PathBuf>,
    /// Missing for a server that was already running.
    own_socket: Option<server::Socket>,
    pub supervisor: Supervisor,
    pub folder: Folder,
}

impl Desktop {
    /// Sends what is queued for the X server, and waits until the desktop is idle.
    pub fn settle(&mut self) -> Result<()> {
        self.display.x.flush()?;
        if self.own_socket.is_none() {
            self.display.x.sync()?;
        }
        self.supervisor.settle()?;
        self.take_events()
    }

    /// An idle server has sent all that it has to say.
    fn take_events(&mut self) -> Result<()> {
        if self.is_failure_known {
            return Ok(());
        }
        self.require_server_and_manager()?;
        if self.own_socket.is_none() {
            self.display.x.sync()?;
        }
        while let Some(event) = self.display.x.poll_for_event()? {
            match event {
                Event::DamageNotify(damage) => {
                    let it = damage.area;
                    self.screen.note_damage(Rect::new(
                        it.x.into(),
                        it.y.into(),
                        it.width.into(),
                        it.height.into(),
                    ));
                }
                Event::MapNotify(mapped) => {
                    self.mapped_at.insert(mapped.window, self.windows_mapped);
                    self.windows_mapped += 1;
                    self.window_changes += 1;
                }
                Event::UnmapNotify(_) => self.window_changes += 1,
                Event::DestroyNotify(gone) => _ = self.mapped_at.remove(&gone.window),
                Event::MappingNotify(change) if change.request == Mapping::KEYBOARD => {
                    self.layout = None
                }
                Event::XkbMapNotify(_) | Event::XkbNewKeyboardNotify(_) => self.layout = None,
                _ => {}
            }
        }
        Ok(())
    }

    fn require_server_and_manager(&self) -> Result<()> {
        let is_vital = |exit: &&Exit| exit.was_started && exit.owner <= Owner::WindowManager;
        let Some(exit) =
            self.supervisor.exits.iter().filter(is_vital).min_by_key(|exit| exit.owner)
        else {
            return Ok(());
        };
        let who = if exit.owner == Owner::Server { "X server" } else { "window manager" };
        Err(Error::Machine(
            format!("the {who} {}\n{}", exit.describe(), self.supervisor.log()).trim_end().into(),
        ))
    }

    /// The screen as it is now.
    pub fn screen(&mut self) -> Result<&mut Screen> {
        self.take_events()?;
        self.screen.refresh(&self.display)?;
        Ok(&mut self.screen)
    }

    /// Makes a desktop on which a test has failed fit to run clean-up commands.
    pub fn recover(&mut self) {
        self.is_failure_known |= self.require_server_and_manager().is_err();
        self.supervisor.recover();
    }

    /// Whose a living process is.
    pub fn owner_of(&self, pid: i32) -> Option<Owner> {
        self.supervisor.process(pid).map(|process| process.owner)
    }

    /// Whether it is a living process of the test's own.
    pub fn is_tested(&self, pid: i32) -> bool {
        self.owner_of(pid).is_some_and(Owner::is_tested)
    }

    /// The test's processes in which the probe can answer for `toolkit` just now, oldest first.
    pub fn askable(&self, toolkit: ToolkitBit) -> Vec<i32> {
        let mut pids = self.supervisor.askable(toolkit);
        pids.retain(|&pid| self.is_tested(pid));
        pids
    }

    /// Puts a question to the probe in a process. None while that is in no state to answer.
    pub fn ask(&mut self, pid: i32, question: &[&str]) -> Result<Option<String>> {
        self.supervisor.ask(pid, question)
    }

    /// What the seal kept from programs, which may explain a failure.
    pub fn withheld(&self) -> Vec<String> {
        let services = self.supervisor.bus.as_ref().and_then(|bus| bus.services.note());
        view::note_on_hidden(&self.folder).into_iter().chain(services).collect()
    }

    /// Has the probe replace the working folder's links into the suite before they are written through.
    pub fn guard_mirror(&self) {
        self.supervisor.page.seal.has_mirror.store(true, std::sync::atomic::Ordering::SeqCst);
    }

    pub fn is_own_server(&self) -> bool {
        self.own_socket.is_some()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        fonts::keep_copies(&self.folder);
        if let (None, Some(layout)) = (&self.own_socket, &self.layout) {
            _ = layout.unbind_all(&self.display).map(|()| self.display.x.sync());
        }
    }
}
