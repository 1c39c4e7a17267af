//! The manual's examples work, and its links lead somewhere.

#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use support::{Outcome, Suite, XQA};

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let files = std::fs::read_dir(page("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().unwrap() == "md").chain([page("README.md")]);
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

/// The code blocks that are marked with `language`.
fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    text.split("\n```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn follow(name: &str) -> Outcome {
    let text = std::fs::read_to_string(page(name)).unwrap();
    let path = format!(
        "{}:{}",
        Path::new(XQA).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let (suite, mut shell) = (Suite::empty(), std::process::Command::new("bash"));
    shell
        .args(["-ec", &blocks(&text, "sh").collect::<Vec<_>>().join("\n")])
        .current_dir(suite.root())
        .env("PATH", path);
    Outcome::from(shell.output().unwrap()).exits(0)
}

#[test]
fn the_first_test_can_be_followed() {
    follow("docs/first-test.md").says("\"sine\"").says("exit status 1").says("Accepted sum");
}

#[test]
fn the_harness_examples_run() {
    follow("docs/harness.md").says("3 of 3 plays passed").says("run 3");
    follow("docs/ci.md").says("3 passed").says("OnCalendar=*-*-* 02:30:00");
}

#[test]
fn every_script_and_settings_file_in_the_manual_is_read() {
    let mut count = 0;
    for (_, text) in pages() {
        let scripts =
            blocks(&text, "").filter(|block| block.lines().any(|line| line.starts_with("Launch ")));
        for script in scripts.filter(|script| !script.contains("Matrix ")) {
            let suite = Suite::with_script(script);
            script
                .lines()
                .filter_map(|line| line.strip_prefix("Fixture ")?.split(' ').next())
                .for_each(|name| _ = suite.write(name, ""));
            suite.xqa(&["check"]).exits(0);
            count += 1;
        }
    }
    let settings = std::fs::read_to_string(page("docs/settings.md")).unwrap();
    for block in blocks(&settings, "toml") {
        Suite::with_script("Launch xcalc").write("xqa.toml", block).xqa(&["check"]).exits(0);
        count += 1;
    }
    assert!(count >= 3);
    let undocumented =
        xqa::settings::Settings::KEYS.iter().find(|key| !settings.contains(&format!("`{key}`")));
    assert_eq!(undocumented, None);
}

#[test]
fn links_lead_to_pages_and_headings() {
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    let mut broken = Vec::new();
    for (path, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|it| !it.contains("://"))
        {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let linked = std::fs::read_to_string(&target).unwrap_or_default();
            let mut headings = linked
                .lines()
                .filter_map(|line| line.strip_prefix('#'))
                .map(|it| it.trim_start_matches(['#', ' ']));
            if !target.exists() || !(wanted.is_empty() || headings.any(|it| anchor(it) == wanted)) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn man_pages_and_completions_are_written() {
    let suite = Suite::empty();
    suite.xqa(&["manual", "share"]).exits(0);
    for file in ["man/man1/xqa.1", "man/man1/xqa-run.1", "bash-completion/completions/xqa"] {
        assert!(
            std::fs::read_to_string(suite.path(&format!("share/{file}")))
                .unwrap()
                .contains("record"),
            "{file}"
        );
    }
}
