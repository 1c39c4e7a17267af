use crate::support::{Outcome, Suite};
use crate::with_pattern;

#[test]
fn a_missing_program_fails() {
    Suite::with_script("Launch no-such-program")
        .play()
        .exits(1)
        .says("`no-such-program` is missing");
}

#[test]
fn a_crash_fails_and_is_not_recorded() {
    let suite = Suite::with_script("Launch sh -c 'echo last words; kill -SEGV $$'\nCompareScreen");
    suite.xqa(&["-r"]).exits(1).says("`sh` crashed with SIGSEGV").says("> last words");
    assert!(!suite.own("vis").exists() && !suite.own("prt").exists());
}

#[test]
fn the_crash_of_a_forked_program_fails() {
    Suite::with_script("Launch sh -c 'sh -c \"sleep 1; kill -ABRT \\$\\$\" &'\nWait 2")
        .play()
        .exits(1)
        .says("crashed with SIGABRT");
}

#[test]
fn an_exit_must_be_zero_or_expected() {
    let suite = Suite::with_script("Launch sh -c 'exit 3'");
    suite.play().exits(1).says("exited with status 3");
    suite.script("Launch sh -c 'exit 3'\nWait 1\nExpectExit 3").play().exits(0);
    suite
        .script("Launch sh -c 'exit 3'\nExpectExit")
        .play()
        .exits(1)
        .says("expected exit status 0");
    suite.script("Launch xcalc\nExpectExit").play().exits(1).says("no program ended within 10s");
}

#[test]
fn a_program_that_never_idles_is_named() {
    let suite = with_pattern(
        "Set busy_timeout 1\nCleanup touch ${dir}/cleaned\nLaunch pattern a 50x50 blue spin\nKey a",
    );
    suite.play().exits(1).says("never became idle; the main thread of `pattern`");
    assert!(suite.path("cleaned").exists());
}

#[test]
fn a_hanging_command_and_an_endless_test_time_out() {
    let suite = Suite::with_script("Launch xcalc\nRun sleep infinity");
    suite.play().exits(1).says("`sleep` hangs");
    suite
        .script("Set timeout 2\nLaunch xclock -update 1\nWait 30000000")
        .play()
        .exits(1)
        .says("ran for more than 2s");
}

#[test]
fn a_missing_xvfb_names_its_package() {
    let suite = Suite::with_script("Launch xcalc");
    Outcome::from(suite.command(&[]).env("PATH", "/nowhere").output().unwrap())
        .exits(3)
        .says("install the package xvfb");
}

#[test]
fn the_death_of_the_server_or_the_window_manager_is_no_pass() {
    // The supervisor is the shell's parent, and started the server first and the manager second.
    for (field, who) in
        [(1, "the X server was ended by SIGKILL"), (2, "the window manager was ended by SIGKILL")]
    {
        let kill = format!("kill -KILL $(cut -d\" \" -f{field} /proc/$PPID/task/$PPID/children)");
        let suite = Suite::with_script(&format!(
            "Cleanup touch ${{dir}}/cleaned\nLaunch xcalc\nRun sh -c '{kill}'"
        ));
        suite.play().exits(3).says(who);
        assert!(suite.path("cleaned").exists());
    }
}

#[test]
fn a_flood_of_output_is_cut_off() {
    Suite::with_script("Launch yes").play().exits(1).says("printed more than the limit of 64 MiB");
}

#[test]
fn forking_without_end_is_cut_off() {
    let suite = Suite::with_script(
        "Set busy_timeout 100\nLaunch sh -c 'mkfifo never; while :; do read line <never & done'",
    );
    suite.play().exits(1).says("more threads and processes than the limit");
    assert_eq!(crate::processes::processes_of(&suite), 0);
}

#[test]
fn a_script_error_shows_its_line_before_anything_runs() {
    let suite = Suite::with_script("Launch touch ${dir}/ran\nClik okButton");
    suite.play().exits(2).says("Clik okButton").says("did you mean `Click`?");
    assert!(!suite.path("ran").exists());
}
