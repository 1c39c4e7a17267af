//! `xqa pict` and `Matrix`.

mod checker;
mod conformance;
mod errors;
mod fuzz;
mod language;
mod matrix;
mod planted_fault;
mod random_models;
mod saved_files;
mod seeds;
mod sizes;
mod verify;

use std::path::Path;
use std::process::Command;

#[derive(Debug, PartialEq)]
struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Outcome {
    /// The lines below the header.
    fn rows(&self) -> Vec<&str> {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out.lines().skip(1).collect()
    }

    #[track_caller]
    fn assert_says(&self, status: i32, text: &str) {
        assert!(
            self.status == Some(status) && self.err.contains(text),
            "wanted {status} and `{text}`: {self:#?}"
        );
    }
}

fn xqa(folder: &Path, words: &[&str]) -> Outcome {
    let output =
        Command::new(env!("CARGO_BIN_EXE_xqa")).current_dir(folder).args(words).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

/// Runs `xqa pict model.pict`, beside a file `rows.tsv`.
fn pict_with_rows(model: impl AsRef<[u8]>, rows: impl AsRef<[u8]>, options: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.pict"), model).unwrap();
    std::fs::write(folder.path().join("rows.tsv"), rows).unwrap();
    xqa(folder.path(), &[&["pict", "model.pict"], options].concat())
}

fn pict(model: impl AsRef<[u8]>, options: &[&str]) -> Outcome {
    pict_with_rows(model, "", options)
}

#[track_caller]
fn check(model: &str, options: &[&str], outcome: &Outcome) {
    assert_eq!(outcome.status, Some(0), "{model}\n{}", outcome.err);
    if let Err(why) = checker::check(&checker::Model::new(model, options), &outcome.out) {
        panic!("{why}\n{options:?}\n{model}\n{}", outcome.out);
    }
}

/// A suite that the checker has passed.
#[track_caller]
fn checked(model: &str, options: &[&str]) -> Outcome {
    let outcome = pict(model, options);
    check(model, options, &outcome);
    outcome
}

/// For each `(values, count)`, that many parameters with that many values.
fn plain_model(shape: &[(usize, usize)]) -> String {
    let sizes = shape.iter().flat_map(|&(values, count)| std::iter::repeat_n(values, count));
    let values = |size: usize| Vec::from_iter((0..size).map(|value| value.to_string())).join(", ");
    sizes.enumerate().map(|(number, size)| format!("P{number}: {}\n", values(size))).collect()
}

const SAMPLE: &str = include_str!("sample.pict");
