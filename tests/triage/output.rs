//! Comparing a test's output with its `.prt`.

use crate::stage::{Play, Stage, assert_has, play};

#[test]
fn a_changed_line_is_shown_also_in_latin_1() {
    let mut stage = Stage::new();
    stage.record("t", &play([], b"one\ngr\xf6\xdfe\nthree\n"));
    assert!(stage.passes("t", &play([], b"one\ngr\xf6\xdfe\nthree\n")));
    let diff =
        stage.run("t", &play([], b"one\ngr\xfc\xdfe\nthree\n")).problems.remove(0).diff.unwrap();
    assert_eq!(diff, "@@ -1,3 +1,3 @@\n one\n-gr\\xf6\\xdfe\n+gr\\xfc\\xdfe\n three\n");
    assert_has(
        &stage.run("t", &play([], b"one\ngr\xf6\xdfe\nthree")).problems.remove(0).diff.unwrap(),
        "No newline",
    );
}

#[test]
fn traces_durations_and_answers_are_not_compared() {
    let mut stage = Stage::new();
    let duration = "PERFORMANCE_MESSAGE** : Automation command duration is 0.012 seconds\n";
    stage.record("t", &play([], format!("TRACE:(1) Wait 0\n{duration}prompt> done\n")));
    assert_eq!(stage.read("visuals/t.prt"), "TRACE:(1) Wait 0\nprompt> done\n");
    let noisy = "prompt> TRACE:(7) Key a\nTRACE** : (8) AutoPerformMonitor On\ndone\n\
                 Failure on Visual Comparison - Accepted\n";
    assert!(stage.passes("t", &play([], noisy)) && stage.passes("t", &play([], "prompt> done\n")));
    assert!(!stage.passes("t", &play([], "other> TRACE:(7) Key a\ndone\n")));
}

#[test]
fn only_a_classic_test_drops_the_header() {
    let (mut stage, mut now) = (Stage::new(), play([], "# printed\nbody\n"));
    stage.record("t", &now);
    stage.write("visuals/t.prt", "# Motif\n#\n# printed\nbody\n");
    assert!(!stage.passes("t", &now));
    now.setup.classic = true;
    assert!(stage.passes("t", &now));
    now.output = b"# changed\nbody\n".into();
    assert!(!stage.passes("t", &now));
}

#[test]
fn process_ids_are_replaced_but_not_numbers_that_equal_one_by_chance() {
    let mut stage = Stage::new();
    let printing = |pid| Play {
        pids: vec![pid],
        ..play(
            [],
            format!("(app:{pid}): hello\n41\n42\n43\n1{pid}\n")
                .replace(&format!("1{pid}\n"), "141\n"),
        )
    };
    assert!(stage.record_plays("t", &printing(41), &printing(42)).status.is_ok());
    assert_eq!(stage.read("visuals/t.prt"), "(app:<pid>): hello\n41\n42\n43\n141\n");
    assert!(stage.passes("t", &printing(43)));
    assert!(!stage.passes("t", &Play { pids: vec![], ..printing(43) }));
}

#[test]
fn patterns_apply_to_old_and_new_recordings() {
    let mut stage = Stage::new();
    let printing = |text: &str| {
        let mut play = play([], text);
        play.setup.patterns = vec![(r"id=\w*".into(), "id=<any>".into())];
        play
    };
    stage.record("t", &play([], "id=a ok\n"));
    assert!(stage.passes("t", &printing("id=b ok\n")));
    assert!(stage.record_plays("t", &printing("id=c ok\n"), &printing("id=d ok\n")).status.is_ok());
    assert_eq!(stage.read("visuals/t.prt"), "id=<any> ok\n");
    assert!(
        stage.passes("t", &printing("id=e ok\n")) && !stage.passes("t", &printing("id=e bad\n"))
    );
}
