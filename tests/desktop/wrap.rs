use crate::support::Suite;
use crate::with_pattern;

#[test]
fn a_memory_checker_passes_a_sound_program_and_fails_a_faulty_one() {
    let wrap = ["-c", "--wrap", "valgrind -q --error-exitcode=9"];
    let suite = Suite::with_script("Set busy_timeout 100\nLaunch careless\nWait 60\nExpectExit");
    suite.compile("careless", &[]).xqa(&wrap).exits(0).never_says("real time");
    suite
        .script("Set busy_timeout 100\nLaunch careless overrun")
        .xqa(&wrap)
        .exits(1)
        .says("`valgrind` exited with status 9");
}

#[test]
fn coverage_is_written_by_a_program_that_still_runs() {
    let suite = with_pattern("Launch pattern a 50x50 blue\nClick window:");
    suite.compile("pattern", &["--coverage", "-lX11"]).xqa(&["-c", "--wrap", "env"]).exits(0);
    let report = std::process::Command::new("gcov")
        .args(["-t", "pattern.gcda"])
        .current_dir(suite.root())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&report.stdout).into_owned();
    let line = report.lines().find(|line| line.contains("clicked")).expect(&report);
    assert!(line.trim_start().starts_with(char::is_numeric), "{line}");
}

#[test]
fn a_wrappers_paths_start_at_the_callers_folder() {
    let suite = Suite::empty();
    suite.write(&format!("deep/{}.scr", suite.name), "Launch true\nExpectExit 7");
    suite.write("tool.sh", "#!/bin/sh\nexit 7\n");
    suite.xqa(&["-c", "--wrap", "./tool.sh"]).exits(2).says("./tool.sh is not executable");
    suite.xqa(&["-c", "--wrap", "sh ./tool.sh"]).exits(0);
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(suite.path("tool.sh"), executable).unwrap();
    suite.xqa(&["-c", "--wrap", "./tool.sh"]).exits(0);
}
