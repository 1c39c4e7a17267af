use crate::support::Suite;

fn racing(settings: &str, race: &str) -> Suite {
    let suite =
        Suite::with_script(&format!("Set wm none\n{settings}\nLaunch true\nRun racing {race}"));
    suite.compile("racing", &[]);
    suite
}

#[test]
fn a_race_has_one_outcome() {
    for race in ["start", "semaphore", "pipe", "condition", "yield", "fork"] {
        let suite = racing("", race);
        assert_eq!(suite.record().split(' ').count(), 13, "{race}");
        suite.xqa(&["--repeat", "3"]).exits(0);
    }
}

#[test]
fn threads_take_turns_by_their_age() {
    let output = racing("", "yield").record();
    let numbers: String = output.split(' ').filter_map(|it| Some(it.split_once(':')?.0)).collect();
    assert_eq!(numbers, "012301230123");
}

#[test]
fn a_thread_that_spins_on_another_is_not_left_hanging() {
    racing("Set busy_timeout 10", "spin").play().exits(0);
}
