//! What a play leaves for a later decision: all that is needed to make it the baseline.

use crate::base::error::{Blame, Error, Result};
use crate::base::source::shown;
use crate::results::replace_file;
use crate::visual::{
    Album, Baseline, Checkpoint, Digest, Environment, Manifest, Vis, Writer, parse_versioned,
};
use serde::{Deserialize, Serialize};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The output as it would be stored.
pub(super) const PENDING_OUTPUT_FILE: &str = "pending.prt";
/// The output of a recording's first play.
pub(super) const FIRST_OUTPUT_FILE: &str = "first.prt";
pub(super) const PENDING_FILE: &str = "pending.json";
pub(super) const PENDING_VERSION: u32 = 1;

/// A checkpoint of the baseline, of the play, or of both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub label: String,
    pub old: Option<Checkpoint>,
    pub new: Option<Checkpoint>,
    /// Whether it awaits a decision.
    pub differs: bool,
    /// Why the new picture may not become a baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub version: u32,
    pub timing: u32,
    /// Where the baseline was. Nothing is written there unless [`Self::was_made_in`] holds.
    pub baseline: Baseline,
    /// What the play was compared with, if its platform had no baseline of its own.
    #[serde(default)]
    pub shared: Option<Baseline>,
    /// Why the baseline may not be written.
    #[serde(default)]
    pub refusal: Option<String>,
    /// Stands for the very folder that this was written to, and not for a copy of it.
    pub origin: Option<Digest>,
    /// Stands for the baseline that the play was compared with.
    pub fingerprint: Digest,
    pub environment: Environment,
    pub rows: Vec<Row>,
    /// The `.vis` is missing or unusable, so there is something to accept even with no picture.
    pub vis_missing: bool,
    pub output_differs: bool,
    /// Of a recording's first play.
    pub pids: Vec<i32>,
    #[serde(default)]
    pub port: Option<u16>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Taking {
    Replace,
    /// The old picture stays, as another right answer.
    Also,
}

/// Which differences of a test to make its baseline.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// By their labels.
    pub pictures: std::collections::HashMap<String, Taking>,
    pub output: bool,
}

