//! A matrix over xmessage finds a fault that needs two values together.

use crate::xqa;
use std::path::Path;

/// Xt applies this only to a button named `Cancel` in a program named `alert`.
const FAULT: &str = "alert*Cancel.borderWidth: 3\n";

#[test]
fn the_summary_names_the_pair() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pairwise/example");
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in ["message.pict", "message.scr", "message.resources"] {
        std::fs::copy(example.join(name), folder.join(name)).unwrap();
    }
    let recorded = xqa(folder, &["run", "-r"]);
    assert!(recorded.status == Some(0) && recorded.out.contains("12 recorded"), "{recorded:#?}");

    let resources = folder.join("message.resources");
    std::fs::write(&resources, std::fs::read_to_string(&resources).unwrap() + FAULT).unwrap();
    let outcome = xqa(folder, &["run"]);
    assert_eq!(outcome.status, Some(1), "{outcome:#?}");
    for line in
        outcome.out.lines().filter(|line| line.contains(" message@") && line.ends_with(" s)"))
    {
        let is_faulty = line.contains("Button=Cancel") && line.contains("Kind=alert");
        assert!(line.starts_with(if is_faulty { "FAIL" } else { "PASS" }), "{}", outcome.out);
    }
    let suspects =
        outcome.out.lines().skip_while(|line| !line.ends_with("Only failing rows have:"));
    let suspects = Vec::from_iter(suspects.skip(1).take_while(|line| line.starts_with("  ")));
    assert!(
        suspects.len() == 1 && suspects[0].starts_with("  Button=Cancel with Kind=alert (in "),
        "{}",
        outcome.out
    );
}
