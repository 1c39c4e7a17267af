//! Where the old side's build and recordings are kept for the next run.

use crate::base::claim::{lock_file, open_lock_file};
use crate::base::error::{Blame, Error, Result};
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// How many old sides are kept.
const MAX_SHELVES: usize = 8;
const LOCK: &str = "lock";
/// These change whenever a package does.
const PACKAGE_LISTS: [&str; 4] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/usr/lib/sysimage/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local",
];

/// A name for a value that may hold secrets.
pub fn key(value: &impl serde::Serialize) -> Result<String> {
    let json = serde_json::to_vec(value).blame(Error::Input, "a path is not UTF-8")?;
    Ok(blake3::hash(&json).to_hex()[..24].into())
}

/// Changes when the file does, or anything below the folder.
pub fn stamp(path: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    let found = entries.filter_map(|it| Some((it.depth(), it.path().metadata().ok()?)));
    found.fold(0, |so_far, (depth, it)| {
        crate::visual::align::key((so_far, depth, it.len(), it.mtime(), it.mtime_nsec()))
    })
}

pub fn installed_packages() -> [u64; 4] {
    PACKAGE_LISTS.map(|list| stamp(Path::new(list)))
}

pub fn top() -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
    let cache = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let cache =
        cache.ok_or(Error::Machine("there is no folder to cache in; set XDG_CACHE_HOME".into()))?;
    fs_err::create_dir_all(cache.join("xqa/against"))?;
    Ok(fs_err::canonicalize(cache.join("xqa/against"))?)
}

/// The folder of one old side, which one run has at a time.
#[derive(Debug)]
pub struct Shelf {
    pub folder: PathBuf,
    _lock: File,
}

impl Shelf {
    pub fn take(key: &str) -> Result<Self> {
        let (top, folder) = (top()?, top()?.join(key));
        fs_err::create_dir_all(&folder)?;
        let lock = lock_file(&folder.join(LOCK)).blame(Error::Machine, folder.display())?;
        lock.set_modified(std::time::SystemTime::now())?;
        let locks = fs_err::read_dir(top)?.flatten().map(|shelf| shelf.path().join(LOCK));
        let mut locks: Vec<_> =
            locks.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it))).collect();
        locks.sort();
        for (_, oldest) in locks.iter().rev().skip(MAX_SHELVES) {
            let unused = open_lock_file(oldest).ok().filter(|it| it.try_lock().is_ok());
            if let (Some(_held), Some(shelf)) = (unused, oldest.parent()) {
                std::fs::remove_dir_all(shelf).ok();
            }
        }
        Ok(Self { folder, _lock: lock })
    }
}
