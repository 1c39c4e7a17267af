use crate::support::Suite;
use proptest::prelude::*;
use xqa::base::source::Source;
use xqa::script::{Command, Script, Values};

fn parse(text: &str) -> xqa::base::error::Result<Script> {
    Script::parse(&Source::new("t.scr".as_ref(), text.as_bytes())?, &Default::default())
}

#[test]
fn check_finds_mistakes_before_anything_runs() {
    for (lines, why) in [
        ("Let total 1\nKey ${totl}", "did you mean `total`"),
        ("Key ${x}\nLet x a", "unknown variable `x`"),
        ("Define f a b\nKey ${a}\nEnd\nCall f 1", "takes 2 arguments, not 1"),
        ("Define f a\nKey ${a}\nEnd\nCall f nokey", "called from"),
        ("Define f a\nEnd\nCall f 1\nKey ${a}", "unknown variable `a`"),
        ("Call f", "no `Define f`"),
        ("Define f\nCall f\nEnd\nCall f", "cannot call itself"),
        ("Define f\nKey a", "has no `End`"),
        ("Define f\nEnd\nDefine f\nEnd", "already defined"),
        ("Define f a\nLet a 1\nEnd\nCall f 1", "cannot change"),
        ("Read LCD text as n\nRepeat ${n}\nEnd", "needed here before"),
        ("Read LCD text as n\nCompareScreen as ${n}", "needed here before"),
        ("Read LCD text as n\nExpect LCD text ${n} more", "the end of the command"),
        ("Let n a\nRepeat 2\nCompareScreen as ${n}\nLet n b\nEnd", "`Repeat` cannot change it"),
        ("If LCD\nEnv A=b\nEnd", "holds for the whole test"),
        ("If LCD\nKey a", "has no `End`"),
        ("Expect LCD text near 1", "`within`"),
        ("Expect LCD text near 1,5 within 1", "one number"),
        ("Table none.csv", "cannot read"),
    ] {
        Suite::with_script(&format!("Launch xcalc\n{lines}\n")).xqa(&["check"]).exits(2).says(why);
    }
}

#[test]
fn calls_that_multiply_are_refused() {
    let level = |n: usize| format!("Define f{}\n{}End\n", n + 1, format!("Call f{n}\n").repeat(50));
    let levels: String = (0..10).map(level).collect();
    let text = format!("Define f0\n#{}\nEnd\n{levels}Call f10\n", "x".repeat(1000));
    assert!(parse(&text).unwrap_err().to_string().contains("limited"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_value_that_is_read_stays_text(value in "[ -~\n]{0,12}") {
        let text = "Define f a\nInputString ${a}\nEnd\nRead w text as v\nCall f ${v}\n";
        let mut values = Values::from([("v".to_owned(), value.clone())]);
        let mut typed = None;
        for step in parse(text).unwrap().steps() {
            match step.with_values(&values).unwrap().map(|step| step.command) {
                Some(Command::Let(pairs)) => values.extend(pairs),
                Some(Command::InputString(text)) => typed = Some(text),
                _ => {}
            }
        }
        prop_assert_eq!(typed, Some(value));
    }

    #[test]
    fn no_order_of_lines_panics(lines in prop::collection::vec(prop::sample::select(&[
        "Define f a", "Call f ${v}", "Call f 1", "End", "Else", "If w", "If ${a} = 1", "If", "Let",
        "Repeat 2", "Let v ${a}", "Read w text as v", "CompareScreen as ${v}", "If optional",
    ][..]), 0..10)) {
        _ = parse(&lines.join("\n")).map(|script| script.steps().count());
    }
}
