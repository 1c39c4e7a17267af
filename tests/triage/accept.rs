//! `xqa accept`

use crate::stage::{Play, Stage, act, assert_has, kinds, look, named, play};
use xqa::results::ProblemKind::{Output, Picture};

#[test]
fn accepting_gives_the_files_that_recording_would() {
    let (mut stage, new) =
        (Stage::new(), play([look(1), act("Key b"), look(5), named("c", 3)], "new\n"));
    stage.record("t", &play([look(1), act("Key a"), look(2), named("gone", 4)], "old\n"));
    stage.record("fresh", &new);
    stage.run_all(&[("t", &new), ("first/time", &new)]);
    assert_has(&stage.xqa(&["accept"], 0), "Accepted t: 3 pictures and the output");
    let files = stage.files("visuals");
    for test in ["t", "first/time"] {
        assert_eq!(files[&format!("{test}.vis")], files["fresh.vis"]);
        assert_eq!(files[&format!("{test}.prt")], b"new\n");
    }
    assert_has(&stage.xqa(&["accept"], 0), "Nothing to accept");
}

#[test]
fn one_test_one_picture_or_the_output_can_be_taken() {
    let mut stage = Stage::new();
    let new = play([named("a", 3), named("b", 4), named("c", 5)], "new\n");
    for test in ["t", "u"] {
        stage.record(test, &play([named("a", 1), named("b", 2), named("c", 3)], "old\n"));
    }
    stage.run_all(&[("t", &new), ("u", &new)]);
    assert_has(&stage.xqa(&["accept", "tt"], 2), "no test tt");
    assert_has(&stage.xqa(&["accept", "--picture", "d"], 2), "no picture named d");
    stage.xqa(&["accept", "t.scr", "--picture", "b"], 0);
    stage.xqa(&["accept", "t", "--picture", "c"], 0);
    stage.xqa(&["accept", "u", "--output"], 0);
    assert_eq!(kinds(&stage.run("t", &new)), [(Picture, 1), (Output, 0)]);
    assert_eq!(kinds(&stage.run("u", &new)), [(Picture, 1), (Picture, 2), (Picture, 3)]);
}

#[test]
fn also_keeps_both_answers_and_a_recording_keeps_them_too() {
    let mut stage = Stage::new();
    let [one, two, three] = [1, 2, 3].map(|shade| play([look(shade)], ""));
    stage.record("t", &one);
    stage.run("t", &two);
    stage.xqa(&["accept", "--also"], 0);
    assert!(stage.record_plays("t", &two, &one).status.is_ok());
    assert_eq!([&one, &two, &three].map(|it| stage.passes("t", it)), [true, true, false]);
    stage.xqa(&["accept"], 0);
    assert_eq!([&one, &two, &three].map(|it| stage.passes("t", it)), [false, false, true]);
}

#[test]
fn it_refuses_a_changed_baseline_and_an_unfinished_play() {
    let (mut stage, new) = (Stage::new(), play([look(2)], "new\n"));
    stage.record("t", &play([look(1)], "old\n"));
    stage.run("t", &new);
    stage.write("visuals/t.prt", "edited\n");
    let before = stage.files("visuals");
    assert_has(&stage.xqa(&["accept"], 1), "has changed since that run");
    stage.run("t", &Play { crashes: true, ..new });
    assert_has(&stage.xqa(&["accept", "t"], 1), "did not play to its end");
    assert_eq!(stage.files("visuals"), before);
}

#[test]
fn results_from_another_checkout_change_this_one_only() {
    let (mut ci, mut here, new) = (Stage::new(), Stage::new(), play([look(2)], "new\n"));
    for stage in [&mut ci, &mut here] {
        stage.record("dir/t", &play([look(1)], "old\n"));
    }
    let before = ci.files("visuals");
    ci.run("dir/t", &new);
    here.restore("download", &ci.files("xqa-results"));
    let elsewhere = here.xqa(&["accept", "--results", "download", "--set", "platform=other"], 2);
    assert_has(&elsewhere, "that run compared it with visuals/dir/t.vis");
    here.xqa(&["accept", "--results", "download"], 0);
    assert!(here.passes("dir/t", &new));
    assert_eq!(ci.files("visuals"), before);
}
