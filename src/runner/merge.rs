//! Joins the results of a run's shards into one.

use crate::base::error::{Blame, Error, Result};
use crate::report::{self, Reporter};
use crate::results::{Results, ResultsFolder, Shard, TestResult};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Links are left out: the folder may come from someone else.
pub fn copy_files(source: &Path, destination: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(source) {
        let entry = entry.blame(Error::Input, "cannot read the results")?;
        let target = destination.join(entry.path().strip_prefix(source).unwrap_or(Path::new("")));
        if entry.file_type().is_dir() {
            fs_err::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            fs_err::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// By their number.
type Shards = BTreeMap<u32, (ResultsFolder, Results)>;

/// The shards, and what they have in common.
fn load(folders: &[PathBuf]) -> Result<(Shards, Shard)> {
    let (mut shards, mut first) = (BTreeMap::new(), None);
    for folder in folders {
        let refuse = |why: &str| Error::Input(format!("{} {why}", folder.display()));
        let results = ResultsFolder(folder.clone()).load()?;
        if let [only] = &results.tests[..]
            && let ("", [problem]) = (only.script.as_str(), &only.problems[..])
        {
            return Err(refuse(&format!("holds a run that could not start: {}", problem.title())));
        }
        let shard =
            results.run.shard.ok_or_else(|| refuse("holds no shard; run with --shard K/N"))?;
        let (common, commit, purpose) =
            first.get_or_insert((shard, results.run.commit.clone(), results.run.purpose));
        if *purpose != results.run.purpose {
            return Err(refuse(
                "was played in another mode (-r, -c) than the first shard, or by another xqa",
            ));
        }
        if common.plan != shard.plan
            || commit.as_ref().zip(results.run.commit.as_ref()).is_some_and(|(a, b)| a != b)
        {
            return Err(refuse(
                "is a shard of another run: its tests, commit, number of shards or --timings differ",
            ));
        }
        if shards.insert(shard.number, (ResultsFolder(folder.clone()), results)).is_some() {
            return Err(refuse(&format!("holds shard {} a second time", shard.number)));
        }
    }
    Ok((shards, first.ok_or(Error::Input("nothing to merge".into()))?.0))
}

/// A shard that is missing or unfinished is a failed test in every report.
pub fn merge(folders: &[PathBuf], options: report::Options) -> Result<u8> {
    let is_output = |folder: &PathBuf| {
        folder
            .canonicalize()
            .is_ok_and(|it| options.folder.canonicalize().is_ok_and(|own| own == it))
    };
    if let Some(folder) = folders.iter().find(|folder| is_output(folder)) {
        return Err(Error::Input(format!(
            "{} would be replaced by the merged results; name another folder with --results",
            folder.display()
        )));
    }
    let (mut shards, common) =
        load(folders).inspect_err(|error| report::report_false_start(&options.folder, error))?;
    let mut reporter = Reporter::start(report::Options { total: common.tests, ..options })?;
    reporter.stand_for(shards.values().map(|(_, results)| &results.run));
    for number in 1..=common.count {
        let mut gap = Some("is missing");
        if let Some((folder, Results { run, tests, .. })) = shards.remove(&number) {
            gap = (run.interrupted || tests.len() < run.total)
                .then_some("stopped before its last test");
            for test in tests {
                if folder.0.join(&test.folder).exists() && !test.folder.is_empty() {
                    copy_files(&folder.resolve(&test.folder)?, &reporter.test_folder(&test.name))?;
                }
                reporter.finished(test)?;
            }
        }
        if let Some(gap) = gap {
            let name = format!("shard {number}/{}", common.count);
            reporter.finished(TestResult::failed(
                &name,
                "",
                &Error::Failed(format!("{name} {gap}")),
            ))?;
        }
    }
    reporter.finish(false)
}
