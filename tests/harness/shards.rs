use crate::{sorted, suite_of, verdicts};

#[test]
fn merged_shards_equal_one_run_and_a_gap_fails() {
    let suite =
        suite_of(&[("a", ""), ("b", "Launch xlogo -geometry 9x9\nCompareScreen"), ("c", "")]);
    suite.xqa(&["-r", "--skip", "/b"]).exits(0);
    suite.xqa(&[]).exits(1);
    let whole = sorted(verdicts(&suite, "xqa-results"));
    for number in ["1", "2", "3", "4"] {
        suite
            .xqa(&["--shard", &format!("{number}/4"), "--results", number])
            .exits((number == "2").into());
    }
    suite.xqa(&["merge", "1", "3", "4"]).exits(1).says("shard 2/4 is missing");
    assert!(
        std::fs::read_to_string(suite.path("xqa-results/junit.xml"))
            .unwrap()
            .contains("shard 2/4 is missing")
    );
    suite.xqa(&["merge", "1", "1"]).exits(2).says("a second time");
    suite.xqa(&["merge", "1", "2", "--results", "2"]).exits(2).says("would be replaced");
    suite.xqa(&["--shard", "3/3", "--results", "other"]).exits(0);
    suite.xqa(&["merge", "1", "2", "other", "4"]).exits(2).says("a shard of another run");
    suite.xqa(&["merge", "4", "3", "2", "1"]).exits(1).never_says("shard 2");
    assert_eq!(sorted(verdicts(&suite, "xqa-results")), whole);
    suite.xqa(&["accept"]).exits(0);
    suite.xqa(&[]).exits(0);
}

#[test]
fn only_given_timings_change_a_split() {
    let suite = suite_of(&[("a", "Set clock real\nWait 2"), ("b", ""), ("c", "")]);
    let count = |flags: &[&str]| {
        suite.xqa(&[&["list", "--shard", "1/2"], flags].concat()).exits(0).stdout.lines().count()
    };
    assert_eq!(count(&[]), 2);
    suite.play().exits(0);
    assert_eq!((count(&[]), count(&["--timings", "xqa-results/results.json"])), (2, 1));
    suite.xqa(&["--shard", "0/2"]).exits(2);
}
