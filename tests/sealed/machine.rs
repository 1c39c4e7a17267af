use crate::shell;
use crate::support::{Outcome, Suite, XQA};
use std::process::Command;

#[test]
fn processors_memory_and_disks_are_always_the_same() {
    let suite = shell(
        "",
        "nproc --all; getconf _NPROCESSORS_ONLN; grep -c ^processor /proc/cpuinfo\n\
         head -1 /proc/meminfo; echo $(($(stat -f -c '%a * %S' .) >> 30))",
    );
    assert_eq!(suite.record(), "1\n1\n1\nMemTotal:        8388608 kB\n64\n");
}

#[test]
fn the_callers_descriptors_and_their_limit_do_not_show() {
    let suite = shell("", "ulimit -n; ls /proc/self/fd");
    suite.record();
    let mut run = Command::new("sh");
    run.args(["-c", "ulimit -Sn 2000 && exec \"$0\" 7</dev/null", XQA]).current_dir(suite.root());
    Outcome::from(run.output().unwrap()).exits(0);
}

#[test]
fn the_doctor_tells_whether_a_program_repeats() {
    let suite = Suite::empty();
    let examine = |seed: &str| {
        let program = ["sh", "-c", "exec xmessage $(od -An -N8 -tx8 /dev/urandom)"];
        suite.xqa(&[&["doctor", "--set", seed][..], &program].concat()).exits(0)
    };
    examine("seed=7").says("ok       it repeats").says("ok       its clock is xqa's");
    examine("seed=real").says("LIMITED  it does not repeat").never_says("it repeats");
    suite.xqa(&["doctor", "--set", "clock=real", "xlogo"]).says("LIMITED  it runs in real time");
    assert_eq!(std::fs::read_dir(suite.root()).unwrap().count(), 0);
}

#[test]
fn the_manual_lists_every_variable() {
    let manual = include_str!("../../docs/environment.md");
    let output = Suite::with_script("Set wm none\nLaunch env\nExpectExit").record();
    let names: Vec<_> = output.lines().filter_map(|line| line.split('=').next()).collect();
    let missing =
        Vec::from_iter(names.iter().filter(|name| !manual.contains(&format!("`{name}`"))));
    assert!(names.len() > 30 && missing.is_empty(), "{missing:?}");
}
