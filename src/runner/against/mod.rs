//! `xqa against`: each test is recorded on an old version, and today's play is compared with that.

mod cache;
mod files;
mod tree;

pub(super) use files::named_files;

use super::attempt::{attempt, failed, job_for};
use super::worker::{self, Surroundings};
use super::{Options, sources};
use crate::base::error::{Blame, Error, Result};
use crate::judge::{Baseline, Mode};
use crate::report::{Reporter, git};
use crate::results::{Status, TestResult};
use crate::suite::{self, Suite, Test};
use cache::Shelf;
use files::Files;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use tree::Tree;

/// The first argument of a worker that finds the old side's tests, in the old side's environment.
pub const FIND: &str = "--find-worker";
/// What a build, or a play, takes from the caller's environment without being told to.
const BUILD_VARIABLES: &str = "PATH LD_LIBRARY_PATH LD_PRELOAD CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS RUSTFLAGS PKG_CONFIG_PATH";

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "The old side")]
pub struct Request {
    /// Build the old commit with this shell command, in its copy of the current folder
    #[arg(long, value_name = "COMMAND")]
    pub build: Option<String>,
    /// Give the old side this variable, such as the LD_LIBRARY_PATH of another version
    #[arg(long, value_name = "NAME=value", value_parser = assignment)]
    pub old: Vec<(String, String)>,
    /// Let a test pass uncompared if the old side cannot record it
    #[arg(long)]
    allow_new: bool,
    /// Let the run pass although both sides played one and the same installation
    #[arg(long)]
    allow_same: bool,
}

fn assignment(word: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        word.split_once('=').filter(|it| !it.0.is_empty()).ok_or("expected NAME=value")?;
    Ok((name.into(), value.into()))
}

/// Of the tests that were compared.
#[derive(Debug, Default)]
struct Tally {
    compared: usize,
    /// Those that passed with the same files on both sides.
    same: usize,
    /// Whether any had a program or library of the old commit.
    has_old_build: bool,
}

#[derive(Debug)]
pub struct Against {
    request: Request,
    pub title: String,
    shelf: Shelf,
    tree: Option<Tree>,
    surroundings: Surroundings,
    /// The old side's tests, by [`identity`].
    old_tests: HashMap<(PathBuf, String), Test>,
    /// Why the old side's tests are not all there.
    old_problem: Option<Error>,
    /// Stands for xqa itself, and for the files in the folders that `--old` names.
    installations: u64,
    tally: Mutex<Tally>,
}

fn identity(script: PathBuf, test: &Test) -> (PathBuf, String) {
    (script, test.name.rsplit('/').next().unwrap_or_default().into())
}

/// A folder with no baselines, so that the user's have no part in which tests there are.
pub fn no_baselines() -> Result<PathBuf> {
    Ok(cache::top()?.join("none"))
}

pub fn serve_find() -> Result<u8> {
    worker::serve(|(paths, options): (Vec<PathBuf>, suite::Options)| {
        Suite::find(&paths, &options).map(|suite| (suite.tests, suite.problems.into_iter().next()))
    })
}

