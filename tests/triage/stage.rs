//! A suite whose plays are staged: painted pictures go to the real judge and reporter, so that a
//! test can say exactly what each checkpoint shows. The commands under test are the real binary.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use xqa::base::error::{Error, Result};
use xqa::base::geometry::Rect;
use xqa::judge::{
    Baseline, Check, Ending, Hidden, Judge, Mode, Place, Scene, Setup, Tolerance, store_recording,
};
use xqa::model::{Role, Widget};
use xqa::report::{Options, Reporter};
use xqa::results::{ProblemKind, Status, TestResult};
use xqa::visual::{Environment, Picture, PixelHash};

pub const GREY: u32 = 0xc4_c4c4;

/// A panel with one button, whose shade tells pictures apart.
pub fn panel(shade: u32) -> Picture {
    let mut picture = Picture::filled(61, 40, GREY);
    picture.fill(Rect::new(10, 10, 30, 12), shade);
    picture
}

#[derive(Clone)]
pub enum Step {
    Do(String),
    /// A name, which may be empty, and what is on show.
    Look(String, Picture),
}

pub fn act(text: &str) -> Step {
    Step::Do(text.into())
}

pub fn look(shade: u32) -> Step {
    Step::Look(String::new(), panel(shade))
}

pub fn named(name: &str, shade: u32) -> Step {
    Step::Look(name.into(), panel(shade))
}

#[derive(Clone, Default)]
pub struct Play {
    pub steps: Vec<Step>,
    pub output: Vec<u8>,
    /// The lines of `-T`.
    pub trace: Vec<String>,
    pub pids: Vec<i32>,
    pub masks: Vec<Rect>,
    pub tolerance: Tolerance,
    pub environment: Environment,
    pub hidden: Option<Hidden>,
    pub allows_hidden: bool,
    pub crashes: bool,
    pub setup: Setup,
}

pub fn play(steps: impl IntoIterator<Item = Step>, output: impl AsRef<[u8]>) -> Play {
    Play { steps: steps.into_iter().collect(), output: output.as_ref().into(), ..Play::default() }
}

struct Painted<'a> {
    picture: &'a Picture,
    fetches: &'a mut usize,
}

impl Scene for Painted<'_> {
    fn rect(&self) -> Rect {
        self.picture.bounds()
    }

    fn hash(&mut self) -> Result<PixelHash> {
        Ok(self.picture.hash())
    }

    fn picture(&mut self) -> Result<Picture> {
        *self.fetches += 1;
        Ok(self.picture.clone())
    }

    fn widgets(&mut self) -> Result<Widget> {
        *self.fetches += 1;
        let rect = Rect::new(10, 10, 30, 12);
        let button = Widget { name: "ok".into(), role: Role::Button, rect, ..Widget::default() };
        Ok(Widget {
            name: "panel".into(),
            rect: self.rect(),
            children: vec![button],
            ..Widget::default()
        })
    }
}

pub struct Stage {
    folder: tempfile::TempDir,
    /// How often a judge has asked for more than a hash.
    pub fetches: usize,
}

