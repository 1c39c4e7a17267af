//! Bad models, and the limits.

use crate::{checked, pict, plain_model};

#[test]
fn errors_show_the_line() {
    let model = "A: 1, 2\n\n# note\nB: x, y\n";
    pict(format!("{model}a: 3"), &[])
        .assert_says(4, "model.pict:5: there is already a parameter named a\n    a: 3");
    pict(format!("{model}IF [A] = 1\nTHAN [B] = \"x\";"), &[])
        .assert_says(5, "model.pict:6: expected `THEN` before `THAN`");
    pict(format!("{model}[A] = \"1\";"), &[]).assert_says(5, "model.pict:5: [A] holds numbers");
    pict(format!("{model}[A] = 1; [A] = 2;"), &[]).assert_says(5, "too restrictive");
    pict(model, &["/o:3"]).assert_says(4, "only 2 parameters");
    pict(model, &["/o:2", "-O:2"]).assert_says(3, "-O:2 repeats");
    pict(model, &["/e:absent"]).assert_says(6, "absent");
}

#[test]
fn an_unknown_parameter_drops_its_constraint_with_a_warning() {
    let outcome = checked("A: 1, 2\nB: 1, 2\n[A] = 1 AND [Bee] = 1;", &[]);
    outcome.assert_says(
        0,
        "Constraints Warning: a constraint is ignored: model.pict:3: there is no parameter Bee",
    );
    assert_eq!(outcome.rows().len(), 4);
}

#[test]
fn values_that_no_row_can_have_are_listed() {
    checked("A: 1, 2\nB: 1, 2\n[A] < [B];", &[])
        .assert_says(0, "no row can have these values: A=2, B=1");
}

#[test]
fn too_large_a_model_is_refused_with_its_combinations() {
    pict(plain_model(&[(10, 20)]), &["/o:6"]).assert_says(2, "it has 38760000000 combinations");
    pict(plain_model(&[(2, 200)]), &["/o:max"]).assert_says(2, "it has 1.6e60 combinations");
    pict(plain_model(&[(2000, 2)]), &[]).assert_says(2, "4000000 rows");
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling: String = (1..40).map(|n| format!("P{n}: <P{0}>, <P{0}>\n", n - 1)).collect();
    pict(format!("P0: a, b\n{doubling}"), &[]).assert_says(4, "limit of 200000 values");
    pict(plain_model(&[(1, 5001)]), &[]).assert_says(4, "limit of 5000 parameters");
    pict(format!("A: 1, 2\n{}[A] = 1;", "(".repeat(100_000)), &[]).assert_says(5, "limit of 100");
    pict(format!("{}[P0] = [P1];", plain_model(&[(8000, 2)])), &["/o:1"])
        .assert_says(5, "comparisons");
    pict(vec![b'#'; (16 << 20) + 1], &[]).assert_says(4, "limit of 16 MiB");
}