impl Against {
    /// Builds the old side, unless an earlier run has.
    pub fn prepare(
        revision: Option<&str>,
        request: Request,
        suite: &Suite,
        options: &suite::Options,
    ) -> Result<Self> {
        let here = fs_err::canonicalize(".")?;
        let commit = revision.map(|revision| git::resolve(&here, revision)).transpose()?;
        let inherited =
            Vec::from_iter(BUILD_VARIABLES.split(' ').map(|name| std::env::var(name).ok()));
        let shelf =
            (&here, &commit, &request.build, &request.old, inherited, cache::installed_packages());
        let shelf = Shelf::take(&cache::key(&shelf)?)?;
        let (mut surroundings, mut tree, mut options) =
            (Surroundings::default(), None, options.clone());
        if commit.is_some() {
            let today = fs_err::canonicalize(git::line(&here, &["rev-parse", "--show-toplevel"])?)?;
            if !suite.root.folder.starts_with(&today) {
                return Err(Error::Input("the suite lies outside this git repository".into()));
            }
            let tree = tree.insert(Tree { today, old: shelf.folder.join("tree") });
            surroundings.folder = Some(tree.counterpart(&here));
            for (name, value) in std::env::vars_os() {
                if let (Some(name), Some(value)) = (name.to_str(), value.to_str())
                    && !["HOME", "TMPDIR", "XDG_CACHE_HOME"].contains(&name)
                    && value.split(':').any(|part| Path::new(part).starts_with(&tree.today))
                {
                    surroundings.variables.insert(name.into(), tree.redirect(value));
                }
            }
        }
        surroundings.variables.extend(request.old.clone());
        let counterpart =
            |path: &Path| tree.as_ref().map_or(path.into(), |it| it.counterpart(path));
        let list = options.run_custom.as_ref().map(fs_err::canonicalize).transpose()?;
        options.run_custom = list.as_deref().map(counterpart);
        if let Some((tree, commit)) = tree.as_ref().zip(commit.as_ref()) {
            tree.build(commit, request.build.as_deref(), &surroundings)?;
            tree.take_tests(&suite.tests, list.as_deref())?;
        }
        let file = |test: &Test| match test.program.is_empty() {
            true => counterpart(&test.script),
            false => counterpart(&test.folder.join("RUN.custom")),
        };
        let paths = BTreeSet::from_iter(suite.tests.iter().filter(|_| list.is_none()).map(file));
        let found: Result<(Vec<Test>, Option<Error>)> =
            worker::call_in(&surroundings, FIND, &(paths, options))?;
        let (tests, old_problem) = found?;
        let old_tests =
            tests.into_iter().map(|it| (identity(it.script.clone(), &it), it)).collect();
        let commit =
            revision.zip(commit).map(|(revision, commit)| format!("{revision} ({commit:.10})"));
        let named = request.old.iter().flat_map(|(_, value)| value.split(':')).map(Path::new);
        // The list of packages answers for the system's own folders.
        let named = named.filter(|it| it.starts_with("/usr/local") || !it.starts_with("/usr"));
        let named = named.filter(|it| it.is_absolute() && it.components().count() > 2);
        let stamps = Vec::from_iter(named.chain([Path::new("/proc/self/exe")]).map(cache::stamp));
        let installations = crate::visual::align::key(stamps);
        let variables = request.old.iter().map(|(name, _)| format!("the old {name}"));
        let title = format!(
            "Against {}.",
            Vec::from_iter(commit.into_iter().chain(variables)).join(" and ")
        );
        Ok(Self {
            request,
            title,
            shelf,
            tree,
            surroundings,
            old_tests,
            old_problem,
            installations,
            tally: Mutex::default(),
        })
    }

    /// Today's test as the old side reads it, with the place of its recording.
    fn old_test(&self, test: &Test, options: &Options) -> Result<Test> {
        let script =
            self.tree.as_ref().map_or(test.script.clone(), |it| it.counterpart(&test.script));
        let missing =
            || self.old_problem.clone().unwrap_or(Error::Failed("it has no such test".into()));
        let old = self.old_tests.get(&identity(script, test)).ok_or_else(missing)?;
        let mut old = Test {
            name: test.name.clone(),
            shared: None,
            shares_baseline_with: None,
            ..old.clone()
        };
        for (name, value) in &self.request.old {
            // A script that sets it whatever the caller has would make the two sides one.
            let [own, todays] =
                [&old, test].map(|it| it.env.iter().rfind(|it| it.0 == *name).cloned());
            if own == todays {
                old.env.push((name.clone(), value.clone()));
            }
        }
        let script = test.load_script(0)?;
        let texts = [&test.script].into_iter().chain(&script.includes).flat_map(std::fs::read);
        let text = String::from_utf8_lossy(&texts.flatten().collect::<Vec<_>>()).into_owned();
        let variables =
            std::env::vars_os().map(|(a, b)| [a, b].map(|it| it.to_string_lossy().into_owned()));
        let read: BTreeSet<_> = variables
            .filter(|[name, _]| {
                test.settings.pass_env.contains(name) || text.contains(&format!("env:{name}}}"))
            })
            .collect();
        let key = cache::key(&(
            &old,
            sources::of(test, &script),
            read,
            self.installations,
            &options.player,
        ))?;
        let recording = self.shelf.folder.join("recordings").join(key);
        Ok(Test {
            vis: recording.with_extension("vis"),
            prt: recording.with_extension("prt"),
            ..old
        })
    }

