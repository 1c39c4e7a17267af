use crate::support::Suite;
use crate::{Cases, FAMILIES, after, launch};

#[test]
fn a_crash_fails_on_every_toolkit_with_its_function() {
    let mut cases = Cases::new();
    for toolkit in FAMILIES {
        for mishap in ["segv", "stray:segv", "late"] {
            cases.fails(after(toolkit, mishap, ""), "crashed with SIGSEGV … touch_nothing");
        }
        cases.passes(after(toolkit, "none", ""));
    }
    cases.check(&["-c"]);
}

#[test]
fn every_kind_of_crash_fails_in_the_program_and_in_its_children() {
    let mut cases = Cases::new();
    for (mishap, words) in [
        ("thread", "SIGSEGV … touch_nothing"),
        ("overflow", "SIGSEGV … recurse"),
        ("bus", "SIGBUS"),
        ("abort", "SIGABRT"),
        ("trap", "SIGTRAP"),
        ("divide", "SIGFPE"),
        ("illegal", "SIGILL"),
        ("reported", "SIGSEGV"),
        ("masked", "SIGSEGV … touch_nothing"),
        ("undumpable", "SIGSEGV … touch_nothing"),
        ("crash-at-exit", "SIGSEGV … crash_at_exit"),
    ] {
        let parents = ["", "child:", "stray:", "unwanted:"];
        // A child that leaves at once takes its new thread with it.
        for parent in &parents[..if mishap == "thread" { 1 } else { 4 }] {
            cases.fails(after("bare", &format!("{parent}{mishap}"), ""), words);
        }
    }
    cases.fails(after("bare", "killed", ""), "SIGKILL");
    cases.fails(after("bare", "x-error", ""), "X Error");
    cases.check(&["-c"]);
}

#[test]
fn a_crash_fails_whoever_started_the_process() {
    let mut cases = Cases::new();
    let beside = |line: &str| format!("Fixture mishaps\n{line}\n{}", launch("bare", "none"));
    cases
        .fails(beside("Launch sh -c './mishaps segv; true'"), "`mishaps` crashed")
        .fails(beside("Setup sh -c '(sleep 2; ./mishaps abort) &'"), "`mishaps` crashed")
        .fails(beside("Run sh -c './mishaps segv | cat'"), "`mishaps` crashed")
        .fails(beside("Launch setsid -f sh -c 'exit 3'"), "status 3")
        .passes(beside("Launch setsid -f sh -c 'exit 0'"))
        .passes(beside("Set may_crash mishaps\nRun sh -c './mishaps segv; true'"))
        .fails(beside("Set may_crash another\nRun sh -c './mishaps segv; true'"), "crashed")
        .passes(after("bare", "abort", "ExpectExit 134"));
    cases.check(&["-c"]);
}

#[test]
fn a_static_child_that_crashes_fails() {
    let mut cases = Cases::new();
    cases.suite.compile("mishaps", &["-static"]);
    cases.fails(after("bare", "run:$XQA_SOURCE/mishaps segv; true", ""), "crashed with SIGSEGV");
    cases.check(&["-c"]);
}

#[test]
fn a_backtrace_is_in_the_terminal_and_the_report() {
    let suite = Suite::with_script("Launch mishaps segv");
    suite.compile("mishaps", &[]).play().exits(1).says("#0 touch_nothing (mishaps)");
    let report = std::fs::read_to_string(suite.path("xqa-results/index.html")).unwrap();
    assert!(report.contains("touch_nothing (mishaps)"));
}

#[test]
fn input_fails_once_the_program_has_left() {
    let mut cases = Cases::new();
    for toolkit in FAMILIES {
        cases.fails(after(toolkit, "leave", "Key a\nExpectExit"), "no window of the test is left");
        cases.passes(after(toolkit, "leave", "ExpectExit"));
    }
    for mishap in ["hushed", "execs", "disconnects", "withdraws"] {
        cases.fails(after("bare", mishap, "InputString \"a\""), "no window of the test is left");
    }
    cases.check(&["-c"]);
}

#[test]
fn a_program_that_shows_no_window_fails_with_what_it_printed() {
    let mut cases = Cases::new();
    for step in ["CompareScreen", "Key a", "WaitGone window:"] {
        cases.fails(format!("Launch echo no licence\n{step}"), "shown no window … no licence");
    }
    cases.fails("Launch mishaps deadlock\nCompareScreen", "shown no window");
    cases.check(&["-r"]);
}
