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

#[test]
fn a_read_only_baseline_folder_is_named_and_left_as_it_is() {
    let (stage, _) = staged();
    let before = stage.files("visuals");
    // Root may write anywhere, and another user may not be able to reach the build folder.
    std::fs::copy(env!("CARGO_BIN_EXE_xqa"), stage.path("xqa")).unwrap();
    let chmod =
        |arguments| expect(Command::new("chmod").args(arguments).current_dir(stage.path("")), 0);
    chmod(["-R", "a+rX", "."]);
    chmod(["-R", "a-w", "visuals"]);
    let mut accept = Command::new("sh");
    accept.args(["-c", "./xqa accept"]).current_dir(stage.path(""));
    if rustix::process::geteuid().is_root() {
        accept.uid(65534).gid(65534);
    }
    let printed = expect(&mut accept, 3);
    chmod(["-R", "u+w", "visuals"]);
    ["visuals/t.vis", "Permission denied"].iter().for_each(|part| assert_has(&printed, part));
    assert_eq!(stage.files("visuals"), before);
}

#[test]
fn a_real_recording_survives_kills_at_random_moments() {
    let stage = Stage::new();
    let write = |word: &str| {
        let script = format!(
            "Set wm none\nSet screen 200x200x24\nLaunch xlogo -fg {word}\nRun echo {word}\nCompareScreen\n"
        );
        stage.write("killed-recording.scr", script);
    };
    let pairs = ["red", "blue"].map(|word| {
        write(word);
        stage.xqa(&["-r"], 0);
        stage.files("visuals")
    });
    let baseline = stage.baseline("killed-recording");
    let fingerprint = |files| {
        stage.restore("visuals", files);
        baseline.read().fingerprint()
    };
    let fingerprints = pairs.each_ref().map(fingerprint);
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
    let (mut outcomes, mut window) = ([0; 2], 0.2);
    let rounds = std::env::var("XQA_KILLS").map_or(40, |rounds| rounds.parse().unwrap());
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
