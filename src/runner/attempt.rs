//! Gives one test its verdict: one play, the two of a recording, or more on request.

use super::outcomes::Outcomes;
use super::stage::Job;
use super::{Options, worker};
use crate::base::error::Error;
use crate::base::interrupt::is_interrupted;
use crate::base::source::shown;
use crate::judge::{self, Baseline, Mode};
use crate::play::{self, Played};
use crate::results::{Recording, Status, TestResult};
use crate::suite::Test;
use std::path::Path;
use std::time::Instant;

/// How often a recording whose plays differ is played in all, to see in how many ways they do.
const DIAGNOSING_PLAYS: u32 = 5;

pub fn job_for(test: &Test, options: &Options, folder: &Path) -> Job {
    let (given, own) = (&options.flags, &test.flags);
    let mode = match options.mode() {
        Mode::Compare if own.no_pictures => Mode::NoPictures,
        mode => mode,
    };
    let baseline = Baseline { vis: test.vis.clone(), prt: test.prt.clone() };
    let shared = test.shared_in_use().cloned().map(|(vis, prt)| Baseline { vis, prt });
    let Baseline { vis, prt } = shared.clone().unwrap_or(baseline.clone());
    let volatile = test.settings.volatile.iter();
    Job {
        test: Test { vis, prt, ..test.clone() },
        options: play::Options {
            trace: given.trace || own.trace,
            delay: given.delay.or(own.delay),
            ..options.player.clone()
        },
        judge: judge::Setup {
            mode,
            baseline,
            shared,
            refusal: test.refusal(),
            replaces_osf: given.replace_osf,
            root: test.root.clone(),
            // Only the worker reads the script, which says what they are.
            secrets: Default::default(),
            lists_files: false,
            folder: folder.into(),
            program: test.name.rsplit('/').next().unwrap_or_default().into(),
            classic: test.classic,
            every_pixel: given.all_pixels || own.all_pixels,
            dump_failures: given.dump_windows || own.dump_windows,
            colour: given.colour.clone().or(own.colour.clone()).unwrap_or_default(),
            patterns: volatile.map(|pattern| (pattern.clone(), "<volatile>".into())).collect(),
            ignore: test.settings.ignore.clone(),
            number_tolerance: test.settings.number_tolerance,
        },
        surroundings: worker::Surroundings {
            stand_in: options.stand_in.clone(),
            ..Default::default()
        },
    }
}

/// A play passes only if nothing in it says otherwise.
pub fn result_of(test: &Test, played: Played) -> TestResult {
    let mut result = TestResult::new(&test.name, shown(&test.script), Status::Passed);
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
    if result.acceptable {
        result.sources = played.sources;
    }
    result
}

/// The result of a test that no machine at hand has the features for.
pub fn skipped(test: &Test, why: &str) -> TestResult {
    let notes = vec![format!("it requires {}, {why}", test.requires.join(" and "))];
    TestResult { notes, ..TestResult::new(&test.name, shown(&test.script), Status::Skipped) }
}

pub(super) fn failed(test: &Test, error: &Error) -> TestResult {
    TestResult::failed(&test.name, shown(&test.script), error)
}

/// `folder` gets what the test leaves for the reports.
pub fn run_test(test: &Test, options: &Options, folder: &Path) -> TestResult {
    if let Some(why) = &test.dropped {
        return failed(test, &Error::Failed(why.clone()));
    }
    if test.requires.iter().any(|feature| !test.settings.features.contains(feature)) {
        return skipped(test, "which the setting `features` does not give this machine");
    }
    let started = Instant::now();
    let mut result = match &options.against {
        Some(against) => against.compare(test, options, folder),
        None => {
            let job = job_for(test, options, folder);
            let mut result = attempt(&job, options.repeat);
            name_baseline(&mut result, &job);
            result
        }
    };
    result.seconds = started.elapsed().as_secs_f64();
    result
}

pub(super) fn attempt(job: &Job, plays: u32) -> TestResult {
    match job.judge.mode {
        Mode::Record => record(job.clone(), plays),
        _ if plays > 1 => repeat(job, plays),
        Mode::Ask => play_once(job, &mut Outcomes::default()),
        _ => retry(job, job.test.settings.retries),
    }
}

