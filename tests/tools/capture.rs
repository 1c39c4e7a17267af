//! An outer test uses the window of `xqa capture` and of `--show` with real input.

use crate::support::{Suite, XQA};

/// The inner xqa has a clock and a network guard of its own.
fn outer(arguments: &str) -> String {
    format!(
        "Set clock real\nSet network on\nSet wm none\nSet screen 1400x1200x24\nSet wait_limit 60\n\
         Launch sh -c 'cd \"$XQA_SOURCE/inner\" && exec \"$0\" {arguments}' '{XQA}'\n"
    )
}

/// The centre of the last widget with this label or name after `script`, which is also its place in
/// the outer window.
fn centre_after(suite: &Suite, script: &str, label: &str) -> String {
    suite.write("probe/notes.txt", "one two\n").write("probe/look.scr", script);
    let json = suite.xqa(&["tree", "--json", "probe/look.scr"]).exits(0).stdout;
    std::fs::remove_dir_all(suite.path("probe")).unwrap();
    let tree: xqa::model::Widget = serde_json::from_str(&json).unwrap();
    let widget = tree.walk().filter(|it| it.label == label || it.name == label).last();
    let point = widget.expect(label).rect.centre();
    format!("window: at {} {}", point.x, point.y)
}

fn centre(suite: &Suite, steps: &str, label: &str) -> String {
    centre_after(suite, &format!("Fixture notes.txt\nLaunch nedit notes.txt\n{steps}"), label)
}

/// Captures `steps` on `program`, and records the script with `checks` at its end. Gives the
/// captured commands and the recorded output.
fn capture_and_replay(suite: &Suite, program: &str, steps: &str, checks: &str) -> (String, String) {
    let name = format!("{}-made", suite.name);
    let finish = format!(
        "Key shift+F12\nRun sh -c 'until grep -q CompareScreen \"$XQA_SOURCE/inner/{name}.scr\"; do sleep 0.05; done'"
    );
    suite.write("inner/xqa.toml", "");
    suite.script(&format!(
        "{}{steps}\n{finish}",
        outer(&format!("capture {name}.scr -- {program}"))
    ));
    suite.xqa(&["-c", &format!("{}.scr", suite.name)]).exits(0);
    let script = format!("inner/{name}.scr");
    let made = std::fs::read_to_string(suite.path(&script)).unwrap();
    eprintln!("{made}");
    suite.write(&script, format!("{made}{checks}")).xqa(&["-r", &script]).exits(0);
    let commands = made.split_once('\n').unwrap().1.replace("CompareScreen\n", "");
    (commands, std::fs::read_to_string(suite.path(&format!("inner/{name}.prt"))).unwrap())
}

/// Tk's form has another button under Apply.
fn assert_form_is_captured(form: &str) {
    let suite = Suite::empty();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
    let file = form.split(' ').next().unwrap();
    std::fs::create_dir(suite.path("inner")).unwrap();
    std::fs::copy(format!("{source}/{file}"), suite.path(&format!("inner/{file}"))).unwrap();
    let launch = format!("Launch ../inner/{form}\n");
    let [pad, apply] = ["Pad", "Apply"].map(|label| centre_after(&suite, &launch, label));
    let inspect = centre_after(&suite, &(launch + "RightClick \"Pad\""), "Inspect");
    let steps = format!("InputString \"abc\"\nRightClick {pad}\nClick {inspect}\nClick {apply}");
    let (commands, output) = capture_and_replay(&suite, form, &steps, "Expect name text \"abc\"");
    assert!(commands.contains("Menu \"Inspect\"\n"));
    assert_eq!(output, "picked Inspect\napplied\n");
}

#[test]
fn capture_goes_on_from_a_line() {
    let suite = Suite::empty();
    let (above, below) = ("Launch xcalc\nInputString 12\n", "Expect LCD text 123\n");
    suite.write("inner/xqa.toml", "").write("inner/made.scr", format!("{above}{below}"));
    let three = centre_after(&suite, above, "3");
    let wait = "until grep -q Click \"$XQA_SOURCE/inner/made.scr\"; do sleep 0.05; done";
    suite.script(&format!("{}Click {three}\nRun sh -c '{wait}'", outer("capture made.scr:2")));
    suite.xqa(&["-c", &format!("{}.scr", suite.name)]).exits(0);
    let made = std::fs::read_to_string(suite.path("inner/made.scr")).unwrap();
    assert!(made.starts_with(above) && made.ends_with(below), "{made}");
    suite.xqa(&["-c", "inner/made.scr"]).exits(0);
    suite.xqa(&["capture", "inner/made.scr:9"]).exits(2).says("past the script's end");
}

#[test]
fn gtk_3_is_captured() {
    assert_form_is_captured("form_gtk.py 3");
}

#[test]
fn gtk_4_is_captured() {
    assert_form_is_captured("form_gtk.py 4");
}

#[test]
fn qt_is_captured() {
    assert_form_is_captured("form_qt.py 6");
}

#[test]
fn tk_is_captured() {
    assert_form_is_captured("form.tcl");
}

#[test]
fn a_click_on_drawn_text_is_captured_as_its_words() {
    let suite = Suite::empty();
    let edit = centre_after(&suite, "Launch fluid", "Edit");
    let checks = "Expect words:\"Select All\" enabled";
    let (commands, _) = capture_and_replay(&suite, "fluid", &format!("Click {edit}"), checks);
    assert_eq!(commands, "Click words:\"Edit\"\n");
}

#[test]
fn of_stacked_pages_the_top_one_is_named() {
    let suite = Suite::empty();
    let pages = "grid [frame .top -width 99 -height 99] [frame .low]\ngrid .low -row 0 -column 0\n\
                 pack [button .low.hidden]\nraise .top";
    suite.write("inner/pages.tcl", pages);
    let top = centre_after(&suite, "Fixture ../inner/pages.tcl\nLaunch wish pages.tcl", "top");
    let (commands, _) = capture_and_replay(&suite, "wish pages.tcl", &format!("Click {top}"), "");
    assert_eq!(commands, "Launch wish pages.tcl\nClick top at 49 49\n");
}

#[test]
fn an_athena_menu_is_captured_with_its_button_down() {
    for (program, opener, press, entry, check) in [
        ("bitmap", "File", "Btn1", "Resize (Ctrl-R)...", "WaitFor \"Cancel\""),
        ("xterm", "vt100", "<Ctrl> Btn2", "Enable Reverse Video", "Expect vt100 reverseVideo true"),
    ] {
        let (suite, launch) = (Suite::empty(), format!("Launch {program}\n"));
        let open = format!("Hover {}\nPressMB {press}\n", centre_after(&suite, &launch, opener));
        let place = open.split([' ', '\n']).skip(3).take(2).collect::<Vec<_>>().join(" ");
        let opened = format!("{launch}LocatePointerXYAbs {place}\nPressMB {press}");
        let steps =
            format!("{open}Hover {}\nReleaseMB {press}", centre_after(&suite, &opened, entry));
        let (commands, _) = capture_and_replay(&suite, program, &steps, check);
        assert!(commands.ends_with(&format!("PressMB {press}\nMenu \"{entry}\"\n")));
    }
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
