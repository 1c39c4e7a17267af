//! The manual's examples work, and its links lead somewhere.

mod examples;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use support::Suite;

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let files = std::fs::read_dir(page("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().unwrap() == "md").chain([page("README.md")]);
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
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
