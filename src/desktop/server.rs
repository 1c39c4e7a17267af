//! Starts a test's own X server.

use super::folder::Folder;
use super::supervisor::{Owner, Start, Supervisor};
use super::variables::Variables;
use super::view::X_SOCKETS;
use super::{display::Display, executable, fonts, keymap};
use crate::base::claim::Claim;
use crate::base::error::{Error, Result};
use crate::probe::KEYMAP_FILE;
use crate::probe::view::UNSEALED_VARIABLE;
use crate::settings::Settings;
use std::io::Read;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

pub const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";

/// The server's socket. It is removed before the server is killed, while the number is still taken.
pub struct Socket {
    pub number: u32,
    _claim: Claim,
}

impl Socket {
    /// Xvfb's own search starts at 0, and replaces the socket of any server that it cannot see, such
    /// as the host's in a container. Containers that share the folder share no claims, so the search
    /// starts at a number of `luck`'s.
    fn claim(luck: u16) -> Result<Self> {
        const NUMBERS: std::ops::Range<u32> = 10_000..50_000;
        let claim = |number| {
            let claim = Claim::take(&format!("display {number}"))?;
            let path = Self::path_of(number);
            let address =
                SocketAddr::from_abstract_name(path.as_os_str().as_encoded_bytes()).ok()?;
            let is_free =
                path.symlink_metadata().is_err() && UnixListener::bind_addr(&address).is_ok();
            is_free.then(|| Self { number, _claim: claim })
        };
        let socket = NUMBERS.cycle().skip(luck.into()).take(NUMBERS.len()).find_map(claim);
        socket.ok_or_else(|| Error::Machine("no display number is free".into()))
    }

    fn path_of(number: u32) -> PathBuf {
        format!("{X_SOCKETS}/X{number}").into()
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        _ = std::fs::remove_file(Self::path_of(self.number));
    }
}

/// An Xauthority entry for any host and any display.
fn authority(cookie: &[u8]) -> Vec<u8> {
    let counted = |field: &[u8]| [&(field.len() as u16).to_be_bytes(), field].concat();
    [vec![0xff, 0xff], counted(b""), counted(b""), counted(COOKIE_KIND), counted(cookie)].concat()
}

/// Starts it and connects, and puts `DISPLAY` and `XAUTHORITY` into `variables`.
pub fn start(
    supervisor: &mut Supervisor,
    folder: &Folder,
    variables: &mut Variables,
    settings: &Settings,
    with_gl: bool,
) -> Result<(Display, Socket)> {
    let executable = executable::require("Xvfb", "xvfb")?;
    fs_err::write(folder.join(KEYMAP_FILE), keymap::compiled(&settings.keyboard)?)?;
    let mut random = [0; 18];
    fs_err::File::open("/dev/urandom")?.read_exact(&mut random)?;
    let [low, high, cookie @ ..] = random;
    let socket = Socket::claim(u16::from_le_bytes([low, high]))?;
    let authority_file = folder.runtime().join("Xauthority");
    fs_err::write(&authority_file, authority(&cookie))?;

    // No auto-repeat, screen saver or drawn pointer; one thread, and no time slices among clients.
    let line = format!(
        "Xvfb :{} -displayfd 0 -noreset -nolisten tcp -r -s 0 -nocursor -dumbSched -br -screen 0 {} -dpi {} -auth {}",
        socket.number,
        settings.screen,
        settings.dpi,
        authority_file.display()
    );
    let mut words: Vec<String> = line.split(' ').map(String::from).collect();
    if !Path::new(X_SOCKETS).is_dir() {
        // The folder would stay behind, as this user's. The abstract socket needs none.
        words.extend(["-nolisten".into(), "unix".into()]);
    }
    if !with_gl {
        words.extend(["-extension".into(), "GLX".into()]);
    }
    if !settings.font_path.is_empty() {
        let folders: Vec<_> =
            settings.font_path.iter().map(|path| path.display().to_string()).collect();
        if let Some(bare) = settings.font_path.iter().find(|path| !path.join("fonts.dir").is_file())
        {
            return Err(Error::Input(format!(
                "`font_path`: {} has no fonts.dir; mkfontdir makes one",
                bare.display()
            )));
        }
        words.extend(["-fp".into(), folders.join(",")]);
    }
    let (mut announcement, announcer) = UnixStream::pair()?;
    announcement.set_nonblocking(true)?;
    supervisor.page.keymap_is_waiting.store(true, SeqCst);
    let mut own_variables = variables.clone();
    fonts::offer_copies(&mut own_variables);
    own_variables.set(&*UNSEALED_VARIABLE.to_string_lossy(), "1");
    // Huge pages spare it a page fault for each row of the screen.
    own_variables.set("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
    let start = Start {
        owner: Owner::Server,
        executable: &executable,
        words: &words,
        variables: &own_variables.all,
        folder: folder.path(),
        input: Some(announcer.into()),
        log: None,
    };
    let pid = supervisor.spawn(start)?;
    supervisor.page.server_pid.store(pid, SeqCst);

    let mut number = String::new();
    supervisor.settle()?;
    while announcement.read_to_string(&mut number).is_err() && !number.ends_with('\n') {
        supervisor.tick_towards(supervisor.now() + Duration::from_millis(100))?;
        supervisor.settle()?;
    }
    let Some(number) = number.strip_suffix('\n') else {
        return Err(Error::Machine(format!("Xvfb did not start:\n{}", supervisor.log())));
    };
    if supervisor.page.keymap_is_waiting.swap(false, SeqCst) && settings.keyboard != "us" {
        return Err(Error::Machine("this Xvfb does not take the layout of `keyboard`".into()));
    }
    variables.set("DISPLAY", format!(":{number}"));
    variables.set("XAUTHORITY", authority_file);
    let display = Display::connect_own(&Socket::path_of(socket.number), &cookie)?;
    if !settings.font_path.is_empty() {
        // The server silently drops a folder that it cannot read.
        let taken = x11rb::protocol::xproto::get_font_path(&display.x)?.reply()?.path;
        let is_taken = |folder: &&std::path::PathBuf| {
            taken.iter().any(|it| it.name == folder.as_os_str().as_encoded_bytes())
        };
        if let Some(folder) = settings.font_path.iter().find(|folder| !is_taken(folder)) {
            return Err(Error::Input(format!(
                "`font_path`: the X server refuses {}; check its fonts.dir and fonts.alias",
                folder.display()
            )));
        }
    }
    Ok((display, socket))
}