fn name_baseline(result: &mut TestResult, job: &Job) {
    let is_written = result.recording.is_some_and(|it| it != Recording::Unchanged);
    let shared = job.judge.shared.as_ref().filter(|_| !is_written);
    let folder = shared.unwrap_or(&job.judge.baseline).vis.parent().unwrap_or(Path::new(""));
    let is_here = std::env::current_dir().is_ok_and(|here| here == folder);
    let folder = result.baseline.insert(if is_here { ".".into() } else { shown(folder) });
    if job.test.settings.platform.is_some() && result.status != Status::Passed {
        let whose = if shared.is_some() { "the shared one" } else { "the platform's own" };
        result.notes.push(format!("its baseline is {whose}, in {folder}"));
    }
}

fn play_once(job: &Job, outcomes: &mut Outcomes) -> TestResult {
    let mut played = worker::play(job);
    let advice = std::mem::take(&mut played.verdict.advice);
    let result = result_of(&job.test, played);
    outcomes.add(&result, advice);
    result
}

/// Plays without touching the files of an earlier failure.
fn passes_aside(job: &Job, outcomes: &mut Outcomes) -> bool {
    let mut job = job.clone();
    job.judge.folder.push("again");
    let result = play_once(&job, outcomes);
    _ = std::fs::remove_dir_all(&job.judge.folder);
    result.status.is_ok()
}

/// One play, and at least one more that must be the same.
fn record(mut job: Job, plays: u32) -> TestResult {
    if let Some(why) = job.judge.refusal.clone() {
        return failed(&job.test, &Error::Input(why));
    }
    let mut outcomes = Outcomes::default();
    let mut result = play_once(&job, &mut outcomes);
    if result.status != Status::Passed {
        return result;
    }
    job.judge.mode = Mode::Confirm;
    while outcomes.plays() < plays.max(2) && result.status == Status::Passed {
        let mut notes = result.notes;
        result = play_once(&job, &mut outcomes);
        notes.append(&mut result.notes);
        result.notes = notes;
    }
    if result.status == Status::Passed {
        match judge::store_recording(&job.judge.folder, &job.judge.baseline) {
            Ok(recording) => {
                (result.status, result.recording) = (Status::Recorded, Some(recording))
            }
            Err(error) => result.fail(&error, None),
        }
        return result;
    }
    let only_differs = result.problems.iter().all(|problem| !problem.kind.is_error());
    while only_differs && outcomes.plays() < plays.max(DIAGNOSING_PLAYS) && !is_interrupted() {
        play_once(&job, &mut outcomes);
    }
    result.notes.extend(outcomes.notes("as the first", &job.test.settings));
    result
}

/// The result is that of the first play that fails.
fn repeat(job: &Job, wanted: u32) -> TestResult {
    let mut outcomes = Outcomes::default();
    let mut result = play_once(job, &mut outcomes);
    let mut passes = u32::from(result.status.is_ok());
    while outcomes.plays() < wanted && !is_interrupted() {
        passes += u32::from(if result.status.is_ok() {
            result = play_once(job, &mut outcomes);
            result.status.is_ok()
        } else {
            passes_aside(job, &mut outcomes)
        });
    }
    result.notes.push(format!("{passes} of {} plays passed", outcomes.plays()));
    result.notes.extend(outcomes.notes("as the baseline", &job.test.settings));
    result
}

/// A test that passes on a retry is flaky, and keeps the problems of its first play.
fn retry(job: &Job, retries: u32) -> TestResult {
    let outcomes = &mut Outcomes::default();
    let mut result = play_once(job, outcomes);
    if matches!(result.status, Status::Failed | Status::SetupFailed)
        && let Some(retry) =
            (1..=retries).take_while(|_| !is_interrupted()).find(|_| passes_aside(job, outcomes))
    {
        (result.status, result.acceptable) = (Status::Flaky, false);
        result.notes.push(format!("it failed as shown, and passed on retry {retry}"));
    }
    result
}
