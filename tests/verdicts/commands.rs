//! For each command that checks or acts, a case in which it must fail.

use crate::{Cases, after, launch};

#[test]
fn each_command_fails_where_it_cannot_do_its_work() {
    let mut cases = Cases::new();
    let missing = "no showing widget matches";
    for (line, words) in [
        ("Launch false", "status 1"),
        ("Run false", "status 1"),
        ("Setup false", "status 1"),
        ("Assess false", "status 1"),
        ("Cleanup false", "status 1"),
        ("Click \"Absent\"", missing),
        ("DoubleClick \"Absent\"", missing),
        ("RightClick \"Absent\"", missing),
        ("Hover \"Absent\"", missing),
        ("Scroll \"Absent\" Down", missing),
        ("Drag \"Go\" to \"Absent\"", missing),
        ("LocatePointer Absent", missing),
        ("NoWait Click \"Absent\"", missing),
        ("Menu \"File\" \"Absent\"", "Absent"),
        ("Select fruit \"plum\"", "plum"),
        ("Select volume 11", "11"),
        ("Expect \"ready\" text \"done\"", "ready"),
        ("Expect \"ready\" text matches \"^d\"", "ready"),
        ("Expect \"Go\" enabled false", "enabled"),
        ("WaitFor \"done\"", "after waiting"),
        ("WaitFor \"Go\" enabled false", "after waiting"),
        ("WaitGone \"Go\"", "is still showing"),
        ("Launch xclock -update 1\nWaitStill 2", "has not rested"),
        ("ExpectExit", ""),
        ("CompareVisual \"Absent\"", missing),
        ("Mask \"Absent\"\nCompareScreen", missing),
        ("CompareFile absent", "absent"),
        ("Dump \"Absent\"", missing),
        ("WindowIconify \"Absent\"", missing),
    ] {
        cases.fails(launch("motif", "none") + line, words);
    }
    cases.fails(after("motif", "leave", "ExpectExit 1"), "0");
    cases.check(&["-r"]);
}

#[test]
fn each_input_fails_that_freezes_or_outlives_the_program() {
    let mut cases = Cases::new();
    for line in [
        "Click window:",
        "DoubleClick window:",
        "RightClick window:",
        "Scroll window: Down",
        "Drag window: by 5 5",
        "LocatePointer window:\nClickMB Btn1",
        "LocatePointer window:\nPressMB Btn1\nReleaseMB Btn1",
        "NoWait Click window:",
    ] {
        cases.fails(launch("bare", "deadlock") + line, "is not responding");
    }
    for line in ["Key a", "PressKey KSelect", "InputString \"a\""] {
        cases.fails(after("bare", "leave", line), "no window of the test is left");
    }
    cases.check(&["-c"]);
}

#[test]
fn each_comparison_fails_after_a_change() {
    let mut cases = Cases::new();
    let comparisons = [
        ("CompareScreen", "differ"),
        ("CompareVisual window:", "differ"),
        ("Dump window:", "output"),
        ("CompareFile mark", "output"),
    ];
    let script = |steps, line| {
        format!("{}Run touch mark\n{steps}\n{line}", launch("motif", "run:date >mark"))
    };
    comparisons.iter().for_each(|(line, _)| _ = cases.passes(script("", line)));
    cases.check(&["-r"]);
    cases.check(&[]);
    cases.wanted.clear();
    comparisons
        .iter()
        .for_each(|(line, words)| _ = cases.fails(script("Click \"Go\"", line), words));
    cases.check(&[]);
}
