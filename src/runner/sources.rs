//! Tells whether a test's scripts are still those that were played.

use crate::base::source::Source;
use crate::script::Script;
use crate::suite::Test;
use crate::visual::Digest;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

/// The way from `folder` to `target`, both of which are real paths.
pub fn relative(folder: &Path, target: &Path) -> PathBuf {
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let ups = folder.components().skip(shared).map(|_| Component::ParentDir);
    ups.chain(target.components().skip(shared)).collect()
}

/// Line ends do not count, since they may be a checkout's.
fn digest(path: &Path) -> Option<Digest> {
    Some(Digest::of(path.is_file().then(|| Source::read(path))?.ok()?.text.as_bytes()))
}

/// The test's script and those that it includes, by their paths from the suite's root.
pub fn of(test: &Test, script: &Script) -> BTreeMap<String, Digest> {
    let named = |path: &PathBuf| Some((relative(&test.root, path).to_str()?.into(), digest(path)?));
    [&test.script].into_iter().chain(&script.includes).filter_map(named).collect()
}

pub fn first_changed<'a>(sources: &'a BTreeMap<String, Digest>, root: &Path) -> Option<&'a String> {
    sources.iter().find(|(path, was)| digest(&root.join(path)) != Some(**was)).map(|(path, _)| path)
}
