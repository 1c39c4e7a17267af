//! Stands in for the machine's web browser and mail program: the address goes into the test's output.

use super::{Folder, Variables, files};
use crate::base::error::Result;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

/// The names by which programs ask for whatever the machine prefers.
const NAMES: [&str; 6] = [
    "xdg-open",
    "xdg-email",
    "sensible-browser",
    "x-www-browser",
    "gnome-www-browser",
    "www-browser",
];
const SCRIPT: &str = "#!/bin/sh\nprintf 'xqa: asked to open %s\\n' \"$*\" >&2\n";
const KINDS: [&str; 5] = [
    "text/html",
    "x-scheme-handler/http",
    "x-scheme-handler/https",
    "x-scheme-handler/ftp",
    "x-scheme-handler/mailto",
];

/// The suite's own home is laid over these files afterwards, and so can name a real browser.
pub fn install(folder: &Folder, variables: &mut Variables) -> Result<()> {
    let programs = folder.runtime().join("bin");
    let script = programs.join(NAMES[0]);
    files::write(&script, SCRIPT)?;
    fs_err::set_permissions(&script, Permissions::from_mode(0o755))?;
    NAMES[1..].iter().try_for_each(|name| fs_err::hard_link(&script, programs.join(name)))?;
    let usual = variables.get("PATH").unwrap_or("/usr/bin:/bin".as_ref());
    variables.set("PATH", [programs.as_os_str(), usual].join(":".as_ref() as &std::ffi::OsStr));
    variables.set_default("BROWSER", NAMES[0]);

    let entry =
        "[Desktop Entry]\nType=Application\nName=Browser\nNoDisplay=true\nExec=xdg-open %u\n";
    files::write(&folder.home().join(".local/share/applications/xqa-open.desktop"), entry)?;
    let defaults = KINDS.map(|kind| format!("{kind}=xqa-open.desktop\n")).concat();
    files::write(
        &folder.home().join(".config/mimeapps.list"),
        format!("[Default Applications]\n{defaults}"),
    )
}
