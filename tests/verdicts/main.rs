//! Programs that are broken in many ways, each of which must fail its test, beside sound ones that
//! look much the same and must pass.

mod commands;
mod crashes;
mod freezes;
mod landing;
mod order;
#[path = "../support/mod.rs"]
mod support;
mod time;

use support::Suite;
use xqa::results::{ResultsFolder, Status};

const TOOLKITS: &[&str] = &["motif", "gtk3", "gtk4", "qt5", "qt6", "tk"];
/// Where the toolkit's version makes no difference.
const FAMILIES: &[&str] = &["motif", "gtk3", "qt6", "tk", "bare"];

/// Many scripts, played in one run, each with the verdict that it must get.
struct Cases {
    suite: Suite,
    /// For each script, the words of its failure, or nothing if it must pass.
    wanted: Vec<(String, Vec<String>)>,
}

impl Cases {
    fn new() -> Self {
        let suite = Suite::empty();
        suite.compile("mishaps", &["-shared", "-fPIC"]);
        std::fs::rename(suite.path("mishaps"), suite.path("mishaps.so")).unwrap();
        suite.compile("mishaps", &[]).compile("fickle", &["-lXm", "-lXt", "-lX11"]);
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/fickle.py");
        std::fs::copy(source, suite.path("fickle.py")).unwrap();
        Self { suite, wanted: Vec::new() }
    }

    /// `words` has the parts of the message, with `…` between them.
    fn fails(&mut self, script: impl Into<String>, words: &str) -> &mut Self {
        self.wanted.push((script.into(), words.split(" … ").map(String::from).collect()));
        self
    }

    fn passes(&mut self, script: impl Into<String>) -> &mut Self {
        self.wanted.push((script.into(), Vec::new()));
        self
    }

    #[track_caller]
    fn check(&self, flags: &[&str]) {
        let name = |index| format!("{}-{index}", self.suite.name);
        for (index, (script, _)) in self.wanted.iter().enumerate() {
            self.suite.write(&format!("{}.scr", name(index)), format!("{script}\nSet gl off\n"));
        }
        let outcome = self.suite.xqa(flags);
        let results = ResultsFolder(self.suite.path("xqa-results")).load().expect(&outcome.text);
        let mut wrong = String::new();
        for (index, (script, words)) in self.wanted.iter().enumerate() {
            let test = results.tests.iter().find(|it| it.name == name(index)).expect(script);
            let said: String = test.problems.iter().map(|it| format!("{}\n", it.message)).collect();
            let is_right = match words.is_empty() {
                true => matches!(test.status, Status::Passed | Status::Recorded),
                false => {
                    matches!(test.status, Status::Failed | Status::SetupFailed)
                        && words.iter().all(|it| said.contains(it))
                }
            };
            if !is_right {
                wrong += &format!("\n{script}\nwanted {words:?}, got {:?}: {said}", test.status);
            }
        }
        assert!(wrong.is_empty(), "{wrong}");
    }
}

fn launch(toolkit: &str, mishap: &str) -> String {
    let program = if matches!(toolkit, "motif" | "bare") { "fickle" } else { "fickle.py" };
    format!("Launch {program} {toolkit} '{mishap}'\n")
}

/// A script that presses Go, which has `mishap`, and goes on with `steps`.
fn after(toolkit: &str, mishap: &str, steps: &str) -> String {
    let target = if toolkit == "bare" { "window:" } else { "\"Go\"" };
    format!("{}Click {target}\n{steps}", launch(toolkit, mishap))
}
