//! How the harness scales: many tests, two jobs, listing, and a history of a million results.
//!
//! `cargo bench --bench harness [-- PART…]`, where the parts are `many`, `jobs`, `list` and `history`.

#[expect(dead_code, reason = "processor time is not measured here")]
mod support;

use support::{Suite, median, milliseconds, peak_megabytes, run_parts};
use xqa::history::{History, Limits};
use xqa::results::{Run, Status, TestResult};

const SMALL: &str = "Set wm none\nSet screen 200x200\nLaunch xlogo\n";

fn suite_of(count: usize, script: &str) -> Suite {
    let suite = Suite::default();
    (0..count)
        .for_each(|index| suite.write(&format!("part{}/test{index}.scr", index / 100), script));
    suite
}

fn one_test_ms() -> f64 {
    let suite = suite_of(1, "Launch xcalc\nCompareScreen");
    milliseconds(&mut suite.xqa(&["-r"]));
    median((0..9).map(|_| milliseconds(&mut suite.xqa(&[]))))
}

fn many() {
    let [few, many] = [500, 5000].map(|count| {
        let (suite, started) = (suite_of(count, SMALL), std::time::Instant::now());
        let peak = peak_megabytes(&mut suite.xqa(&["-c"]), 0);
        let seconds = started.elapsed().as_secs_f64();
        println!("{count} small tests: {seconds:.1} s, {peak} MB in xqa and a worker");
        seconds
    });
    println!("ten times the tests take {:.1} times as long", many / few);
}

fn jobs() {
    let suite = suite_of(20, "Launch xclock -digital -update 1\nWait 1000");
    let [one, two] = ["-j1", "-j2"]
        .map(|jobs| median((0..3).map(|_| milliseconds(&mut suite.xqa(&["-c", jobs])))));
    println!("20 busy tests: -j1 {one:.0} ms, -j2 {two:.0} ms, {:.2} times as fast", one / two);
}

fn list() {
    let suite = suite_of(10_000, "Tags smoke\nLaunch xcalc\nClick button:\"7\"\nCompareScreen\n");
    let listing = median((0..9).map(|_| milliseconds(&mut suite.xqa(&["list"]))));
    println!("listing 10,000 tests: {listing:.0} ms; playing one: {:.0} ms", one_test_ms());
}

fn history() {
    const TESTS: usize = 5000;
    let suite = Suite::default();
    suite.write("xqa-results/.keep", "");
    let folder = suite.path().join("xqa-results");
    let mut history = History::create(&folder).unwrap();
    for run in 0..200 {
        let result = |index: usize| {
            let status = if (index * 31 + run / 3 * 17).is_multiple_of(97) {
                Status::Failed
            } else {
                Status::Passed
            };
            Ok(TestResult {
                status,
                seconds: (index % 89) as f64 / 50.0,
                ..TestResult::new(format!("part/test{index}"), "", Status::Passed)
            })
        };
        history
            .add(
                &Run::default(),
                (0..TESTS).map(result),
                &folder,
                Limits { runs: 1000, megabytes: 500 },
            )
            .unwrap();
    }
    for query in [
        "runs",
        "run 100",
        "test part/test7",
        "changes",
        "changes part/test7",
        "show 100 part/test7",
        "slowest",
        "flakiest",
    ] {
        let words: Vec<_> = ["history"].into_iter().chain(query.split(' ')).collect();
        println!(
            "history {query}, of a million results: {:.1} ms",
            median((0..9).map(|_| milliseconds(&mut suite.xqa(&words))))
        );
    }
    println!("playing one test: {:.0} ms", one_test_ms());
}

fn main() {
    run_parts(&[("many", many), ("jobs", jobs), ("list", list), ("history", history)]);
}
