//! Seeded random models, judged by the checker.

use crate::{check, checker, pict, pict_with_rows};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

fn condition(rng: &mut ChaCha8Rng, columns: usize, depth: u32) -> String {
    let (a, value) = (rng.random_range(0..columns), rng.random_range(0..4));
    let b = (a + rng.random_range(1..columns)) % columns;
    let relation = ["=", "<>", "<", "<=", ">", ">="].choose(rng).unwrap();
    let kind = rng.random_range(0..if depth == 0 { 6 } else { 9 });
    let mut inner = || condition(rng, columns, depth - 1);
    match kind {
        0..=2 => format!("[P{a}] {relation} {value}"),
        3 => format!("[P{a}] {relation} [P{b}]"),
        4 => format!("[P{a}] NOT IN {{{value}, {b}}}"),
        5 => format!("IsNegative(P{a})"),
        6 => format!("NOT ({})", inner()),
        7 => format!("{} AND {}", inner(), inner()),
        _ => format!("({} OR {})", inner(), inner()),
    }
}

pub fn random_model(rng: &mut ChaCha8Rng) -> String {
    let columns = rng.random_range(3..8);
    let mut text = String::new();
    for column in 0..columns {
        let order = if rng.random_ratio(1, 8) {
            format!(" @ {}", rng.random_range(1..4))
        } else {
            String::new()
        };
        text += &format!("P{column}{order}: 0");
        for value in 1..*[1, 2, 2, 3, 3, 4, 5, 10].choose(rng).unwrap() {
            let sign = if rng.random_ratio(1, 12) { "~" } else { "" };
            text += &format!(", {sign}{value}{}", ["", "", "", "", " (5)"].choose(rng).unwrap());
        }
        text += "\n";
    }
    for _ in 0..*[0, 0, 0, 1, 2].choose(rng).unwrap() {
        let first = rng.random_range(0..columns - 2);
        text += &format!(
            "{{ P{first}, P{}, P{} }} @ {}\n",
            first + 1,
            first + 2,
            rng.random_range(1..3)
        );
    }
    for _ in 0..rng.random_range(0..5) {
        text += &format!("IF {} THEN {}", condition(rng, columns, 1), condition(rng, columns, 2));
        text += &if rng.random_ratio(1, 5) {
            format!(" ELSE {};\n", condition(rng, columns, 0))
        } else {
            ";\n".into()
        };
    }
    text
}

#[test]
fn suites_are_complete_and_keep_the_constraints() {
    let mut generated = 0;
    for seed in 0..150 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let model = random_model(rng);
        let order = *["/o:1", "/o:2", "/o:2", "/o:3"].choose(rng).unwrap();
        let options = if model.contains("{ P") { vec![] } else { vec![order] };
        let outcome = pict(&model, &options);
        if outcome.status == Some(5) {
            assert!(!checker::has_positive_row(&checker::Model::new(&model, &options)), "{model}");
            continue;
        }
        check(&model, &options, &outcome);
        generated += 1;

        // Without its first row, the suite is judged alike by both, and can be mended as seeds.
        let cut = outcome.out.replacen(&format!("\n{}\n", outcome.rows()[0]), "\n", 1);
        let complete = checker::check(&checker::Model::new(&model, &options), &cut).is_ok();
        let verified =
            pict_with_rows(&model, &cut, &[&options[..], &["--verify", "rows.tsv"]].concat());
        assert_eq!(
            verified.status,
            Some(i32::from(!complete)),
            "{model}{options:?}\n{cut}{verified:?}"
        );
        let mended = pict_with_rows(&model, &cut, &[&options[..], &["/e:rows.tsv"]].concat());
        check(&model, &options, &mended);
        assert!(cut.lines().skip(1).all(|row| mended.rows().contains(&row)), "{model}");
    }
    assert!(generated > 100);
}
