//! Finds the tests under the paths that a user typed.

use super::dropped::{self, Reason};
use super::entry::Entry;
use super::run_custom::RunCustom;
use super::{Options, Root, Suite, Test, csh, matrix};
use crate::base::error::{Blame, Error, Result};
use crate::base::source::{Source, shown, suggestion};
use crate::script::{Script, Variables};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

const RUN_CUSTOM: &str = "RUN.custom";

/// What was asked for in one folder. A folder is always read whole, so that a test's name and
/// baselines do not depend on what was typed.
#[derive(Default)]
struct Wanted {
    everything: bool,
    /// Scripts, `RUN.custom`, or the names of tests.
    names: BTreeSet<String>,
    /// Its scripts and its `RUN.custom`.
    files: Vec<PathBuf>,
    /// The folders in it that are suites of their own.
    suites: Vec<PathBuf>,
}

/// A test, or why a file gives none.
struct Found {
    file: PathBuf,
    test: Result<Test>,
    wanted: bool,
    /// A script found by a walk is no test if another test uses it.
    yields_to_users: bool,
}

#[derive(Default)]
struct Finder {
    skips_steps: bool,
    halvings_left: u32,
    found: Vec<Found>,
    /// The scripts that others include or that entries play.
    used: HashSet<PathBuf>,
    /// The scripts that entries play.
    played: HashSet<PathBuf>,
    scripts: Vec<PathBuf>,
    suites: Vec<PathBuf>,
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "scr" || extension == "Scr")
}

/// Hidden folders, results and build caches are not searched.
fn is_searched(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    let marked = |marker| entry.path().join(marker).exists();
    entry.depth() == 0
        || !(name.starts_with(b".")
            || entry.file_type().is_dir() && (name == b"xqa-results" || marked("CACHEDIR.TAG")))
}

fn gather(paths: &[PathBuf]) -> Result<BTreeMap<PathBuf, Wanted>> {
    let mut folders = BTreeMap::<PathBuf, Wanted>::new();
    for path in paths {
        let is_folder = path.is_dir();
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let top = if is_folder { path } else { parent.unwrap_or(Path::new(".")) };
        let top = top.canonicalize().blame(Error::Input, path.display())?;
        let wanted = folders.entry(top.clone()).or_default();
        if !is_folder {
            wanted.names.insert(file_name(path).into_owned());
        }
        let walk = walkdir::WalkDir::new(&top).max_depth(if is_folder { usize::MAX } else { 1 });
        let mut walk = walk.into_iter().filter_entry(is_searched);
        while let Some(entry) = walk.next() {
            let entry = entry.blame(Error::Input, "cannot search for tests")?;
            let is_below = entry.depth() > 0 && entry.file_type().is_dir();
            if is_folder && is_below && entry.path().join("xqa.toml").exists() {
                walk.skip_current_dir();
                folders.entry(top.clone()).or_default().suites.push(entry.into_path());
                continue;
            }
            if (is_script(entry.path()) || entry.file_name() == RUN_CUSTOM)
                && (entry.file_type().is_file() || entry.path().is_file())
            {
                let wanted =
                    folders.entry(entry.path().parent().unwrap_or(&top).into()).or_default();
                wanted.everything |= is_folder;
                wanted.files.push(entry.into_path());
            }
        }
    }
    Ok(folders)
}

impl Finder {
    /// A large suite is halved until each processor has a part.
    fn folders(&mut self, root: &Root, mut folders: Vec<(PathBuf, Wanted)>) -> Result<()> {
        const WORTH_A_THREAD: usize = 500;
        let files: usize = folders.iter().map(|(_, wanted)| wanted.files.len()).sum();
        if folders.len() < 2 || files < 2 * WORTH_A_THREAD || self.halvings_left == 0 {
            return folders
                .into_iter()
                .try_for_each(|(folder, wanted)| self.folder(root, &folder, wanted));
        }
        self.halvings_left -= 1;
        let mut other = Self {
            skips_steps: self.skips_steps,
            halvings_left: self.halvings_left,
            ..Self::default()
        };
        let later = folders.split_off(folders.len() / 2);
        std::thread::scope(|scope| {
            let thread = scope.spawn(|| other.folders(root, later));
            self.folders(root, folders).and(thread.join().expect("no thread panics"))
        })?;
        self.found.append(&mut other.found);
        self.used.extend(other.used);
        self.played.extend(other.played);
        self.scripts.append(&mut other.scripts);
        self.suites.append(&mut other.suites);
        Ok(())
    }

