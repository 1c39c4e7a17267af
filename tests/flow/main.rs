//! Event-flow generation: `rip`, `generate`, `shrink` and confinement.

#[path = "../support/mod.rs"]
mod support;

mod confinement;
mod files;
mod generating;
mod paths;
mod playing;
mod ripping;
mod shrinking;
mod values;

use support::Suite;
use xqa::flow::model::Model;

const SAMPLE: &str = include_str!("samples/lab-1.json");
const SAMPLE_VALUES: &str = include_str!("samples/lab-1.values.toml");

/// A suite with the model of `tests/programs/lab.c` as `m.json`, but not the program.
fn with_model() -> Suite {
    let suite = Suite::empty();
    suite.write("start.scr", "Launch lab\n").write("m.json", SAMPLE);
    suite
}

fn with_lab() -> Suite {
    let suite = with_model();
    suite.compile("lab", &["-lXm", "-lXt", "-lX11"]);
    suite
}

/// Runs `xqa` with words that hold no space.
fn xqa(suite: &Suite, words: &str) -> support::Outcome {
    suite.xqa(&Vec::from_iter(words.split(' ')))
}

fn model(suite: &Suite) -> Model {
    Model::load(&suite.path("m.json")).unwrap()
}

/// The scripts of a folder, sorted by their first line, which lists their events.
fn scripts(suite: &Suite, folder: &str) -> Vec<String> {
    let paths = std::fs::read_dir(suite.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == "scr"));
    let mut texts: Vec<_> = paths.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    texts.sort();
    texts
}

fn events_of(script: &str) -> Vec<&str> {
    script.lines().next().unwrap().strip_prefix("# ").unwrap().split(", ").collect()
}

/// Generates all sequences as long as these, and keeps only these in `folder`.
fn generate_only(suite: &Suite, folder: &str, sequences: &[&[&str]]) {
    let lengths: Vec<_> = sequences.iter().map(|events| events.len().to_string()).collect();
    xqa(suite, &format!("generate m.json --all --length {} -o {folder}", lengths.join(",")))
        .exits(0);
    for entry in std::fs::read_dir(suite.path(folder)).unwrap() {
        let path = entry.unwrap().path();
        if !sequences.contains(&&events_of(&std::fs::read_to_string(&path).unwrap())[..]) {
            std::fs::remove_file(path).unwrap();
        }
    }
    assert_eq!(scripts(suite, folder).len(), sequences.len());
}
