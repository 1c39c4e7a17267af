//! A platform keeps only the baselines in which it differs.

use crate::support::Suite;
use crate::{read, results, showing};

#[test]
fn a_platform_uses_the_shared_baseline_and_never_changes_it() {
    let suite = Suite::empty();
    suite.write("xqa.toml", "visuals = 'v'");
    for name in ["same", "recorded", "accepted"] {
        suite.write(&format!("{name}.scr"), showing("old") + "Run echo printed\n");
    }
    suite.xqa(&["-r"]).exits(0);
    let shared = || ["recorded", "accepted"].map(|name| read(&suite, &format!("v/{name}.vis")));
    let before = shared();
    let on_rhel = |words: &[&str]| suite.xqa(&[words, &["--set", "platform=rhel"]].concat());
    on_rhel(&[]).exits(0);
    for name in ["recorded", "accepted"] {
        suite.write(&format!("{name}.scr"), showing("new") + "Run echo printed\n");
    }
    on_rhel(&[]).exits(1).says("its baseline is the shared one, in v");
    on_rhel(&["accept", "accepted"]).exits(0);
    on_rhel(&["-r", "same", "recorded"]).exits(0).says("): unchanged").says("): changed");
    assert!(!suite.path("v/rhel/same.vis").exists());
    assert_eq!(read(&suite, "v/rhel/accepted.prt"), b"printed\n");
    on_rhel(&[]).exits(0);
    let mut folders = Vec::from_iter(results(&suite).tests.into_iter().flat_map(|it| it.baseline));
    folders.sort();
    assert_eq!(folders, ["v", "v/rhel", "v/rhel"]);
    assert_eq!(shared(), before);
    suite.xqa(&[]).exits(1).says("1 passed, 2 failed");
}
