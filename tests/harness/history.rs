use crate::support::{Outcome, Suite};
use crate::{QUICK, suite_of};
use serde_json::Value;

fn rows(suite: &Suite, query: &[&str]) -> Vec<Value> {
    serde_json::from_str(&suite.xqa(&[&["history", "--json"], query].concat()).exits(0).stdout)
        .unwrap()
}

#[test]
fn history_says_when_a_test_broke_and_what_it_showed() {
    let script = |colour| {
        format!("{QUICK}Launch xlogo -bg {colour}\nRun echo {colour}\nCompareScreen as logo")
    };
    let suite = Suite::with_script(&script("blue"));
    let git = |words: &[&str]| {
        Outcome::from(
            std::process::Command::new("git")
                .args(words)
                .current_dir(suite.root())
                .output()
                .unwrap(),
        )
        .exits(0)
    };
    git(&["init"]);
    git(&[
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
        "commit",
        "--allow-empty",
        "-m",
        "first",
    ]);
    suite.record();
    for (colour, status) in [("blue", 0), ("red", 1), ("red", 1), ("blue", 0)] {
        suite.script(&script(colour)).xqa(&[]).exits(status);
    }
    let changes: Vec<_> = rows(&suite, &["changes", &suite.name])
        .iter()
        .map(|it| format!("{} {}", it["run"]["id"], it["change"]))
        .collect();
    assert_eq!(changes, ["5 \"stopped-failing\"", "3 \"began-failing\""]);
    assert_eq!(rows(&suite, &["changes"]).len(), 2);
    assert_eq!(rows(&suite, &["test", &suite.name]).len(), 5);
    assert_eq!(rows(&suite, &[])[0]["commit"], git(&["rev-parse", "HEAD"]).stdout.trim());
    suite.xqa(&["history", "run", "3"]).exits(0).says("failed");
    suite
        .xqa(&["history", "show", "3", &suite.name])
        .exits(0)
        .says("picture logo changed")
        .says("Output:\nred");
    suite.xqa(&["history", "show", "3", &suite.name, "--export", "then"]).exits(0);
    let has = |name: &str, colour| {
        image::open(suite.path(name)).unwrap().into_rgb8().pixels().any(|pixel| pixel.0 == colour)
    };
    assert!(
        has("then/logo-current.png", [255, 0, 0]) && has("then/logo-recorded.png", [0, 0, 255])
    );
    suite.xqa(&["history", "test", "x' OR 1=1 --"]).exits(2).says("has no test");
    let page = std::fs::read_to_string(suite.path("xqa-results/index.html")).unwrap();
    assert_eq!(
        (page.matches("<g><title>Run").count(), page.matches("fill=\"var(--bad)\"").count()),
        (5, 2)
    );
}

#[test]
fn old_runs_go_when_a_limit_is_reached() {
    let suite = Suite::with_script(&format!(
        "{QUICK}Set seed real\nRun sh -c 'head -c 300000 /dev/urandom | base64'"
    ));
    for _ in 0..4 {
        suite.xqa(&["-c", "--set", "history_megabytes=1"]).exits(0);
    }
    assert_eq!(rows(&suite, &[]).len(), 2);
    assert!(suite.path("xqa-results/history.sqlite").metadata().unwrap().len() <= 1 << 20);
    suite.xqa(&["-c", "--set", "history_runs=1"]).exits(0);
    assert_eq!((rows(&suite, &[]).len(), &rows(&suite, &["slowest"])[0]["plays"]), (1, &1.into()));
    suite.xqa(&["-c", "--set", "history=off"]).exits(0);
    assert_eq!(rows(&suite, &[])[0]["id"], 5);
}

/// A skipped test takes no time, so these runs spend theirs in the history.
#[test]
fn runs_may_write_at_once_and_be_killed() {
    let suite = suite_of(&[("skipped", "Requires nothing-here")]);
    let start = || suite.command(&[]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    for run in [(); 8].map(|()| start()) {
        Outcome::from(run.wait_with_output().unwrap()).exits(1).never_says("history");
    }
    assert_eq!(rows(&suite, &[]).len(), 8);
    for delay in 0..60 {
        let mut run = start();
        std::thread::sleep(std::time::Duration::from_micros(500 * delay));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    suite.xqa(&[]).exits(1).never_says("history");
    let database = rusqlite::Connection::open(suite.path("xqa-results/history.sqlite")).unwrap();
    let ask = |sql| database.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap();
    assert_eq!(ask("PRAGMA integrity_check"), "ok");
    assert_eq!(ask("SELECT '' || count(*) FROM runs"), ask("SELECT '' || count(*) FROM results"));
}

#[test]
fn a_damaged_or_newer_history_is_kept_and_blocks_nothing() {
    let suite = Suite::with_script(QUICK);
    suite.write("xqa-results/history.sqlite", "not a database, ".repeat(99));
    suite.xqa(&["history"]).exits(2).says("cannot be read");
    suite.play().exits(0).says("The history was damaged");
    let mut files = std::fs::read_dir(suite.path("xqa-results"))
        .unwrap()
        .flat_map(|entry| std::fs::read(entry?.path()));
    assert!(files.any(|bytes| bytes.starts_with(b"not a database")));
    assert_eq!(rows(&suite, &[]).len(), 1);

    let path = suite.path("xqa-results/history.sqlite");
    rusqlite::Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    let before = std::fs::read(&path).unwrap();
    suite.play().exits(0).says("upgrade xqa");
    assert!(before == std::fs::read(&path).unwrap());
}

#[test]
fn a_history_of_version_1_opens() {
    let suite = Suite::with_script(QUICK);
    suite.write("xqa-results/history.sqlite", include_bytes!("history-1.sqlite"));
    suite
        .xqa(&["history", "show", "2", "logo"])
        .exits(0)
        .says("began failing")
        .says("Output:\nred")
        .says("logo-current.png");
    suite.play().exits(0);
    assert_eq!(rows(&suite, &[]).len(), 3);
}
