//! A test's two baseline files stay a pair through kills, a full disk and a read-only folder.

use crate::stage::{Play, Stage, assert_has, expect, look, play};
use rand::{RngExt, SeedableRng};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Instant;

/// A stage whose last run has a new picture and new output to accept.
fn staged() -> (Stage, [Play; 2]) {
    let (mut stage, plays) =
        (Stage::new(), [play([look(1)], "old\n"), play([look(2)], "new\n".repeat(5000))]);
    stage.record("t", &plays[0]);
    stage.run("t", &plays[1]);
    (stage, plays)
}

/// Which of the plays the baseline is. A mixture passes neither.
fn passing(stage: &mut Stage, plays: &[Play; 2]) -> usize {
    let before = stage.files("visuals");
    let passing = plays.iter().position(|play| stage.passes("t", play));
    assert_eq!(stage.files("visuals"), before, "a comparison changed the baselines");
    passing.unwrap_or_else(|| panic!("a mixture of old and new: {:?}", before.keys()))
}

fn assert_next_recording_cleans_up(stage: &mut Stage, play: &Play) {
    stage.record("t", play);
    assert_eq!(stage.files("visuals").keys().collect::<Vec<_>>(), ["t.prt", "t.vis"]);
}

#[test]
fn accept_survives_kills_at_200_random_moments() {
    let (mut stage, plays) = staged();
    let (baselines, results) = (stage.files("visuals"), stage.files("xqa-results"));
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let (mut outcomes, mut window) = ([0; 2], 0.01);
    for _ in 0..200 {
        stage.restore("visuals", &baselines);
        stage.restore("xqa-results", &results);
        let mut accept = stage.command(&["accept"]).stdout(Stdio::null()).spawn().unwrap();
        let (start, delay) = (Instant::now(), window * random.random_range(0.7..1.3));
        std::thread::sleep(
            std::time::Duration::from_secs_f64(delay).saturating_sub(start.elapsed()),
        );
        accept.kill().unwrap();
        accept.wait().unwrap();
        let outcome = passing(&mut stage, &plays);
        outcomes[outcome] += 1;
        // Homes in on the moment of the change, however fast this machine is.
        window *= [1.1, 0.9][outcome];
        if stage.files("visuals").len() > 2 {
            assert_next_recording_cleans_up(&mut stage, &plays[outcome]);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "old and new: {outcomes:?}");
}

/// Random kills seldom land between two renames, so this makes each such state on purpose.
#[test]
fn accept_survives_a_kill_or_a_full_disk_at_each_call_that_writes() {
    let (mut stage, plays) = staged();
    let (baselines, results) = (stage.files("visuals"), stage.files("xqa-results"));
    let mut left_drafts = [false; 2];
    for calls in ["write", "fsync", "/^rename"] {
        for (fault, nth) in
            ["signal=KILL", "error=ENOSPC"].into_iter().flat_map(|it| (1..6).map(move |n| (it, n)))
        {
            stage.restore("visuals", &baselines);
            stage.restore("xqa-results", &results);
            let mut strace = Command::new("strace");
            strace.args(["-qqo", "/dev/null", "-e", &format!("inject={calls}:{fault}:when={nth}")]);
            strace.args([env!("CARGO_BIN_EXE_xqa"), "accept"]).current_dir(stage.path(""));
            let ended = strace.env_remove("AUTOVPATH").output().expect("strace is installed");
            let (outcome, has_drafts) =
                (passing(&mut stage, &plays), stage.files("visuals").len() > 2);
            if fault.starts_with("error") && outcome == 0 {
                assert_eq!((ended.status.code(), has_drafts), (Some(3), false), "{calls} {nth}");
                assert_has(&String::from_utf8_lossy(&ended.stderr), "No space left on device");
            }
            left_drafts[outcome] |= has_drafts;
            assert_next_recording_cleans_up(&mut stage, &plays[outcome]);
        }
    }
    assert_eq!(left_drafts, [true; 2], "an undecided and a decided draft were both tried");
}

/// Runs xqa as a user who may not write to the baselines, which it must say and not change.
fn assert_read_only_is_named(stage: &Stage, argument: &str, file: &str) {
    let before = stage.files("visuals");
    // Root may write anywhere, and another user may not be able to reach the build folder.
    std::fs::copy(env!("CARGO_BIN_EXE_xqa"), stage.path("xqa")).unwrap();
    let chmod =
        |arguments| expect(Command::new("chmod").args(arguments).current_dir(stage.path("")), 0);
    chmod(["-R", "a+rwX", "."]);
    chmod(["-R", "a-w", "visuals"]);
    let mut xqa = Command::new("sh");
    xqa.args(["-c", &format!("./xqa {argument}")]).current_dir(stage.path(""));
    if rustix::process::geteuid().is_root() {
        xqa.uid(65534).gid(65534);
    }
    let printed = expect(xqa.env_remove("AUTOVPATH"), 3);
    chmod(["-R", "u+w", "visuals"]);
    [file, "Permission denied"].iter().for_each(|part| assert_has(&printed, part));
    assert_eq!(stage.files("visuals"), before);
}

#[test]
fn a_read_only_baseline_folder_is_named_and_left_as_it_is() {
    assert_read_only_is_named(&staged().0, "accept", "visuals/t.vis");
}

/// A real test whose picture and output both depend on `colour`.
fn write_logo(stage: &Stage, test: &str, colour: &str) {
    let steps = format!("Launch xlogo -fg {colour}\nRun echo {colour}\nCompareScreen\n");
    stage.write(&format!("{test}.scr"), format!("Set wm none\nSet screen 200x200x24\n{steps}"));
}

/// A recorded test that would now record other files.
fn changed_since_recording(test: &str) -> Stage {
    let stage = Stage::new();
    write_logo(&stage, test, "red");
    stage.xqa(&["-r"], 0);
    write_logo(&stage, test, "blue");
    stage
}

#[test]
fn a_recording_into_a_read_only_folder_names_it_and_leaves_it_as_it_is() {
    let stage = changed_since_recording("read-only");
    assert_read_only_is_named(&stage, "-r", "visuals/read-only.vis");
}

#[test]
#[ignore = "needs root"]
fn a_recording_onto_a_full_disk_keeps_the_old_baselines() {
    let stage = changed_since_recording("full-disk");
    let before = stage.files("visuals");
    // With one page free, the first of the two files still fits.
    for (folder, free) in [("visuals", 0), ("visuals", 1), ("xqa-results", 0), ("xqa-results", 3)] {
        let script = format!(
            "rm -rf after; cp -r visuals after; mount -t tmpfs -o size=256k none {folder}
             [ {folder} != visuals ] || cp after/* visuals
             head -c $(( ($(stat -fc %a {folder}) - {free}) * $(stat -fc %S {folder}) )) /dev/zero >{folder}/filler
             \"$0\" -r || status=$?
             rm -r {folder}/filler after; cp -r visuals after; exit $status"
        );
        let mut shell = Command::new("unshare");
        shell.args(["--mount", "sh", "-ec", &script, env!("CARGO_BIN_EXE_xqa")]);
        let printed = expect(shell.current_dir(stage.path("")).env_remove("AUTOVPATH"), 3);
        assert_has(&printed, "No space left on device");
        assert!(stage.files("after") == before, "{folder} with {free} pages free");
    }
}

#[test]
fn a_real_recording_survives_kills_at_200_random_moments() {
    const LANES: u64 = 4;
    std::thread::scope(|scope| {
        for lane in 0..LANES {
            scope.spawn(move || kill_recordings(lane, 200 / LANES));
        }
    });
}

fn kill_recordings(lane: u64, rounds: u64) {
    let (stage, test) = (Stage::new(), format!("killed-recording-{lane}"));
    let mut window = 0.0;
    let pairs = ["red", "blue"].map(|colour| {
        write_logo(&stage, &test, colour);
        let started = Instant::now();
        stage.xqa(&["-r"], 0);
        window = started.elapsed().as_secs_f64();
        stage.files("visuals")
    });
    let baseline = stage.baseline(&test);
    let fingerprint = |files| {
        stage.restore("visuals", files);
        baseline.read().fingerprint()
    };
    let fingerprints = pairs.each_ref().map(fingerprint);
    let (mut random, mut outcomes) = (rand_chacha::ChaCha8Rng::seed_from_u64(lane), [0; 2]);
    for _ in 0..rounds {
        stage.restore("visuals", &pairs[0]);
        let mut record =
            stage.command(&["-r"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_secs_f64(
            window * random.random_range(0.6..1.2),
        ));
        record.kill().unwrap();
        record.wait().unwrap();
        let found = baseline.read().fingerprint();
        let outcome =
            fingerprints.iter().position(|&it| it == found).expect("the old pair or the new");
        outcomes[outcome] += 1;
        window *= [1.15, 0.85][outcome];
    }
    assert!(outcomes.iter().all(|&count| count > 2), "old and new: {outcomes:?}");
    stage.xqa(&["-r"], 0);
    assert_eq!(stage.files("visuals"), pairs[1]);
}
