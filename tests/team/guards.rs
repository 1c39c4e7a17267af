//! xqa replaces no file but a test's own baseline, or one that it generated itself.

use crate::support::Suite;
use crate::{showing, text};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

#[test]
fn a_git_lfs_pointer_is_never_replaced() {
    let suite = Suite::empty();
    suite.write("lfs.scr", showing("a")).write("lfs.vis", POINTER).write("lfs.prt", "");
    suite.xqa(&[]).exits(1).says("git lfs pull");
    suite.xqa(&["accept"]).exits(2).says("Git LFS pointer");
    suite.xqa(&["-r"]).exits(2).says("Git LFS pointer");
    assert_eq!(text(&suite, "lfs.vis"), POINTER);
}

#[test]
fn a_file_that_a_test_reads_is_never_replaced() {
    for (reader, line) in [
        ("bracket", "Fixture bracket.prt"),
        ("bracket", "Run test -s ${dir}/bracket.prt"),
        ("other", "Fixture bracket.prt"),
    ] {
        let suite = Suite::empty();
        suite.write("bracket.scr", showing("a")).write("bracket.prt", "a part");
        suite.write(&format!("{reader}.scr"), format!("{}{line}\n", showing("a")));
        suite.xqa(&["-r", "bracket.scr"]).exits(2).says("an input of a test");
        suite.xqa(&["bracket.scr"]).exits(1);
        suite.xqa(&["accept"]).exits(1).says("an input of a test");
        assert_eq!(text(&suite, "bracket.prt"), "a part");
    }
}

#[test]
fn recording_says_what_it_changed_and_leaves_the_rest_alone() {
    let suite = Suite::with_script(&showing("a"));
    suite.xqa(&["-r"]).exits(0).says("): new");
    let older = crate::age(&suite);
    suite.xqa(&["-r"]).exits(0).says("): unchanged");
    assert_eq!(std::fs::read(suite.own("vis")).unwrap(), older);
    suite.script(&showing("b")).xqa(&[]).exits(1).says("xqa's timing was version 1");
    suite.xqa(&["-r"]).exits(0).says("): changed");
}

#[test]
fn a_generator_replaces_only_what_it_wrote_and_nobody_has_edited() {
    let suite = Suite::empty();
    let list = |program: &str| {
        _ = suite.write("RUN.custom", format!("set a = '{program}'\nforeach test (\"$a\")\n"))
    };
    list("one");
    suite.write("RUN", "mine").xqa(&["make-run"]).exits(2).says("xqa did not write it");
    std::fs::remove_file(suite.path("RUN")).unwrap();
    suite.xqa(&["make-run"]).exits(0);
    list("two");
    suite.xqa(&["make-run"]).exits(0);
    let edited = text(&suite, "RUN") + "# mine\n";
    suite.write("RUN", &edited).xqa(&["make-run"]).exits(2).says("has been edited");
    assert!(text(&suite, "RUN") == edited && edited.contains("two"));

    suite.write("start.scr", showing("a")).write("package.json", "{}");
    suite.xqa(&["rip", "start.scr", "-o", "package.json"]).exits(2).says("package.json has been");
    suite.write("lab.json", include_str!("../flow/samples/lab-1.json"));
    let generate = || suite.xqa(&["generate", "lab.json", "--all", "--length", "1", "-o", "made"]);
    generate().exits(0);
    generate().exits(0);
    let first = format!(
        "made/{}.scr",
        suite.xqa(&["list", "made"]).stdout.lines().next().unwrap().trim_start_matches("made/")
    );
    suite.write(&first, "# mine\n");
    generate().exits(2).says("has been edited");
    assert_eq!(text(&suite, &first), "# mine\n");
}
