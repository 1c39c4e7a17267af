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

#[test]
fn a_failure_that_an_older_xqa_caused_says_so() {
    let script = |title: &str| format!("{SMALL}Launch xmessage '{title}'\nCompareScreen\n");
    for (old, new, said) in [
        ("in /tmp/xqa-0123456789abcdef/work", "in /work", "the folder that xqa 0.2.0 named"),
        ("plot on :2", "plot on :0", "the number of the display"),
        ("at 10:02", "at 10:00", ""),
    ] {
        let suite = Suite::with_script(&script(old));
        suite.record();
        crate::age(&suite);
        let failed = suite.script(&script(new)).xqa(&[]).exits(1).says(said);
        assert_eq!(failed.text.contains("accept it once"), !said.is_empty(), "{}", failed.text);
    }
}

#[test]
fn a_window_that_has_appeared_on_top_is_named_first() {
    let below = format!("{SMALL}Launch xlogo -geometry 150x80+0+0\n");
    let picture = "CompareVisual window:\"xlogo\"\n";
    let suite = Suite::with_script(&[&below, picture].concat());
    suite.record();
    suite.script(
        &[&below, "Launch xmessage -title Warning -geometry 60x50+9+9 full\n", picture].concat(),
    );
    suite.xqa(&[]).exits(1);
    let headline = crate::results(&suite).tests[0].problems[0].headline();
    assert!(headline.contains("Warning") && headline.contains("hides"), "{headline}");
}

#[test]
fn the_paths_in_the_output_of_an_older_baseline_still_match() {
    let suite = Suite::empty();
    let script = format!("{SMALL}Launch xlogo\nRun sh -c 'echo $PWD/a $HOME $XQA_SOURCE/b'\n");
    suite.write("part/paths.scr", script).xqa(&["-r"]).exits(0);
    let (folder, root) = ("/tmp/xqa-0123456789abcdef", suite.root().display());
    let older = |file: &str| format!("{folder}/work/a {folder}/home {root}/part/{file}\n");
    suite.write("part/paths.prt", older("b")).xqa(&[]).exits(0);
    suite.write("part/paths.prt", older("c")).xqa(&[]).exits(1);
}
