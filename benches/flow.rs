//! Rips a real program, records and replays a test for each of its main window's menu items, and
//! compares sequences of two events with a bare launch.
//!
//! `cargo bench --bench flow [-- PROGRAM…]`, where the programs are `nedit` and `l3afpad`.

#[expect(dead_code, reason = "memory is not measured here")]
mod support;

use serde_json::Value;
use std::path::PathBuf;
use support::{Suite, children_cpu_ms, milliseconds, run_parts};

/// Wall and processor seconds.
fn seconds(suite: &Suite, words: &str) -> (f64, f64) {
    let before = children_cpu_ms();
    let wall = milliseconds(&mut suite.xqa(&Vec::from_iter(words.split(' '))));
    (wall / 1e3, (children_cpu_ms() - before) / 1e3)
}

/// Removes the scripts that `is_wanted` rejects, and counts the others.
fn keep(suite: &Suite, folder: &str, is_wanted: impl Fn(&PathBuf) -> bool) -> usize {
    let paths = std::fs::read_dir(suite.path().join(folder)).unwrap().map(|it| it.unwrap().path());
    let (kept, others): (Vec<_>, Vec<_>) =
        paths.filter(|path| path.extension().unwrap() == "scr").partition(is_wanted);
    others.iter().for_each(|path| std::fs::remove_file(path).unwrap());
    kept.len()
}

/// How many tests got a baseline.
fn record(suite: &Suite, folder: &str) -> usize {
    suite.xqa(&["-r", folder]).status().unwrap();
    keep(suite, folder, |path| path.with_extension("vis").exists())
}

fn measure(program: &str) {
    const SAMPLE: usize = 30;
    let suite = Suite::default();
    suite.write("start.scr", &format!("Launch {program}\n"));
    let (wall, cpu) = seconds(&suite, "rip start.scr -o m.json");
    let model: Value =
        serde_json::from_slice(&std::fs::read(suite.path().join("m.json")).unwrap()).unwrap();
    let events = model["events"].as_array().unwrap();
    println!("{program}: {} events ripped in {wall:.0} s, {cpu:.0} s of CPU", events.len());

    let main = &model["windows"][0]["name"];
    let items = events
        .iter()
        .filter(|it| it["window"] == *main && it["action"] == "pick" && it["state"] != "disabled");
    let titles: Vec<_> = items.map(|it| format!("# {}\n", it["name"].as_str().unwrap())).collect();
    seconds(&suite, "generate m.json --all --length 1 -o menus");
    keep(&suite, "menus", |path| {
        let script = std::fs::read_to_string(path).unwrap();
        titles.iter().any(|title| script.starts_with(title))
    });
    let recorded = record(&suite, "menus");
    let (wall, cpu) = seconds(&suite, "menus");
    let [rate, rate_of_cpu] = [wall, cpu].map(|it| recorded as f64 * 60.0 / it);
    println!("  {recorded} of {} enabled menu items recorded and replayed", titles.len());
    println!("  {rate:.0} tests a minute, {rate_of_cpu:.0} a minute of CPU");

    seconds(&suite, &format!("generate m.json --random {SAMPLE} --length 2 -o pairs"));
    for number in 0..SAMPLE {
        let script = format!("Launch {program}\nCompareScreen\n");
        suite.write(&format!("bare/{number}.scr"), &script);
    }
    let [pair, bare] = ["pairs", "bare"].map(|folder| {
        let count = record(&suite, folder);
        seconds(&suite, folder).1 * 1e3 / count as f64
    });
    println!(
        "  length 2: {pair:.0} ms of CPU; launch only: {bare:.0} ms; ratio {:.2}",
        pair / bare
    );
}

fn main() {
    run_parts(&[("nedit", || measure("nedit")), ("l3afpad", || measure("l3afpad"))]);
}
