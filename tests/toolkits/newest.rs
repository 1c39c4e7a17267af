//! Qt's insides move, so the newest binding on PyPI is tried too.

use crate::support::Suite;
use crate::*;

#[test]
fn the_newest_pyside_keeps_its_names() {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/pyside");
    let run = |command: &mut Command| Outcome::from(command.output().unwrap()).exits(0);
    run(Command::new("/usr/bin/python3").args(["-m", "venv", folder]));
    run(Command::new(format!("{folder}/bin/pip")).args([
        "install",
        "--quiet",
        "--upgrade",
        "--no-compile",
        "PySide6-Essentials",
    ]));
    let launch = |scene| {
        format!("Launch '{folder}/bin/python' '{PROGRAMS}/form_crowd_qt.py' PySide6 {scene}\n")
    };
    let table = "Repeat 3\nExpect grid class \"QTableWidget\"\nClick cell:\"r2 c1\"\nEnd\n\
                 Select level \"high\"\nClick cell:\"r200 c20\"";
    let output = output_of(&Suite::with_script(&(launch("table") + table)));
    assert!(output.ends_with("r2 c1\nr200 c20\n"), "{output}");
    let bars = "Menu \"Menu 12\" \"Do\"\nSelect tabs \"Sheet 9\"\nClick words:\"Tool 2\"";
    let output = output_of(&Suite::with_script(&(launch("bars") + bars)));
    assert!(output.ends_with("menu 12\ntool 2\n"), "{output}");
}
