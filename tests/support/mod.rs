//! Runs the real `xqa` on a suite in a temporary folder.

#![allow(dead_code, reason = "each test crate uses a part of it")]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use xqa::visual::Picture;

pub const XQA: &str = env!("CARGO_BIN_EXE_xqa");

pub struct Suite {
    folder: tempfile::TempDir,
    /// The Rust test's own name. The desktop's real folder is named after it.
    pub name: String,
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    /// Stdout and then stderr.
    pub text: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let text = format!("{stdout}{}", String::from_utf8_lossy(&output.stderr));
        Self { status: output.status.code().unwrap_or(-1), stdout, text }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, wanted: &str) -> Self {
        assert!(self.text.contains(wanted), "no {wanted:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn never_says(self, unwanted: &str) -> Self {
        assert!(!self.text.contains(unwanted), "{unwanted:?} in:\n{}", self.text);
        self
    }
}

impl Suite {
    pub fn empty() -> Self {
        let name = std::thread::current().name().unwrap().rsplit("::").next().unwrap().into();
        Self { folder: tempfile::tempdir().unwrap(), name }
    }

    /// A suite of one test.
    pub fn with_script(text: &str) -> Self {
        let suite = Self::empty();
        suite.script(text);
        suite
    }

    /// Writes or replaces the one test's script.
    pub fn script(&self, text: &str) -> &Self {
        self.write(&format!("{}.scr", self.name), text)
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// The one test's file with this ending, such as `vis`.
    pub fn own(&self, ending: &str) -> PathBuf {
        self.path(&format!("{}.{ending}", self.name))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    /// Compiles `tests/programs/NAME.c` into the suite, where scripts find it as `NAME`.
    pub fn compile(&self, name: &str, flags: &[&str]) -> &Self {
        let source = format!("{}/tests/programs/{name}.c", env!("CARGO_MANIFEST_DIR"));
        let mut compiler = Command::new("cc");
        compiler
            .args(["-Wall", "-Wextra", "-Werror", &source, "-o"])
            .arg(self.path(name))
            .args(flags);
        Outcome::from(compiler.output().expect("cc is installed")).exits(0);
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(XQA);
        command.args(arguments).current_dir(self.root());
        command.env_remove("AUTOVPATH").env_remove("GITHUB_ACTIONS");
        command
    }

    pub fn xqa(&self, arguments: &[&str]) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    /// Plays once with no baseline, so that only the script's own checks count.
    pub fn play(&self) -> Outcome {
        self.xqa(&["-c"])
    }

    /// Records the one test, which proves two plays alike, and returns its output.
    #[track_caller]
    pub fn record(&self) -> String {
        self.xqa(&["-r"]).exits(0);
        String::from_utf8_lossy(&std::fs::read(self.own("prt")).unwrap()).into()
    }

    /// The one test's recorded pictures, in order.
    pub fn pictures(&self) -> Vec<Picture> {
        let folder = tempfile::tempdir().unwrap();
        self.xqa(&[
            "vis",
            "export",
            self.own("vis").to_str().unwrap(),
            folder.path().to_str().unwrap(),
        ])
        .exits(0);
        let mut paths: Vec<_> =
            std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let decode = |path| {
            let image = image::open(path).unwrap().into_rgb8();
            let pixels =
                image.pixels().map(|it| u32::from_be_bytes([0, it[0], it[1], it[2]])).collect();
            Picture { width: image.width(), height: image.height(), pixels }
        };
        paths.iter().map(decode).collect()
    }
}

/// Waits for something outside any desktop, which nothing announces.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
