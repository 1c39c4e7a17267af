//! Runs a suite on a Slurm cluster whose nodes see the suite, the results folder and xqa itself
//! at the same paths.

mod slurm;
pub mod task;

use crate::base::error::{Blame, Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::base::source::shown;
use crate::base::text::plural;
use crate::report::Reporter;
use crate::results::{Status, TestResult};
use crate::runner::{self, shards};
use crate::suite::{Suite, Test};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How often a test is submitted before it counts as one that no node can play.
const ROUNDS: u32 = 3;
const FILE_POLL: Duration = Duration::from_millis(100);
/// The controller serves a whole site, so it is asked ever more seldom, up to this.
const LONGEST_QUEUE_POLL: Duration = Duration::from_secs(15);

pub struct Options {
    /// How many tasks an array has; by default, enough to fill the nodes.
    pub tasks: Option<usize>,
    pub sbatch: Vec<String>,
}

struct Run<'a> {
    options: &'a runner::Options,
    cluster: &'a Options,
    reporter: Reporter,
    timings: shards::Timings,
    nodes: Vec<slurm::Node>,
    largest_array: usize,
    jobs: slurm::Jobs,
    /// The tests that have no verdict yet, by name.
    open: BTreeMap<String, Test>,
    /// The folders of this round's arrays.
    arrays: Vec<PathBuf>,
    has_failure: bool,
}

/// Returns the exit status.
pub fn run(suite: &Suite, options: &runner::Options, cluster: &Options) -> Result<u8> {
    let (nodes, largest_array) = (slurm::nodes()?, slurm::largest_array()?);
    let (reporter, timings) = options.begin(suite)?;
    let mut run = Run {
        options,
        cluster,
        jobs: slurm::Jobs::named(&reporter.run_folder().id),
        reporter,
        timings,
        nodes,
        largest_array,
        open: suite.tests.iter().map(|test| (test.name.clone(), test.clone())).collect(),
        arrays: Vec::new(),
        has_failure: false,
    };
    for round in 1..=ROUNDS {
        if !run.is_over() {
            run.submit(round)?;
            run.follow(round)?;
        }
    }
    if !run.is_over() {
        let logs = shown(&run.reporter.run_folder().path.join("slurm"));
        for test in run.open.values() {
            let mut result = TestResult::new(&test.name, shown(&test.script), Status::Failed);
            result.fail(
                &Error::Machine(format!(
                    "no node finished it in {ROUNDS} tries; the jobs' logs are in {logs}"
                )),
                None,
            );
            run.reporter.finished(result)?;
        }
    }
    drop(run.jobs);
    run.reporter.finish(is_interrupted())
}

impl Run<'_> {
    fn is_over(&self) -> bool {
        self.open.is_empty() || is_interrupted() || (self.has_failure && self.options.fail_fast)
    }

    /// One array for each set of features.
    fn submit(&mut self, round: u32) -> Result<()> {
        let mut groups = BTreeMap::<Vec<String>, Vec<Test>>::new();
        for mut test in self.open.values().cloned() {
            test.requires.sort();
            test.settings.features.clone_from(&test.requires);
            groups.entry(test.requires.clone()).or_default().push(test);
        }
        let program = std::env::current_exe()?.display().to_string();
        let command =
            shlex::try_join([&program, task::TASK]).blame(Error::Input, "xqa's own path")?;
        self.arrays.clear();
        for (features, tests) in groups {
            let fitting = self
                .nodes
                .iter()
                .filter(|node| features.iter().all(|it| node.features.contains(it)));
            let Some(room) =
                fitting.map(|node| node.processors / self.options.jobs).reduce(|a, b| a + b)
            else {
                for test in tests {
                    self.open.remove(&test.name);
                    self.reporter.finished(runner::skipped(&test, "which no node has"))?;
                }
                continue;
            };
            let count = self.cluster.tasks.unwrap_or(room).clamp(1, self.largest_array);
            let folder = self
                .reporter
                .run_folder()
                .path
                .join(format!("slurm/{round}-{}", self.arrays.len()));
            fs_err::create_dir_all(folder.join(task::DONE))?;
            let (size, mut batches) = (tests.len(), shards::split(tests, count, &self.timings));
            batches.retain(|batch| !batch.is_empty());
            let tasks = batches.len();
            for (index, mut tests) in batches.into_iter().enumerate() {
                tests.iter_mut().for_each(crate::suite::Secrets::pack);
                let batch = task::Batch {
                    tests,
                    options: self.options.clone(),
                    started_in: std::env::current_dir()?,
                };
                fs_err::write(
                    task::batch_file(&folder, index),
                    serde_json::to_vec(&batch).blame(Error::Input, "a test's path")?,
                )?;
            }
            let (processors, extra) = (self.options.jobs, &self.cluster.sbatch);
            self.jobs.submit(&slurm::Array {
                tasks,
                processors,
                features: &features,
                folder: &folder,
                command: &command,
                extra,
            })?;
            let again = if round > 1 { " again" } else { "" };
            let place = if features.is_empty() {
                String::new()
            } else {
                format!(", for nodes with {}", features.join(" and "))
            };
            self.reporter.print(&format!(
                "Submitted {}{again} as {}{place}",
                plural(size, "test"),
                plural(tasks, "task")
            ));
            self.arrays.push(folder);
        }
        Ok(())
    }

    /// Reports results as they come, until the round's jobs have ended.
    fn follow(&mut self, round: u32) -> Result<()> {
        let (started, mut next_look, mut last_news) =
            (Instant::now(), Duration::ZERO, String::new());
        while !self.is_over() {
            std::thread::sleep(FILE_POLL);
            let mut has_ended = false;
            if started.elapsed() > next_look {
                next_look = started.elapsed()
                    + (started.elapsed() / 10).clamp(Duration::from_secs(1), LONGEST_QUEUE_POLL);
                // A controller that restarts keeps its jobs, so its silence is no end.
                let active = self.jobs.active();
                has_ended = active.as_ref().is_ok_and(Vec::is_empty);
                let news = match &active {
                    Ok(jobs) if has_ended || jobs.iter().any(|job| job.starts_with("RUNNING")) => {
                        String::new()
                    }
                    Ok(jobs) => format!("Waiting for Slurm: {}", jobs[0]),
                    Err(error) => format!("Waiting for Slurm: {error}"),
                };
                if std::mem::replace(&mut last_news, news) != last_news && !last_news.is_empty() {
                    self.reporter.print(&last_news);
                }
            }
            self.collect(round)?;
            if has_ended {
                break;
            }
        }
        Ok(())
    }

    fn collect(&mut self, round: u32) -> Result<()> {
        for array in &self.arrays {
            for entry in fs_err::read_dir(array.join(task::DONE))? {
                let path = entry?.path();
                let read = serde_json::from_slice::<TestResult>(&fs_err::read(&path)?);
                fs_err::remove_file(path)?;
                // A node that is going down loses its X server first, or leaves half a file.
                let is_verdict =
                    |it: &TestResult| it.status != Status::CouldNotWork || round == ROUNDS;
                if let Some(result) =
                    read.ok().filter(|it| is_verdict(it) && self.open.remove(&it.name).is_some())
                {
                    let files = task::files_of(array, &result.name);
                    if files.exists() {
                        fs_err::rename(files, self.reporter.test_folder(&result.name))?;
                    }
                    self.has_failure |= !result.status.is_ok();
                    self.reporter.finished(result)?;
                }
            }
        }
        Ok(())
    }
}
