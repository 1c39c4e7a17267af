//! `xqa diff`: the report of how the baselines of two commits differ.

use crate::base::error::Result;
use crate::judge::{Baseline, Setup, compare_baselines};
use crate::report::{self, Reporter, git};
use crate::results::{Purpose, Status, TestResult};
use crate::suite::Root;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const PATTERNS: [&str; 3] = ["--", "*.vis", "*.prt"];

/// A commit, or else the working tree.
type Version<'a> = Option<&'a str>;

/// The paths from `folder` of the baselines that differ, each with the ending `vis`.
fn changed(folder: &Path, old: &str, new: Version) -> Result<BTreeSet<PathBuf>> {
    let mut words = vec!["diff", "--name-only", "-z", "--no-renames", "--relative", old];
    words.extend(new.into_iter().chain(PATTERNS));
    let mut listing = git::output(folder, &words)?;
    if new.is_none() {
        let untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
        listing.extend(git::output(folder, &[&untracked[..], &PATTERNS].concat())?);
    }
    let paths = listing.split(|&byte| byte == 0).filter(|path| !path.is_empty());
    Ok(paths.map(|path| Path::new(OsStr::from_bytes(path)).with_extension("vis")).collect())
}

/// A version's two files, as far as it has them. Those of a commit are written to `scratch`.
fn fetch(folder: &Path, vis: &Path, version: Version, scratch: &Path) -> Result<Baseline> {
    let fetch = |file: PathBuf| {
        let Some(commit) = version else { return Ok(folder.join(file)) };
        let copy = scratch.join(file.file_name().unwrap_or_default());
        let mut object = std::ffi::OsString::from(format!("{commit}:./"));
        object.push(file);
        if git::output(folder, &["cat-file".as_ref(), "-e".as_ref(), &*object]).is_ok() {
            // The filters turn a Git LFS pointer into its file.
            let bytes =
                git::output(folder, &["cat-file".as_ref(), "--filters".as_ref(), &*object])?;
            fs_err::write(&copy, bytes)?;
        }
        Result::<_>::Ok(copy)
    };
    Ok(Baseline { vis: fetch(vis.into())?, prt: fetch(vis.with_extension("prt"))? })
}

/// Gives an exit status.
pub fn diff(root: &Root, old: &str, new: Version, options: report::Options) -> Result<u8> {
    let title = format!("The baselines of {old} and of {}.", new.unwrap_or("the working tree"));
    let old = git::resolve(&root.folder, old)?;
    let new = new.map(|revision| git::resolve(&root.folder, revision)).transpose()?;
    let top = PathBuf::from(git::line(&root.folder, &["rev-parse", "--show-toplevel"])?);
    let visuals = root.settings.visuals.as_ref().and_then(|it| it.canonicalize().ok());
    let homes = Vec::from_iter(visuals.iter().chain([&root.folder]));
    let name_of = |vis: &Path| {
        let path = top.join(vis).with_extension("");
        homes
            .iter()
            .find_map(|home| Some(path.strip_prefix(home).ok()?.to_string_lossy().into_owned()))
    };
    let changed = changed(&top, &old, new.as_deref())?;
    let options = report::Options { purpose: Some(Purpose::TwoVersions), title, ..options };
    let mut reporter = Reporter::start(options.for_suite(root, 0))?;
    for (vis, name) in changed.iter().filter_map(|vis| Some((vis, name_of(vis)?))) {
        let scratch = [tempfile::tempdir()?, tempfile::tempdir()?];
        let was = fetch(&top, vis, Some(&old), scratch[0].path())?;
        let is = fetch(&top, vis, new.as_deref(), scratch[1].path())?;
        // Among other files, a `.prt` alone may be anything.
        let is_set_apart = visuals.as_ref().is_some_and(|it| top.join(vis).starts_with(it));
        if !is_set_apart && !was.vis.exists() && !is.vis.exists() {
            continue;
        }
        let mut result = TestResult::new(&name, vis.to_string_lossy(), Status::Passed);
        result.notes.extend((!was.exists()).then(|| "the baseline is new".into()));
        result.notes.extend((!is.exists()).then(|| "the baseline was removed".into()));
        let setup =
            Setup { baseline: was, folder: reporter.test_folder(&name), ..Setup::default() };
        match compare_baselines(setup, &is) {
            Ok(verdict) => result.absorb(verdict),
            Err(error) => result.fail(&error, None),
        }
        reporter.finished(result)?;
    }
    reporter.finish(false)
}
