//! Chooses which of a suite's tests to play.

use super::shards::{self, Timings};
use crate::base::error::{Blame, Error, Result};
use crate::base::source::suggestion;
use crate::results::{ResultsFolder, Shard};
use crate::suite::Test;
use globset::{Glob, GlobSet};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct Selection {
    /// Only tests whose name holds PATTERN, in which * and ? are wildcards
    #[arg(short = 'k', long, value_name = "PATTERN")]
    name: Vec<String>,
    /// No tests whose name holds PATTERN
    #[arg(long, value_name = "PATTERN")]
    skip: Vec<String>,
    /// Only tests with one of these tags
    #[arg(short, long, value_delimiter = ',')]
    tag: Vec<String>,
    /// No tests with one of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    skip_tag: Vec<String>,
    /// Only the tests that failed when they were last played
    #[arg(long, conflicts_with = "shard")]
    pub failed: bool,
    /// Only the K-th of N parts, counted from 1
    #[arg(long, value_name = "K/N", value_parser = part)]
    shard: Option<(u32, u32)>,
    /// Balance by the durations in this results.json; give every shard the same one
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,
}

fn part(text: &str) -> Result<(u32, u32), String> {
    let numbers = text.split_once('/').and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
    numbers
        .filter(|&(k, n)| 1 <= k && k <= n && n <= 100_000)
        .ok_or_else(|| "expected K/N with 1 ≤ K ≤ N, such as 2/5".into())
}

fn patterns(texts: &[String]) -> Result<GlobSet> {
    let glob = |text: &String| Glob::new(&format!("*{}*", text.trim_matches('*')));
    let globs = texts.iter().map(glob).collect::<Result<Vec<_>, _>>();
    globs.and_then(GlobSet::new).blame(Error::Input, "bad pattern")
}

impl Selection {
    pub fn timings(&self) -> Result<Option<Timings>> {
        let results = self.timings.as_deref().map(ResultsFolder::load_file).transpose()?;
        Ok(results.map(|results| {
            results.tests.into_iter().map(|test| (test.name, test.seconds)).collect()
        }))
    }

    /// Only a shard, or the last run's failures, may come to nothing.
    pub fn apply(&self, tests: &mut Vec<Test>, results: &Path) -> Result<Option<Shard>> {
        let known_tags = || tests.iter().flat_map(|test| &test.tags);
        if let Some(unknown) = self.tag.iter().find(|&tag| !known_tags().any(|known| known == tag))
        {
            return Err(Error::Input(format!(
                "no test has the tag `{unknown}`{}",
                suggestion(unknown, known_tags())
            )));
        }
        let (wanted, unwanted) = (patterns(&self.name)?, patterns(&self.skip)?);
        let has_any = |test: &Test, tags: &[String]| test.tags.iter().any(|tag| tags.contains(tag));
        tests.retain(|test| {
            (wanted.is_empty() || wanted.is_match(&test.name))
                && !unwanted.is_match(&test.name)
                && (self.tag.is_empty() || has_any(test, &self.tag))
                && !has_any(test, &self.skip_tag)
        });
        if tests.is_empty() {
            return Err(Error::Input("no test matches the selection".into()));
        }
        if self.failed {
            let folder = ResultsFolder(results.into());
            let mut failed: HashSet<_> = folder.open_failures()?.failures.into_keys().collect();
            let last = match folder.load() {
                Ok(last) => last.tests,
                Err(error) if failed.is_empty() => return Err(error),
                Err(_) => Vec::new(),
            };
            let last = last.into_iter().filter(|test| !test.status.is_ok());
            failed.extend(last.filter(|test| !test.script.is_empty()).map(|test| test.name));
            tests.retain(|test| failed.contains(&test.name));
        }
        let Some((number, count)) = self.shard else { return Ok(None) };
        let mut parts = shards::split(
            std::mem::take(tests),
            count as usize,
            &self.timings()?.unwrap_or_default(),
        );
        let shard = Shard {
            number,
            count,
            plan: shards::digest(&parts),
            tests: parts.iter().map(Vec::len).sum(),
        };
        *tests = parts.swap_remove(number as usize - 1);
        Ok(Some(shard))
    }
}
