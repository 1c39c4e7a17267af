//! PICT's own cases.

use crate::{checker, xqa};
use std::path::Path;

/// Where xqa's exit code is not PICT's. This model has Windows-1252 in its comments only.
const DIFFERENCES: [(&str, i32); 1] = [("+real/real102.txt", 0)];

#[test]
#[ignore = "reads ../shared"]
fn exit_codes_match_and_suites_are_complete() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/pict/cases");
    let cases = std::fs::read_to_string(folder.join("cases.tsv")).unwrap();
    let mut faults = Vec::new();
    for case in cases.lines().skip(1) {
        let [model, options, status, ..] = Vec::from_iter(case.split('\t'))[..] else {
            panic!("{case}")
        };
        let options = shlex::split(options).unwrap();
        let words = ["pict", model].into_iter().chain(options.iter().map(String::as_str));
        let outcome = xqa(&folder, &Vec::from_iter(words));
        let status =
            DIFFERENCES.iter().find(|it| it.0 == model).map_or(status.parse().unwrap(), |it| it.1);
        if outcome.status != Some(status) {
            faults.push(format!("{case}: {:?} {}", outcome.status, outcome.err));
        } else if status == 0 && !case.contains("statistics-only") {
            let text = std::fs::read(folder.join(model)).unwrap();
            let model = checker::Model::new(&String::from_utf8_lossy(&text), &options);
            faults.extend(
                checker::check(&model, &outcome.out).err().map(|why| format!("{case}: {why}")),
            );
        }
    }
    assert_eq!(cases.lines().count(), 552);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
