use crate::{suite_of, verdicts};

/// Fails the first time only.
const ONCE: &str = "Run sh -c 'cd \"$XQA_SOURCE\"; test -e seen || ! touch seen'";

#[test]
fn names_and_tags_select() {
    let suite =
        suite_of(&[("open-file", "Tags smoke"), ("open-url", "Tags smoke net"), ("print", "")]);
    let listed = |flags: &[&str]| {
        suite
            .xqa(&[&["list"], flags].concat())
            .exits(0)
            .stdout
            .replace(&format!("{}/", suite.name), "")
    };
    assert_eq!(listed(&["-k", "open-*l"]), "open-file\nopen-url\n");
    assert_eq!(listed(&["--skip", "open"]), "print\n");
    assert_eq!(listed(&["--tag", "smoke", "--skip-tag", "net"]), "open-file\n");
    suite.xqa(&["--tag", "smoek"]).exits(2).says("did you mean `smoke`?");
    suite.xqa(&["-k", "nothing"]).exits(2).says("no test matches");
}

#[test]
fn fail_fast_stops_and_failed_resumes() {
    let suite = suite_of(&[("a", ""), ("b", ONCE), ("c", "")]);
    suite.xqa(&["-c", "-j1", "-x"]).exits(1).says("stopped with 1 not played");
    suite.xqa(&["-c", "--failed"]).exits(0);
    assert_eq!(verdicts(&suite, "xqa-results"), ["b passed"]);
    suite.xqa(&["-c", "--failed"]).exits(0).says("None of these tests failed");
}

#[test]
fn a_test_that_needs_a_retry_is_flaky() {
    let suite = suite_of(&[("shaky", ONCE), ("broken", "Run false")]);
    suite.xqa(&["-c", "-j1", "--retries", "2"]).exits(1).says("FLAKY").says("passed on retry 1");
    assert_eq!(verdicts(&suite, "xqa-results"), ["broken failed", "shaky flaky"]);
    suite.xqa(&["history", "flakiest"]).exits(0).says("shaky").never_says("broken");
}

#[test]
fn every_repeat_must_pass() {
    let suite = suite_of(&[("shaky", ONCE)]);
    suite.xqa(&["-c", "--repeat", "3"]).exits(1).says("2 of 3 plays passed");
    suite.xqa(&["-c", "--repeat", "3"]).exits(0).says("3 of 3 plays passed");
}

#[test]
fn the_longest_test_starts_first() {
    let suite = suite_of(&[("a", ""), ("z", "Set clock real\nWait 1")]);
    suite.xqa(&["-c", "-j1"]).exits(0);
    assert_eq!(verdicts(&suite, "xqa-results"), ["a passed", "z passed"]);
    suite.xqa(&["-c", "-j1"]).exits(0);
    assert_eq!(verdicts(&suite, "xqa-results"), ["z passed", "a passed"]);
    suite.xqa(&["history", "slowest", "-n1"]).exits(0).says("/z");
}

#[test]
fn a_large_suite_is_listed_whole_and_in_order() {
    let suite = crate::support::Suite::empty();
    let names: Vec<_> =
        (0..1200).map(|index| format!("part{:02}/test{index:04}", index / 100)).collect();
    names.iter().for_each(|name| _ = suite.write(&format!("{name}.scr"), "Launch true"));
    // Only the last test's script says that the first folder's `start` is no test.
    suite
        .write("part00/start.scr", "Launch true")
        .write("part11/test1199.scr", "Include ../part00/start.scr");
    assert_eq!(suite.xqa(&["list"]).exits(0).stdout.lines().collect::<Vec<_>>(), names);
}
