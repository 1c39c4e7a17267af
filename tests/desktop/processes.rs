use crate::support::{Outcome, Suite, eventually};
use crate::with_pattern;
use rustix::process::{Pid, Signal, kill_process};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use xqa::Folder;

/// How many processes of the suite's one test there are.
pub fn processes_of(suite: &Suite) -> usize {
    let mark = format!("XQA_DESKTOP={}", Folder::path_for(&suite.name).display());
    let environments = std::fs::read_dir("/proc")
        .unwrap()
        .flat_map(|it| std::fs::read(it?.path().join("environ")));
    environments
        .filter(|all| all.split(|&byte| byte == 0).any(|one| one == mark.as_bytes()))
        .count()
}

/// A test that plays until it is stopped, with a child that has left and ignores SIGTERM.
const ENDLESS: &str = "Cleanup touch ${dir}/cleaned\nLaunch xclock -update 1\n\
    Run setsid -f sh -c 'trap \"\" TERM; sleep infinity'\n\
    Run env -u LD_PRELOAD sh -c 'echo $PPID $DISPLAY >\"$XQA_SOURCE/facts\"; >\"$XQA_SOURCE/playing\"'\nWait 30000000";

fn start_endless(suite: &Suite) -> (std::process::Child, Vec<String>) {
    let run = suite.script(ENDLESS).command(&["-c"]).stdout(Stdio::null()).spawn().unwrap();
    eventually("the test plays", || std::fs::remove_file(suite.path("playing")).is_ok());
    (
        run,
        std::fs::read_to_string(suite.path("facts"))
            .unwrap()
            .split_whitespace()
            .map(String::from)
            .collect(),
    )
}

fn require_nothing_left(suite: &Suite) {
    eventually("all has gone", || {
        processes_of(suite) == 0 && !Folder::path_for(&suite.name).exists()
    });
}

#[test]
fn a_signal_to_xqa_leaves_nothing_behind() {
    let suite = Suite::empty();
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let (mut run, _) = start_endless(&suite);
        assert!(processes_of(&suite) >= 4);
        kill_process(Pid::from_child(&run), signal).unwrap();
        assert!(!run.wait().unwrap().success());
        require_nothing_left(&suite);
        std::fs::remove_file(suite.path("cleaned")).expect("the clean-up ran");
    }
    suite.script("Launch xcalc").play().exits(0);
}

#[test]
fn a_killed_worker_leaves_nothing_behind() {
    let suite = Suite::empty();
    let (mut run, facts) = start_endless(&suite);
    kill_process(Pid::from_raw(facts[0].parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(3));
    require_nothing_left(&suite);
}

#[test]
fn programs_get_sigterm_and_time_to_act_on_it() {
    let suite = Suite::with_script(
        "Launch sh -c 'trap \"sleep 1; touch \\\"$XQA_SOURCE/tidy\\\"\" TERM; sleep infinity & wait'",
    );
    suite.play().exits(0);
    assert!(suite.path("tidy").exists());
    require_nothing_left(&suite);
}

#[test]
fn runs_started_at_once_see_only_their_own_windows() {
    let suite = with_pattern("");
    std::fs::remove_file(suite.own("scr")).unwrap();
    let start = |number: u32| {
        // Two runs share each name.
        let name = format!("together-{}.scr", number / 2);
        suite.write(&format!("{number}/xqa.toml"), "");
        suite.write(
            &format!("{number}/{name}"),
            format!("Launch ../pattern w{number} 50x50 blue\nExpect window: label w{number}"),
        );
        suite
            .command(&["-c"])
            .current_dir(suite.path(&number.to_string()))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for run in (0..6).map(start).collect::<Vec<_>>() {
        Outcome::from(run.wait_with_output().unwrap()).exits(0);
    }
}

#[test]
fn the_server_keeps_its_settings_between_launches() {
    let suite = Suite::with_script(
        "Set wm none\nLaunch xprop -root -f MARK 8s -set MARK kept\nExpectExit\nLaunch xprop -root MARK\nExpectExit",
    );
    assert_eq!(suite.record(), "MARK(STRING) = \"kept\"\n");
}

#[test]
fn the_callers_session_stays_outside() {
    let suite = Suite::with_script("Set pass_env WANTED\nEnv OWN 1\nLaunch env");
    let outer = [
        "WAYLAND_DISPLAY",
        "GDK_BACKEND",
        "DBUS_SESSION_BUS_ADDRESS",
        "DISPLAY",
        "HOME",
        "LC_ALL",
        "SECRET",
    ];
    let mut run = suite.command(&["-r"]);
    Outcome::from(
        run.envs(outer.map(|name| (name, "outer"))).env("WANTED", "yes").output().unwrap(),
    )
    .exits(0);
    let seen = std::fs::read_to_string(suite.own("prt")).unwrap();
    assert!(
        !seen.contains("=outer") && seen.contains("WANTED=yes\n") && seen.contains("OWN=1\n"),
        "{seen}"
    );
}

#[test]
#[ignore = "needs root"]
fn another_user_cannot_reach_the_display_or_the_folder() {
    let suite = Suite::empty();
    let (mut run, facts) = start_endless(&suite);
    let authority = Folder::path_for(&suite.name).join("tmp/xqa-desktop/run/Xauthority");
    let connects = |uid| {
        let mut client = Command::new("xprop");
        client
            .arg("-root")
            .env("DISPLAY", &facts[1])
            .env("XAUTHORITY", &authority)
            .current_dir("/");
        client.uid(uid).gid(uid).output().unwrap().status.success()
    };
    let (own, other) = (connects(0), connects(65534));
    kill_process(Pid::from_child(&run), Signal::TERM).unwrap();
    run.wait().unwrap();
    assert!(own && !other);
}

#[test]
#[ignore = "needs root"]
fn a_planted_folder_or_link_is_passed_over() {
    let suite = Suite::with_script("Launch xcalc");
    let planted = Folder::path_for(&suite.name);
    suite.write("victim/file", "kept");
    std::os::unix::fs::symlink(suite.path("victim"), &planted).unwrap();
    let through_link = suite.play();
    std::fs::remove_file(&planted).unwrap();
    std::fs::create_dir(&planted).unwrap();
    std::os::unix::fs::chown(&planted, Some(65534), None).unwrap();
    let in_foreign_folder = suite.play();
    std::fs::remove_dir(&planted).expect("nothing was put into it");
    through_link.exits(0);
    in_foreign_folder.exits(0);
    assert_eq!(std::fs::read_dir(suite.path("victim")).unwrap().count(), 1);
}

#[test]
fn an_end_is_seen_when_another_thread_outlives_the_first() {
    let suite = Suite::with_script("Launch outlive\nExpectExit 3");
    suite.compile("outlive", &["-pthread"]).play().exits(0);
}
