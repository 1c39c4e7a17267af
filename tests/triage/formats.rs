//! The checked-in samples of each stored format still open.

use crate::stage::{Play, Stage, act, look, named, play};
use std::path::Path;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/triage/samples");

fn plays() -> [Play; 2] {
    [(2, "old\n"), (3, "new\n")]
        .map(|(shade, text)| play([look(1), act("Click ok"), named("end", shade)], text))
}

#[test]
fn version_1_of_a_baseline_passes_and_version_1_of_results_is_accepted() {
    let (mut stage, [old, new]) = (Stage::new(), plays());
    for (sample, folder) in [("baseline-1", "visuals"), ("results-1", "download")] {
        let files = stage.files(Path::new(SAMPLES).join(sample).to_str().unwrap());
        stage.restore(folder, &files);
    }
    assert!(stage.passes("sample", &old));
    stage.xqa(&["accept", "--results", "download"], 0);
    assert!(stage.passes("sample", &new));
}

#[test]
fn newer_results_are_refused() {
    let stage = Stage::new();
    stage.write("xqa-results/results.json", r#"{"version": 99}"#);
    crate::stage::assert_has(&stage.xqa(&["accept"], 2), "version 99");
}
