use crate::support::{Outcome, XQA};

/// Against baselines of its own, since the committed ones hold only where the packages match.
#[test]
fn the_example_suite_records_and_passes() {
    let scratch = tempfile::tempdir().unwrap();
    for mode in ["-r", "-b"] {
        let mut run = std::process::Command::new(XQA);
        run.args([mode, "scripts", "--visuals"]).arg(scratch.path().join("visuals"));
        run.arg("--results")
            .arg(scratch.path().join("results"))
            .current_dir(env!("CARGO_MANIFEST_DIR"));
        Outcome::from(run.output().unwrap()).exits(0).never_says("real time");
    }
}