    /// Records on the old side, unless an earlier recording loaded only files that are still the
    /// same. Gives those files.
    fn record(&self, old: &Test, options: &Options) -> Result<Files> {
        let list = old.vis.with_extension("json");
        let known = std::fs::read(&list).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let holds =
            |known: &BTreeMap<PathBuf, u64>| known.iter().all(|(it, was)| cache::stamp(it) == *was);
        if let Some(known) = known.filter(holds).filter(|_| old.vis.exists() && old.prt.exists()) {
            return Ok(known.into_keys().collect());
        }
        let scratch = tempfile::tempdir_in(&self.shelf.folder)?;
        let mut job = job_for(old, options, scratch.path());
        (job.judge.mode, job.judge.lists_files) = (Mode::Record, true);
        job.surroundings = self.surroundings.clone();
        let result = attempt(&job, 2);
        if result.status != Status::Recorded {
            let why = crate::report::describe_test(&result, 3);
            return Err(match result.status {
                _ if result.was_interrupted() => Error::Interrupted,
                Status::CouldNotWork => Error::Machine(why),
                _ => Error::Failed(why),
            });
        }
        let loaded = files::lasting(&result.loaded);
        let stamps = BTreeMap::from_iter(loaded.iter().map(|file| (file, cache::stamp(file))));
        fs_err::write(list, serde_json::to_vec(&stamps).blame(Error::Input, "a file's path")?)?;
        Ok(loaded)
    }

    /// Fails if the old side's program did not come from the old commit, though today's is in the
    /// checkout. Otherwise says whether it did.
    fn uses_old_build(&self, old: &Test, old_files: &Files, new_files: &Files) -> Result<bool> {
        let Some(tree) = &self.tree else { return Ok(false) };
        let is_todays = |it: &&PathBuf| {
            it.starts_with(&tree.today) && !it.starts_with(&tree.old) && files::is_code(it)
        };
        let has_old_code =
            old_files.iter().any(|it| it.starts_with(&tree.old) && files::is_code(it));
        let why = match (old_files.iter().find(is_todays), new_files.iter().find(is_todays)) {
            (Some(file), _) => {
                format!("the old side loaded {} from the working tree", file.display())
            }
            (_, Some(file)) if !has_old_code => {
                format!("the old side has no {} of its own; is --build right?", file.display())
            }
            _ => {
                let names_tree =
                    |(_, value): &(String, String)| value.contains(&*tree.old.to_string_lossy());
                return Ok(has_old_code || old.env.iter().any(names_tree));
            }
        };
        Err(Error::Failed(format!("not compared: {why}")))
    }

    pub(super) fn compare(&self, test: &Test, options: &Options, folder: &Path) -> TestResult {
        let mut job = job_for(test, options, folder);
        job.test.settings.pass_env.extend(self.request.old.iter().map(|(name, _)| name.clone()));
        (job.judge.shared, job.judge.lists_files) = (None, true);
        let recorded =
            self.old_test(test, options).and_then(|old| Ok((self.record(&old, options)?, old)));
        let (old_files, old) = match recorded {
            Ok(recorded) => recorded,
            Err(error) => return self.not_compared(job, error),
        };
        (job.test.vis, job.test.prt) = (old.vis.clone(), old.prt.clone());
        job.judge.baseline = Baseline { vis: old.vis.clone(), prt: old.prt.clone() };
        let mut result = attempt(&job, options.repeat);
        (result.acceptable, result.sources) = Default::default();
        let new_files = files::lasting(&result.loaded);
        let is_same = result.status.is_ok() && files::are_same(&old_files, &new_files);
        let has_old_build = self.uses_old_build(&old, &old_files, &new_files);
        let mut tally = self.tally.lock().expect("no thread panics");
        tally.compared += 1;
        match has_old_build {
            Ok(has_old_build) => {
                tally.has_old_build |= has_old_build;
                tally.same += usize::from(is_same);
                result.notes.extend(is_same.then(|| "both sides loaded the same files".into()));
            }
            Err(error) => result.fail(&error, None),
        }
        result
    }

    /// With `--allow-new`, today's side is still played, for its crashes and expectations.
    fn not_compared(&self, mut job: super::stage::Job, error: Error) -> TestResult {
        let error =
            error.reworded(|why| format!("not compared: the old side cannot record it\n{why}"));
        if !self.request.allow_new || !error.is_verdict() {
            return failed(&job.test, &error);
        }
        job.judge.mode = Mode::NoPictures;
        let mut result = attempt(&job, 1);
        result.status = result.status.max(Status::Skipped);
        result.notes.push(error.to_string());
        result
    }

    /// Says so if no test had two versions to compare.
    pub(super) fn conclude(&self, reporter: &mut Reporter) -> Result<()> {
        let Tally { compared, same, has_old_build } = *self.tally.lock().expect("no thread panics");
        if compared == 0 || same < compared {
            return Ok(());
        }
        if has_old_build || self.request.allow_same {
            reporter.remark("In every test, both sides loaded the same files.");
            return Ok(());
        }
        reporter.fail_run(&Error::Failed(
            "in every test both sides loaded the same files, and none from the old build, so \
             nothing was compared\nIf the sides differ only in settings or data, add --allow-same."
                .into(),
        ))
    }
}