impl Pending {
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(PENDING_FILE);
        let mut album = Album { folder: Some(folder.into()), vis: None };
        let pending =
            album.read(PENDING_FILE).and_then(|json| parse_versioned(&json, PENDING_VERSION));
        pending.blame(Error::Input, path.display())
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        replace_file(&folder.join(PENDING_FILE), folder, |out| {
            Ok(serde_json::to_writer(out, self)?)
        })
    }

    /// Whether a run on this machine wrote this in `folder`. Whoever makes a results folder
    /// elsewhere cannot foresee the inode and the instant that unpacking will give it.
    pub fn was_made_in(&self, folder: &Path) -> bool {
        self.origin.is_some() && self.origin == origin(folder)
    }

    /// Lets a copy that this machine has made count as made in its folder, if the original does.
    pub fn vouch_for_copy(original: &Path, copy: &Path) -> Result<()> {
        match Self::load(original) {
            Ok(pending) if pending.was_made_in(original) => {
                Self { origin: origin(copy), ..pending }.save(copy)
            }
            _ => Ok(()),
        }
    }

    pub fn open_labels(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(|row| row.differs).map(|row| row.label.as_str())
    }

    pub fn is_settled(&self) -> bool {
        !self.vis_missing && !self.output_differs && self.open_labels().next().is_none()
    }

    pub fn everything(&self, taking: Taking) -> Choice {
        let pictures = self.open_labels().map(|label| (label.into(), taking)).collect();
        Choice { pictures, output: self.output_differs }
    }

    /// Makes the chosen differences part of the baseline. The others stay pending. With `shared`,
    /// the baseline starts as a copy of that.
    pub fn accept(
        &mut self,
        folder: &Path,
        baseline: &Baseline,
        shared: Option<&Baseline>,
        choice: &Choice,
    ) -> Result<()> {
        let chosen = self.rows.iter().filter(|row| choice.pictures.contains_key(&row.label));
        if let Some(why) =
            chosen.filter_map(|row| row.refusal.clone()).chain(self.refusal.clone()).next()
        {
            return Err(Error::Failed(why));
        }
        let refuse_if_changed = |snapshot: crate::visual::Snapshot| {
            if snapshot.fingerprint() == self.fingerprint {
                return Ok(snapshot);
            }
            Err(Error::Failed(format!(
                "the baseline {} or its .prt has changed since that run; run the test again",
                shown(&baseline.vis)
            )))
        };
        // Once before locking too, which makes the folder.
        let shared = shared.filter(|_| !baseline.exists());
        refuse_if_changed(shared.unwrap_or(baseline).read())?;
        let copied = shared.map(Baseline::read);
        let writer = baseline.lock().map_err(|cause| cannot_write(baseline, &cause))?;
        let snapshot = refuse_if_changed(
            copied.filter(|_| !baseline.exists()).unwrap_or_else(|| writer.read()),
        )?;
        let mut album =
            Album { folder: Some(folder.into()), vis: snapshot.vis.and_then(Vis::open).ok() };

        let mut vis_changes = self.vis_missing || shared.is_some();
        for row in self.rows.iter_mut().filter(|row| row.differs) {
            let Some(&taking) = choice.pictures.get(&row.label) else { continue };
            let mut taken = row.new.clone();
            if let Some(taken) = &mut taken {
                let shot = taken.pictures.first().ok_or(io::Error::other("a picture is missing"));
                shot.and_then(|shot| album.picture(shot)).blame(Error::Input, folder.display())?;
                if let (Taking::Also, Some(old)) = (taking, &row.old) {
                    taken.concealed &= old.concealed;
                    taken.pictures.splice(0..0, old.pictures.iter().copied());
                }
            }
            (row.old, row.differs, vis_changes) = (taken, false, true);
        }
        // A first baseline is always both files.
        let takes_output = self.output_differs && (choice.output || snapshot.prt.is_err());
        let prt = takes_output.then(|| read_output(folder)).transpose()?;
        let prt = prt.or(snapshot.prt.ok().filter(|_| shared.is_some()));
        let checkpoints = self.rows.iter().filter_map(|row| row.old.clone()).collect();
        let manifest = Manifest { timing: self.timing, ..Manifest::new(checkpoints) };
        self.write(&writer, vis_changes.then_some(&manifest), &mut album, prt.as_deref())
            .map_err(|cause| cannot_write(baseline, &cause))?;

        self.vis_missing = false;
        self.output_differs &= !takes_output;
        self.fingerprint = writer.read().fingerprint();
        // A downloaded results folder may be read-only. Without this note, accepting more from
        // it is refused, which is safe.
        self.save(folder).ok();
        Ok(())
    }

    pub(super) fn write(
        &self,
        writer: &Writer,
        manifest: Option<&Manifest>,
        album: &mut Album,
        prt: Option<&[u8]>,
    ) -> io::Result<()> {
        let vis = manifest.map(|manifest| {
            |out: &mut _| Vis::write(out, manifest, &self.environment, |entry| album.read(entry))
        });
        writer.replace(vis, prt)
    }
}

pub(super) fn origin(folder: &Path) -> Option<Digest> {
    let (path, found) = (folder.canonicalize().ok()?, folder.metadata().ok()?);
    let made = found.created().ok()?;
    Some(Digest(crate::visual::align::key((path, found.dev(), found.ino(), made))))
}

pub(super) fn read_output(folder: &Path) -> Result<Vec<u8>> {
    let path = folder.join(PENDING_OUTPUT_FILE);
    if !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        return Err(Error::Input(format!("{} is missing, or is no plain file", path.display())));
    }
    Ok(fs_err::read(path)?)
}

pub(super) fn cannot_write(baseline: &Baseline, cause: &io::Error) -> Error {
    let kind =
        if cause.kind() == io::ErrorKind::ResourceBusy { Error::Input } else { Error::Machine };
    kind(format!("cannot write the baseline {}: {cause}", shown(&baseline.vis)))
}

/// Removes what only a failure or a decision would have needed.
pub(super) fn discard(folder: &Path) -> io::Result<()> {
    for entry in fs_err::read_dir(folder)? {
        let entry = entry?;
        match entry.file_name().to_str() {
            Some("pictures" | "trees") => fs_err::remove_dir_all(entry.path())?,
            Some(PENDING_FILE | PENDING_OUTPUT_FILE | FIRST_OUTPUT_FILE) => {
                fs_err::remove_file(entry.path())?
            }
            _ => {}
        }
    }
    Ok(())
}
