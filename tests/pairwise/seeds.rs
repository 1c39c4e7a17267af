//! `/e:FILE`.

use crate::{SAMPLE, check, pict, pict_with_rows};

const MODEL: &str = "A: 1, 2, ~3\nB: x | why, y\nC: p, q\nIF [A] = 2 THEN [C] = \"q\";";

#[test]
fn seeds_come_first_with_their_aliases_and_are_completed() {
    let outcome = pict_with_rows(MODEL, "c\tA\tB\nP\t1\twhy\n\t2\ty\nq\t3\tx\n", &["/e:rows.tsv"]);
    check(MODEL, &[], &outcome);
    assert_eq!(outcome.rows()[..2], ["1\twhy\tp", "2\ty\tq"]);
    assert!(outcome.rows().contains(&"~3\tx\tq") && outcome.err.is_empty(), "{outcome:?}");
}

#[test]
fn whatever_is_dropped_is_reported() {
    let outcome = pict_with_rows(MODEL, "A\tC\tD\n2\tp\n1\tq\n1\tq\n1\n9\n", &["/e:rows.tsv"]);
    check(MODEL, &[], &outcome);
    outcome.assert_says(0, "rows.tsv:1: there is no parameter D");
    outcome.assert_says(0, "rows.tsv:2: the row is dropped: it breaks a constraint");
    outcome.assert_says(0, "rows.tsv:4: the row is dropped: it repeats rows.tsv:3");
    outcome.assert_says(0, "rows.tsv:5: the row is dropped: it is part of rows.tsv:3");
    outcome.assert_says(0, "rows.tsv:6: A has no value 9");
}

#[test]
fn a_suite_seeds_itself() {
    for model in [MODEL, SAMPLE] {
        let first = pict(model, &["/r:5"]);
        assert_eq!(pict_with_rows(model, &first.out, &["/e:rows.tsv"]).out, first.out);
    }
}
