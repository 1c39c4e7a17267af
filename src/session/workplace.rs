//! Fills a test's working folder and environment.

use crate::base::error::Result;
use crate::desktop::{Desktop, executable, files};
use crate::model::Chord;
use crate::probe::view::MIRROR_MARK;
use crate::results::DEFAULT_FOLDER;
use crate::script::{Command, Script};
use crate::suite::Test;
use fs_err::os::unix::fs::symlink;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use xkeysym::key;

/// A larger file beside an entry is linked, not copied.
const LARGEST_COPY: u64 = 4 << 20;

/// Returns the working folder.
pub fn prepare(
    desktop: &mut Desktop,
    test: &Test,
    script: &Script,
    takes_any_key: bool,
) -> Result<PathBuf> {
    let is_entry = !test.program.is_empty();
    let mut work = desktop.folder.work();
    if is_entry {
        // Always called so, since checkouts have any name.
        work.push("suite");
        work.extend(test.folder.strip_prefix(&test.root).unwrap_or(Path::new("")));
        fs_err::create_dir_all(&work)?;
    }
    // These come before any link that they could be written through.
    for fixture in &script.header.fixtures {
        files::copy(&fixture.source, &work.join(&fixture.destination))
            .map_err(|error| fixture.position.locate(error))?;
    }
    if let Some(instructions) = &test.instructions {
        let path = work.join(&instructions.opened_as);
        // One that lies outside the suite is read as it is.
        let parent = path.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok());
        if parent.is_some_and(|parent| parent.starts_with(desktop.folder.work())) {
            files::write(&path, instructions.preprocessed()?)?;
        }
    }
    if is_entry {
        let above = work.ancestors().skip(1).take_while(|copy| *copy != desktop.folder.work());
        mirror(&test.folder, &work, true)?;
        for (original, copy) in test.folder.ancestors().skip(1).zip(above) {
            mirror(original, copy, false)?;
        }
        desktop.guard_mirror();
    }
    let (variables, folder) = (&mut desktop.variables, &desktop.folder);
    variables.set("PWD", &work);
    variables.set("XQA_TEST", &test.name);
    variables.set("XQA_SOURCE", &test.folder);
    variables.set("XQA_DATA", &work);
    variables.set("XQA_SCRATCH", folder.temporary());
    variables.set("XQA_OUTPUT", folder.kept());
    if !takes_any_key && !can_compose(test, script) {
        // Qt complains of a table that is empty.
        let table = desktop.folder.runtime().join("Compose");
        fs_err::write(&table, "# No sequences.\n")?;
        variables.set("XCOMPOSEFILE", table);
    }
    test.env.iter().for_each(|(name, value)| variables.set(name, value));
    Ok(work)
}

/// Xlib takes 10 ms to read its compose table, which only dead keys and the compose key need.
fn can_compose(test: &Test, script: &Script) -> bool {
    const LAST_DEAD_KEY: u32 = 0xfe93;
    let composes =
        |chord: &Chord| matches!(chord.keysym, key::dead_grave..=LAST_DEAD_KEY | key::Multi_key);
    let presses_one = |command: &Command| matches!(command, Command::Key { chords, .. } if chords.iter().any(composes));
    test.settings.keyboard != "us" || script.commands().any(presses_one)
}

/// Lets a `RUN.custom` entry see a folder's files at their usual relative paths. Most are links,
/// which the probe replaces by copies before they are written through. Those beside the entry are
/// copied at once, for the sake of programs that it cannot enter.
fn mirror(original: &Path, copy: &Path, is_own: bool) -> Result<()> {
    for entry in std::fs::read_dir(original).into_iter().flatten().flatten() {
        let (source, target) = (entry.path(), copy.join(entry.file_name()));
        if belongs_to_xqa(&source) {
            continue;
        }
        if let Ok(there) = target.symlink_metadata() {
            there.is_dir().then(|| mirror(&source, &target, false)).transpose()?;
            continue;
        }
        let is_small_file =
            || source.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_COPY);
        let is_copied = is_own && is_small_file() && !executable::is_executable(&source);
        if !is_copied || files::copy(&source, &target).is_err() {
            symlink([MIRROR_MARK.as_ref(), source.as_os_str()].join(OsStr::new("")), target)?;
        }
    }
    Ok(())
}

/// Scripts, their instructions, baselines and results come and go, and a file dialog would show it.
fn belongs_to_xqa(path: &Path) -> bool {
    let name = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let ending = path.extension().and_then(OsStr::to_str).unwrap_or_default().to_ascii_lowercase();
    let has_script = || ["scr", "Scr"].iter().any(|ending| path.with_extension(ending).exists());
    [DEFAULT_FOLDER, "RUN", ".git"].contains(&name)
        || name.starts_with("RUN_")
        || name.starts_with("xqa-")
        || ["scr", "vis", "prt"].contains(&ending.as_str())
        || (ending == "dat" && has_script())
}