impl Stage {
    pub fn new() -> Self {
        let stage = Self { folder: tempfile::tempdir().unwrap(), fetches: 0 };
        stage.write("xqa.toml", "visuals = \"visuals\"\n");
        stage
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), content).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(relative)).unwrap()).into()
    }

    pub fn baseline(&self, test: &str) -> Baseline {
        let [vis, prt] = ["vis", "prt"].map(|kind| self.path(&format!("visuals/{test}.{kind}")));
        Baseline { vis, prt }
    }

    /// Every file below a folder, with its bytes.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let top = self.path(folder);
        let entries = walkdir::WalkDir::new(&top).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
            let name = entry.path().strip_prefix(&top).unwrap().display().to_string();
            (name, fs::read(entry.path()).unwrap())
        });
        files.collect()
    }

    pub fn restore(&self, folder: &str, files: &BTreeMap<String, Vec<u8>>) {
        fs::remove_dir_all(self.path(folder)).ok();
        files.iter().for_each(|(name, bytes)| self.write(&format!("{folder}/{name}"), bytes));
    }

    pub fn reporter(&self, total: usize) -> Reporter {
        let (folder, root) = (self.path("xqa-results"), self.path(""));
        Reporter::start(Options { folder, root, total, ..Options::default() }).unwrap().silent()
    }

    pub fn judge(&mut self, result: &mut TestResult, play: &Play, mode: Mode, folder: &Path) {
        let (baseline, folder) = (self.baseline(&result.name), folder.to_owned());
        let mut judge = Judge::new(Setup { mode, baseline, folder, ..play.setup.clone() }).unwrap();
        let mut unnamed = 0;
        let mut screen = Picture::filled(80, 50, 0);
        for (line, step) in (1..).zip(&play.steps) {
            let text = if let Step::Do(text) = step { text } else { "CompareVisual panel" };
            let place =
                Place { file: result.script.clone(), line, text: text.into(), callers: vec![] };
            if let Step::Look(name, picture) = step {
                unnamed += usize::from(name.is_empty());
                let name = if name.is_empty() { &format!("panel~{unnamed}") } else { name };
                let (masks, tolerance) = (&play.masks, play.tolerance);
                let check = Check {
                    name,
                    selector: "panel",
                    widget: "panel",
                    place: &place,
                    masks,
                    tolerance,
                    hidden: play.hidden.clone(),
                    allows_hidden: play.allows_hidden,
                };
                let mut scene = Painted { picture, fetches: &mut self.fetches };
                match judge.checkpoint(&check, &mut scene) {
                    Ok(lines) => judge.remark(&[], &lines),
                    Err(error) => return result.fail(&error, Some(place)),
                }
                screen.paste(picture, 0, 0);
            }
            judge.step(&place, screen.size(), (0..).zip(screen.rows()));
        }
        play.trace.iter().for_each(|line| judge.trace(&[], line));
        let ending =
            Ending { pids: &play.pids, complete: !play.crashes, ..Ending::of(&play.output) };
        result.absorb(judge.finish(ending, || play.environment.clone()).unwrap());
        if play.crashes {
            result.fail(&Error::Failed("the program crashed".into()), None);
        }
    }

    fn start(&self, test: &str) -> TestResult {
        let script = format!("{test}.scr");
        self.write(&script, "Launch xcalc\n");
        TestResult::new(test, script, Status::Passed)
    }

    pub fn record_plays(&mut self, test: &str, first: &Play, second: &Play) -> TestResult {
        let (mut reporter, mut result) = (self.reporter(1), self.start(test));
        let folder = reporter.test_folder(test);
        for (play, mode) in [(first, Mode::Record), (second, Mode::Confirm)] {
            if result.status.is_ok() {
                self.judge(&mut result, play, mode, &folder);
            }
        }
        if result.status.is_ok() {
            store_recording(&folder, &self.baseline(test)).unwrap();
            result.status = Status::Recorded;
        }
        reporter.finished(result.clone()).unwrap();
        reporter.finish(false).unwrap();
        result
    }

    pub fn record(&mut self, test: &str, play: &Play) {
        let result = self.record_plays(test, play, play);
        assert_eq!(result.status, Status::Recorded, "{result:?}");
    }

    /// One run of several tests, as `results.json` has them.
    pub fn run_all(&mut self, plays: &[(&str, &Play)]) -> Vec<TestResult> {
        let mut reporter = self.reporter(plays.len());
        for (test, play) in plays {
            let mut result = self.start(test);
            self.judge(&mut result, play, play.setup.mode, &reporter.test_folder(test));
            reporter.finished(result).unwrap();
        }
        reporter.finish(false).unwrap();
        self.results()
    }

    pub fn results(&self) -> Vec<TestResult> {
        xqa::results::ResultsFolder(self.path("xqa-results")).load().unwrap().tests
    }

    pub fn run(&mut self, test: &str, play: &Play) -> TestResult {
        self.run_all(&[(test, play)]).remove(0)
    }

    pub fn passes(&mut self, test: &str, play: &Play) -> bool {
        self.run(test, play).status == Status::Passed
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xqa"));
        command.args(arguments).current_dir(self.path(""));
        for variable in ["AUTOVPATH", "DISPLAY", "GITHUB_ACTIONS"] {
            command.env_remove(variable);
        }
        command
    }

    /// Runs xqa, checks its exit status, and gives all that it printed.
    #[track_caller]
    pub fn xqa(&self, arguments: &[&str], status: i32) -> String {
        expect(&mut self.command(arguments), status)
    }
}

#[track_caller]
pub fn expect(command: &mut Command, expected: i32) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let printed = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    assert_eq!(status.code(), Some(expected), "{command:?} printed:\n{printed}");
    printed
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Each problem's kind, with its line of the script or else 0.
pub fn kinds(result: &TestResult) -> Vec<(ProblemKind, u32)> {
    let line = |place: &Option<Place>| place.as_ref().map_or(0, |place| place.line);
    result.problems.iter().map(|problem| (problem.kind, line(&problem.place))).collect()
}
