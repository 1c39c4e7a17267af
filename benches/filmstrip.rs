//! What the filmstrip costs a passing test: `cargo bench --bench filmstrip`.
//!
//! Each test is played with it and without it in turn. The cost is the CPU time of all processes.

#[expect(dead_code, reason = "only processor time is measured")]
mod support;

use support::{Suite, children_cpu_ms, milliseconds};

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

fn main() {
    let suite = Suite::default();
    let play = |arguments: &[&str]| {
        let before = children_cpu_ms();
        milliseconds(&mut suite.xqa(arguments));
        (children_cpu_ms() - before) / ROUNDS as f64
    };
    println!("test     ms without  ms with   cost");
    for (name, script) in SCRIPTS {
        let file = &format!("filmstrip-{name}.scr");
        suite.write(file, script);
        play(&["-r", file]);
        let (mut without, mut with) = (0.0, 0.0);
        for _ in 0..ROUNDS {
            without += play(&[file, "--set", "filmstrip=off"]);
            with += play(&[file]);
        }
        println!("{name:8} {without:10.0} {with:8.0} {:5.1}%", (with / without - 1.0) * 100.0);
    }
}
