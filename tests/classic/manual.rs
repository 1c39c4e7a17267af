//! `Manual`, with this test as the person.

use crate::support::{Outcome, Suite, eventually};
use std::io::BufRead;
use std::process::{Child, Command, Stdio};
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT, MOTION_NOTIFY_EVENT};
use x11rb::protocol::xtest::ConnectionExt;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::TERM,
        );
        _ = self.0.wait();
    }
}

#[test]
fn manual_waits_until_a_person_presses_ok() {
    let suite = Suite::with_script("Launch xcalc\nManual\nExpect LCD text 7");
    suite.play().exits(1).says("`Manual` needs a person");

    let flags = ["-displayfd", "1", "-nolisten", "tcp", "-noreset"];
    let mut server =
        Server(Command::new("Xvfb").args(flags).stdout(Stdio::piped()).spawn().unwrap());
    let number = std::io::BufReader::new(server.0.stdout.take().unwrap()).lines().next();
    let display = format!(":{}", number.unwrap().unwrap());
    let play =
        suite.command(&["-c", "--display", &display]).stdout(Stdio::piped()).spawn().unwrap();
    eventually("the dialog shows", || {
        let report =
            Command::new("xwininfo").args(["-display", &display, "-name", "Manual"]).output();
        Outcome::from(report.unwrap()).stdout.contains("IsViewable")
    });
    let (x, _) = x11rb::connect(Some(&display)).unwrap();
    let (seven, enter) = (16, 36);
    for (left, top, key) in [(20, 20, seven), (520, 10, enter)] {
        for (event, detail) in
            [(MOTION_NOTIFY_EVENT, 0), (KEY_PRESS_EVENT, key), (KEY_RELEASE_EVENT, key)]
        {
            x.xtest_fake_input(event, detail, 0, x11rb::NONE, left, top, 0)
                .unwrap()
                .check()
                .unwrap();
        }
    }
    Outcome::from(play.wait_with_output().unwrap()).exits(0);
}
