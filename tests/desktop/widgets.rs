use crate::support::Suite;

#[test]
fn motif_widgets_answer_by_name_label_and_role() {
    Suite::with_script(
        "Launch nedit\nKey ctrl+f\nInputString \"wörld\"\nExpect searchString text \"wörld\"\nExpect entry: focused true\n\
         Expect caseSensitive checked false\nClick checkbox:\"Case Sensitive\"\nExpect XmToggleButton:caseSensitive checked true\n\
         Expect searchString cursorPosition 5\nExpect button:\"Cancel\" alignment XmALIGNMENT_CENTER\n\
         Expect searchString background matches \"^#[0-9a-f]{6}$\"\nExpect searchString editable True\n\
         Click button:\"Cancel\"\nWaitGone searchString",
    )
    .play()
    .exits(0);
}

#[test]
fn an_unmet_expectation_shows_both_values() {
    let suite = Suite::with_script("Launch xcalc\nExpect LCD text \"1\"");
    suite.play().exits(1).says("to be \"1\", but it is \"0\"").says(".scr:2");
    suite
        .script("Launch xcalc\nExpect LCD enabeld true")
        .play()
        .exits(1)
        .says("did you mean `enabled`?");
}

#[test]
fn an_unknown_or_ambiguous_widget_lists_the_candidates() {
    let suite = Suite::with_script("Launch xcalc\nClick LDC");
    suite.play().exits(1).says("LCD");
    suite.script("Launch xcalc\nClick button:").play().exits(1).says("\"1/x\"");
}

#[test]
fn an_insensitive_widget_is_not_clicked() {
    Suite::with_script("Launch nedit\nClick \"Edit\"\nClick \"Undo\"")
        .play()
        .exits(1)
        .says("is insensitive");
}

#[test]
fn a_dump_is_compared_output() {
    let output = Suite::with_script("Launch xmessage -buttons yes,no hello\nDump form").record();
    assert!(
        output.contains("\n    button yes \"yes\"\n") && output.contains("value=\"hello\""),
        "{output}"
    );
}

#[test]
fn tree_gives_selectors_for_a_program_and_at_a_line() {
    let suite = Suite::with_script("Launch nedit\nClick \"File\"\nKey Escape");
    suite.xqa(&["tree", "--", "xcalc"]).exits(0).says("button button1 \"1/x\"");
    suite
        .xqa(&["tree", &format!("{}.scr:1", suite.name)])
        .exits(0)
        .says("fileMenu")
        .never_says("Save As...");
    let json = suite
        .xqa(&["tree", "--json", &format!("{}.scr:2", suite.name)])
        .exits(0)
        .says("Save As...")
        .stdout;
    let tree: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(tree["children"][0]["children"][0]["selector"], "textShell");
}

#[test]
fn an_athena_text_from_a_file_gives_what_it_holds() {
    // Long enough for Athena to keep it in several pieces.
    let notes = format!("hello\n{}end\n", "a line\n".repeat(3000));
    for international in [false, true] {
        let suite = Suite::with_script(&format!(
            "Launch xedit -xrm '*international: {international}' n.txt\nFixture n.txt\n\
             Expect editWindow text {}\nHover editWindow\nInputString \"oh \"\n\
             Expect editWindow text matches \"^oh hello\"",
            xqa::model::quote(&notes)
        ));
        suite.write("n.txt", &notes).play().exits(0);
    }
}

#[test]
fn an_athena_text_that_does_not_echo_tells_nothing() {
    for (echo, text) in [("on", "hunter2"), ("off", "")] {
        let suite = Suite::with_script(&format!(
            "Launch xedit -xrm '*filename*echo: {echo}'\nHover filename\nInputString \"hunter2\"\n\
             Expect filename text \"{text}\""
        ));
        suite.play().exits(0);
    }
}
