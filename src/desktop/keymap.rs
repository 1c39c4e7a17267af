//! Compiles the X server's keymap, and keeps it in the user's cache folder.

use super::{cache, executable};
use crate::base::error::{Error, Result};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};

/// A PC keyboard with no media keys, which leaves many keycodes spare, and with a key for each of
/// Motif's virtual keys.
fn source(layouts: &str) -> String {
    let groups = layouts.split(',').zip(1..).map(|(layout, group)| format!("+{layout}:{group}"));
    let extra = ["F13", "F14", "F15", "F16", "F17", "F18", "F19", "F20", "Clear", "Select", "Undo"];
    let keys =
        extra.iter().zip(13..).map(|(keysym, key)| format!("key <FK{key}> {{ [ {keysym} ] }};"));
    format!(
        "xkb_keymap {{ xkb_keycodes {{ include \"evdev+aliases(qwerty)\" }}; \
         xkb_types {{ include \"complete\" }}; xkb_compat {{ include \"complete\" }}; \
         xkb_symbols {{ include \"pc{}\" {} }}; }};",
        groups.collect::<String>(),
        keys.collect::<String>()
    )
}

/// The keymap of XKB layouts such as `us,ru`, as the server reads it.
pub fn compiled(layouts: &str) -> Result<Vec<u8>> {
    let (compiler, source) = (executable::require("xkbcomp", "x11-xkb-utils")?, source(layouts));
    // An upgrade of either package replaces files in these places.
    let versions = [compiler.as_path(), "/usr/share/X11/xkb/symbols".as_ref()]
        .map(|path| std::fs::metadata(path).map(|file| (file.ino(), file.ctime())).ok());
    let own = env!("CARGO_PKG_VERSION");
    let key =
        xxhash_rust::xxh3::xxh3_64(format!("checked by {own}{source}{versions:?}").as_bytes());
    let name = format!("keymap-{key:016x}.xkm");
    if let Some(Ok(keymap)) = cache::folder().map(|folder| std::fs::read(folder.join(&name))) {
        return Ok(keymap);
    }
    let mut command = Command::new(compiler);
    command.args(["-w", "0", "-xkm", "-", "-"]).current_dir("/");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().map(|mut input| input.write_all(source.as_bytes())).transpose()?;
    let output = child.wait_with_output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    // After an unknown layout xkbcomp still succeeds, with a keymap that has no symbols.
    if !output.status.success() || complaint.contains("Abandoning symbols") {
        let cause = complaint.lines().next().unwrap_or_default().trim_start_matches("Error:");
        return Err(Error::Input(format!(
            "`keyboard`: XKB has no layout `{layouts}`: {}\n\
             /usr/share/X11/xkb/rules/evdev.lst lists the layouts and their variants.",
            cause.trim()
        )));
    }
    cache::store(&name, || Some(output.stdout.clone()));
    Ok(output.stdout)
}
