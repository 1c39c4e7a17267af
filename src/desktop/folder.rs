//! The folder that holds a desktop's home, working and temporary folders.
//!
//! Programs show these paths, so they come from the test's name alone. The folder is its own lock:
//! two plays of one name take turns.

use crate::base::DESKTOP_FOLDER_PREFIX;
use crate::base::error::{Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::probe::HOME_FOLDER;
use rustix::fs::{Mode, OFlags};
use std::fs::{File, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Others may open it, to wait for its lock, but reach nothing in it.
const MODE: u32 = 0o744;
/// How long another user's folder may stand unlocked before it counts as abandoned or planted.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Folder {
    path: PathBuf,
    made_at: jiff::Timestamp,
    _lock: File,
}

impl Folder {
    pub fn path_for(test: &str) -> PathBuf {
        format!("{DESKTOP_FOLDER_PREFIX}{:016x}", xxhash_rust::xxh3::xxh3_64(test.as_bytes()))
            .into()
    }

    pub fn claim(test: &str) -> Result<Self> {
        let path = Self::path_for(test);
        let mut last_in_use = Instant::now();
        let lock = loop {
            match try_claim(&path)? {
                Attempt::Won(lock) => break lock,
                Attempt::InUse => last_in_use = Instant::now(),
                Attempt::Foreign if last_in_use.elapsed() < PATIENCE => {}
                Attempt::Foreign => {
                    return Err(Error::Machine(format!(
                        "{} is needed for this test, but is not a folder of yours; have its owner remove it",
                        path.display()
                    )));
                }
            }
            if is_interrupted() {
                return Err(Error::Interrupted);
            }
            std::thread::sleep(Duration::from_millis(5));
        };
        let folder = Self { path, made_at: jiff::Timestamp::now(), _lock: lock };
        for inner in
            [folder.home(), folder.work(), folder.temporary(), folder.runtime(), folder.kept()]
        {
            fs_err::create_dir(&inner)?;
            fs_err::set_permissions(&inner, Permissions::from_mode(0o700))?;
        }
        Ok(folder)
    }

    /// Removes the folder of a test whose supervisor was killed, unless it is in use again.
    pub fn remove_abandoned(test: &str) {
        let path = Self::path_for(test);
        if let Ok(Attempt::Won(_lock)) = try_claim(&path) {
            remove(&path);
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

    pub fn home(&self) -> PathBuf {
        self.join(HOME_FOLDER)
    }

    pub fn work(&self) -> PathBuf {
        self.join("work")
    }

    pub fn temporary(&self) -> PathBuf {
        self.join("tmp")
    }

    /// What is put here is kept with the test's results.
    pub fn kept(&self) -> PathBuf {
        self.join("out")
    }

    pub fn runtime(&self) -> PathBuf {
        self.join("run")
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

enum Attempt {
    Won(File),
    InUse,
    Foreign,
}

fn try_claim(path: &Path) -> Result<Attempt> {
    let is_new = match std::fs::DirBuilder::new().mode(MODE).create(path) {
        Ok(()) => true,
        Err(error) if error.kind() == ErrorKind::AlreadyExists => false,
        Err(error) => {
            return Err(Error::Machine(format!("cannot make {}: {error}", path.display())));
        }
    };
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let Ok(lock) = rustix::fs::open(path, flags, Mode::empty()).map(File::from) else {
        return Ok(Attempt::Foreign);
    };
    let is_locked = lock.try_lock().is_ok();
    let opened = lock.metadata()?;
    if !is_locked || !std::fs::symlink_metadata(path).is_ok_and(|now| now.ino() == opened.ino()) {
        return Ok(Attempt::InUse);
    }
    if opened.uid() != rustix::process::geteuid().as_raw() {
        return Ok(Attempt::Foreign);
    }
    lock.set_permissions(Permissions::from_mode(MODE))?;
    if !is_new {
        for entry in fs_err::read_dir(path)? {
            remove(&entry?.path());
        }
    }
    Ok(Attempt::Won(lock))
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
