//! The results folder. It names no path outside itself, so it can be moved, and one that comes
//! from someone else is not trusted to keep to that.

use super::open::OPEN_FILE;
use super::{Open, RESULTS_VERSION, Results};
use crate::base::claim::{lock_file, open_lock_file};
use crate::base::error::{Blame, Error, Result};
use crate::visual::{Digest, parse_versioned};
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub const DEFAULT_FOLDER: &str = "xqa-results";

/// Marks a folder as xqa's to clean. It is no dot file, since CI artefacts drop those.
const MARKER: &str = "CACHEDIR.TAG";
const MARKER_TEXT: &str =
    "Signature: 8a477f597d28d172789f06886806bc55\n# xqa keeps results here and cleans it.\n";
const RUNS: &str = "runs";
pub const SUMMARY_FILE: &str = "summary.md";
const REPORTS: [&str; 4] = ["results.json", "junit.xml", "index.html", SUMMARY_FILE];
/// Stands for its folder.
const LOCK: &str = ".lock";

/// A file name for any text. Different texts get different names.
pub fn safe_name(text: &str) -> String {
    let safe = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let name: String = text.chars().take(50).map(|c| if safe(c) { c } else { '_' }).collect();
    let name = name.trim_start_matches(['.', '-']);
    if name == text && !name.is_empty() {
        return name.into();
    }
    format!("{name}~{:012x}", Digest::of(text.as_bytes()).0 >> 16)
}

/// Writes a file whole or not at all, and never through a link. The draft is made in `scratch`.
pub fn replace_file(
    path: &Path,
    scratch: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let replace = || {
        let readable = std::fs::Permissions::from_mode(0o666);
        let mut out =
            BufWriter::new(tempfile::Builder::new().permissions(readable).tempfile_in(scratch)?);
        write(&mut out)?;
        out.into_inner()?.persist(path)?;
        io::Result::Ok(())
    };
    replace().blame(Error::Machine, format_args!("cannot write {}", path.display()))
}

pub struct ResultsFolder(pub PathBuf);

/// One run's own part of the results folder, which no other run cleans while this lives.
pub struct RunFolder {
    pub id: String,
    pub path: PathBuf,
    _lock: File,
}

impl RunFolder {
    /// A test's folder, relative to the results folder.
    pub fn test_folder(&self, test: &str) -> String {
        format!("{RUNS}/{}/{}", self.id, safe_name(test))
    }
}

impl ResultsFolder {
    /// Clears away the runs that have ended, and makes room for a new one.
    pub fn begin_run(&self, started: jiff::Timestamp) -> Result<RunFolder> {
        fs_err::create_dir_all(&self.0)?;
        self.claim()?;
        let _turn = self.take_turn()?;
        let runs = self.0.join(RUNS);
        if runs.is_symlink() {
            fs_err::remove_file(&runs)?;
        }
        fs_err::create_dir_all(&runs)?;
        self.change_open(|_| Ok(()))?;
        for report in REPORTS.map(|name| self.0.join(name)) {
            if report.symlink_metadata().is_ok() {
                fs_err::remove_file(report)?;
            }
        }
        let unique = Digest::of(&started.as_nanosecond().to_le_bytes())
            .then(&std::process::id().to_le_bytes());
        let id = format!("{}-{:06x}", started.strftime("%Y%m%d-%H%M%S"), unique.0 >> 40);
        let path = std::path::absolute(runs.join(&id))?;
        fs_err::create_dir(&path)?;
        let lock = lock_file(&path.join(LOCK))?;
        Ok(RunFolder { id, path, _lock: lock })
    }

    fn take_turn(&self) -> Result<File> {
        let turn = lock_file(&self.0.join(LOCK));
        turn.blame(Error::Machine, format_args!("cannot lock {}", self.0.display()))
    }

    /// Lets a run that ends bring the open failures up to date.
    pub fn end_run(&self, change: impl FnOnce(&mut Open) -> Result<()>) -> Result<()> {
        let _turn = self.take_turn()?;
        self.change_open(change)
    }

    /// Spares the tests' folders that are `wanted`.
    pub(super) fn clear_ended_runs(&self, wanted: &HashSet<&str>) -> Result<()> {
        for run in fs_err::read_dir(self.0.join(RUNS))? {
            let run = run?;
            if !run.file_type()?.is_dir()
                || open_lock_file(&run.path().join(LOCK))?.try_lock().is_err()
            {
                continue;
            }
            let mut is_wanted = false;
            for entry in fs_err::read_dir(run.path())? {
                let entry = entry?;
                let path = Path::new(RUNS).join(run.file_name()).join(entry.file_name());
                if wanted.contains(&*path.to_string_lossy()) {
                    is_wanted = true;
                } else if entry.file_type()?.is_dir() {
                    fs_err::remove_dir_all(entry.path())?;
                }
            }
            if !is_wanted {
                fs_err::remove_dir_all(run.path())?;
            }
        }
        Ok(())
    }

    /// Whether a run has used this folder.
    pub fn is_in_use(&self) -> bool {
        self.0.join(MARKER).exists() && self.0.join(RUNS).exists()
    }

    /// Marks the folder as xqa's, unless cleaning it would remove someone else's files.
    fn claim(&self) -> Result<()> {
        let exists = |name: &&str| self.0.join(name).symlink_metadata().is_ok();
        let marker = self.0.join(MARKER);
        // In this order: another run makes the marker before any of these.
        let found = REPORTS.into_iter().chain([RUNS, OPEN_FILE, MARKER]).find(exists);
        let text = std::fs::read_to_string(&marker).ok();
        if text.as_deref() == Some(MARKER_TEXT) {
            return Ok(());
        }
        // A kill or a full disk may have cut the marker short.
        let is_ours =
            self.0.ends_with(DEFAULT_FOLDER) || text.is_some_and(|it| MARKER_TEXT.starts_with(&it));
        if let Some(name) = found.filter(|_| !is_ours) {
            return Err(Error::Input(format!(
                "{} is not a results folder of xqa's, and a run would replace its {name}; \
                 choose another folder",
                self.0.display()
            )));
        }
        if fs_err::read_dir(&self.0)?.next().is_none() {
            fs_err::write(self.0.join(".gitignore"), "*\n")?;
        }
        replace_file(&marker, &self.0, |out| out.write_all(MARKER_TEXT.as_bytes()))
    }

    pub fn load(&self) -> Result<Results> {
        Self::load_file(&self.0.join(REPORTS[0]))
    }

    pub fn load_file(path: &Path) -> Result<Results> {
        let json = fs_err::read(path).blame(Error::Input, "there are no results of a run")?;
        parse_versioned(&json, RESULTS_VERSION).blame(Error::Input, path.display())
    }

    /// Finds a file or folder that the results name, and refuses one that lies outside.
    pub fn resolve(&self, relative: &str) -> Result<PathBuf> {
        let find =
            |path: &Path| fs_err::canonicalize(path).blame(Error::Input, "results are missing");
        let (root, path) = (find(&self.0)?, find(&self.0.join(relative))?);
        if !path.starts_with(root) {
            let folder = self.0.display();
            return Err(Error::Input(format!(
                "{relative} lies outside the results folder {folder}"
            )));
        }
        Ok(path)
    }
}
