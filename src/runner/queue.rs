//! Hands tests to parallel jobs: the longest first, and none while one of its locks is held.

use super::shards::Timings;
use super::{Options, run_test};
use crate::base::claim::Claim;
use crate::base::error::Result;
use crate::base::interrupt::is_interrupted;
use crate::desktop::kill_descendants;
use crate::results::TestResult;
use crate::suite::Test;
use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

/// Locks hold between runs too, and nothing announces that another run has let go.
const LOCK_POLL: Duration = Duration::from_millis(10);

pub trait Listener: Send {
    /// Returns the folder for the test's files.
    fn started(&mut self, test: &str) -> PathBuf;
    fn finished(&mut self, result: TestResult) -> Result<()>;
}

fn take_unlocked<'a>(waiting: &mut VecDeque<&'a Test>) -> Option<(&'a Test, Vec<Claim>)> {
    let mut held = BTreeSet::new();
    let (index, claims) = waiting.iter().enumerate().find_map(|(index, test)| {
        let claim = |lock| {
            let claim =
                (!held.contains(lock)).then(|| Claim::take(&format!("lock {lock}"))).flatten();
            held.extend(claim.is_none().then_some(lock));
            claim
        };
        Some((
            index,
            BTreeSet::from_iter(&test.locks).into_iter().map(claim).collect::<Option<_>>()?,
        ))
    })?;
    Some((waiting.remove(index)?, claims))
}

pub fn play_all(
    tests: &[Test],
    timings: &Timings,
    options: &Options,
    listener: &mut impl Listener,
) -> Result<()> {
    // What a killed worker leaves behind comes here.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let mut ordered: Vec<_> = tests.iter().collect();
    let seconds = |test: &Test| timings.get(&test.name).copied().unwrap_or(f64::INFINITY);
    ordered.sort_by(|a, b| seconds(b).total_cmp(&seconds(a)));
    let shared = Mutex::new((listener, VecDeque::from(ordered)));
    let lock = || shared.lock().expect("no thread panics");
    let work = || loop {
        let next = {
            let (listener, waiting) = &mut *lock();
            if waiting.is_empty() || is_interrupted() {
                return Ok(());
            }
            take_unlocked(waiting)
                .map(|(test, claims)| (test, claims, listener.started(&test.name)))
        };
        let Some((test, _claims, folder)) = next else {
            std::thread::sleep(LOCK_POLL);
            continue;
        };
        let result = run_test(test, options, &folder);
        let (listener, waiting) = &mut *lock();
        if options.fail_fast && !result.status.is_ok() {
            waiting.clear();
        }
        listener.finished(result).inspect_err(|_| waiting.clear())?;
    };
    let jobs = if options.needs_one_display() { 1 } else { options.jobs.min(tests.len()) };
    let outcome = std::thread::scope(|scope| {
        let others: Vec<_> = (1..jobs).map(|_| scope.spawn(work)).collect();
        others.into_iter().fold(work(), |so_far: Result<()>, other| {
            so_far.and(other.join().expect("no thread panics"))
        })
    });
    kill_descendants();
    outcome
}