    fn folder(&mut self, root: &Root, folder: &Path, mut wanted: Wanted) -> Result<()> {
        wanted.files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        wanted.files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        self.suites.append(&mut wanted.suites);
        let first = self.found.len();
        let (lists, scripts): (Vec<_>, Vec<_>) =
            wanted.files.into_iter().partition(|file| file_name(file) == RUN_CUSTOM);
        for list in lists {
            self.run_custom(root, folder, &list);
        }
        let entries = self.found.len() - first;
        let made: HashSet<_> =
            (scripts.iter().filter(|it| it.extension().is_some_and(|it| it == "Scr")))
                .map(|made| made.with_extension("scr"))
                .collect();
        for script in scripts {
            let named = wanted.names.contains(&*file_name(&script));
            if !(made.contains(&script) || entries > 0 && self.used.contains(&script)) {
                self.script(root, &script, named);
            }
            if wanted.everything || named {
                self.scripts.push(script);
            }
        }
        let found = &mut self.found[first..];
        number_namesakes(found);
        let mut unmatched = wanted.names.clone();
        for found in found.iter_mut() {
            found.wanted = wanted.everything;
            if !wanted.names.is_empty() {
                let test = found.test.as_ref().ok();
                let script = test.map_or(&found.file, |test| &test.script);
                let name = test.map_or(found.file.with_extension(""), |test| (&test.name).into());
                let is_row = test.is_some_and(|test| !test.row.is_empty());
                let matrix = script.with_extension(if is_row { "" } else { "scr" });
                for path in [&found.file, script, &script.with_extension("scr"), &name, &matrix] {
                    found.wanted |= wanted.names.contains(&*file_name(path));
                    unmatched.remove(&*file_name(path));
                }
            }
        }
        let Some(name) = unmatched.iter().find(|name| !folder.join(name).exists()) else {
            return Ok(());
        };
        if let Some(Err(error)) =
            found.iter().find(|it| it.file.ends_with(RUN_CUSTOM)).map(|it| &it.test)
        {
            return Err(error.clone());
        }
        let tests = found.iter().filter_map(|found| found.test.as_ref().ok());
        let hint = suggestion(name, tests.map(|test| file_name(Path::new(&test.name))));
        Err(Error::Input(format!("no file or test is named {}{hint}", shown(&folder.join(name)))))
    }

    fn add(&mut self, file: &Path, test: Result<Test>, yields_to_users: bool) {
        self.found.push(Found { file: file.into(), test, wanted: true, yields_to_users });
    }

    fn script(&mut self, root: &Root, path: &Path, named: bool) {
        let script = if self.skips_steps {
            Script::load_header(path)
        } else {
            Script::load(path, &Variables::default())
        };
        let test = script.and_then(|script| {
            self.used.extend(script.includes.iter().cloned());
            matrix::tests(root, path, &script, &mut self.used)
        });
        match test {
            Ok(tests) => tests.into_iter().for_each(|test| self.add(path, Ok(test), !named)),
            Err(error) => self.add(path, Err(error), !named),
        }
    }

    fn run_custom(&mut self, root: &Root, folder: &Path, path: &Path) {
        let list = Source::read(path).and_then(|it| RunCustom::parse(&it, root.settings.dpi));
        let list = match list {
            Ok(list) => list,
            Err(error) => return self.add(path, Err(error), false),
        };
        let mut scripts = HashMap::new();
        for (line, position) in &list.entries {
            let entry = csh::split_entry(line).and_then(|words| Entry::split(&words));
            let test = entry.map_err(|why| position.error(why)).and_then(|entry| {
                let path = entry.script_in(folder);
                let script = scripts.entry(path).or_insert_with_key(|path| {
                    let script = super::entry_script(path);
                    self.played.extend([path.clone(), path.with_extension("scr")]);
                    self.used.extend([path.clone()].into_iter().chain(path.canonicalize()));
                    self.used.extend(script.iter().flatten().flat_map(|it| it.includes.clone()));
                    script
                });
                let script = script.as_ref().map_err(Error::clone)?.as_ref();
                let flags = &entry.flags;
                // QATS's own timing tests have `-c`. Elsewhere it is likelier to be the program's
                // flag, and to take it would switch the comparison off unseen.
                let is_timing_test = script.is_none_or(|script| script.classic);
                if flags.record || flags.batch || flags.ask || flags.no_pictures && !is_timing_test
                {
                    return Err(position.error(
                        "an entry cannot choose the mode (-r, -b, -c, -m)\n\
                         If the flag is the program's own, put it after `--`.",
                    ));
                }
                root.entry_test(folder, entry, script, &list.env)
            });
            self.add(path, test, false);
        }
    }

