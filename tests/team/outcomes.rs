//! A test whose plays differ is told how to mend it, and the line that it is given does.

use crate::SMALL;
use crate::support::Suite;

/// Counts the plays in a file of the suite, and leaves that number in `$n`.
const COUNT: &str = r#"echo >>"$XQA_SOURCE/plays"; n=$(wc -l <"$XQA_SOURCE/plays")"#;

fn advised<'a>(printed: &'a str, command: &str) -> Vec<&'a str> {
    let lines = printed.lines().filter(|line| line.contains("to mend it"));
    lines.filter_map(|line| Some(&line[line.find(command)?..])).collect()
}

#[test]
fn a_refused_recording_gives_the_lines_that_mend_it() {
    let program = format!(
        "Launch sh -c '{COUNT}; echo steady; echo loaded in $n ms; exec xmessage -geometry 150x60+0+0 job $((n % 3))'"
    );
    let suite = Suite::with_script(&format!("{SMALL}{program}\nCompareScreen\n"));
    let refused = suite.xqa(&["-r"]).exits(1).says("5 plays had 5 outcomes");
    let printed = refused.says("likely cause: the output: it shows how long").text;
    let lines = [advised(&printed, "Set ignore"), advised(&printed, "Mask")].concat().join("\n");
    suite.script(&format!("{SMALL}{program}\n{lines}\nCompareScreen\n"));
    assert_eq!(suite.record(), "steady\n", "{printed}");
}

#[test]
fn repeated_plays_are_counted_by_their_outcome() {
    let suite = Suite::with_script(&format!(
        "{SMALL}Launch xlogo\nRun sh -c '{COUNT}; test $n -lt 5 || echo lost frame'\n"
    ));
    suite.record();
    let outcome = suite.xqa(&["--repeat", "5"]).exits(1).says("5 plays had 2 outcomes");
    outcome.says("2 × as the baseline").says("3 × the output gained").says("'^lost frame$'");
    suite.xqa(&["--repeat", "2"]).exits(1).never_says("outcomes");
}
