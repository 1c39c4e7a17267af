//! A recorded test that is no longer played keeps the run from being green.

use crate::support::Suite;
use crate::{showing, text};

#[test]
fn a_recorded_script_that_is_no_longer_a_test_fails() {
    for settings in ["", "visuals = 'visuals'"] {
        let suite = Suite::empty();
        suite.write("xqa.toml", settings).write("stays.scr", showing("a"));
        suite.write("part/drops.scr", showing("b")).write("helper.scr", "Wait 1\n");
        suite.xqa(&["-r"]).exits(0);
        for script in ["", "CompareScreen\n"] {
            suite.write("part/drops.scr", script).xqa(&[]).exits(1).says("no `Launch` line");
        }
        suite.xqa(&["stays.scr"]).exits(0);
        suite.write("part/drops.scr", showing("b")).write("user.scr", "Include part/drops.scr");
        suite.xqa(&["-c"]).exits(1).says("FAIL part/drops").says("another script includes it");
        std::fs::remove_file(suite.path("user.scr")).unwrap();
        suite.write("part/xqa.toml", "").xqa(&[]).exits(1).says("part has an xqa.toml");
        suite.xqa(&["--skip", "part/"]).exits(0).never_says("helper");
    }
}

#[test]
fn a_run_that_skips_every_test_fails() {
    let suite = Suite::with_script(&format!("Requires gpu\n{}", showing("a")));
    suite.xqa(&[]).exits(1).says("every test was skipped");
    assert!(text(&suite, "xqa-results/junit.xml").contains("failures=\"1\""));
    suite.xqa(&["--shard", "1/1", "--results", "1"]).exits(0);
    suite.xqa(&["merge", "1"]).exits(1).says("every test was skipped");
}

#[test]
fn shards_that_say_less_than_they_seem_to_are_not_merged() {
    let suite = Suite::empty();
    suite.write("shard-a.scr", showing("a")).write("shard-b.scr", showing("b"));
    suite.xqa(&["-r"]).exits(0);
    suite.xqa(&["--shard", "1/2", "--results", "1"]).exits(0);
    suite.xqa(&["--shard", "2/2", "--results", "2", "-c"]).exits(0).says("no picture was compared");
    suite.xqa(&["merge", "1", "2"]).exits(2).says("another mode");
    suite.xqa(&["--shard", "2/2", "--results", "2"]).exits(0);
    suite.xqa(&["merge", "1", "2"]).exits(0);
    let whole = text(&suite, "2/results.json");
    suite.write("2/results.json", whole.replace("\"status\":\"passed\",", ""));
    suite.xqa(&["merge", "1", "2"]).exits(2).says("missing field `status`");
    assert!(text(&suite, "xqa-results/junit.xml").contains("errors=\"1\""));
    suite.write("2/results.json", whole).write("shard-b.scr", "Lunch xlogo");
    suite.xqa(&["--shard", "2/2", "--results", "2"]).exits(2);
    suite.xqa(&["merge", "1", "2"]).exits(2).says("could not start");
}
