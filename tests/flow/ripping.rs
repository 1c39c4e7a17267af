use crate::support::Suite;
use crate::{SAMPLE, SAMPLE_VALUES, model, with_lab, xqa};
use xqa::flow::Flow;
use xqa::flow::model::Kind::*;
use xqa::flow::model::State;

fn read(suite: &Suite, name: &str) -> String {
    std::fs::read_to_string(suite.path(name)).unwrap()
}

#[test]
fn the_graphs_are_those_worked_out_on_paper() {
    let suite = with_lab();
    std::fs::remove_file(suite.path("m.json")).unwrap();
    xqa(&suite, "rip start.scr -o m.json -j 3")
        .exits(0)
        .says("lab: 2 windows, 8 events\n  options:");
    let (dialog, finder) = ("a b c close", "file once word go done");
    let paper = [
        ("lab/file", MenuOpen, "file once options find quit"),
        ("lab/once", SystemInteraction, "file once"),
        ("lab/file/options", RestrictedFocus, dialog),
        ("lab/file/find", UnrestrictedFocus, "file once find word go done"),
        ("lab/file/quit", Termination, ""),
        ("options/a", SystemInteraction, dialog),
        ("options/b", SystemInteraction, dialog),
        ("options/c", SystemInteraction, dialog),
        ("options/close", Termination, "file once"),
        ("find/word", SystemInteraction, finder),
        ("find/go", SystemInteraction, finder),
        ("find/done", Termination, "file once"),
    ];
    let model = model(&suite);
    let flow = Flow::new(&model).unwrap();
    assert_eq!(model.events.len(), paper.len());
    for ((event, next), paper) in model.events.iter().zip(&flow.follows).zip(paper) {
        let next = next.iter().map(|&it| model.events[it].name.rsplit('/').next().unwrap());
        assert_eq!((&*event.name, event.kind, &*Vec::from_iter(next).join(" ")), paper);
    }
    let graphs = model.graphs.iter().map(|it| (it.windows.join(" "), it.opened_from.as_deref()));
    assert_eq!(
        Vec::from_iter(graphs),
        [("lab find".into(), None), ("options".into(), Some("lab"))]
    );
    assert_eq!(read(&suite, "m.json"), SAMPLE, "which two workers made");
    assert_eq!(read(&suite, "m.values.toml"), SAMPLE_VALUES);
    assert!(read(&suite, "m.svg").contains("graph options, opened from lab"));
}

#[test]
fn it_survives_faults_and_writes_nothing_outside() {
    let suite = with_lab();
    let precious = suite.path("precious");
    suite.write("precious", "kept").write("m.values.toml", "# mine");
    suite.write("start.scr", format!("Launch lab Crash Spin Block Misuse {}", precious.display()));
    suite.write("ignore", "\u{feff}# menus\r\n\r\nfi*\r\nNothing...");
    xqa(&suite, "rip start.scr -o m.json --ignore-from ignore --ignore once --set busy_timeout=2")
        .exits(0)
        .says("FAULT after lab/crash: `lab` crashed with SIGSEGV")
        .says("FAULT after lab/spin: time-out")
        .says("FAULT after lab/block: `lab` is not responding")
        .says("FAULT after lab/misuse: the program had an X error")
        .says("Nothing matched \"Nothing...\"");
    let states: Vec<_> = model(&suite).events.iter().map(|event| event.state).collect();
    assert_eq!(states, [&[State::Failed; 4][..], &[State::Played]].concat());
    assert_eq!((&*read(&suite, "precious"), &*read(&suite, "m.values.toml")), ("kept", "# mine"));

    // The generated tests are as confined, and fail with no baseline.
    xqa(&suite, "generate m.json --all --length 1 -o faults").exits(0);
    xqa(&suite, "generate m.json --faults -o faults").exits(0).says("Wrote 4 tests");
    xqa(&suite, "-c faults").exits(1).says("1 passed, 4 failed");
    assert_eq!(read(&suite, "precious"), "kept");
}

#[test]
fn it_stops_at_its_budget() {
    let suite = with_lab();
    xqa(&suite, "rip start.scr -o m.json --budget 0")
        .exits(0)
        .says("2 untried")
        .says("budget ran out");
    xqa(&suite, "rip start.scr -o m.json --max-events 2").exits(0).says("budget ran out");
    assert_eq!(model(&suite).events.len(), 2);
}

#[test]
fn a_failing_start_writes_no_model() {
    let suite = Suite::empty();
    suite.write("missing.scr", "Launch no-such-program\n");
    xqa(&suite, "rip missing.scr -o m.json").exits(1).says("`no-such-program` is missing");
    xqa(&suite, "rip missing.scr -o missing.scr").exits(2).says("ends in .json");
    assert!(!suite.path("m.json").exists());
}
