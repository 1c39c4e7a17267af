//! The folder that holds a desktop's home, working and temporary folders.
//!
//! Programs see it at one constant path. Its real name comes from the test's, and is the next in a
//! series if another play or another user has that. A lock tells a living folder from a leftover.

use super::leftovers;
use super::view::PRIVATE;
use crate::base::DESKTOP_FOLDER_PREFIX;
use crate::base::error::{Error, Result};
use crate::probe::HOME_FOLDER;
use crate::probe::view::SEEN_DESKTOP;
use rustix::fs::{Mode, OFlags};
use std::fs::{File, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

const MODE: u32 = 0o700;
/// Of one test at a time, with the leftovers of other users.
const MOST_PLAYS: u64 = 1024;

pub struct Folder {
    path: PathBuf,
    made_at: jiff::Timestamp,
    _lock: File,
}

impl Folder {
    /// The first of the series.
    pub fn path_for(test: &str) -> PathBuf {
        nth_path(test, 0)
    }

    pub fn claim(test: &str) -> Result<Self> {
        let attempt = |number| {
            let path = nth_path(test, number);
            try_claim(&path).map(|lock| Some((path, lock?))).transpose()
        };
        let (path, lock) = (0..MOST_PLAYS).find_map(attempt).ok_or_else(|| {
            Error::Machine(format!(
                "{MOST_PLAYS} folders {DESKTOP_FOLDER_PREFIX}* of this test are taken"
            ))
        })??;
        let folder = Self { path, made_at: jiff::Timestamp::now(), _lock: lock };
        for (_, name) in PRIVATE {
            fs_err::create_dir(folder.join(name))?;
            fs_err::set_permissions(folder.join(name), Permissions::from_mode(0o1777))?;
        }
        let inner =
            [folder.home(), folder.work(), folder.temporary(), folder.runtime(), folder.kept()];
        for inner in [folder.seen_part()].into_iter().chain(inner) {
            fs_err::create_dir(&inner)?;
            fs_err::set_permissions(&inner, Permissions::from_mode(0o700))?;
        }
        Ok(folder)
    }

    /// Removes the folders of a test whose supervisor was killed, unless they are in use again.
    pub fn remove_abandoned(test: &str) {
        for path in (0..MOST_PLAYS).map(|number| nth_path(test, number)).filter(|it| it.exists()) {
            if let Ok(Some(_lock)) = try_claim(&path) {
                remove(&path);
            }
        }
    }

    pub fn made_at(&self) -> jiff::Timestamp {
        self.made_at
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// What holds the folders below.
    pub fn seen_part(&self) -> PathBuf {
        self.join(&SEEN_DESKTOP[1..])
    }

    pub fn home(&self) -> PathBuf {
        self.join(HOME_FOLDER)
    }

    pub fn work(&self) -> PathBuf {
        self.seen_part().join("work")
    }

    pub fn temporary(&self) -> PathBuf {
        self.seen_part().join("tmp")
    }

    /// What is put here is kept with the test's results.
    pub fn kept(&self) -> PathBuf {
        self.seen_part().join("out")
    }

    pub fn runtime(&self) -> PathBuf {
        self.seen_part().join("run")
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        leftovers::remove(&self.path);
        remove(&self.path);
    }
}

/// All have one length, since that moves a program's memory.
fn nth_path(test: &str, number: u64) -> PathBuf {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(test.as_bytes(), number);
    format!("{DESKTOP_FOLDER_PREFIX}{hash:016x}").into()
}

/// The folder's lock, unless it is in use or is not this user's.
fn try_claim(path: &Path) -> Result<Option<File>> {
    let is_new = match std::fs::DirBuilder::new().mode(MODE).create(path) {
        Ok(()) => true,
        Err(error) if error.kind() == ErrorKind::AlreadyExists => false,
        Err(error) => {
            return Err(Error::Machine(format!("cannot make {}: {error}", path.display())));
        }
    };
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let Ok(lock) = rustix::fs::open(path, flags, Mode::empty()).map(File::from) else {
        return Ok(None);
    };
    let is_locked = lock.try_lock().is_ok();
    let opened = lock.metadata()?;
    if !is_locked || !std::fs::symlink_metadata(path).is_ok_and(|now| now.ino() == opened.ino()) {
        return Ok(None);
    }
    if opened.uid() != rustix::process::geteuid().as_raw() {
        return Ok(None);
    }
    lock.set_permissions(Permissions::from_mode(MODE))?;
    if !is_new {
        leftovers::remove(path);
        for entry in fs_err::read_dir(path)? {
            remove(&entry?.path());
        }
    }
    Ok(Some(lock))
}

fn remove(path: &Path) {
    if std::fs::remove_dir_all(path).is_err() && std::fs::remove_file(path).is_err() {
        // The program left a folder read-only.
        _ = std::fs::set_permissions(path, Permissions::from_mode(0o700));
        std::fs::read_dir(path)
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|entry| remove(&entry.path()));
        _ = std::fs::remove_dir(path);
    }
}
