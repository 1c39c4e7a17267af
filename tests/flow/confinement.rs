use crate::support::{Outcome, Suite, XQA};
use std::process::Command;

#[test]
fn a_confined_test_writes_only_in_its_own_folders() {
    let suite = Suite::with_script(
        r#"Launch xterm -e sh -c 'echo x > /dev/tty && touch from-terminal; cat'
Run sh -c 'test -e from-terminal && echo x >/dev/null && mv from-terminal ~ && touch $TMPDIR/x'
Run sh -c 'cd $XQA_SOURCE; echo x > kept; echo x > new; mkdir folder; rm doomed; true'
"#,
    );
    suite.write("kept", "kept").write("doomed", "");
    let state = || {
        let made = ["new", "folder", "doomed"].map(|name| suite.path(name).exists());
        (std::fs::read_to_string(suite.path("kept")).unwrap(), made)
    };
    suite.xqa(&["-c", "--set", "confine=on"]).exits(0);
    assert_eq!(state(), ("kept".into(), [false, false, true]));
    suite.play().exits(0);
    assert_eq!(state(), ("x\n".into(), [true, true, false]));
}

#[test]
fn a_confined_program_signals_nothing_outside() {
    let mut bystander = Command::new("sleep").arg("60").spawn().unwrap();
    let script = format!("Launch sh -c 'kill -0 {}'\nExpectExit 1\n", bystander.id());
    let suite = Suite::with_script(&script);
    let (confined, free) = (suite.xqa(&["-c", "--set", "confine=on"]), suite.play());
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    confined.exits(0);
    free.exits(1);
}

#[test]
fn without_landlock_the_ripper_refuses_until_told_otherwise() {
    let suite = Suite::with_script("Launch xcalc\n");
    let rip = |more: &[&str]| {
        let mut command = Command::new("strace");
        command.args("-f -o /dev/null -e trace=landlock_create_ruleset".split(' '));
        command.args(["-e", "inject=landlock_create_ruleset:error=ENOSYS", XQA, "rip"]);
        command.arg(suite.own("scr")).args(["-o", "m.json", "--budget", "0"]).args(more);
        Outcome::from(command.current_dir(suite.root()).output().expect("strace is installed"))
    };
    rip(&[]).exits(3).says("has no Landlock").says("--set confine=off");
    assert!(!suite.path("m.json").exists());
    rip(&["--set", "confine=off"]).exits(0);
}

#[test]
#[ignore = "needs root"]
fn a_confined_program_is_seen_into_where_the_temporary_folder_is_noexec() {
    let suite = Suite::with_script("Set confine on\nLaunch xcalc\nExpect LCD text 0\n");
    let remount = "mount --bind /tmp /tmp && mount -o remount,bind,noexec /tmp && cd \"$PWD\" && exec \"$0\" -c";
    let mut command = Command::new("unshare");
    command.args(["--mount", "sh", "-c", remount, XQA]);
    Outcome::from(command.current_dir(suite.root()).output().unwrap()).exits(0);
}

#[test]
fn on_loopback_only_the_tests_own_servers_answer() {
    let outside = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let suite = Suite::with_script(&format!(
        "Set confine on\nSetup net serve 127.0.0.1 ${{port}}\nLaunch net connect 127.0.0.1 ${{port}}\n\
         Run net connect 127.0.0.1 {}\n",
        outside.local_addr().unwrap().port()
    ));
    let output = suite.compile("net", &[]).record();
    assert_eq!(output, "connect: done hello\nconnect: Connection refused\n");
}
