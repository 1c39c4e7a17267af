//! xqa replaces no file but a test's own baseline, or one that it generated itself.

use crate::support::Suite;
use crate::{read, showing, text};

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
    // As if xqa 0.2.0 had recorded it, with other fonts installed.
    let mut vis = xqa::visual::Vis::open(std::fs::File::open(suite.own("vis")).unwrap()).unwrap();
    let (mut manifest, mut older) = (vis.manifest.clone(), std::io::Cursor::new(Vec::new()));
    manifest.timing = 0;
    xqa::visual::Vis::write(&mut older, &manifest, &Default::default(), |it| vis.read(it)).unwrap();
    let name = format!("{}.vis", suite.name);
    suite.write(&name, older.get_ref()).xqa(&["-r"]).exits(0).says("): unchanged");
    assert_eq!(&read(&suite, &name), older.get_ref());
    suite.script(&showing("b")).xqa(&[]).exits(1).says("xqa's timing was version 0");
    suite.xqa(&["-r"]).exits(0).says("): changed");
}
