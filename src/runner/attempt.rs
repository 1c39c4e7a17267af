//! Gives one test its verdict: one play, the two of a recording, or more on request.

use super::stage::Job;
use super::{Options, worker};
use crate::base::error::Error;
use crate::base::interrupt::is_interrupted;
use crate::base::source::shown;
use crate::judge::{self, Baseline, Mode};
use crate::play::{self, Played};
use crate::results::{Status, TestResult};
use crate::suite::Test;
use std::path::Path;
use std::time::Instant;

fn job_for(test: &Test, options: &Options, folder: &Path) -> Job {
    let (given, own) = (&options.flags, &test.flags);
    let mode = match options.mode() {
        Mode::Compare if own.no_pictures => Mode::NoPictures,
        mode => mode,
    };
    Job {
        test: test.clone(),
        options: play::Options {
            trace: given.trace || own.trace,
            delay: given.delay.or(own.delay),
            ..options.player.clone()
        },
        judge: judge::Setup {
            mode,
            baseline: Baseline { vis: test.vis.clone(), prt: test.prt.clone() },
            folder: folder.into(),
            program: test.name.rsplit('/').next().unwrap_or_default().into(),
            classic: test.classic,
            every_pixel: given.all_pixels || own.all_pixels,
            dump_failures: given.dump_windows || own.dump_windows,
            colour: given.colour.clone().or(own.colour.clone()).unwrap_or_default(),
            patterns: test
                .settings
                .volatile
                .iter()
                .map(|pattern| (pattern.clone(), "<volatile>".into()))
                .collect(),
        },
    }
}

fn absorb(result: &mut TestResult, played: Played) {
    result.absorb(played.verdict);
    played.failures.into_iter().for_each(|(error, place)| result.fail(&error, place));
    result.notes.extend(played.notes);
    if let Some(why) = played.left_out {
        result.status = result.status.max(Status::Skipped);
        result.notes.push(format!("it cannot be played, and is left out: {why}"));
    }
    if played.is_setup_failure {
        result.status = result.status.max(Status::SetupFailed);
    }
}

/// The result of a test that no machine at hand has the features for.
pub fn skipped(test: &Test, why: &str) -> TestResult {
    let notes = vec![format!("it requires {}, {why}", test.requires.join(" and "))];
    TestResult {
        status: Status::Skipped,
        notes,
        ..TestResult::new(&test.name, shown(&test.script))
    }
}

/// `folder` gets what the test leaves for the reports.
pub fn run_test(test: &Test, options: &Options, folder: &Path) -> TestResult {
    if test.requires.iter().any(|feature| !test.settings.features.contains(feature)) {
        return skipped(test, "which the setting `features` does not give this machine");
    }
    let (started, job) = (Instant::now(), job_for(test, options, folder));
    let mut result = match job.judge.mode {
        Mode::Record => record(job, options.repeat),
        _ if options.repeat > 1 => repeat(&job, options.repeat),
        Mode::Ask => play_once(&job),
        _ => retry(&job, test.settings.retries),
    };
    result.seconds = started.elapsed().as_secs_f64();
    result
}

fn play_once(job: &Job) -> TestResult {
    let mut result = TestResult::new(&job.test.name, shown(&job.test.script));
    absorb(&mut result, worker::play(job));
    result
}

/// Plays without touching the files of an earlier failure.
fn passes_aside(job: &Job) -> bool {
    let mut job = job.clone();
    job.judge.folder.push("again");
    let result = play_once(&job);
    _ = std::fs::remove_dir_all(&job.judge.folder);
    result.status.is_ok()
}

/// One play, and at least one more that must be the same.
fn record(mut job: Job, plays: u32) -> TestResult {
    if let Some(other) = &job.test.shares_baseline_with {
        let mut result = TestResult::new(&job.test.name, shown(&job.test.script));
        let why = format!(
            "it shares its baseline with {other}, so neither is recorded; give each its own -V and -O"
        );
        result.fail(&Error::Input(why), None);
        return result;
    }
    let mut result = play_once(&job);
    if result.status == Status::Skipped {
        return result;
    }
    job.judge.mode = Mode::Confirm;
    for _ in 1..plays.max(2) {
        if result.status.is_ok() {
            absorb(&mut result, worker::play(&job));
        }
    }
    if result.status.is_ok() {
        match judge::store_recording(&job.judge.folder, &job.judge.baseline) {
            Ok(_) => result.status = Status::Recorded,
            Err(error) => result.fail(&error, None),
        }
    }
    result
}

/// The result is that of the first play that fails.
fn repeat(job: &Job, wanted: u32) -> TestResult {
    let mut result = play_once(job);
    let (mut plays, mut passes) = (1, u32::from(result.status.is_ok()));
    while plays < wanted && !is_interrupted() {
        passes += u32::from(if result.status.is_ok() {
            result = play_once(job);
            result.status.is_ok()
        } else {
            passes_aside(job)
        });
        plays += 1;
    }
    result.notes.push(format!("{passes} of {plays} plays passed"));
    result
}

/// A test that passes on a retry is flaky, and keeps the problems of its first play.
fn retry(job: &Job, retries: u32) -> TestResult {
    let mut result = play_once(job);
    if matches!(result.status, Status::Failed | Status::SetupFailed)
        && let Some(retry) =
            (1..=retries).take_while(|_| !is_interrupted()).find(|_| passes_aside(job))
    {
        (result.status, result.acceptable) = (Status::Flaky, false);
        result.notes.push(format!("it failed as shown, and passed on retry {retry}"));
    }
    result
}
