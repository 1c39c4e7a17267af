//! An outer test uses the window of `xqa capture` and of `--show` with real input.

use crate::support::{Suite, XQA};

/// The inner xqa has a clock and a network guard of its own.
fn outer(arguments: &str) -> String {
    format!(
        "Set clock real\nSet network on\nSet wm none\nSet screen 1400x1200x24\nSet wait_limit 60\n\
         Launch sh -c 'cd \"$XQA_SOURCE/inner\" && exec \"$0\" {arguments}' '{XQA}'\n"
    )
}

/// The centre of a widget of the inner program, which is also its place in the outer window.
fn centre(suite: &Suite, steps: &str, label: &str) -> String {
    suite
        .write("probe/notes.txt", "one two\n")
        .write("probe/look.scr", format!("Fixture notes.txt\nLaunch nedit notes.txt\n{steps}"));
    let json = suite.xqa(&["tree", "--json", "probe/look.scr"]).exits(0).stdout;
    std::fs::remove_dir_all(suite.path("probe")).unwrap();
    let tree: xqa::widgets::Widget = serde_json::from_str(&json).unwrap();
    let point =
        tree.walk().filter(|widget| widget.label == label).last().expect(label).rect.centre();
    format!("window: at {} {}", point.x, point.y)
}

#[test]
fn what_a_person_does_becomes_a_script_that_replays() {
    let suite = Suite::empty();
    suite.write("inner/notes.txt", "one two\n").write("inner/xqa.toml", "");
    let file = centre(&suite, "", "File");
    let save = centre(&suite, "Click \"File\"", "Save");
    let undo = centre(&suite, "InputString \"x\"\nRightClick text at 293 149", "Undo");
    suite.script(&format!(
        "{}DoubleClick window: at 20 62\nInputString \"Héllo, 1!\"\nKey F12\nClick {file}\nClick {save}\n\
         Key ctrl+End\nInputString \"x\"\nRightClick window: at 300 200\nClick {undo}\nKey shift+F12\nKey ctrl+s\nKey ctrl+q\nExpectExit",
        outer("capture made.scr -- nedit notes.txt")
    ));
    suite.xqa(&["-c", &format!("{}.scr", suite.name)]).exits(0);
    let made = std::fs::read_to_string(suite.path("inner/made.scr")).unwrap();
    let expected = "Fixture notes.txt\nLaunch nedit notes.txt\nDoubleClick text at 13 11\nInputString \"Héllo, 1!\"\n\
        CompareVisual text\nMenu \"File\" \"Save\"\nKey ctrl+End\nInputString \"x\"\nRightClick text at 293 149\nMenu \"Undo\"\n\
        CompareScreen\nKey ctrl+s\nKey ctrl+q\nExpectExit 0\n";
    assert_eq!(made, expected);
    suite
        .write("inner/made.scr", made + "CompareFile notes.txt\n")
        .xqa(&["-r", "inner/made.scr"])
        .exits(0);
    let saved = std::fs::read(suite.path("inner/made.prt")).unwrap();
    assert!(String::from_utf8_lossy(&saved).contains("llo, 1! two\nEnd of"), "{saved:?}");
}

#[test]
fn show_mirrors_the_screen() {
    let suite = Suite::empty();
    suite
        .write("inner/shown.scr", "Set screen 300x200\nLaunch xlogo -bg '#123456'")
        .write("inner/xqa.toml", "");
    suite.script(&(outer("-c --show -D 600") + "Wait 3\nCompareVisual \"xqa: shown\""));
    suite.xqa(&[&format!("{}.scr", suite.name)]).exits(1).says(".vis is missing");
    suite.xqa(&["accept"]).exits(0);
    let picture = &suite.pictures()[0];
    assert!(picture.size() == (300, 200) && picture.pixels.contains(&0x12_3456));
}

#[test]
fn capture_needs_a_display_and_overwrites_nothing() {
    let suite = Suite::with_script("Launch xcalc");
    suite
        .xqa(&["capture", &format!("{}.scr", suite.name), "--", "xcalc"])
        .exits(2)
        .says("exists already");
    let without = suite
        .command(&["capture", "new.scr", "--", "xcalc"])
        .env_remove("DISPLAY")
        .output()
        .unwrap();
    crate::support::Outcome::from(without).exits(3).says("cannot open a window on your display");
}
