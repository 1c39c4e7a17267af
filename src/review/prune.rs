//! Finds the baselines that no test uses.
//!
//! A baseline does not say whose it is. So only a folder that this suite and platform would
//! record into, and that lies inside the suite, is taken to be theirs, and only while nothing
//! in it could be another platform's. Any other needs a claim.

use super::platforms::Platforms;
use crate::base::error::{Blame, Error, Result};
use crate::suite::{Options, Root, Suite, is_served_baseline_used};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(Default)]
pub struct Survey {
    pub unused: Vec<PathBuf>,
    /// Folders of baselines that no test here uses, and that may be another platform's or suite's.
    pub doubtful: BTreeSet<PathBuf>,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// With links and `..` resolved as far as the path exists, so that one file has one name.
pub(super) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// The folders below `top` that belong to it, and the suites that are nested in it.
fn folders(top: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut nested = Vec::new();
    let walk = WalkDir::new(top).into_iter().filter_entry(|entry| {
        let marked = |marker| entry.path().join(marker).exists();
        let is_plain =
            entry.file_type().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".");
        if entry.depth() > 0 && is_plain && marked("xqa.toml") {
            nested.push(entry.path().to_owned());
            return false;
        }
        entry.depth() == 0 || is_plain && !marked("CACHEDIR.TAG")
    });
    let folders = walk.map(|entry| entry.map(walkdir::DirEntry::into_path));
    let folders =
        folders.collect::<Result<_, _>>().blame(Error::Input, "cannot search for baselines")?;
    Ok((folders, nested))
}

fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs_err::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path()));
    Ok(paths
        .collect::<Result<BTreeSet<_>, _>>()?
        .into_iter()
        .filter(|path| path.is_file())
        .collect())
}

/// The words of a folder's scripts and of its spare lists, such as `RUN.custom.example`. A file
/// that they name may be a fixture, or the baseline of a test that is not in today's suite.
fn mentions(folder: &Path) -> Result<HashSet<String>> {
    let mut words = HashSet::new();
    for file in files(folder)? {
        let is_list =
            file.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"RUN.custom."));
        if is_list || has_extension(&file, "scr") {
            let text = String::from_utf8_lossy(&fs_err::read(file)?).into_owned();
            let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
            let all = lines.flat_map(|line| line.split([' ', '\t', '"', '\'', '/']));
            words.extend(
                all.filter(|it| it.ends_with(".vis") || it.ends_with(".prt")).map(String::from),
            );
        }
    }
    Ok(words)
}

/// The baselines of the tests that other programs play, each with the folder of its test and with
/// whether it is in use.
fn served_baselines<'a>(root: &Root, sources: &'a [PathBuf]) -> Vec<(PathBuf, &'a Path, bool)> {
    let of = |source: &'a PathBuf| {
        files(&root.baselines_of(source)).into_iter().flatten().filter_map(move |file| {
            let is_used = is_served_baseline_used(source, &file)?;
            Some((real(&file), source.as_path(), is_used))
        })
    };
    sources.iter().flat_map(of).collect()
}

/// The whole suite at `top`, and the other lists of tests whose baselines may lie in it.
fn read_suites(top: &Path, options: &Options) -> Result<(Suite, Vec<Suite>)> {
    let whole = Options { run_custom: None, ..options.clone() };
    let suite = Suite::find(&[top.into()], &whole)?;
    if !suite.problems.is_empty() {
        suite
            .require_sound()
            .blame(Error::Input, "nothing is pruned until the whole suite can be read")?;
    }
    let (mut others, mut nested) = (Vec::new(), folders(top)?.1);
    others.extend(options.run_custom.is_some().then(|| Suite::find(&[], options)).transpose()?);
    while let Some(inner) = nested.pop() {
        nested.extend(folders(&inner)?.1);
        others.push(Suite::find(&[inner], &whole)?);
    }
    match others.iter().find_map(|other| other.problems.first()) {
        Some(problem) => Err(problem.clone()),
        None => Ok((suite, others)),
    }
}

