//! `--verify FILE`.

use crate::{SAMPLE, pict, pict_with_rows};

#[test]
fn a_generated_suite_is_complete() {
    let outcome = pict_with_rows(SAMPLE, pict(SAMPLE, &[]).out, &["--verify", "rows.tsv"]);
    outcome.assert_says(0, "invalid rows: 0, uncovered combinations: 0");
    assert_eq!(outcome.out, "");
}

#[test]
fn lists_only_possible_combinations_and_counts_only_valid_rows() {
    let model = "A: 1, 2, ~3\nB: x, y\nIF [A] = 2 THEN [B] = \"x\";";
    let outcome = pict_with_rows(model, "B\tA\nx\t1\ny\t2\nx\t~3\ny\n", &["--verify=rows.tsv"]);
    assert_eq!(outcome.out, "A=2\tB=x\nA=1\tB=y\nA=~3\tB=y\n");
    outcome.assert_says(1, "rows.tsv:3: the row breaks a constraint");
    outcome.assert_says(1, "rows.tsv:5: the row has no value for A");
}
