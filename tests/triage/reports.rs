//! `results.json`, `junit.xml` and the run's exit status.

use crate::stage::{Stage, expect, play};
use std::process::Command;
use xqa::base::error::Error;
use xqa::results::{Status, TestResult};

pub const NASTY: &str =
    "<script>document.title='hacked'<\\/script></script>\"'&]]>\x1b[2J\x07\u{202e}";

#[test]
fn the_worst_status_decides_the_exit_status() {
    use Status::*;
    let stage = Stage::new();
    for (statuses, interrupted, expected) in [
        (&[Passed, Recorded, Skipped, Flaky][..], false, 0),
        (&[Passed], true, 1),
        (&[Failed, Passed], false, 1),
        (&[SetupFailed], false, 1),
        (&[BadInput, Failed], false, 2),
        (&[BadInput, CouldNotWork, Failed], false, 3),
    ] {
        let mut reporter = stage.reporter(statuses.len());
        for &status in statuses {
            reporter
                .finished(TestResult { status, ..TestResult::new("t", "t.scr", Status::Passed) })
                .unwrap();
        }
        assert_eq!(reporter.finish(interrupted).unwrap(), expected, "{statuses:?}");
    }
}

#[test]
fn any_text_stays_text_in_xml_and_json() {
    let stage = Stage::new();
    let mut reporter = stage.reporter(3);
    let mut failed = TestResult::new(format!("{NASTY}\0\u{ffff}"), NASTY, Status::Passed);
    failed.fail(&Error::Failed(NASTY.into()), None);
    let skipped = TestResult {
        status: Status::Skipped,
        notes: vec![NASTY.into()],
        ..TestResult::new("s", "", Status::Passed)
    };
    failed.name_causes();
    for result in [failed.clone(), skipped, TestResult::new("p", "", Status::Passed)] {
        reporter.finished(result).unwrap();
    }
    reporter.finish(false).unwrap();
    let results = xqa::results::ResultsFolder(stage.path("xqa-results")).load().unwrap();
    assert_eq!(
        (&results.tests[0].name, &results.tests[0].problems),
        (&failed.name, &failed.problems)
    );
    let query = "concat(count(//testcase), //testsuite/@failures, //testsuite/@skipped, count(//script), //failure)";
    let found = expect(
        Command::new("xmllint").args(["--xpath", query]).arg(stage.path("xqa-results/junit.xml")),
        0,
    );
    assert_eq!(found.trim_end(), format!("3110{}", xqa::base::text::printable(NASTY)));
}

#[test]
fn a_run_cleans_away_ended_runs_but_not_one_under_way() {
    let mut stage = Stage::new();
    let ended = stage.run("t", &play([], "")).folder;
    let under_way = stage.reporter(1);
    std::fs::create_dir(under_way.test_folder("u")).unwrap();
    assert!(
        !stage.path("xqa-results/junit.xml").exists(),
        "a killed run would leave an old verdict"
    );
    stage.run("t", &play([], ""));
    assert!(under_way.test_folder("u").exists() && !stage.path("xqa-results").join(ended).exists());
    assert_eq!(under_way.finish(false).unwrap(), 0);
}
