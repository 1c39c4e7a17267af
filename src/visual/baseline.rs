//! A test's `.vis` and `.prt`, which change together or not at all.
//!
//! No system call renames two files. So a writer drafts the `.vis`, then drafts the `.prt`, then
//! renames them in that order, and the first rename decides. A `.prt` draft with no `.vis` draft
//! is therefore the true `.prt`: readers use it, and the next writer puts it in place. A lock on
//! the folder keeps readers and other writers out meanwhile.

use super::Digest;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    pub vis: PathBuf,
    pub prt: PathBuf,
}

/// Both files as they were at one instant.
pub struct Snapshot {
    pub vis: io::Result<File>,
    pub prt: io::Result<Vec<u8>>,
}

impl Snapshot {
    /// Changes when either file does.
    pub fn fingerprint(&self) -> Digest {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        if let Ok(vis) = &self.vis {
            let (mut block, mut offset) = (vec![0; 1 << 16], 0);
            while let Ok(length @ 1..) = vis.read_at(&mut block, offset) {
                hasher.update(&block[..length]);
                offset += length as u64;
            }
        }
        let digest = Digest(hasher.digest());
        self.prt.as_ref().map_or(digest, |prt| digest.then(prt))
    }

    pub fn try_clone_vis(&self) -> io::Result<File> {
        match &self.vis {
            Ok(file) => file.try_clone(),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether git has left a pointer in the place of a file that Git LFS keeps.
pub fn is_lfs_pointer(path: &Path) -> bool {
    let mut start = [0; 23];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"version https://git-lfs"
}

impl Baseline {
    /// Whether either file does.
    pub fn exists(&self) -> bool {
        self.vis.exists() || self.prt.exists()
    }

    /// The drafts are named after both files, since several tests may share one `.vis`.
    fn drafts(&self) -> Self {
        let names = [&self.vis, &self.prt].map(|path| path.file_name().unwrap_or_default());
        let digest = Digest::of(names[0].as_bytes()).then(names[1].as_bytes());
        Self {
            vis: self.vis.with_file_name(format!(".xqa-{digest}.vis.draft")),
            prt: self.prt.with_file_name(format!(".xqa-{digest}.prt.draft")),
        }
    }

    fn has_decided_draft(&self) -> bool {
        let drafts = self.drafts();
        drafts.prt.exists() && !drafts.vis.exists()
    }

    fn read_unlocked(&self) -> Snapshot {
        let prt = if self.has_decided_draft() { self.drafts().prt } else { self.prt.clone() };
        let read = |mut file: File| {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map(|_| bytes)
        };
        Snapshot { vis: File::open(&self.vis), prt: File::open(prt).and_then(read) }
    }

    /// Changes nothing on disk.
    pub fn read(&self) -> Snapshot {
        // A folder that cannot be opened has no writer to wait for.
        let _lock = File::open(folder_of(&self.vis)).inspect(|folder| drop(folder.lock_shared()));
        self.read_unlocked()
    }

    /// Waits for the sole right to change the files, and settles what a killed writer left.
    pub fn lock(&self) -> io::Result<Writer<'_>> {
        if let Some(pointer) = [&self.vis, &self.prt].into_iter().find(|it| is_lfs_pointer(it)) {
            let why = format!(
                "{} is a Git LFS pointer; fetch it with `git lfs pull`",
                crate::base::source::shown(pointer)
            );
            return Err(io::Error::new(io::ErrorKind::ResourceBusy, why));
        }
        fs_err::create_dir_all(folder_of(&self.vis))?;
        fs_err::create_dir_all(folder_of(&self.prt))?;
        let folder = fs_err::File::open(folder_of(&self.vis))?;
        folder.file().lock()?;
        let drafts = self.drafts();
        let turn = crate::base::claim::lock_file(&drafts.vis.with_extension("lock"))?;
        let writer = Writer { baseline: self, drafts, folder, _turn: turn };
        writer.settle()?;
        Ok(writer)
    }
}

pub struct Writer<'a> {
    baseline: &'a Baseline,
    drafts: Baseline,
    folder: fs_err::File,
    /// Keeps out the writers of other hosts, which on NFS do not see the lock on the folder.
    _turn: File,
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        std::fs::remove_file(self.drafts.vis.with_extension("lock")).ok();
    }
}

type Output = BufWriter<fs_err::File>;

impl Writer<'_> {
    pub fn read(&self) -> Snapshot {
        self.baseline.read_unlocked()
    }

    fn settle(&self) -> io::Result<()> {
        if self.baseline.has_decided_draft() {
            return fs_err::rename(&self.drafts.prt, &self.baseline.prt);
        }
        // In this order, or the `.prt` draft would be left looking decided.
        for draft in [&self.drafts.prt, &self.drafts.vis] {
            if draft.symlink_metadata().is_ok() {
                fs_err::remove_file(draft)?;
            }
        }
        Ok(())
    }

    /// Replaces the files that are given.
    pub fn replace(
        &self,
        vis: Option<impl FnOnce(&mut Output) -> io::Result<()>>,
        prt: Option<&[u8]>,
    ) -> io::Result<()> {
        if vis.is_none() && prt.is_none() {
            return Ok(());
        }
        let decided = self.draft_and_decide(vis, prt);
        decided.and(self.settle())?;
        self.folder.sync_all()
    }

    fn draft_and_decide(
        &self,
        vis: Option<impl FnOnce(&mut Output) -> io::Result<()>>,
        prt: Option<&[u8]>,
    ) -> io::Result<()> {
        // With no new `.vis`, an empty draft still marks the `.prt` draft as undecided.
        let has_vis = vis.is_some();
        draft(&self.drafts.vis, |out| vis.map_or(Ok(()), |write| write(out)))?;
        if let Some(prt) = prt {
            draft(&self.drafts.prt, |out| out.write_all(prt))?;
        }
        if has_vis {
            fs_err::rename(&self.drafts.vis, &self.baseline.vis)
        } else {
            fs_err::rename(&self.drafts.prt, &self.baseline.prt)
        }
    }
}

fn draft(path: &Path, write: impl FnOnce(&mut Output) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(fs_err::File::create_new(path)?);
    write(&mut out)?;
    out.into_inner()?.sync_all()
}
