//! Slurm's commands, as sbatch(1), sinfo(1), squeue(1), scontrol(1) and scancel(1) describe them.

use crate::base::error::{Error, Result};
use crate::desktop::executable;
use crate::report::warn;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

/// The states in which a job does no more work. It stays COMPLETING for as long as its node is lost.
const ENDED: &str = "BOOT_FAIL CANCELLED COMPLETED COMPLETING DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY \
                     PREEMPTED REVOKED SPECIAL_EXIT TIMEOUT";

fn call(program: &str, arguments: &[&str], input: &str) -> Result<String> {
    let mut command = Command::new(executable::require(program, "slurm-client")?);
    // These would hide jobs and nodes. Its own group keeps Ctrl-C from a half-made submission.
    let filters = std::env::vars_os().map(|(name, _)| name).filter(|name| {
        ["SQUEUE_", "SCANCEL_", "SINFO_"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
    });
    filters.for_each(|name| _ = command.env_remove(name));
    command
        .args(arguments)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn()?;
    _ = child.stdin.take().map(|mut pipe| pipe.write_all(input.as_bytes()));
    let output = child.wait_with_output()?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(Error::Machine(format!(
            "{program} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        ))),
    }
}

pub struct Node {
    pub processors: usize,
    pub features: Vec<String>,
}

pub fn nodes() -> Result<Vec<Node>> {
    let listing = call("sinfo", &["--noheader", "--Node", "--format=%N %c %f"], "")?;
    // A node is listed once for each of its partitions.
    let lines: std::collections::BTreeSet<_> = listing.lines().collect();
    let node = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, processors, features] => Some(Node {
            processors: processors.parse().ok()?,
            features: features.split(',').map(String::from).collect(),
        }),
        _ => None,
    };
    Ok(lines.into_iter().filter_map(node).collect())
}

/// How many tasks an array may have, when they are numbered from 0.
pub fn largest_array() -> Result<usize> {
    let configuration = call("scontrol", &["show", "config"], "")?;
    let number = |key: &str| {
        let rest = configuration.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    };
    let limit = [number("MaxArraySize"), number("max_array_tasks")].into_iter().flatten().min();
    limit
        .filter(|&limit| limit > 0)
        .ok_or_else(|| Error::Machine("this cluster allows no job arrays".into()))
}

/// All the jobs of one run, which share a name.
pub struct Jobs {
    name: String,
}

pub struct Array<'a> {
    pub tasks: usize,
    pub processors: usize,
    pub features: &'a [String],
    /// Where the tasks start, and write `INDEX.log`.
    pub folder: &'a Path,
    pub command: &'a str,
    pub extra: &'a [String],
}

impl Jobs {
    pub fn named(run: &str) -> Self {
        Self { name: format!("xqa-{run}") }
    }

    pub fn submit(&self, array: &Array) -> Result<()> {
        let mut words = array.extra.to_vec();
        words.extend([
            format!("--job-name={}", self.name),
            format!("--array=0-{}", array.tasks - 1),
            format!("--cpus-per-task={}", array.processors),
            format!("--chdir={}", array.folder.display()),
            "--output=%a.log".into(),
            // Slurm would start a task again from its beginning; xqa resubmits only what is left.
            "--no-requeue".into(),
        ]);
        if !array.features.is_empty() {
            words.push(format!("--constraint={}", array.features.join("&")));
        }
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        call("sbatch", &words, &format!("#!/bin/sh\nexec {}\n", array.command)).map(drop)
    }

    /// The state and the reason of each job that may still do work.
    pub fn active(&self) -> Result<Vec<String>> {
        let listing = call(
            "squeue",
            &["--noheader", "--all", "--states=all", "--name", &self.name, "--format=%T %r"],
            "",
        )?;
        let is_active =
            |line: &&str| !ENDED.split(' ').any(|state| line.split(' ').next() == Some(state));
        Ok(listing.lines().filter(is_active).map(String::from).collect())
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        if let Err(error) = call("scancel", &["--quiet", "--name", &self.name], "") {
            warn(format!("xqa: jobs named {} may still run: {error}", self.name));
        }
    }
}
