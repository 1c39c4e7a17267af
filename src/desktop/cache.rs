//! The user's cache folder. It holds only what is derived from the machine's own files, under names
//! that change with those. Without it a test only starts later.

use std::io::Write;
use std::path::PathBuf;

pub fn folder() -> Option<PathBuf> {
    let named =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(named.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("xqa"))
}

/// Stores an entry whole or not at all. `make` is called only if the folder can be written to.
pub fn store(name: &str, make: impl FnOnce() -> Option<Vec<u8>>) -> Option<()> {
    let folder = folder()?;
    std::fs::create_dir_all(&folder).ok()?;
    let mut file = tempfile::NamedTempFile::new_in(&folder).ok()?;
    file.write_all(&make()?).ok()?;
    file.as_file().sync_all().ok()?;
    file.persist(folder.join(name)).ok().map(drop)
}
