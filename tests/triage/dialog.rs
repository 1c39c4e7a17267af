//! xqa tests its own dialog: an outer test's program is an inner `xqa -m` or `xqa review`.

use crate::stage::{Stage, assert_has};
use xqa::results::ProblemKind;
use xqa::visual::Picture;

const ACCEPTED: &str = "Failure on Visual Comparison - Accepted\n";
const NOT_ACCEPTED: &str = "Failure on Visual Comparison - Not accepted\n";

/// A suite of tests of xcalc, recorded, and then each given its own new resource.
fn changed_suite(tests: &[(&str, &str)]) -> Stage {
    let stage = Stage::new();
    let write = |test: &str, resource: &str| {
        let script = format!("Launch xcalc -xrm '{resource}'\nCompareVisual window:\n");
        stage.write(&format!("{test}.scr"), script);
    };
    tests.iter().for_each(|(test, _)| write(test, "*a: b"));
    stage.xqa(&["-r"], 0);
    tests.iter().for_each(|(test, resource)| write(test, resource));
    stage
}

/// Plays `steps` against xqa run in `inner`, and gives the pictures that they took.
fn drive(name: &str, inner: &Stage, arguments: &str, steps: &str) -> Vec<Picture> {
    let outer = Stage::new();
    let (folder, xqa) = (inner.path("").display().to_string(), env!("CARGO_BIN_EXE_xqa"));
    let script = format!(
        "Set clock real\nSet network on\nSet wait_limit 30\n\
         Launch sh -c 'echo $$ >~/pid; exec \"$@\"' sh env -C '{folder}' '{xqa}' {arguments}\n{steps}"
    );
    outer.write(&format!("outer-{name}.scr"), script);
    // It has no baseline, which is the only reason for it to fail.
    let printed = outer.xqa(&[], 1);
    let result = outer.results().remove(0);
    let files = outer.files(&format!("xqa-results/{}", result.folder));
    assert!(
        result.acceptable,
        "{printed}\n{:?}",
        files.get("output.prt").map(|it| String::from_utf8_lossy(it))
    );
    let shots = result.problems.iter().filter_map(|problem| problem.picture.as_ref()?.current);
    shots.map(|shot| Picture::from_png(&files[&shot.picture_entry()]).unwrap()).collect()
}

fn output(stage: &Stage) -> String {
    stage.read(&format!("xqa-results/{}/output.prt", stage.results()[0].folder))
}

#[test]
fn accept_failure_and_update_decide_the_status_the_output_and_the_baseline() {
    let inner = changed_suite(&[("asked", "XCalc*ti.button7.label: SIN")]);
    let before = inner.files("visuals");
    let press = |button: &str, status: u8| {
        drive(
            "buttons",
            &inner,
            "-m",
            &format!("WaitFor \"{button}\"\nClick \"{button}\"\nExpectExit {status}\n"),
        );
        output(&inner)
    };
    assert_has(&press("Failure", 1), NOT_ACCEPTED);
    assert_eq!(inner.results()[0].problems[0].kind, ProblemKind::Picture);
    assert_has(&press("Accept", 0), &format!("incorrect!!\n{ACCEPTED}"));
    assert_eq!(inner.files("visuals"), before);
    assert_has(&press("Update baseline", 0), ACCEPTED);
    assert_eq!(inner.files("visuals")["asked.prt"], before["asked.prt"]);
    inner.xqa(&[], 0);
}

#[test]
fn keys_overlay_and_zoom_the_differences_in_the_chosen_colour() {
    let inner = changed_suite(&[("zoomed", "XCalc*ti.button7.label: SIN")]);
    let pixels = {
        inner.xqa(&[], 1);
        inner.results()[0].problems[0].picture.as_ref().unwrap().pixels as usize
    };
    let steps = ["Hover \"Accept\"", "Key 1", "Key 1 2 plus n"]
        .map(|step| format!("{step}\nCompareScreen\n"));
    let steps = format!("WaitFor \"Accept\"\n{}Key Escape\nExpectExit 1\n", steps.concat());
    let screens = drive("keys", &inner, "-m -C '#ff00fe'", &steps);
    let marked =
        screens.iter().map(|screen| screen.pixels.iter().filter(|&&it| it == 0xff_00fe).count());
    assert_eq!(marked.collect::<Vec<_>>(), [pixels, 2 * pixels, 8 * pixels]);
}

#[test]
fn review_asks_once_for_equal_changes() {
    let (label, colour) = ("XCalc*ti.button7.label: SIN", "XCalc*ti.button9.background: red");
    let inner = changed_suite(&[("group-a", label), ("group-b", colour), ("group-c", label)]);
    inner.xqa(&[], 1);
    let steps = "WaitFor window:\"xqa: group-a (1 of 2)\"\nClick \"Accept\"\n\
                 WaitFor window:\"xqa: group-b (2 of 2)\"\nClick \"Failure\"\nExpectExit 1\n";
    drive("review", &inner, "review", steps);
    let printed = inner.xqa(&[], 1);
    ["PASS group-a", "FAIL group-b", "PASS group-c"]
        .iter()
        .for_each(|line| assert_has(&printed, line));
}

#[test]
fn with_no_display_nothing_runs() {
    let stage = Stage::new();
    stage.write("t.scr", "Setup touch ${dir}/ran\nLaunch xcalc\n");
    assert_has(&stage.xqa(&["-m"], 2), "set DISPLAY");
    assert!(!stage.path("ran").exists());
}

#[test]
fn an_interrupt_ends_the_wait_for_an_answer() {
    let inner = changed_suite(&[("interrupted", "XCalc*ti.button7.label: SIN")]);
    let steps = "WaitFor \"Accept\"\nRun sh -c 'kill -INT $(cat ~/pid)'\nExpectExit 1\n";
    drive("interrupt", &inner, "-m", steps);
    assert_has(&output(&inner), NOT_ACCEPTED);
}
