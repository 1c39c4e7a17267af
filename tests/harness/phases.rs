use crate::support::Suite;
use crate::{QUICK, results, suite_of, verdicts};

fn note(word: &str) -> String {
    format!("sh -c 'echo {word} >>\"$XQA_SOURCE/order\"'")
}

fn order(suite: &Suite) -> String {
    let order = std::fs::read_to_string(suite.path("order")).unwrap();
    std::fs::remove_file(suite.path("order")).unwrap();
    order.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn phases_run_in_order_and_clean_up_always() {
    let script = |setup: &str, run: &str| {
        format!(
            "Cleanup {}\nAssess {}\n{QUICK}Run {}\nSetup {}\n{setup}\n{run}",
            note("c"),
            note("a"),
            note("run"),
            note("s")
        )
    };
    let suite = Suite::with_script(&script("", ""));
    let defaults =
        ["setup", "assess", "cleanup"].map(|phase| format!("{phase} = [{:?}]\n", note(phase)));
    suite.write("xqa.toml", defaults.concat()).play().exits(0);
    assert_eq!(order(&suite), "setup s run assess a c cleanup");
    suite
        .script(&script("", "Run false"))
        .play()
        .exits(1)
        .says("FAIL")
        .says("`false` exited with status 1");
    assert_eq!(order(&suite), "setup s run c cleanup");
    suite
        .script(&script("Setup sh -c 'echo no database; exit 4'", ""))
        .play()
        .exits(1)
        .says("SET-UP FAILED")
        .says("> no database");
    assert_eq!(order(&suite), "setup s c cleanup");
    suite
        .script(&script("", "Run sh -c 'while :; do :; done'"))
        .xqa(&["-c", "--timeout", "2"])
        .exits(1)
        .says("time-out")
        .never_says("interrupted");
    assert_eq!(order(&suite), "setup s run c cleanup");
}

#[test]
fn a_failed_assessment_or_clean_up_records_nothing() {
    for phase in ["Assess", "Cleanup"] {
        let suite = Suite::with_script(&format!("{QUICK}{phase} false"));
        suite.xqa(&["-r"]).exits(1).says(&format!("{phase} false"));
        assert!(!suite.own("prt").exists());
    }
}

#[test]
fn variables_name_the_test_and_its_folders() {
    let suite = Suite::with_script(&format!(
        "{QUICK}Fixture data\nRun sh -c 'echo $XQA_TEST; cat \"$XQA_SOURCE/data\" $XQA_DATA/data; touch $XQA_SCRATCH/x; echo kept >$XQA_OUTPUT/log'"
    ));
    assert_eq!(suite.write("data", "1\n").record(), format!("{}\n1\n1\n", suite.name));
    let folder = &results(&suite, "xqa-results").tests[0].folder;
    assert_eq!(
        std::fs::read_to_string(suite.path(&format!("xqa-results/{folder}/files/log"))).unwrap(),
        "kept\n"
    );
}

#[test]
fn tests_that_share_a_lock_take_turns() {
    let alone = "Lock instrument\nSet clock real\nRun sh -c 'cd \"$XQA_SOURCE\"; mkdir busy && sleep 0.3 && rmdir busy'";
    suite_of(&[("a", alone), ("b", alone), ("c", alone)])
        .xqa(&["-c", "-j3"])
        .exits(0)
        .says("3 passed");
}

#[test]
fn parallel_servers_get_ports_of_their_own() {
    let served = "Setup ../net serve 127.0.0.1 ${port}\nRun ../net connect 127.0.0.1 ${port}\nRun echo on ${port}";
    let suite = suite_of(&[("a", served), ("b", served), ("c", served)]);
    suite.compile("net", &[]).xqa(&["-r", "-j3"]).exits(0);
    suite.xqa(&["-j3"]).exits(0).says("3 passed");
}

#[test]
fn an_unmet_requirement_is_a_visible_skip() {
    let suite = suite_of(&[("plotter", "Requires plotter")]);
    suite.play().exits(1).says("SKIP").says("it requires plotter");
    suite.xqa(&["-c", "--set", "features=gpu,plotter"]).exits(0);
    assert_eq!(verdicts(&suite, "xqa-results"), ["plotter passed"]);
}
