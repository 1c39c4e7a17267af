//! Fills a test's working folder and environment.

use crate::base::error::Result;
use crate::desktop::{Desktop, executable, files};
use crate::model::Chord;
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
    let work = if test.program.is_empty() {
        desktop.folder.work()
    } else {
        mirror(test, &desktop.folder.work())?
    };
    for fixture in &script.header.fixtures {
        files::copy(&fixture.source, &work.join(&fixture.destination))
            .map_err(|error| fixture.position.locate(error))?;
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
        let table = desktop.folder.join("Compose");
        fs_err::write(&table, "# No sequences.\n")?;
        variables.set("XCOMPOSEFILE", table);
    }
    test.env.iter().for_each(|(name, value)| variables.set(name, value));
    if let Some(instructions) = &test.instructions {
        let path = work.join(&instructions.opened_as);
        // One that a link leads out of the desktop is the suite's own file, and is read as it is.
        let parent = path.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok());
        if parent.is_some_and(|parent| parent.starts_with(folder.path())) {
            files::write(&path, instructions.preprocessed()?)?;
        }
    }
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

/// Lets a `RUN.custom` entry see its folder's and the neighbouring folders' files at their usual
/// relative paths. The suite's root is always called `suite`, since checkouts have any name.
fn mirror(test: &Test, work: &Path) -> Result<PathBuf> {
    let below_root = test.folder.strip_prefix(&test.root).unwrap_or(Path::new(""));
    let own = work.join("suite").join(below_root);
    let own: PathBuf = own.components().collect();
    fs_err::create_dir_all(&own)?;
    let levels =
        test.folder.ancestors().zip(own.ancestors()).take_while(|(_, copy)| copy.starts_with(work));
    for (original, copy) in levels {
        for entry in std::fs::read_dir(original).into_iter().flatten().flatten() {
            let (source, target) = (entry.path(), copy.join(entry.file_name()));
            if belongs_to_xqa(&source) || target.exists() {
                continue;
            }
            let is_small_file =
                source.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_COPY);
            // A copy keeps the program from changing the suite.
            if copy != own
                || !is_small_file
                || executable::is_executable(&source)
                || files::copy(&source, &target).is_err()
            {
                symlink(source, target)?;
            }
        }
    }
    Ok(own)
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
