//! A step, a whole run, an hour's wait, a test's fixed cost, memory, and replays under load.
//!
//! `cargo bench --bench core [-- PART…]`, where the parts are `steps`, `hour`, `launch`, `memory`
//! and `flakes`. `SPIKE` names the folder with `xdotool-recipe.sh` and `nedit.steps`; the default is
//! `../shared/spike`.

mod support;

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use support::{Suite, children_cpu_ms, median, milliseconds, peak_megabytes, run_parts};

const NEDIT: &str = "nedit -geometry 80x24+0+0";

fn end(mut child: Child) {
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    child.wait().unwrap();
}

fn spike(name: &str) -> PathBuf {
    let usual = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/spike");
    PathBuf::from(std::env::var_os("SPIKE").unwrap_or(usual.into())).join(name)
}

fn record(suite: &Suite, name: &str, script: &str) {
    suite.write(name, script);
    milliseconds(&mut suite.xqa(&["-r", name]));
}

/// The recipe's steps as a script, with a comparison of the whole screen after each.
fn record_steps(suite: &Suite) -> usize {
    let steps = std::fs::read_to_string(spike("nedit.steps")).unwrap();
    let translate = |step: &str| {
        let step = step.replace("move ", "LocatePointerXYAbs ").replace("click ", "ClickMB Btn");
        step.replace("key ", "Key ") + "\nCompareScreen\n"
    };
    record(
        suite,
        "bench-steps.scr",
        &format!("Launch {NEDIT}\n{}", steps.lines().map(translate).collect::<String>()),
    );
    steps.lines().count()
}

fn steps() {
    let suite = &Suite::default();
    let count = record_steps(suite);
    record(suite, "bench-none.scr", &format!("Launch {NEDIT}\nCompareScreen"));
    let (mut recipe_steps, mut recipe_wholes, mut wholes, mut steps) =
        (vec![], vec![], vec![], vec![]);
    for _ in 0..3 {
        let mut recipe = Command::new(spike("xdotool-recipe.sh"));
        recipe.arg(spike("nedit.steps")).args(["0.1", NEDIT]);
        let started = Instant::now();
        let said = String::from_utf8(recipe.output().unwrap().stderr).unwrap();
        recipe_wholes.push(started.elapsed().as_secs_f64() * 1e3);
        recipe_steps.push(
            said.lines()
                .find_map(|line| line.strip_suffix(" ms a step")?.parse().ok())
                .expect(&said),
        );
        for _ in 0..11 {
            let [whole, none] = ["bench-steps.scr", "bench-none.scr"]
                .map(|name| milliseconds(&mut suite.xqa(&[name])));
            wholes.push(whole);
            steps.push((whole - none) / count as f64);
        }
    }
    for (what, own, peer) in
        [("a step", steps, recipe_steps), ("all steps, whole process", wholes, recipe_wholes)]
    {
        let (own, peer) = (median(own), median(peer));
        println!("{what}: xqa {own:.2} ms, recipe {peer:.0} ms, {:.0} times as fast", peer / own);
    }
}

fn hour() {
    let suite = &Suite::default();
    record(suite, "bench-hour.scr", "Launch xclock -digital -update 1\nWait 3600\nCompareScreen");
    let whole = median((0..5).map(|_| milliseconds(&mut suite.xqa(&["bench-hour.scr"]))));
    println!(
        "an hour of xclock, whole process: {whole:.0} ms, {:.0} times as fast as real time",
        3.6e6 / whole
    );
}

fn launch() {
    let suite = &Suite::default();
    const ROUNDS: u32 = 30;
    record(suite, "bench-launch.scr", "Launch xcalc");
    let (mut own, mut stock) = (0.0, 0.0);
    for _ in 0..ROUNDS {
        let before = children_cpu_ms();
        milliseconds(&mut suite.xqa(&["bench-launch.scr"]));
        let between = children_cpu_ms();
        start_xcalc_by_hand(suite.path());
        (own, stock) = (own + between - before, stock + children_cpu_ms() - between);
    }
    let [own, stock] = [own, stock].map(|total| total / f64::from(ROUNDS));
    println!(
        "processor time to launch xcalc: xqa {own:.0} ms, by hand {stock:.0} ms, {:.2} of it",
        own / stock
    );
}

fn memory() {
    let suite = &Suite::default();
    let script = "Launch xclock -digital -update 1\nLaunch nedit -geometry +0+99\nRepeat 1000\nWait 1\nCompareScreen\nEnd";
    suite.write("bench-memory.scr", script);
    let failing: &[_] = &["--set", "date=2040-01-01"];
    for (what, flags, status) in
        [("recording", &["-r"][..], 0), ("passing", &[], 0), ("failing", failing, 1)]
    {
        let peak = peak_megabytes(&mut suite.xqa(flags), status);
        println!("1,000 different whole screens, {what}: {peak} MB in xqa and its worker");
    }
}

fn flakes() {
    let suite = &Suite::default();
    const REPLAYS: usize = 1000;
    record_steps(suite);
    let loops: Vec<_> = (0..8)
        .map(|_| Command::new("sh").args(["-c", "while :; do :; done"]).spawn().unwrap())
        .collect();
    let differing = (0..REPLAYS)
        .filter(|_| !suite.xqa(&["bench-steps.scr"]).status().unwrap().success())
        .count();
    loops.into_iter().for_each(end);
    println!("beside 8 busy loops: {differing} of {REPLAYS} replays differ");
}

/// In the locale of a test. The sleeps cost no processor time.
fn start_xcalc_by_hand(home: &Path) {
    let quiet = |program| {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", "/usr/bin")
            .env("HOME", home)
            .env("LANG", "C.UTF-8")
            .stderr(Stdio::null());
        command
    };
    let arguments =
        ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x1024x24"];
    let mut server = quiet("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().unwrap();
    let number =
        std::io::BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let clients = ["mwm", "xcalc"].map(|program| {
        let client = quiet(program).env("DISPLAY", format!(":{number}")).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(300));
        client
    });
    for mut client in clients {
        client.kill().unwrap();
        client.wait().unwrap();
    }
    end(server);
}

fn main() {
    run_parts(&[
        ("steps", steps),
        ("hour", hour),
        ("launch", launch),
        ("memory", memory),
        ("flakes", flakes),
    ]);
}
