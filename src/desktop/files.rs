//! Puts files into a desktop's folders: the home, and copies from the suite.

use super::folder::Folder;
use crate::base::error::{Blame, Error, Result};
use crate::base::source::shown;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../qauser/", $name)))),*] };
}

const DEFAULT_HOME: &[(&str, &str)] = embedded![
    ".Xdefaults",
    ".mwmrc",
    ".motifbind",
    ".profile",
    ".bashrc",
    ".config/fontconfig/fonts.conf",
    ".config/gtk-3.0/settings.ini",
    ".config/gtk-4.0/settings.ini",
    ".config/kdeglobals"
];

/// The default home, with the files of the suite's own laid over it.
pub fn make_home(folder: &Folder, own: Option<&Path>) -> Result<()> {
    for (name, text) in DEFAULT_HOME {
        write(&folder.home().join(name), text)?;
    }
    match own {
        Some(own) if own.is_dir() => copy(own, &folder.home()),
        Some(own) => Err(Error::Input(format!("`home`: there is no folder {}", shown(own)))),
        None => Ok(()),
    }
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map(fs_err::create_dir_all).transpose()?;
    // Never through a link, which may lead back into the suite.
    _ = std::fs::remove_file(path);
    Ok(fs_err::write(path, bytes)?)
}

/// Copies a file or a folder. A checkout's modes vary with its umask, so only "executable" is kept.
pub fn copy(source: &Path, destination: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(source).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
            Error::Input(format!("cannot copy {}: {cause}", shown(error.path().unwrap_or(source))))
        })?;
        let inner = entry.path().strip_prefix(source).ok().filter(|_| entry.depth() > 0);
        let target = inner.map_or(destination.to_owned(), |inner| destination.join(inner));
        if entry.file_type().is_dir() {
            fs_err::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            let mut original =
                fs_err::File::open(entry.path()).blame(Error::Input, "cannot copy")?;
            write(&target, [])?;
            std::io::copy(original.file_mut(), &mut std::fs::File::create(&target)?)?;
            if original.metadata()?.permissions().mode() & 0o100 != 0 {
                fs_err::set_permissions(target, Permissions::from_mode(0o755))?;
            }
        }
    }
    Ok(())
}
