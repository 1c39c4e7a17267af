//! Makes a recording whose plays agreed the baseline.

use super::Pending;
use super::pending::{cannot_write, discard, read_output};
use super::steady::as_committed;
use crate::base::error::{Error, Result};
use crate::results::Recording;
use crate::visual::{Album, Baseline, Manifest, Snapshot, Vis};
use std::path::Path;

/// Writes only the files whose content changes, and none if the shared baseline holds.
pub fn store_recording(folder: &Path, baseline: &Baseline) -> Result<Recording> {
    let pending = Pending::load(folder)?;
    if let Some(why) = pending.refusal {
        return Err(Error::Input(why));
    }
    let prt = read_output(folder)?;
    let manifest = Manifest::new(pending.rows.iter().filter_map(|row| row.new.clone()).collect());
    let compare = |snapshot: Snapshot| {
        let mut vis = snapshot.vis.and_then(Vis::open).ok();
        let same_vis = vis
            .as_mut()
            .is_some_and(|vis| vis.manifest.shows_the_same(&manifest) && vis.is_whole());
        (vis, same_vis, snapshot.prt.is_ok_and(|old| as_committed(&old) == prt))
    };
    let store = || {
        let shared = pending.shared.as_ref().map(|shared| compare(shared.read()));
        if let Some((_, true, true)) = shared {
            return Ok(Recording::Unchanged);
        }
        let is_new = shared.is_none() && !baseline.exists();
        let writer = baseline.lock()?;
        let (vis, same_vis, same_prt) = compare(writer.read());
        let mut album = Album { folder: Some(folder.into()), vis: vis.or_else(|| shared?.0) };
        let (manifest, prt) = ((!same_vis).then_some(&manifest), (!same_prt).then_some(&*prt));
        pending.write(&writer, manifest, &mut album, prt)?;
        Ok(match same_vis && same_prt {
            true => Recording::Unchanged,
            false if is_new => Recording::New,
            false => Recording::Changed,
        })
    };
    let recording = store().map_err(|cause| cannot_write(baseline, &cause))?;
    discard(folder)?;
    Ok(recording)
}
