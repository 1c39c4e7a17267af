//! The reports are those of the last attempt, and each test's latest failure stays open.

use crate::support::Suite;
use crate::{results, showing, text};

/// Tests that were recorded as showing `old`, and have failed by showing these words.
fn failing(tests: &[(&str, &str)]) -> Suite {
    let suite = Suite::empty();
    tests.iter().for_each(|(name, _)| _ = suite.write(&format!("{name}.scr"), showing("old")));
    suite.xqa(&["-r"]).exits(0);
    tests.iter().for_each(|(name, word)| _ = suite.write(&format!("{name}.scr"), showing(word)));
    suite.xqa(&[]).exits(1);
    suite
}

#[test]
fn a_run_that_cannot_start_replaces_the_reports() {
    let suite = Suite::with_script(&showing("a"));
    for words in [&["missing.scr"][..], &["--no-such-option"], &["exec", "missing"]] {
        suite.xqa(&["-c"]).exits(0);
        suite.xqa(words).exits(2);
        assert!(text(&suite, "xqa-results/junit.xml").contains("errors=\"1\""), "{words:?}");
        assert!(!results(&suite).tests[0].status.is_ok());
    }
    suite.xqa(&["-c"]).exits(0);
    suite.xqa(&["list", "--no-such-option"]).exits(2);
    assert!(results(&suite).tests[0].status.is_ok());
}

#[test]
fn a_failure_stays_open_until_its_test_is_played_again() {
    let suite = failing(&[("open-a", "x"), ("open-b", "x"), ("open-c", "x"), ("open-d", "x")]);
    std::fs::remove_file(suite.path("open-d.scr")).unwrap();
    suite.xqa(&["open-a.scr"]).exits(1);
    assert_eq!(suite.xqa(&["list", "--failed"]).stdout, "open-a\nopen-b\nopen-c\n");
    let taken =
        suite.xqa(&["accept"]).exits(0).says("Accepted open-a").never_says("Accepted open-b");
    taken.says("Still open from earlier runs: open-b, open-c\n");
    suite.xqa(&["nonsense"]).exits(2);
    suite.xqa(&["accept", "open-b"]).exits(0).says("Accepted open-b");
    suite.xqa(&["accept", "--earlier"]).exits(0).says("Accepted open-c");
    suite.xqa(&["--failed"]).exits(0).says("3 passed");
    suite.xqa(&["--failed"]).exits(0).says("None of these");
    assert_eq!(std::fs::read_dir(suite.path("xqa-results/runs")).unwrap().count(), 1);
}

#[test]
fn a_result_of_a_script_that_has_changed_since_is_refused() {
    let suite = Suite::with_script("Include part/start.scr\n");
    suite.write("part/start.scr", showing("a")).xqa(&[]).exits(1);
    suite.write("part/start.scr", showing("b"));
    suite.xqa(&["accept"]).exits(1).says("part/start.scr has changed since that run");
    assert!(!suite.own("vis").exists());
    suite.write("part/start.scr", showing("a").replace('\n', "\r\n")).xqa(&["accept"]).exits(0);
}

#[test]
fn one_cause_or_one_test_is_accepted_and_no_more() {
    let suite = failing(&[("cause", "x"), ("cause/a", "y"), ("cause/b", "y"), ("cause/c", "z")]);
    let tests = results(&suite).tests;
    let cause = &tests.iter().find(|test| test.name == "cause/a").unwrap().problems[0].cause;
    assert!(text(&suite, "xqa-results/summary.md").contains(&format!("--cause {cause}")));
    suite.xqa(&["accept", "--cause", "0123"]).exits(2).says("no failure");
    suite.xqa(&["accept", "--cause", cause]).exits(0);
    suite.xqa(&["accept", "cause"]).exits(0);
    suite.xqa(&[]).exits(1).says("3 passed, 1 failed").says("FAIL cause/c");
}

#[test]
fn a_result_from_another_commit_is_named_as_that() {
    let suite = Suite::with_script(&showing("a"));
    let git = |words: &str| {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@localhost"])
            .args(words.split(' '));
        crate::support::Outcome::from(git.current_dir(suite.root()).output().unwrap())
            .exits(0)
            .stdout
    };
    git("init -q");
    git("commit -qm one --allow-empty");
    let played = git("rev-parse --short=10 HEAD");
    suite.xqa(&[]).exits(1);
    git("commit -qm two --allow-empty");
    suite.xqa(&["accept"]).exits(0).says(&format!("as played at another commit, {played}"));
    suite.script(&showing("b")).xqa(&[]).exits(1);
    suite.xqa(&["accept"]).exits(0).never_says("another commit");
}
