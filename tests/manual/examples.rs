//! Runs the manual's examples.
//!
//! A block marked `sh` holds commands. An unmarked one is a script or a part of one, unless its first
//! line names a file, as in `# tabs.pict`. Output is marked `text`, and `console` marks what needs a
//! person, a cluster or an installation.

use crate::support::{Outcome, Suite, XQA};
use crate::{page, pages};
use std::path::Path;

const NOTES: &str = "Hello, wörld.\nOrder new gaskets.\n";

/// The code blocks that are marked with `language`.
fn blocks_in(text: &str, language: &str) -> Vec<String> {
    let all = text.split("\n```").skip(1).step_by(2);
    all.filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into())).collect()
}

fn blocks(name: &str, language: &str) -> Vec<String> {
    blocks_in(&std::fs::read_to_string(page(name)).unwrap(), language)
}

fn file_name(block: &str) -> Option<&str> {
    let name = block.lines().next()?.strip_prefix("# ")?;
    (!name.contains(' ') && Path::new(name).extension().is_some()).then_some(name)
}

fn shell(suite: &Suite, commands: &str) -> Outcome {
    let own = Path::new(XQA).parent().unwrap().display();
    let mut shell = std::process::Command::new("bash");
    shell.args(["-ec", commands]).current_dir(suite.root()).env("HOME", suite.root());
    shell.env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap()));
    Outcome::from(shell.env_remove("AUTOVPATH").output().unwrap()).exits(0)
}

fn save_files(suite: &Suite, name: &str, language: &str) {
    for block in blocks(name, language) {
        file_name(&block).map(|file| suite.write(file, &block));
    }
}

/// Saves a page's scripts and models, and runs its commands.
fn follow(suite: &Suite, name: &str) -> Outcome {
    save_files(suite, name, "");
    shell(suite, &blocks(name, "sh").join("\n"))
}

#[test]
fn the_first_test_can_be_followed() {
    let outcome = follow(&Suite::empty(), "docs/first-test.md");
    outcome.says("\"sine\"").says("exit status 1").says("Accepted sum");
}

#[test]
fn the_harness_examples_run() {
    follow(&Suite::empty(), "docs/harness.md").says("3 of 3 plays passed").says("run 3");
    follow(&Suite::empty(), "docs/ci.md").says("3 passed").says("OnCalendar=*-*-* 02:30:00");
}

#[test]
fn the_pairwise_examples_run() {
    let suite = Suite::empty();
    follow(&suite, "docs/pairwise.md").says("RECORDED tabs@Font=fixed,Tabs=~abc,");
    suite.xqa(&["list", "RUN.custom"]).exits(0).says("Scale=200");
}

#[test]
fn the_event_flow_examples_run() {
    let suite = Suite::empty();
    follow(&suite, "docs/event-flow.md").says("Wrote nedit.json").says(" recorded");
    save_files(&suite, "docs/event-flow.md", "toml");
    shell(&suite, "xqa generate nedit.json --all --length 1 -o again; cat again/*.scr")
        .says("wörld");
}

#[test]
fn the_widget_examples_run() {
    let suite = Suite::empty();
    for file in ["replace.scr", "notes.txt"] {
        suite.write(file, std::fs::read(page("scripts/gtk3").join(file)).unwrap());
    }
    follow(&suite, "docs/widgets.md").says("GtkTextView").says("Replace all at once");
}

#[test]
fn the_settings_examples_run() {
    let suite = Suite::with_script("Launch xlogo\nRun sh -c 'echo took $$ ms'\nCompareScreen");
    suite.write("xqa.toml", blocks("docs/settings.md", "toml").concat()).xqa(&["-r"]).exits(0);
    follow(&suite, "docs/settings.md").says("1 passed");
}

#[test]
fn the_triage_examples_run() {
    let [accepts, git] = &blocks("docs/triage.md", "sh")[..] else { panic!("two blocks") };
    let suite = Suite::empty();
    let show = |word: &str| {
        suite.write("edit/find.scr", format!("Launch xmessage {word}\nCompareScreen as found"))
    };
    show("first").xqa(&["-r"]).exits(0);
    shell(&suite, &format!("git init -q; git add edit; mkdir Downloads\n{git}"));
    for (number, accept) in accepts.lines().enumerate() {
        show(&format!("word{number}")).xqa(&[]).exits(1);
        shell(&suite, &format!("cp -r xqa-results Downloads\n{accept}\nxqa"))
            .says("Accepted edit/find");
    }
    shell(&suite, "git diff '*.vis'").says("value \"first\"");
}

/// What must come before a part of a script, which is known by its first words.
fn lead_in(part: &str) -> String {
    let programs = page("tests/programs");
    let lead_ins = [
        ("Set wm", "Launch xlogo".into()),
        ("Env NO_AT_BRIDGE", "Launch l3afpad".into()),
        ("Expect parts", format!("Launch '{}/form.tcl' 9000", programs.display())),
        (
            "Hover notes",
            format!(
                "Launch '{}/form_gtk.py' 3\nClick notes\nInputString \"parcel\"\nKey shift+Home",
                programs.display()
            ),
        ),
    ];
    let found = lead_ins.into_iter().find(|(start, _)| part.starts_with(start));
    found.unwrap_or_else(|| panic!("no lead-in is known for:\n{part}")).1
}

#[test]
fn every_script_in_the_manual_plays() {
    let mut count = 0;
    for block in pages().flat_map(|(_, text)| blocks_in(&text, "")) {
        if file_name(&block).is_none() {
            let is_whole = block.lines().any(|line| line.starts_with("Launch "));
            let script = if is_whole { block } else { format!("{}\n{block}", lead_in(&block)) };
            Suite::with_script(&script).write("notes.txt", NOTES).play().exits(0);
            count += 1;
        }
    }
    assert!(count >= 7, "{count}");
}
