//! The environment of a desktop's processes, built from a short list.

use super::folder::Folder;
use crate::base::error::{Blame, Error, Result};
use crate::probe::{FOLDER_VARIABLE, HOST, LIBRARY, USER};
use crate::settings::Settings;
use rustix::fs::{MemfdFlags, StatVfsMountFlags, memfd_create, statvfs};
use std::collections::BTreeMap;
use std::ffi::{CStr, OsStr, OsString};
use std::io::Write;
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const FIXED: &[(&str, &str)] = &[
    ("SHELL", "/bin/sh"),
    ("PS1", "$ "),
    ("XDG_SESSION_TYPE", "x11"),
    // The machine's own bus leads out of the desktop.
    ("DBUS_SESSION_BUS_ADDRESS", "disabled:"),
    ("DBUS_SYSTEM_BUS_ADDRESS", "disabled:"),
    // Settings last for the test, in a file of its home.
    ("GSETTINGS_BACKEND", "keyfile"),
    // No input method that happens to be installed.
    ("GTK_IM_MODULE", "gtk-im-context-simple"),
    ("QT_IM_MODULE", "compose"),
    // Qt would ask the processor for random numbers.
    ("QT_NO_CPU_FEATURE", "rdrnd rdseed"),
    // Hash tables in one order, and output as it is written.
    ("PERL_HASH_SEED", "0"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUNBUFFERED", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // AWT otherwise tunes its poll times by how long things took.
    ("_AWT_STATIC_POLL_TIMEOUT", "10"),
    ("_AWT_FLUSH_TIMEOUT", "1"),
];

#[derive(Clone)]
pub struct Variables {
    pub all: BTreeMap<OsString, OsString>,
    preloaded: OsString,
}

impl Variables {
    /// `further` are those that toolkits need.
    pub fn new(folder: &Folder, settings: &Settings, further: &[(&str, &str)]) -> Result<Self> {
        let text = |name: &'static CStr| OsStr::from_bytes(name.to_bytes());
        let mut variables = Self { all: BTreeMap::new(), preloaded: OsString::new() };
        variables.preload(install_library(folder, "probe.so", LIBRARY, settings)?);
        further.iter().chain(FIXED).for_each(|(name, value)| variables.set(name, value));
        variables.set(text(FOLDER_VARIABLE), folder.path());
        variables.set("HOME", folder.home());
        variables.set("TMPDIR", folder.temporary());
        variables.set("XDG_RUNTIME_DIR", folder.runtime());
        variables.set("USER", text(USER));
        variables.set("LOGNAME", text(USER));
        variables.set("HOSTNAME", text(HOST));
        variables.set("TZ", &settings.timezone);
        variables.set("LANG", &settings.locale);
        let passed = settings.pass_env.iter().map(String::as_str);
        // Inside another desktop that one's probe is preloaded, and two would undo each other's work.
        let preloads = std::env::var_os(text(FOLDER_VARIABLE)).is_none().then_some("LD_PRELOAD");
        for name in ["PATH", "LD_LIBRARY_PATH"].into_iter().chain(preloads).chain(passed) {
            if let Some(value) = std::env::var_os(name) {
                variables.set(name, value);
            }
        }
        Ok(variables)
    }

    /// A program that asks for a locale which the C library lacks gets the C locale, unnoticed.
    /// `work` is where a relative `LOCPATH` starts.
    pub fn require_locale(&self, locale: &str, work: &Path) -> Result<()> {
        if locale == Settings::default().locale {
            return Ok(());
        }
        let mut command = Command::new(super::executable::require("locale", "libc-bin")?);
        command.arg("charmap").current_dir(work).env_clear().env("LC_ALL", locale);
        command.envs(self.get("LOCPATH").map(|folders| ("LOCPATH", folders)));
        match command.output().blame(Error::Machine, "cannot run `locale`")?.stderr.is_empty() {
            true => Ok(()),
            false => Err(Error::Input(format!(
                "`locale`: this machine has no locale `{locale}`; \
                 `locale -a` lists those that it has, and `localedef` adds one"
            ))),
        }
    }

    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.all.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    /// Whatever else is to be preloaded, the probe stays.
    pub fn set(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) {
        let value = match name.as_ref() == "LD_PRELOAD" {
            true => [value.as_ref(), &self.preloaded].join(OsStr::new(" ")),
            false => value.as_ref().into(),
        };
        self.all.insert(name.as_ref().into(), value);
    }

    /// Unless `pass_env` has brought it.
    pub fn set_default(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.all.entry(name.into()).or_insert_with(|| value.as_ref().into());
    }

    pub fn preload(&mut self, library: PathBuf) {
        for list in [&mut self.preloaded, self.all.entry("LD_PRELOAD".into()).or_default()] {
            if !list.is_empty() {
                list.push(" ");
            }
            list.push(&library);
        }
    }
}

/// Writes an embedded library where the desktop's processes can load it.
pub fn install_library(
    folder: &Folder,
    name: &str,
    bytes: &[u8],
    settings: &Settings,
) -> Result<PathBuf> {
    let path = folder.join(name);
    if statvfs(folder.path())?.f_flag.contains(StatVfsMountFlags::NOEXEC) {
        let mut memory = std::fs::File::from(memfd_create(name, MemfdFlags::CLOEXEC)?);
        memory.write_all(bytes)?;
        let target = if settings.confine {
            // A confined process may not look into xqa's descriptors, so it inherits one.
            let inherited = rustix::io::fcntl_dupfd_cloexec(memory, 200)?;
            rustix::io::fcntl_setfd(&inherited, rustix::io::FdFlags::empty())?;
            format!("/proc/self/fd/{}", inherited.into_raw_fd())
        } else {
            format!("/proc/{}/fd/{}", std::process::id(), memory.into_raw_fd())
        };
        fs_err::os::unix::fs::symlink(target, &path)?;
    } else {
        fs_err::write(&path, bytes)?;
    }
    Ok(path)
}
