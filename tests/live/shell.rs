use crate::piped;
use crate::support::{Suite, eventually};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};

struct Terminal {
    child: Child,
    keys: File,
    /// What has been printed since the last thing that was awaited.
    unread: String,
}

impl Terminal {
    fn open(suite: &Suite, mut command: Command) -> Self {
        let keys = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&keys).and_then(|()| unlockpt(&keys)).unwrap();
        rustix::io::ioctl_fionbio(&keys, true).unwrap();
        let name = ptsname(&keys, []).unwrap().into_string().unwrap();
        let end = || File::options().read(true).write(true).open(&name).unwrap();
        command.env("TERM", "xterm").env("XDG_STATE_HOME", suite.path(".state"));
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        Self { child, keys: keys.into(), unread: String::new() }
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        eventually(text, || {
            let mut bytes = Vec::new();
            _ = self.keys.read_to_end(&mut bytes);
            print!("{}", String::from_utf8_lossy(&bytes));
            self.unread += &String::from_utf8_lossy(&bytes);
            self.unread.contains(text)
        });
        self.unread = self.unread.split_once(text).unwrap().1.into();
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Types at the next prompt, which turns bracketed pasting on.
    fn enter(&mut self, keys: &str) -> &mut Self {
        self.sees("\x1b[?2004h").press(keys).press("\r")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_failure_at_line_25_is_mended_in_one_start() {
    let start = format!("Launch xcalc\n{}InputString 6*7\n", "# A comment.\nKey c\n".repeat(11));
    let suite = Suite::with_script(&format!("{start}Click equals_key\nExpect LCD text 42\n"));
    let mut command = suite.command(&["-c", "--debug"]);
    command.env_remove("DISPLAY");
    let mut terminal = Terminal::open(&suite, command);
    terminal.sees("next, line 25: Click equals_key");
    terminal.enter("Key 9").enter("Read LC\t text as n").sees("79");
    terminal.enter("undo").enter("undo").enter("InputStr\t =");
    terminal.enter("Expect LCD text 41").sees("but it is \"42\"");
    terminal.enter("\x1b[A").sees("but it is \"42\"");
    terminal.enter("skip").enter("go").enter("quit").sees("has changed");
    terminal.enter("save").sees("Wrote").enter("quit");
    assert_eq!(terminal.child.wait().unwrap().code(), Some(1));
    let saved = std::fs::read_to_string(suite.own("scr")).unwrap();
    assert_eq!(saved, format!("{start}InputString =\nExpect LCD text 42\n"));
    assert_eq!(image::open(suite.path("xqa-shell.png")).unwrap().width(), 1280);
    assert!(std::fs::read_to_string(suite.path(".state/xqa/history")).unwrap().contains("Key 9"));
    suite.play().exits(0);
}

#[test]
fn a_pipe_is_read_up_to_its_first_failure() {
    let suite = Suite::empty();
    let lines = "Env A=b\r\nRepeat 2\nKey 4\nEnd\nRead LCD text as n\nRun sh -c 'echo A=$A'\n\
                 gdb -batch -ex bt\nsave t.scr\nClick nothing\nsave never.scr\n";
    let outcome = piped(&suite, &["shell", "--", "xcalc"], lines).exits(1);
    outcome.says("44\nA=b\n").says("XtAppMainLoop").says(".scr:8: Click nothing");
    assert!(!suite.path("never.scr").exists());
    piped(&suite, &["shell", "t.scr:2"], "Expect LCD text 0\nstep\nExpect LCD text 44\n").exits(0);
    piped(&suite, &["shell", "--", "xlogo"], "save t.scr\n").exits(2).says("choose another name");
    piped(&suite, &["shell"], "Launch sh -c 'exit 3'\n").exits(1).says("status 3");
}

#[test]
fn a_test_named_like_a_new_command_is_ambiguous() {
    Suite::empty()
        .write("shell.scr", "Launch xlogo")
        .xqa(&["shell"])
        .exits(2)
        .says("xqa run shell");
}

/// Another run of xqa stands for the person, and clicks in the shell's window.
#[test]
fn a_click_in_the_window_names_a_widget() {
    let suite = Suite::empty();
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]);
    let mut server = Terminal::open(&suite, server);
    eventually("a display's number", || {
        _ = server.keys.read_to_string(&mut server.unread);
        server.unread.lines().any(|line| line.trim().parse::<u32>().is_ok())
    });
    let number = server.unread.lines().find_map(|line| line.trim().parse::<u32>().ok()).unwrap();
    let display = format!(":{number}");
    let mut command = suite.command(&[
        "shell",
        "--",
        "wish",
        &format!("{}/tests/programs/desk.tcl", crate::ROOT),
    ]);
    command.env("DISPLAY", &display);
    let mut terminal = Terminal::open(&suite, command);
    terminal.sees("\x1b[?2004h");
    suite.write("person.scr", "Set wm none\nLaunch true\nClick at 60 35\n");
    suite.xqa(&["-c", "person.scr", "--display", &display]).exits(0);
    terminal.sees("\nname").press("Read \t text as n\r").sees("old text");
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&server.child),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    server.child.wait().unwrap();
}
