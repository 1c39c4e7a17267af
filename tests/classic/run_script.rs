//! The `RUN` that `xqa make-run` writes.

use crate::classic_suite;
use crate::support::{Outcome, Suite, XQA};
use std::process::Command;

fn run(suite: &Suite, flags: &[&str]) -> Outcome {
    Command::new(suite.path("RUN"))
        .args(flags)
        .env("XQA", XQA)
        .env_remove("AUTOVPATH")
        .output()
        .unwrap()
        .into()
}

#[test]
fn run_plays_every_entry_and_keeps_the_logs_of_qats() {
    let suite = classic_suite("", "");
    suite.write("panels.scr", "CompareVisual button\nContinue\nExit");
    suite.write(
        "RUN.custom",
        "set red = 'panels -u red -V red.vis -O red.prt'\nforeach test (panels \"$red\")",
    );
    let log = |name| std::fs::read_to_string(suite.path(name)).unwrap();
    suite.xqa(&["make-run"]).exits(0);
    run(&suite, &["-r"]).exits(0);
    run(&suite, &["-T", "-D", "0"]).exits(0);
    assert!(
        log("RUN_output").contains("Beginning test  red\npanel 1\nTRACE:(1) CompareVisual button")
    );
    assert_eq!(log("RUN_failures"), "");

    suite.write("red.prt", log("red.prt").replace("panel 2", "panel two"));
    run(&suite, &[]).exits(1).says("FAIL red").says("-panel two").never_says("FAIL panels");
    assert_eq!(log("RUN_failures"), "failure in test: red\n");
    assert!(
        log("RUN_output").contains("FAILURE IN TEST: red\n")
            && log("RUN_output.bak").contains("TRACE")
    );
}

#[test]
fn entries_that_share_a_baseline_compare_but_do_not_record() {
    let suite = classic_suite("", "");
    suite.write("panels.scr", "Exit").write("RUN.custom", "foreach test ('panels -O a.prt')");
    suite.xqa(&["-r"]).exits(0);
    std::fs::copy(suite.path("a.prt"), suite.path("b.prt")).unwrap();
    suite.write(
        "RUN.custom",
        "foreach test ('panels -O a.prt' 'panels -O b.prt' 'panels -O c.prt -V c.vis')",
    );
    assert_ne!(suite.xqa(&["-r"]).says("1 recorded").status, 0);
    suite.xqa(&[]).exits(0);
}

#[test]
fn the_example_makes_a_run_that_records_and_passes() {
    let suite = Suite::empty();
    for name in ["Makefile", "RUN.custom.example", "scripts/xcalc/square.scr"] {
        suite.write(name, std::fs::read(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }
    let make = Command::new("make").arg("RUN").env("XQA", XQA).current_dir(suite.root()).output();
    Outcome::from(make.expect("make is installed")).exits(0);
    run(&suite, &["-r"]).exits(0);
    run(&suite, &[]).exits(0).says("2 passed");
}
