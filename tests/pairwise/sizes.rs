//! How few rows the suites have.

use crate::{checked, pict, plain_model};
use std::path::Path;

#[test]
#[ignore = "reads ../shared"]
fn never_more_rows_than_pict_and_a_tenth_fewer_in_all() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/pict/bench");
    let (mut ours, mut theirs) = (0, 0);
    for line in std::fs::read_to_string(folder.join("sizes.tsv")).unwrap().lines().skip(1) {
        let [model, order, rows, ..] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}")
        };
        let model = std::fs::read_to_string(folder.join(model)).unwrap();
        let (found, rows) =
            (checked(&model, &[&format!("/o:{order}")]).rows().len(), rows.parse().unwrap());
        assert!(found <= rows, "{found} rows for {line}");
        (ours, theirs) = (ours + found, theirs + rows);
    }
    assert!(ours * 10 <= theirs * 9, "{ours} rows against {theirs}");
}

#[test]
fn constructions_give_the_known_sizes() {
    // Values, parameters, order, rows.
    let known = [
        (3, 4, 2, 9),
        (8, 9, 2, 64),
        (9, 10, 2, 81),
        (4, 6, 3, 64),
        (5, 6, 4, 625),
        (2, 35, 2, 8),
        (2, 100, 2, 10),
        (10, 20, 2, 181),
    ];
    for (values, count, order, rows) in known {
        let found =
            checked(&plain_model(&[(values, count)]), &[&format!("/o:{order}")]).rows().len();
        assert!(found <= rows, "{values}^{count} took {found} rows");
    }
}

#[test]
fn effort_gives_fewer_rows_and_the_same_ones_each_time() {
    // This search ends early, at 16 rows: no suite has fewer than the two largest parameters need.
    let model = plain_model(&[(4, 2), (3, 11)]);
    let searched = checked(&model, &["--effort"]);
    assert_eq!(searched.rows().len(), 16);
    assert!(pict(&model, &[]).rows().len() > 16);
    assert_eq!(pict(&model, &["--effort=10"]), searched);
}
