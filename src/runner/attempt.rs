//! Gives one test its verdict: one play, or the two of a recording.

use super::{Options, worker};
use crate::error::Error;
use crate::judge::{self, Baseline, Mode};
use crate::player::{self, Job, Played};
use crate::results::{Status, TestResult};
use crate::source::shown;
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
        options: player::Options {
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
    if played.is_setup_failure {
        result.status = result.status.max(Status::SetupFailed);
    }
}

/// `folder` gets what the test leaves for the reports.
pub fn run_test(test: &Test, options: &Options, folder: &Path) -> TestResult {
    let started = Instant::now();
    let mut result = TestResult::new(&test.name, shown(&test.script));
    let mut job = job_for(test, options, folder);
    match (job.judge.mode, &test.shares_baseline_with) {
        (Mode::Record, Some(other)) => {
            let why = format!(
                "it shares its baseline with {other}, so neither is recorded; give each its own -V and -O"
            );
            result.fail(&Error::Input(why), None);
        }
        _ => absorb(&mut result, worker::play(&job)),
    }
    if job.judge.mode == Mode::Record && result.status.is_ok() {
        job.judge.mode = Mode::Confirm;
        absorb(&mut result, worker::play(&job));
        if result.status.is_ok() {
            match judge::store_recording(folder, &job.judge.baseline) {
                Ok(_) => result.status = Status::Recorded,
                Err(error) => result.fail(&error, None),
            }
        }
    }
    result.seconds = started.elapsed().as_secs_f64();
    result
}
