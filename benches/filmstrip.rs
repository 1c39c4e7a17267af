//! What the filmstrip costs a passing test: `cargo bench --bench filmstrip`.
//!
//! Each test is played with it and without it in turn. The cost is the CPU time of all processes.

use std::process::{Command, Stdio};

const ROUNDS: usize = 30;

const SCRIPTS: [(&str, &str); 4] = [
    ("launch", "Launch xcalc\nCompareVisual window:\n"),
    (
        "clicks",
        "Launch xcalc\nRepeat 50\nClick button:\"7\"\nClick button:\"+\"\nEnd\nCompareVisual window:\n",
    ),
    ("typing", "Launch nedit\nRepeat 50\nInputString \"word\\n\"\nCompareScreen\nEnd\n"),
    // Large changes that no checkpoint looks at, so only the filmstrip has them read.
    ("menus", "Launch nedit\nRepeat 25\nClick \"Search\"\nKey Escape\nEnd\nCompareScreen\n"),
];

/// Of all the children that have ended, in clock ticks.
fn cpu_time() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
    fields.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum()
}

fn main() {
    let suite = tempfile::tempdir().unwrap();
    let play = |arguments: &[&str]| {
        let before = cpu_time();
        let mut xqa = Command::new(env!("CARGO_BIN_EXE_xqa"));
        let status = xqa.args(arguments).current_dir(&suite).stdout(Stdio::null()).status();
        assert!(status.unwrap().success(), "xqa {arguments:?}");
        (cpu_time() - before) * 10.0 / ROUNDS as f64
    };
    println!("test     ms without  ms with   cost");
    for (name, script) in SCRIPTS {
        let file = &format!("filmstrip-{name}.scr");
        std::fs::write(suite.path().join(file), script).unwrap();
        play(&["-r", file]);
        let (mut without, mut with) = (0.0, 0.0);
        for _ in 0..ROUNDS {
            without += play(&[file, "--set", "filmstrip=off"]);
            with += play(&[file]);
        }
        println!("{name:8} {without:10.0} {with:8.0} {:5.1}%", (with / without - 1.0) * 100.0);
    }
}
