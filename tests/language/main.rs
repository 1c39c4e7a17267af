//! Scripts, selectors, settings and suites: all that needs no desktop.

mod corpus;
mod fuzz;
mod osf;
mod run_custom;
mod scripts;
mod selectors;
mod settings;
mod suites;

use proptest::test_runner::{Config, RngSeed};
use std::path::{Path, PathBuf};
use std::process::Command;
use xqa::suite::Test;

/// The same cases in every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs xqa in `folder`: its status, its output and its errors.
fn xqa(folder: &Path, args: &[&str], env: &[(&str, &str)]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xqa"));
    command.args(args).current_dir(folder).env_remove("AUTOVPATH").env_remove("MOTIF_HOME");
    let output = command.envs(env.iter().copied()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// A throwaway folder of files.
struct Files {
    root: PathBuf,
    _guard: tempfile::TempDir,
}

impl Files {
    fn new(files: &[(&str, &str)]) -> Self {
        let guard = tempfile::Builder::new().prefix("suite").tempdir().unwrap();
        let made = Self { root: guard.path().canonicalize().unwrap(), _guard: guard };
        files.iter().for_each(|(name, text)| made.write(name, text));
        made
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn tests_in(&self, folder: &str, args: &[&str], env: &[(&str, &str)]) -> Vec<Test> {
        let args = [&["list", "--json"], args].concat();
        let (status, json, errors) = xqa(&self.root.join(folder), &args, env);
        assert_eq!(status, 0, "{errors}");
        serde_json::from_str(&json).unwrap()
    }

    fn tests(&self, args: &[&str]) -> Vec<Test> {
        self.tests_in("", args, &[])
    }

    fn names(&self, args: &[&str]) -> Vec<String> {
        self.tests(args).into_iter().map(|test| test.name).collect()
    }

    /// What `xqa check` says as it refuses these files.
    fn refusal(&self) -> String {
        let (status, _, errors) = xqa(&self.root, &["check"], &[]);
        assert_eq!(status, 2, "{errors}");
        errors
    }
}

#[track_caller]
fn assert_holds(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no `{wanted}` in:\n{text}");
}
