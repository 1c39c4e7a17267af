//! Finds the scripts that have been recorded, but that a run would no longer play.

use super::{Root, Test, matrix};
use crate::base::source::shown;
use crate::script::Script;
use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Reason {
    NoLaunch,
    Included,
    /// The folder has an `xqa.toml`.
    OwnSuite(PathBuf),
}

/// OSF's recordings lie beside scripts that no list has played for decades.
fn is_recorded_by_xqa(vis: &Path) -> bool {
    let mut magic = [0; 2];
    std::fs::File::open(vis).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        // A zip, or a Git LFS pointer.
        && matches!(&magic, b"PK" | b"ve")
}

/// What stands for the script in a run, if it has a baseline that is not among those `in_use`.
pub fn test(root: &Root, path: &Path, reason: &Reason, in_use: &HashSet<&Path>) -> Option<Test> {
    let script = Script::load_header(path).unwrap_or_default();
    let test = root.script_test(path, &script).ok()?;
    let vis = test.shared_in_use().map_or(&test.vis, |(vis, _)| vis);
    let stem = path.file_stem()?.to_string_lossy();
    let has_rows = || {
        let is_used = |vis: &&Path| vis.to_string_lossy().contains(&format!("/{stem}@"));
        !matrix::recorded_rows(&test, &stem).is_empty() && !in_use.iter().any(is_used)
    };
    let is_recorded = is_recorded_by_xqa(vis) && !in_use.contains(&*test.vis) || has_rows();
    if !is_recorded || script.classic && test.folder.join("RUN.custom").exists() {
        return None;
    }
    let (why, remedy) = match reason {
        Reason::NoLaunch => ("its script has no `Launch` line".into(), "`xqa prune --remove`"),
        Reason::Included => ("another script includes it".into(), "`xqa prune --remove`"),
        Reason::OwnSuite(folder) => (
            format!("{} has an xqa.toml, so it is a suite of its own", shown(folder)),
            "move the baseline into that suite's `visuals`, or use --skip",
        ),
    };
    let dropped =
        format!("it is recorded, but is no longer played: {why}\nIf that is meant: {remedy}");
    Some(Test { dropped: Some(dropped), requires: Vec::new(), ..test })
}