impl Survey {
    /// Reads the whole suite that holds the current folder. All below `claimed` is its own.
    pub fn take(options: &Options, claimed: &[PathBuf]) -> Result<Self> {
        let top = Root::of(&fs_err::canonicalize(".")?, options)?.folder;
        let (suite, others) = read_suites(&top, options)?;
        let (sources, platform) = (folders(&top)?.0, suite.root.settings.platform.as_deref());
        let tests = || [&suite].into_iter().chain(&others).flat_map(|suite| &suite.tests);
        let paths = || tests().flat_map(|test| [(test, &test.vis), (test, &test.prt)]);
        let mut used: HashSet<_> = paths().map(|(_, path)| real(path)).collect();
        // A script may set its own platform, and still have a baseline for the suite's.
        used.extend(
            paths().filter(|(test, _)| test.settings.platform != suite.root.settings.platform).map(
                |(test, path)| {
                    real(
                        &suite
                            .root
                            .baselines_of(&test.folder)
                            .join(path.file_name().unwrap_or_default()),
                    )
                },
            ),
        );

        // Each folder of baselines, with the folder of its scripts.
        let mut with_tests: HashSet<_> =
            suite.tests.iter().map(|test| test.folder.as_path()).collect();
        let served = served_baselines(&suite.root, &sources);
        served.is_empty().then(|| suite.require_sound()).transpose()?;
        for (file, source, is_used) in served {
            used.extend(is_used.then_some(file));
            with_tests.insert(source);
        }
        let mut owned = BTreeMap::new();
        for source in &sources {
            let folder = real(&suite.root.baselines_of(source));
            // The mirror of a folder with no tests may be a platform of the same name.
            let is_unmistakable = folder != *source && (*source == top || platform.is_some());
            if is_unmistakable || with_tests.contains(source.as_path()) {
                owned.insert(folder, source.as_path());
            }
        }
        for test in suite.tests.iter().filter(|test| !test.program.is_empty()) {
            if test.settings.platform == suite.root.settings.platform {
                owned.extend(test.vis.parent().map(|folder| (real(folder), test.folder.as_path())));
            }
        }

        let claimed =
            claimed.iter().map(|it| fs_err::canonicalize(it).blame(Error::Input, "--claim"));
        let claimed = claimed.collect::<Result<Vec<_>>>()?;
        let mut searched: BTreeSet<_> = sources.iter().chain(owned.keys()).cloned().collect();
        for folder in &claimed {
            searched.extend(folders(folder)?.0);
        }
        let mut found = Vec::new();
        for folder in searched.iter().filter(|folder| folder.is_dir()) {
            let source = owned.get(folder).copied();
            let mut unused = files(folder)?;
            // Among other files, a `.prt` alone may be anything.
            let is_set_apart = source.is_some_and(|source| source != folder);
            unused.retain(|file| {
                let is_paired = || is_set_apart || file.with_extension("vis").exists();
                (has_extension(file, "vis") || has_extension(file, "prt") && is_paired())
                    && !used.contains(&real(file))
            });
            if let Some(source) = source.filter(|_| !unused.is_empty()) {
                let named = mentions(source)?;
                let is_named = |it: PathBuf| {
                    it.file_name().is_some_and(|it| named.contains(&*it.to_string_lossy()))
                };
                unused.retain(|file| {
                    !["vis", "prt"].iter().any(|it| is_named(file.with_extension(it)))
                });
            }
            found.push((folder, unused));
        }

        let (anywhere, nested) = read_suites(&top, &Platforms::on_any(options))?;
        let platforms = Platforms::new([&anywhere].into_iter().chain(&nested));
        let foreign = platforms.others(platform, found.iter().flat_map(|(_, unused)| unused));
        let mut survey = Self::default();
        for (folder, unused) in found {
            if owned.contains_key(folder) && folder.starts_with(&top) && !foreign.holds(folder)
                || claimed.iter().any(|it| folder.starts_with(it))
            {
                survey.unused.extend(unused);
            } else if !unused.is_empty() {
                survey.doubtful.insert(folder.clone());
            }
        }
        Ok(survey)
    }
}
