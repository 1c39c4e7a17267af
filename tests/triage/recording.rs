//! What `-r` stores, and what it leaves alone.

use crate::stage::{Play, Stage, act, assert_has, look, play};
use std::os::unix::fs::MetadataExt;
use xqa::base::geometry::Rect;

#[test]
fn equal_content_gives_equal_bytes_and_is_stored_once() {
    let (mut stage, same) = (Stage::new(), play([look(1), act("Key a"), look(2), look(1)], "x\n"));
    stage.record("a", &same);
    stage.record("b", &same);
    let files = stage.files("visuals");
    assert_eq!(files["a.vis"], files["b.vis"]);
    let zip = zip::ZipArchive::new(std::io::Cursor::new(&files["a.vis"])).unwrap();
    assert_eq!(zip.len(), 2 + 2 + 1, "two lists, two pictures and one tree");
}

#[test]
fn a_file_whose_content_is_unchanged_is_not_touched() {
    let mut stage = Stage::new();
    let inodes = |stage: &Stage| {
        ["t.vis", "t.prt"].map(|it| stage.path("visuals").join(it).metadata().unwrap().ino())
    };
    stage.record("t", &play([look(1)], "x\n"));
    let before = inodes(&stage);
    stage.record("t", &play([act("Wait 1"), look(1)], "x\n"));
    assert_eq!(inodes(&stage), before);
    let masks = vec![Rect::new(10, 10, 30, 12)];
    let [first, second] =
        [2, 3].map(|shade| Play { masks: masks.clone(), ..play([look(shade)], "y\n") });
    assert!(stage.record_plays("t", &first, &second).status.is_ok());
    assert_eq!((inodes(&stage)[0], stage.read("visuals/t.prt")), (before[0], "y\n".into()));
}

#[test]
fn nothing_unstable_or_failed_is_stored() {
    let (mut stage, good) = (Stage::new(), play([look(2)], "y\n"));
    stage.record("t", &play([look(1)], "x\n"));
    let before = stage.files("visuals");
    let crashed = Play { crashes: true, ..good.clone() };
    for (first, second, says) in [
        (&good, &play([look(3)], "y\n"), "picture panel~1 differs between the two plays"),
        (&good, &play([look(2)], "z\n"), "the output differs between the two plays"),
        (&crashed, &good, "crashed"),
        (&good, &crashed, "crashed"),
    ] {
        assert_has(&stage.record_plays("t", first, second).problems[0].message, says);
        stage.xqa(&["accept"], 1);
        assert_eq!(stage.files("visuals"), before);
    }
}

#[test]
fn recording_mends_a_damaged_picture() {
    let (mut stage, same) = (Stage::new(), play([look(1)], ""));
    stage.record("t", &same);
    let whole = stage.files("visuals");
    let mut damaged = whole["t.vis"].clone();
    let data = damaged.windows(4).position(|bytes| bytes == b"IDAT").unwrap();
    damaged[data + 8] ^= 1;
    stage.write("visuals/t.vis", damaged);
    assert_has(&stage.run("t", &play([look(2)], "")).problems[0].message, "t.vis cannot be read");
    stage.record("t", &same);
    assert_eq!(stage.files("visuals"), whole);
}

#[test]
fn a_picture_that_is_partly_hidden_becomes_a_baseline_only_on_request() {
    let mut stage = Stage::new();
    let hidden = Some(xqa::judge::Hidden { pixels: 120, by: "the window \"Find\"".into() });
    let covered = |shade| Play { hidden: hidden.clone(), ..play([look(shade)], "") };
    let why = "lacks 120 pixels of panel, hidden by the window \"Find\"";
    assert_has(&stage.record_plays("t", &covered(1), &covered(1)).problems[0].message, why);
    assert!(stage.files("visuals").is_empty());
    stage.record("t", &Play { allows_hidden: true, ..covered(1) });
    let noted = stage.run("t", &covered(1));
    assert!(noted.status.is_ok() && noted.notes[0].contains("`shown`"));
    stage.run("t", &covered(2));
    assert_has(&stage.xqa(&["accept"], 1), why);
    stage.run("t", &Play { allows_hidden: true, ..covered(2) });
    stage.xqa(&["accept"], 0);
}

#[test]
fn a_wholly_masked_picture_is_neither_recorded_nor_passed() {
    let mut stage = Stage::new();
    let masked = |gap: i32| Play {
        masks: vec![Rect::new(-5, -5, 35, 99), Rect::new(30 + gap, 0, 99, 40)],
        ..play([look(1)], "")
    };
    assert_has(&stage.record_plays("t", &masked(0), &masked(0)).problems[0].message, "wholly");
    stage.record("t", &masked(1));
    assert!(stage.passes("t", &masked(1)) && !stage.passes("t", &masked(0)));
    stage.xqa(&["accept"], 1);
}