    fn dropped(&self, root: &Root) -> Vec<Test> {
        let files: HashSet<_> = self.found.iter().map(|it| &it.file).chain(&self.played).collect();
        let idle = self.scripts.iter().filter(|script| !files.contains(script)).map(|script| {
            let is_included = self.used.contains(script);
            (script.clone(), if is_included { Reason::Included } else { Reason::NoLaunch })
        });
        let nested = self.suites.iter().flat_map(|suite| {
            let entries = walkdir::WalkDir::new(suite).sort_by_file_name().into_iter();
            let paths = entries.filter_entry(is_searched).flatten().map(|it| it.into_path());
            paths.filter(|it| is_script(it)).map(|it| (it, Reason::OwnSuite(suite.clone())))
        });
        let in_use = std::cell::LazyCell::new(|| {
            self.found.iter().flat_map(|it| &it.test).map(|test| test.vis.as_path()).collect()
        });
        let test = |(script, reason): (PathBuf, _)| dropped::test(root, &script, &reason, &in_use);
        idle.chain(nested).filter_map(test).collect()
    }

    fn finish(mut self, root: Root) -> Suite {
        self.found.retain(|found| !(found.yields_to_users && self.used.contains(&found.file)));
        mark_shared_baselines(&mut self.found);
        let tests = || self.found.iter().flat_map(|found| &found.test);
        let inputs = tests().flat_map(|test| test.inputs.iter().cloned()).collect();
        let dropped = self.dropped(&root);
        let (tests, problems) = (Vec::new(), Vec::new());
        let mut suite = Suite { root, tests, dropped, problems, scripts: self.scripts };
        for found in self.found.into_iter().filter(|found| found.wanted) {
            match found.test {
                Ok(mut test) => {
                    test.guard_inputs(&inputs);
                    suite.tests.push(test);
                }
                Err(error) if suite.problems.last() == Some(&error) => {}
                Err(error) => suite.problems.push(error),
            }
        }
        suite
    }
}

/// The second test of a name becomes `name~2`.
fn number_namesakes(found: &mut [Found]) {
    let mut counts = HashMap::<String, usize>::with_capacity(found.len());
    for test in found.iter_mut().filter_map(|found| found.test.as_mut().ok()) {
        loop {
            let count = counts.entry(test.name.clone()).or_default();
            *count += 1;
            match *count {
                1 => break,
                count => test.name += &format!("~{count}"),
            }
        }
    }
}

fn mark_shared_baselines(found: &mut [Found]) {
    let mut tests: Vec<_> = found.iter_mut().filter_map(|found| found.test.as_mut().ok()).collect();
    let (mut owners, mut pairs) = (HashMap::with_capacity(2 * tests.len()), Vec::new());
    for (index, test) in tests.iter().enumerate() {
        let vis = (!test.flags.no_pictures).then_some(&test.vis);
        for path in vis.into_iter().chain([&test.prt]) {
            let owner = *owners.entry(path.as_path()).or_insert(index);
            if owner != index {
                pairs.extend([(owner, index), (index, owner)]);
            }
        }
    }
    for (test, other) in pairs {
        tests[test].shares_baseline_with = Some(tests[other].name.clone());
    }
}

impl Suite {
    /// The tests under `paths`, or under the current folder. A path is a folder, a script, a
    /// `RUN.custom`, or a test's name in a folder.
    pub fn find(paths: &[PathBuf], options: &Options) -> Result<Self> {
        let mut finder = Finder {
            skips_steps: options.skips_steps,
            halvings_left: std::thread::available_parallelism()?.ilog2(),
            ..Finder::default()
        };
        if let Some(list) = &options.run_custom {
            let here = fs_err::canonicalize(".")?;
            let root = Root::of(&here, options)?;
            finder.run_custom(&root, &here, list);
            number_namesakes(&mut finder.found);
            for found in &mut finder.found {
                let name = found.test.as_ref().map(|test| Path::new(&test.name));
                let is_named = |name: &Path| paths.iter().any(|path| name.ends_with(path));
                found.wanted = paths.is_empty() || name.map_or(true, is_named);
            }
            return Ok(finder.finish(root));
        }
        let here = [PathBuf::from(".")];
        let folders = gather(if paths.is_empty() { &here } else { paths })?;
        let root = Root::holding(folders.keys().map(PathBuf::as_path), options)?;
        finder.folders(&root, folders.into_iter().collect())?;
        Ok(finder.finish(root))
    }
}
