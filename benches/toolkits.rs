//! A click by name plus a picture of the screen, on each toolkit, against dogtail with its delays at
//! zero and against the xdotool recipe.
//!
//! `cargo bench --bench toolkits [-- TOOLKIT…]`. `SPIKE` names the folder with `xdotool-recipe.sh`;
//! the default is `../shared/spike`. It needs python3-dogtail, at-spi2-core, xvfb's `xvfb-run`,
//! xauth, xdotool, gtk2.0-examples, gtk-3-examples, gtk-4-examples and qtbase5-examples, and the
//! tests' packages.

#[expect(dead_code, reason = "these cases bring their own folder")]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use support::{children_cpu_ms, median};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ROUNDS: usize = 3;
const OWN_STEPS: usize = 100;
const PEER_STEPS: usize = 10;

struct Case {
    toolkit: &'static str,
    program: String,
    /// The first widget with each of these labels is clicked in turn.
    labels: &'static [&'static str],
    /// dogtail cannot see Tk, and cannot place a click in GTK 4.
    suits_dogtail: bool,
}

fn cases() -> [Case; 10] {
    let case = |toolkit, program: &str, labels, suits_dogtail| Case {
        toolkit,
        program: program.into(),
        labels,
        suits_dogtail,
    };
    let styles = format!(
        "/usr/lib/{}-linux-gnu/qt5/examples/widgets/widgets/styles/styles",
        std::env::consts::ARCH
    );
    [
        case("gtk3", "gtk3-widget-factory", &["togglebutton"], true),
        case("gtk3", "gtk3-widget-factory", &["page 2", "page 1"], true),
        case("gtk3", &format!("{ROOT}/tests/programs/form_gtk.py 3"), &["Bold"], true),
        case("gtk4", "gtk4-widget-factory", &["togglebutton"], false),
        case("gtk4", "gtk4-widget-factory", &["page 2", "page 1"], false),
        case("qt5", &styles, &["Toggle Push Button"], true),
        case("qt6", "/usr/lib/qt6/bin/designer", &["Show this Dialog on Startup"], true),
        case("gtk2", "gtk-demo", &["Source", "Info"], false),
        case("swing", &format!("java {ROOT}/tests/programs/Form.java"), &["Bold"], false),
        case("tk", &format!("{ROOT}/tests/programs/form.tcl"), &["Bold"], false),
    ]
}

/// What it printed on both streams.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    assert!(output.status.success(), "{command:?}\n{text}");
    text
}

/// With nothing of the caller's desktop.
fn peer(program: impl AsRef<std::ffi::OsStr>, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().current_dir(home).env("PATH", "/usr/bin:/bin").env("LANG", "C.UTF-8");
    command.envs(["HOME", "XDG_RUNTIME_DIR", "TMPDIR"].map(|name| (name, home)));
    command.envs([("USER", "peer"), ("GSK_RENDERER", "cairo"), ("GIO_USE_VFS", "local")]);
    command
}

impl Case {
    fn xqa(&self, suite: &Path, arguments: &[&str]) -> String {
        run(Command::new(env!("CARGO_BIN_EXE_xqa")).args(arguments).current_dir(suite))
    }

    /// The scripts differ by [`OWN_STEPS`]; like dogtail, both leave the first round untimed.
    fn record(&self, suite: &Path) {
        let Self { program, labels, .. } = self;
        let step = |label| format!("Click \"{label}\"[1]\nCompareScreen\n");
        let round = String::from_iter(labels.iter().map(step));
        let most = OWN_STEPS / labels.len() + 1;
        for (name, rounds) in [("bench-long.scr", most), ("bench-short.scr", 1)] {
            let script = format!("Launch {program}\nRepeat {rounds}\n{round}End");
            std::fs::write(suite.join(name), script).unwrap();
            self.xqa(suite, &["-r", name]);
        }
    }

    /// The real and the processor milliseconds of a step.
    fn own_step(&self, suite: &Path) -> [f64; 2] {
        let [long, short] = ["bench-long.scr", "bench-short.scr"].map(|name| {
            let (started, cpu) = (Instant::now(), children_cpu_ms());
            self.xqa(suite, &[name]);
            [started.elapsed().as_secs_f64() * 1e3, children_cpu_ms() - cpu]
        });
        [0, 1].map(|kind| (long[kind] - short[kind]) / OWN_STEPS as f64)
    }

    fn dogtail_step(&self, home: &Path) -> f64 {
        let mut command = peer("xvfb-run", home);
        command.args([
            "-a",
            "-s",
            "-screen 0 1280x1024x24 -nolisten tcp",
            "dbus-run-session",
            "--",
        ]);
        command.args(["sh", "-c", "mwm & exec python3 \"$@\"", "sh"]);
        command.arg(format!("{ROOT}/benches/dogtail_steps.py")).arg(PEER_STEPS.to_string());
        command.arg(self.labels.join(",")).args(self.program.split(' '));
        command.env("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1");
        let said = run(&mut command);
        said.lines().rev().find_map(|line| line.parse().ok()).expect(&said)
    }

    /// The recipe has no names, and counts the move and the click as a step each.
    fn recipe_step(&self, suite: &Path, spike: &Path) -> f64 {
        let words = Vec::from_iter(["tree", "--"].into_iter().chain(self.program.split(' ')));
        let tree = self.xqa(suite, &words);
        let click = |label| {
            let line = tree.lines().find(|line| line.contains(&format!("\"{label}\""))).unwrap();
            let corner = line.rsplit('+').take(2).map(|it| it.parse::<i32>().unwrap() + 8);
            let [y, x] = Vec::from_iter(corner)[..] else { panic!("{line}") };
            format!("move {x} {y}\nclick 1\n")
        };
        let steps = String::from_iter(self.labels.iter().cycle().take(PEER_STEPS / 2).map(click));
        std::fs::write(suite.join("steps"), steps).unwrap();
        let said =
            run(peer(spike.join("xdotool-recipe.sh"), suite).args(["steps", "0.1", &self.program]));
        said.lines().find_map(|line| line.strip_suffix(" ms a step")?.parse().ok()).expect(&said)
    }
}

fn main() {
    let spike =
        std::env::var_os("SPIKE").map_or(Path::new(ROOT).join("../shared/spike"), PathBuf::from);
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for case in cases().iter().filter(|it| chosen.is_empty() || chosen.contains(&it.toolkit.into()))
    {
        let folder = tempfile::tempdir().unwrap();
        case.record(folder.path());
        let [mut real, mut cpu, mut dogtail, mut recipe] = [(); 4].map(|()| Vec::new());
        for _ in 0..ROUNDS {
            let step = case.own_step(folder.path());
            real.push(step[0]);
            cpu.push(step[1]);
            dogtail.extend(case.suits_dogtail.then(|| case.dogtail_step(folder.path())));
            recipe.push(case.recipe_step(folder.path(), &spike));
        }
        let [real, cpu] = [real, cpu].map(median);
        print!("{} {:?}: xqa {real:.1} ms ({cpu:.1} ms of processor)", case.toolkit, case.labels);
        for (name, time) in [
            ("dogtail", case.suits_dogtail.then(|| median(dogtail))),
            ("recipe", Some(median(recipe))),
        ] {
            time.inspect(|time| print!("; {name} {time:.0} ms, {:.1} times as long", time / real));
        }
        let load = std::fs::read_to_string("/proc/loadavg").unwrap();
        println!("; load {}", load.split(' ').next().unwrap());
    }
}
