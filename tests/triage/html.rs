//! `index.html`, in Chromium.

use crate::reports::NASTY;
use crate::stage::{Stage, Step, act, expect, look, play};
use serde_json::json;
use std::process::Command;
use xqa::base::error::Error;
use xqa::base::geometry::Rect;
use xqa::judge::Mode;
use xqa::results::{Status, TestResult};
use xqa::visual::Picture;

/// Has one of the functions of `drive_report.js` work the page, and gives what that saw.
fn drive(stage: &Stage, function: &str, choices: &str) -> serde_json::Value {
    let (page, driver) = (stage.read("moved #1/index.html"), include_str!("drive_report.js"));
    stage.write(
        "moved #1/index.html",
        format!("{page}<script>{driver}drive('{function}')</script>"),
    );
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
    chromium.arg(format!("file://{}{choices}", stage.path("moved%20%231/index.html").display()));
    let dom = expect(chromium.current_dir(stage.path("")).env("HOME", stage.path("")), 0);
    let title = dom.split(['<', '>']).skip_while(|part| *part != "title").nth(1).unwrap();
    let mut pieces = title.split('%');
    let mut seen = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        seen.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        seen.extend(piece[2..].bytes());
    }
    serde_json::from_slice(&seen).expect(title)
}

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
    let seen = drive(&stage, "many", "");
    let nasty = xqa::base::text::printable(NASTY);
    let expected = json!({
        "title": "xqa: 4000 passed, 1000 failed",
        "rows": 200,
        "first": nasty,
        "passed": "a-0",
        "group": "Show more (799 left)",
        "found": ["it's copy-777"],
        "command": format!(r"xqa accept '--results={}' 'it'\''s copy-777'", stage.path("moved #1").display()),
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
    assert_eq!(seen, expected);
}

#[test]
fn the_page_opens_on_causes_and_keeps_what_is_chosen_in_its_address() {
    let mut stage = Stage::new();
    let wide = |shade| {
        let mut picture = Picture::filled(2000, 300, 0xff_ffff);
        picture.fill(Rect::new(1900, 250, 20, 20), shade);
        Step::Look("wide".into(), picture)
    };
    let long = |word: &str| format!("{word}\n").repeat(500);
    let plays = [
        ("m@A=1,B=1", play([wide(2)], long("old"))),
        ("m@A=1,B=2", play([wide(2)], long("old"))),
        ("m@A=2,B=1", play([wide(1)], long("old"))),
        ("lost", play([wide(3)], long("old"))),
        ("printer", play([act("Key a"), wide(1)], long("new"))),
        ("speaker", play([wide(1)], long("other"))),
    ];
    stage.record("t", &play([wide(1)], long("old")));
    let history = Some(xqa::history::Limits { runs: 9, megabytes: 9 });
    let options =
        xqa::report::Options { folder: stage.path("moved #1"), history, ..Default::default() };
    let start = || xqa::report::Reporter::start(options.clone()).unwrap().silent();
    start().finish(false).unwrap();
    let mut reporter = start();
    for (name, play) in &plays {
        let (mut result, folder) =
            (TestResult::new("t", "t.scr", Status::Passed), reporter.test_folder(name));
        stage.judge(&mut result, play, Mode::Compare, &folder);
        if *name == "lost" {
            std::fs::remove_dir_all(folder.join("pictures")).unwrap();
        } else if *name == "printer" {
            stage.write(folder.join("files/setup.log").to_str().unwrap(), "ready");
            let place = xqa::judge::Place { file: "t.scr".into(), line: 2, ..Default::default() };
            result.fail(&Error::Crashed("`app` crashed\n  #0 save\n  #1 main".into()), Some(place));
        }
        reporter.finished(TestResult { name: (*name).into(), ..result }).unwrap();
    }
    reporter.finish(false).unwrap();

    let mut seen = drive(&stage, "causes", "#test=printer");
    let command = seen["command"].take();
    let expected = json!({
        "command": null,
        "linked": ["printer"],
        "backtrace": "  #0 save\n  #1 main",
        "links": ["Link", "Output", "setup.log"],
        "added": "+new",
        "failedStep": ["2CompareVisual panel"],
        "stepAfterKey": "1Key a",
        "counts": ["2 tests", "1 test", "1 test", "1 test", "1 test"],
        "outputCauses": ["the output has “new” for “old”, and more", "the output has “other” for “old”, and more"],
        "missing": 2,
        "suspects": "m: 2 of 3 rows failed. Only failing rows have:\n  A=1 (in 2 rows)",
        "trend": "16% passed now, 16% in the last 2 runs · ■ passed ■ flaky ■ failed",
        "ofCause": ["m@A=1,B=1", "m@A=1,B=2"],
        "changeIsInView": [true, true, true],
        "sliderStart": "1910",
        "overlayOpacity": "0.4",
        "ofCauseAndStatus": ["m@A=1,B=1", "m@A=1,B=2"],
        "address": ["cause", "status"],
    });
    assert_eq!(seen, expected);
    let words = shlex::split(command.as_str().unwrap()).unwrap();
    let accepted = stage.xqa(&Vec::from_iter(words[1..].iter().map(String::as_str)), 1);
    // The two tests share one baseline here, so the second is refused.
    assert_eq!(accepted.matches("m@A=1").count(), accepted.lines().count(), "{accepted}");
    assert!(stage.passes("t", &plays[0].1));
}
