//! What judging and reporting cost at scale, with no desktop: `cargo bench --bench judge`.
//!
//! Each case runs in a process of its own, so that its peak memory is its own.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use xqa::base::error::Result;
use xqa::base::geometry::Rect;
use xqa::judge::{Baseline, Check, Ending, Judge, Mode, Place, Scene, Setup, store_recording};
use xqa::model::Widget;
use xqa::report::{Options, Reporter};
use xqa::results::{Status, TestResult, Verdict};
use xqa::visual::{Picture, PixelHash};

const CASES: [&str; 6] = ["record", "pass", "fail", "report-1", "report-500", "report-5000"];

struct Screen(Picture);

impl Scene for Screen {
    fn rect(&self) -> Rect {
        self.0.bounds()
    }

    fn hash(&mut self) -> Result<PixelHash> {
        Ok(self.0.hash())
    }

    fn picture(&mut self) -> Result<Picture> {
        Ok(self.0.clone())
    }

    fn widgets(&mut self) -> Result<Widget> {
        let cell = |n| Widget {
            name: format!("w{n}"),
            rect: Rect::new(n % 20 * 64, n / 20 * 64, 64, 64),
            ..Widget::default()
        };
        Ok(Widget {
            rect: self.rect(),
            children: (0..300).map(cell).collect(),
            ..Widget::default()
        })
    }
}

fn baseline(top: &Path) -> Baseline {
    Baseline { vis: top.join("t.vis"), prt: top.join("t.prt") }
}

/// Whole screens that all differ, each with a real screenshot in it.
fn play(top: &Path, mode: Mode, pictures: i32, colour: u32) -> Result<Verdict> {
    let window = Picture::from_png(include_bytes!("../docs/dialog.png"))?;
    let mut screen = Screen(Picture::filled(1280, 1024, 0));
    screen.0.paste(&window, 40, 40);
    let setup =
        Setup { mode, baseline: baseline(top), folder: top.join("play"), ..Setup::default() };
    let mut judge = Judge::new(setup)?;
    for number in 0..pictures {
        let (name, place) = (&format!("screen~{number}"), &Place::default());
        screen.0.fill(Rect::new(number, 100, 1, 20), colour);
        judge.step(place, screen.0.size(), (0..).zip(screen.0.rows()));
        let check = Check {
            name,
            selector: "",
            widget: "",
            place,
            masks: &[],
            tolerance: Default::default(),
            hidden: None,
            allows_hidden: false,
        };
        judge.checkpoint(&check, &mut screen)?;
        judge.step(place, screen.0.size(), []);
    }
    judge.finish(Ending::of(b""), Default::default)
}

/// A run in which every fifth test fails.
fn report(top: &Path, total: usize) -> Result<()> {
    let failure: Verdict =
        serde_json::from_slice(&std::fs::read(top.join("failure.json"))?).unwrap();
    let options =
        Options { folder: top.join("results"), root: top.into(), total, ..Options::default() };
    let mut reporter = Reporter::start(options)?.silent();
    for number in 1..=total {
        let mut result = TestResult::new(format!("test-{number}"), "test.scr", Status::Passed);
        result.absorb(if number % 5 == 0 { failure.clone() } else { Verdict::default() });
        reporter.finished(result)?;
    }
    reporter.finish(false).map(drop)
}

fn run(case: &str, top: &Path) -> Result<()> {
    match case {
        "record" => {
            play(top, Mode::Record, 1000, 1)?;
            assert_eq!(play(top, Mode::Confirm, 1000, 1)?.problems, []);
            store_recording(&top.join("play"), &baseline(top))?;
        }
        "pass" => assert_eq!(play(top, Mode::Compare, 1000, 1)?.problems, []),
        "fail" => {
            let mut verdict = play(top, Mode::Compare, 1000, 2)?;
            assert_eq!(verdict.problems.len(), 1000);
            verdict.problems.truncate(1);
            std::fs::write(top.join("failure.json"), serde_json::to_vec(&verdict).unwrap())?;
        }
        _ => report(top, case["report-".len()..].parse().unwrap())?,
    }
    Ok(())
}

fn main() -> Result<()> {
    if let [_, case, top] = &std::env::args().collect::<Vec<_>>()[..] {
        let start = Instant::now();
        run(case, Path::new(top))?;
        let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
        let status = std::fs::read_to_string("/proc/self/status")?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default();
        println!("{case:12} {milliseconds:9.1} ms, peak memory {}", peak.trim());
        return Ok(());
    }
    let top = tempfile::tempdir()?;
    for case in CASES {
        assert!(
            Command::new(std::env::current_exe()?).arg(case).arg(top.path()).status()?.success()
        );
    }
    Ok(())
}
