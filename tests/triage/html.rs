//! `index.html`, in Chromium.

use crate::reports::NASTY;
use crate::stage::{Stage, act, expect, look, play};
use serde_json::json;
use std::process::Command;
use xqa::judge::Mode;
use xqa::results::{Status, TestResult};

#[test]
fn a_moved_report_of_5000_tests_can_be_searched_filtered_and_inspected() {
    let mut stage = Stage::new();
    stage.record("t", &play([look(1), act("Click ok"), look(2)], "plain\n"));
    let mut reporter = stage.reporter(5000);
    for number in 0..4000 {
        reporter.finished(TestResult::new(format!("a-{number}"), "", Status::Passed)).unwrap();
    }
    let changed = play([look(1), act("Click ok"), look(200)], "plain\n");
    let noisy = play([look(1), act("Click ok"), look(2)], [NASTY.as_bytes(), b"\xff\n"].concat());
    for (name, play, copies) in [("it's copy-777", &changed, 998), (NASTY, &noisy, 0)] {
        let mut result = TestResult::new("t", "t.scr", Status::Passed);
        stage.judge(&mut result, play, Mode::Compare, &reporter.test_folder(name));
        let names = (0..copies).map(|number| format!("z-{number}")).chain([name.into()]);
        names.for_each(|name| reporter.finished(TestResult { name, ..result.clone() }).unwrap());
    }
    reporter.finish(false).unwrap();
    std::fs::rename(stage.path("xqa-results"), stage.path("moved #1")).unwrap();
    let page = stage.read("moved #1/index.html")
        + "<script>"
        + include_str!("drive_report.js")
        + "</script>";
    stage.write("moved #1/index.html", page);

    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
    ]);
    // The second lets the test read a canvas that pictures from files were drawn on.
    chromium.args(["--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files"]);
    chromium.args(["--virtual-time-budget=20000", "--dump-dom", "--user-data-dir=profile"]);
    chromium.arg(format!("file://{}", stage.path("moved%20%231/index.html").display()));
    let dom = expect(chromium.current_dir(stage.path("")).env("HOME", stage.path("")), 0);
    let title = dom.split(['<', '>']).skip_while(|part| *part != "title").nth(1).unwrap();
    let mut pieces = title.split('%');
    let mut seen = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        seen.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        seen.extend(piece[2..].bytes());
    }
    let nasty = xqa::base::text::printable(NASTY);
    let expected = json!({
        "title": "xqa: 4000 passed, 1000 failed",
        "rows": 200,
        "first": nasty,
        "passed": "a-0",
        "group": "Show more (799 left)",
        "found": ["it's copy-777"],
        "command": r"xqa accept 'it'\''s copy-777'",
        "sideBySide": [61, 61, 61, 61],
        "overlay": [122, 122, 122, 122],
        "slider": 1,
        "steps": ["1CompareVisual panel", "2Click ok", "3CompareVisual panel"],
        "failingFrame": 200,
        "firstFrame": 1,
        "diff": format!("+{nasty}\\xff"),
        "nasty": [nasty],
        "requests": 0,
    });
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&seen).ok(), Some(expected), "{title}");
}
