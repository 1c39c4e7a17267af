use crate::support::{Outcome, Suite};
use crate::with_pattern;
use std::io::BufRead;
use std::process::{Command, Stdio};

#[test]
fn a_window_partly_off_the_screen_gives_the_part_that_shows() {
    let suite = with_pattern(
        "Set wm none\nLaunch pattern a 200x200+1200+1000 blue\nCompareVisual window: shown\nClick window:",
    );
    assert_eq!(suite.record(), "a clicked\n");
    assert_eq!(suite.pictures()[0].size(), (80, 24));
    suite
        .script("Set wm none\nLaunch pattern a 9x9+2000+0 blue\nCompareVisual window:")
        .play()
        .exits(1)
        .says("no part of `window:`");
}

#[test]
fn windows_may_come_and_go_during_a_lookup() {
    let suite = with_pattern(
        "Set clock real\nSet wm none\nLaunch pattern a 50x50 blue flicker\nRepeat 300\nExpect \"a\" width 50\nEnd",
    );
    suite.play().exits(0);
}

#[test]
fn two_copies_are_told_apart_and_a_covered_one_is_raised() {
    for wm in ["mwm", "openbox", "none"] {
        let suite = with_pattern(&format!(
            "Set wm {wm}\nLaunch pattern low 100x100+60+60 blue\nLaunch pattern high 300x300+20+20 green\nKey a\n\
             Click app:[1].window:\nKey b\nClick app:[2].window:\nKey c"
        ));
        let output = suite.record();
        assert_eq!(
            output, "high got a\nlow clicked\nlow got b\nhigh clicked\nhigh got c\n",
            "{wm}"
        );
    }
}

/// Runs xqa on a server that is already running, after `prepare` has had its name.
fn on_running_server<T>(suite: &Suite, flag: &str, prepare: impl Fn(&str) -> T) -> Outcome {
    let mut server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let number =
        std::io::BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let name = format!(":{number}");
    let _prepared = prepare(&name);
    let outcome = suite.xqa(&[flag, "--display", &name]);
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&server),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    server.wait().unwrap();
    outcome
}

const SEVEN: &str = "Launch xcalc\nClick button:\"7\"\nExpect LCD text 7\nCompareVisual window:";

#[test]
fn a_running_server_can_be_used() {
    let suite = Suite::with_script(SEVEN);
    on_running_server(&suite, "-r", |_| ()).exits(0).says("real time was used");
    assert!(suite.pictures()[0].pixels.contains(&0xff_ffff));
}

#[test]
fn a_rootless_server_gives_no_pictures() {
    use x11rb::connection::Connection;
    use x11rb::protocol::composite::{ConnectionExt, Redirect};
    // This is how Xwayland keeps windows out of the root.
    let redirect = |name: &str| {
        let (x, screen) = x11rb::connect(Some(name)).unwrap();
        let root = x.setup().roots[screen].root;
        x.composite_redirect_subwindows(root, Redirect::MANUAL).unwrap().check().unwrap();
        x
    };
    let suite = Suite::with_script(SEVEN);
    on_running_server(&suite, "-r", redirect).says("this display is rootless");
    assert!(!suite.own("vis").exists());
    on_running_server(&suite, "-c", redirect).exits(0);
}
