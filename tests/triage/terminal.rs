//! What a real run prints.

use crate::stage::{Stage, assert_has, expect};

#[test]
fn names_labels_and_output_cannot_steer_the_terminal_or_github() {
    let stage = Stage::new();
    let script = |text: &str| {
        let run = format!("Run printf '{text}\\033[2J\\377\\n::error::forged\\n'");
        format!(
            "Launch xcalc -xrm \"XCalc*ti.button7.label: {text}\\u{{1b}}c\"\n{run}\nCompareVisual window:\n"
        )
    };
    let file = "a,b: \x1b[31m<script>.scr";
    stage.write(file, script("old"));
    stage.xqa(&["-r"], 0);
    stage.write(file, script("new"));
    let printed = expect(stage.command(&[]).env("GITHUB_ACTIONS", "true"), 1);
    assert!(!printed.contains(|letter: char| letter.is_control() && letter != '\n'), "{printed:?}");
    assert!(!printed.contains("environment:"), "{printed}");
    assert_has(&printed, r"+new\u{1b}[2J\xff");

    let (mut commands, mut resume) = (Vec::new(), None);
    for line in printed.lines().map(str::trim_start).filter(|line| line.starts_with("::")) {
        match (&resume, line.strip_prefix("::stop-commands::")) {
            (Some(token), _) => resume = (line != token).then(|| String::clone(token)),
            (None, Some(token)) => resume = Some(format!("::{token}::")),
            (None, None) => commands.push(line),
        }
    }
    assert_eq!(commands.len(), 2, "{printed}");
    assert_has(commands[0], r"::error file=a%2Cb%3A \u{1b}[31m<script>.scr,line=3,title=");
    assert_has(commands[0], "%0Apicture window~1 changed");
}
