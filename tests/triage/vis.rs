//! `xqa vis`

use crate::stage::{Stage, assert_has, expect, look, named, panel, play};
use std::process::Command;
use xqa::visual::Picture;

#[test]
fn list_export_and_diff_look_into_a_recording() {
    let mut stage = Stage::new();
    stage.record("a", &play([look(1), named("größe", 2), named("gone", 3)], ""));
    stage.record("b", &play([look(1), named("größe", 0xff)], ""));
    assert_has(
        &stage.xqa(&["vis", "list", "visuals/a.vis"], 0),
        &format!("größe  61x40  {}", panel(2).hash()),
    );
    stage.xqa(&["vis", "export", "visuals/a.vis", "out"], 0);
    assert_eq!(Picture::from_png(&stage.files("out")["002-größe.png"]).unwrap(), panel(2));
    stage.xqa(&["vis", "diff", "visuals/a.vis", "visuals/a.vis"], 0);
    assert_eq!(
        stage.xqa(&["vis", "diff", "visuals/a.vis", "visuals/b.vis"], 1),
        "picture größe changed: 360 pixels differ, in 30x12+10+10\n  \
         ok changed colour only: #000002 to #0000ff\npicture gone was removed\n"
    );
    let pngs = ["vis", "diff", "out/001-panel-1.png", "out/002-größe.png"];
    assert_has(&stage.xqa(&pngs, 1), "360 pixels differ");
    stage.xqa(&[&pngs[..], &["--distance", "1"]].concat(), 0);
    stage.xqa(&[&pngs[..], &["-o", "marked", "-C", "#0f0"]].concat(), 1);
    assert_eq!(Picture::from_png(&stage.files("marked")["001-1.png"]).unwrap(), panel(0xff00));
}

#[test]
fn a_bad_file_is_named() {
    let stage = Stage::new();
    let png = panel(1).to_png().unwrap();
    stage.write("whole.png", &png);
    stage.write("cut.png", &png[..png.len() - 30]);
    for bad in ["cut.png", "absent.png", "xqa.toml"] {
        assert_has(&stage.xqa(&["vis", "diff", "whole.png", bad], 2), bad);
        assert_has(&stage.xqa(&["vis", "diff", bad, "whole.png"], 2), bad);
    }
}

#[test]
fn git_diff_shows_what_changed_in_a_vis() {
    let mut stage = Stage::new();
    stage.record("t", &play([named("same", 1), named("other", 2)], ""));
    stage.write(".gitattributes", "*.vis diff=xqa\n");
    let (folder, textconv) = (
        stage.path(""),
        format!("diff.xqa.textconv='{}' vis list --long", env!("CARGO_BIN_EXE_xqa")),
    );
    let git =
        |arguments: &[&str]| expect(Command::new("git").args(arguments).current_dir(&folder), 0);
    git(&["init", "-q"]);
    git(&["add", "visuals"]);
    stage.record("t", &play([named("same", 1), named("other", 3)], ""));
    let diff = git(&["-c", &textconv, "diff", "--no-color"]);
    ["\n-other  61x40", "\n+other  61x40", "\n same  61x40", "ok 30x12+10+10"]
        .iter()
        .for_each(|it| assert_has(&diff, it));
}
