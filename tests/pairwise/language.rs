//! What models and options mean.

use crate::{SAMPLE, checked, checker, pict, plain_model};

#[test]
fn the_sample_gives_the_same_rows_on_every_machine() {
    assert_eq!(checked(SAMPLE, &[]).out, include_str!("sample.tsv"));
}

#[test]
fn the_checker_sees_missing_and_forbidden_rows() {
    let model = checker::Model::new("A: 1, 2, ~3\nB: x, y\n[A] = 1 OR [B] = \"x\";", &["/o:2"]);
    let check = |rows: &str| checker::check(&model, &format!("A\tB\n{rows}"));
    assert_eq!(check("1\tx\n1\ty\n2\tx\n~3\tx\n"), Ok(()));
    assert!(check("1\tx\n1\ty\n2\tx\n").unwrap_err().contains("no row"));
    assert!(check("1\tx\n1\ty\n2\tx\n~3\tx\n2\ty\n").unwrap_err().contains("breaks"));
}

#[test]
fn a_random_seed_changes_the_rows_repeatably() {
    let model = plain_model(&[(3, 3), (2, 5)]);
    let seeded = checked(&model, &["/r:7"]);
    seeded.assert_says(0, "Used seed: 7");
    assert_eq!(pict(&model, &["-R:65543"]), seeded);
    assert_ne!(pict(&model, &[]).out, seeded.out);
}

#[test]
fn the_highest_order_is_exhaustive() {
    assert_eq!(checked(&plain_model(&[(3, 2), (2, 3)]), &["/o:max"]).rows().len(), 72);
}

#[test]
fn aliases_take_turns() {
    let outcome = checked("A: x | y\nB: 1, 2, 3, 4", &[]);
    assert_eq!(Vec::from_iter(outcome.rows().iter().map(|row| &row[..1])), ["x", "y", "x", "y"]);
}

#[test]
fn weights_steer_the_free_cells() {
    let outcome = checked(&format!("W: rare, common (50)\n{}", plain_model(&[(10, 2)])), &[]);
    let rare = outcome.rows().iter().filter(|row| row.starts_with("rare")).count();
    assert!(outcome.rows().len() == 100 && rare < 25, "{rare}");
}

#[test]
fn negative_rows_come_last_and_text_may_stand_among_numbers() {
    let outcome = checked("A: 1, 2, ~many\nB: x, ~y\nC: p, q\nIF [A] = 1 THEN [C] = \"p\";", &[]);
    let negatives = Vec::from_iter(outcome.rows().iter().map(|row| row.matches('~').count()));
    assert!(negatives.is_sorted() && negatives.last() == Some(&1), "{}", outcome.out);
}

#[test]
fn a_result_is_a_question_mark_where_it_is_open() {
    let outcome = checked("A: 1, 2\n$R: yes, no\nIF [A] = 1 THEN [$R] = \"no\";", &[]);
    assert_eq!(outcome.rows(), ["1\tno", "2\t?"]);
}

#[test]
fn parameters_may_look_like_constraints() {
    let outcome =
        pict("Iface: a[0]\nNotes: [none]\nIfSet: IsNegative(x)\nB: 1, 2\nNOT [B] = 1;", &[]);
    assert_eq!(outcome.rows(), ["a[0]\t[none]\tIsNegative(x)\t2"]);
}

#[test]
fn json_is_valid() {
    let parsed: serde_json::Value =
        serde_json::from_str(&pict(r#"A: say "\hi""#, &["/f:json"]).out).unwrap();
    assert_eq!(parsed, serde_json::json!([[{"key": "A", "value": r#"say "\hi""#}]]));
}

#[test]
fn statistics_have_picts_labels() {
    let out = pict(plain_model(&[(3, 4)]), &["/s"]).out;
    assert!(
        out.starts_with("Combinations:   54\nGenerated tests:9\nGeneration time:0:00:"),
        "{out}"
    );
}

#[test]
fn the_library_gives_the_rows_of_a_file() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pairwise/sample.pict");
    let mut out = Vec::new();
    xqa::pairwise::rows_of(file.as_ref()).unwrap().write_text(&mut out).unwrap();
    assert_eq!(String::from_utf8(out).unwrap(), include_str!("sample.tsv"));
}
