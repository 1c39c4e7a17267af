use crate::support::Suite;
use crate::{Cases, FAMILIES, after, launch};

#[test]
fn a_frozen_program_is_not_responding_on_every_toolkit() {
    let mut cases = Cases::new();
    for toolkit in FAMILIES {
        for mishap in ["deadlock", "pipe", "select"] {
            cases.fails(after(toolkit, mishap, ""), "is not responding … freeze");
        }
        cases.fails(after(toolkit, "stop", ""), "is not responding … it is stopped");
    }
    cases.check(&["-c"]);
}

#[test]
fn every_kind_of_freeze_fails() {
    let mut cases = Cases::new();
    for toolkit in ["motif", "bare"] {
        for mishap in [
            "fifo",
            "flock",
            "retry",
            "syncs",
            "stuck-handler",
            "main-thread-ends",
            "forks-off",
            "hang-at-exit",
            "child:stop",
            "run:sleep 1000",
        ] {
            cases.fails(after(toolkit, mishap, "Key a"), "is not responding");
        }
    }
    cases.check(&["-c"]);
}

#[test]
fn a_step_ends_when_the_program_is_back_at_its_events() {
    let mut cases = Cases::new();
    for toolkit in FAMILIES.iter().filter(|it| **it != "bare") {
        for mishap in ["sleep", "join", "run:sleep 30"] {
            cases.passes(after(toolkit, mishap, "Expect \"done\" enabled"));
        }
    }
    cases.check(&["-c"]);
}

#[test]
fn a_program_may_wait_for_a_dialog_of_another() {
    let mut cases = Cases::new();
    let asks = "run:xmessage -geometry +700+700 -buttons Yes:0 Sure";
    for toolkit in FAMILIES.iter().filter(|it| **it != "bare") {
        cases.passes(after(toolkit, asks, "Click \"Yes\"\nExpect \"done\" enabled"));
        cases.fails(after(toolkit, asks, "Click \"Other\""), "");
    }
    cases.check(&["-c"]);
}

#[test]
fn a_program_that_polls_has_widgets_at_every_instant() {
    let mut cases = Cases::new();
    for toolkit in ["gtk3", "gtk4", "qt5", "qt6", "tk"] {
        cases.passes(after(toolkit, "polls", "Wait 0.013\nExpect \"done\" enabled"));
        cases.fails(after(toolkit, "polls", "WaitGone \"done\""), "is still showing");
    }
    cases.check(&["-c"]);
}

#[test]
fn keys_reach_a_second_program_with_no_window_manager() {
    let (first, second) = (after("bare", "leave", "ExpectExit\n"), launch("bare", "none"));
    let suite = Suite::with_script(&format!("Set wm none\n{first}{second}Key a"));
    assert_eq!(suite.compile("fickle", &["-lXm", "-lXt", "-lX11"]).record(), "key\n");
}
