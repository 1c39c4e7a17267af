//! Every script command on every toolkit, and every command of xqa, on a small input and on one ten
//! times as large.
//!
//! `cargo bench --bench wide [-- script | commands]`. It needs the tests' packages.

#[expect(dead_code, reason = "memory is not measured here")]
mod support;

use std::process::Command;
use support::{Suite, median, run_parts};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
const ROUNDS: usize = 5;

/// Each line is timed; those that share a name undo each other.
const STEPS: &[(&str, &str)] = &[
    ("Click", "Click \"Apply\""),
    ("DoubleClick", "DoubleClick \"first page\""),
    ("Hover", "Hover \"Apply\""),
    ("RightClick", "RightClick \"first page\""),
    ("Menu, 3 deep", "Menu \"File\" \"Recent\" \"notes\""),
    ("Scroll", "Scroll fruit Down 3"),
    ("Drag", "Drag \"first page\" by 20 0"),
    ("Select, tab", "Select pages \"Second\"\nSelect pages \"First\""),
    ("Select, combo", "Select size \"size 59\"\nSelect size \"size 1\""),
    ("Select, slider", "Select volume 333\nSelect volume 7"),
    ("Select, list", "Select fruit \"fruit 70\"\nSelect fruit \"fruit 2\""),
    ("Click, field", "Click name"),
    ("InputString, 10", "InputString \"0123456789\""),
    ("Key", "Key BackSpace"),
    ("Expect", "Expect \"Apply\" enabled true"),
    ("WaitFor", "WaitFor \"Apply\""),
    ("Wait 1", "Wait 1"),
    ("CompareVisual", "CompareVisual window:\"Form\""),
    ("CompareScreen", "CompareScreen"),
    ("Dump", "Dump window:\"Form\""),
    ("Run", "Run true"),
];

/// The median milliseconds of each of `STEPS`, as `AutoPerformMonitor` gives them in a replay.
fn time_steps(suite: &Suite, program: &str) -> Vec<f64> {
    let lines =
        || STEPS.iter().flat_map(|(name, lines)| lines.lines().map(move |line| (name, line)));
    let body: String = lines().map(|(_, line)| format!("{line}\n")).collect();
    suite.write(
        "wide.scr",
        &format!("Launch {program}\nAutoPerformMonitor On\nRepeat {ROUNDS}\n{body}End"),
    );
    for mode in ["-r", "-b"] {
        let output = suite.xqa(&[mode]).stdout(std::process::Stdio::piped()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    let mut files = walkdir::WalkDir::new(suite.path().join("xqa-results")).into_iter().flatten();
    let output = std::fs::read_to_string(
        files.find(|file| file.file_name() == "output.prt").unwrap().path(),
    )
    .unwrap();
    let seconds = output.lines().filter_map(|line| {
        line.split_once("duration is ")?.1.split(' ').next()?.parse::<f64>().ok()
    });
    let timed: Vec<_> = lines().cycle().zip(seconds).collect();
    assert_eq!(timed.len(), lines().count() * ROUNDS);
    STEPS
        .iter()
        .map(|step| median(timed.iter().filter(|it| *it.0.0 == step.0).map(|it| it.1 * 1e3)))
        .collect()
}

fn script() {
    let suite = Suite::default();
    let mut compiler = Command::new("cc");
    compiler.args([
        &format!("{PROGRAMS}/form_motif.c"),
        "-o",
        "form_motif",
        "-lXm",
        "-lXt",
        "-lX11",
    ]);
    assert!(compiler.current_dir(suite.path()).status().unwrap().success());
    let toolkits = [
        ("Motif", "form_motif".into()),
        ("GTK 3", format!("'{PROGRAMS}/form_gtk.py' 3")),
        ("GTK 4", format!("'{PROGRAMS}/form_gtk.py' 4")),
        ("Qt 5", format!("'{PROGRAMS}/form_qt.py' 5")),
        ("Qt 6", format!("'{PROGRAMS}/form_qt.py' 6")),
        ("Tk", format!("'{PROGRAMS}/form.tcl'")),
    ];
    let columns = toolkits.each_ref().map(|(_, program)| {
        [200, 2000].map(|rows| time_steps(&suite, &format!("{program} {rows}")))
    });
    println!(
        "| ms with a table of 200 / 2,000 rows | {} |",
        toolkits.each_ref().map(|it| it.0).join(" | ")
    );
    for (index, (name, _)) in STEPS.iter().enumerate() {
        let cells = columns
            .each_ref()
            .map(|[small, large]| format!("{:.0} / {:.0}", small[index], large[index]));
        println!("| {name} | {} |", cells.join(" | "));
    }
}

/// The commands in the order in which each leaves what the next needs, with their milliseconds.
fn time_commands(size: usize) -> Vec<(&'static str, f64)> {
    let suite = Suite::default();
    let pictures = format!(
        "Launch xclock -digital -update 1\nRepeat {size}\nWait 1\nCompareVisual clock\nEnd"
    );
    suite.write("clock.scr", &pictures);
    (0..size * 10).for_each(|index| {
        suite.write(&format!("many/test{index}.scr"), "Requires nothing\nLaunch true")
    });
    let entries: String = (0..size * 10)
        .map(|index| format!("\"true -S none.scr -V {index}.vis -O {index}.prt\" \\\n"))
        .collect();
    suite.write("custom/RUN.custom", &format!("foreach test ( {entries} )\n"));
    suite.write("custom/none.scr", "ExpectExit");
    suite.write(
        "model.pict",
        &(0..size).map(|index| format!("P{index}: a, b, c\n")).collect::<String>(),
    );
    let commands = [
        ("check", 0),
        ("list", 0),
        ("make-run custom", 0),
        ("many --shard 1/1 --results shard", 0),
        ("merge shard", 0),
        ("-r clock.scr", 0),
        ("-b clock.scr", 0),
        ("clock.scr --set date=2040-01-01", 1),
        ("vis list clock.vis", 0),
        ("vis export clock.vis pictures", 0),
        ("vis diff clock.vis clock.vis", 0),
        ("accept", 0),
        ("history slowest", 0),
        ("prune", 0),
        ("tree clock.scr", 0),
        ("pict model.pict", 0),
        ("schedule systemd", 0),
        ("doctor", 0),
        ("init xlogo", 0),
    ];
    let time = |(line, status): (&'static str, i32)| {
        let started = std::time::Instant::now();
        assert_eq!(
            suite.xqa(&line.split(' ').collect::<Vec<_>>()).status().unwrap().code(),
            Some(status),
            "{line}"
        );
        (line, started.elapsed().as_secs_f64() * 1e3)
    };
    commands.map(time).into()
}

fn commands() {
    println!("| ms | 30 pictures or parameters, 600 tests | ten times that |");
    for ((line, small), (_, large)) in time_commands(30).into_iter().zip(time_commands(300)) {
        println!("| `xqa {line}` | {small:.0} | {large:.0} |");
    }
}

fn main() {
    run_parts(&[("commands", commands), ("script", script)]);
}
