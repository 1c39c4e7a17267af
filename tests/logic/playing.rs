use crate::support::{Outcome, Suite};
use crate::{DESK, desk};

fn with_tip(suite: &Suite, arguments: &[&str]) -> Outcome {
    suite
        .command(arguments)
        .args(["--set", "pass_env=TIP"])
        .env("TIP", "1")
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_failure_in_a_call_shows_both_lines() {
    let suite = Suite::with_script(
        "Include shared.scr\nLaunch xcalc\nCall calculate 6*7 42\nCall calculate 1+1 3\n",
    );
    let shared =
        "Define calculate keys result\nInputString \"${keys}=\"\nExpect LCD text ${result}\nEnd\n";
    let outcome = suite.write("shared.scr", shared).play().exits(1);
    outcome.says("shared.scr:3: Expect").says(".scr:4: Call calculate 1+1 3").says("it is \"2\"");
}

#[test]
fn a_value_is_read_and_used_later() {
    let steps = "Define twice v\nRead mean text as m\nFill name \"${v}|${v}\"\nEnd\n\
                 Read name text as m\nCall twice ${m}\nExpect name text \"old text|old text\"\n\
                 Expect mean text near ${m} within 0\nExpect mean text near 1.26 within 0.001\n\
                 If ${m} = other\nLet unset 1\nEnd\n";
    desk(steps).play().exits(0);
    desk(&format!("{steps}Key ${{unset}}")).play().exits(1).says("`unset` has no value");
    desk("Expect mean text near 1.26 within 0.0001").play().exits(1).says("within 0.0001 of 1.26");
    desk("Expect name text near 0 within 9").play().exits(1);
}

#[test]
fn work_and_home_are_where_the_programs_are() {
    let suite = Suite::with_script(
        "Env PLACE=${home}\nSetup touch ${work}/made\nLaunch xcalc\nRun test -f made\n\
         Run sh -c 'test $PLACE = $HOME -a $1 = $PWD && echo hi > $2/out' - ${work} ${home}\n\
         CompareFile ${home}/out\n",
    );
    assert!(suite.record().contains("\nhi\n"));
}

#[test]
fn the_screen_decides_a_branch() {
    let suite = desk(
        "If window:\"Tip\"\nClick \"Close\"\nRun echo closed\nElse\nRun echo none\nEnd\n\
         If name text other\nRun false\nEnd\nFill name new\n",
    );
    suite.xqa(&["-r"]).exits(0).says("matched at no time, so its `If` proves nothing");
    with_tip(&suite, &[]).exits(1).says("-none").says("+closed");
    desk("If name txt a\nEnd").play().exits(1).says("does not tell its `txt`");
}

#[test]
fn if_fails_where_the_widgets_cannot_be_read() {
    let suite = Suite::with_script("Fixture t.tcl\nLaunch wish t.tcl\nClick ask\nIf ask\nEnd\n");
    suite.write("t.tcl", "pack [button .ask -text Ask -command {exec xlogo}]");
    suite.play().exits(1).says(":4: If ask").says("cannot be read");
}

#[test]
fn a_picture_that_is_not_reached_fails_unless_it_is_optional() {
    let script = |option| {
        format!(
            "{DESK}\nIf \"Close\" {option}\nCompareVisual \"Close\"\nClick \"Close\"\nEnd\nCompareVisual mean\n"
        )
    };
    let suite = Suite::with_script(&script(""));
    with_tip(&suite, &["-r"]).exits(0);
    suite.xqa(&[]).exits(1).says("Close");
    suite.script(&script("optional")).xqa(&[]).exits(0);
    suite.record();
    assert_eq!(suite.pictures().len(), 2);
    with_tip(&suite, &[]).exits(0);
}

#[test]
fn an_exit_that_only_another_branch_expects_fails() {
    desk("Click quit\nIf a = ${work}\nExpectExit 3\nEnd").play().exits(1).says("status 3");
    desk("If quit\nClick quit\nExpectExit 3\nEnd").play().exits(0);
}

#[test]
fn fill_replaces_a_text_or_fails() {
    desk("Fill name \"é ${port}\"\nFill notes \"a\\nb\"\nFill name ''\nExpect name text ''")
        .play()
        .exits(0);
    desk("Fill short abcdef").play().exits(1).says("but holds \"abc\"");
    desk("Fill locked fixed").play().exits(1).says("takes no keys");
    desk("Fill quit a").play().exits(1).says("needs one field");
    with_tip(&desk("Fill name a"), &["-c"]).exits(1).says("takes the input");
}

#[test]
fn fill_works_in_motif_gtk_and_qt() {
    let twice = |field: &str| format!("Fill {field} \"one two\"\nFill {field} three\n");
    let nedit = format!("Launch nedit\nMenu Search Find...\n{}", twice("searchString"));
    Suite::with_script(&nedit).play().exits(0);
    for editor in ["l3afpad", "juffed"] {
        let lines = format!("Launch {editor}\nFill text: \"a\\nb\"\n{}", twice("text:"));
        Suite::with_script(&lines).play().exits(0);
    }
}

#[test]
fn a_point_is_clicked_and_a_window_closed() {
    let output = desk("Click at 30 45 Btn2\nWindowClose name\nExpectExit 0").record();
    assert_eq!(output, "middle 30 45\n");
    desk("Click at 9000 1").play().exits(1);
}

#[test]
fn the_clipboard_goes_both_ways() {
    let steps = "SetClipboard \"é $x\"\nFill name ''\nKey ctrl+v\nExpect name text \"é $x\"\n\
                 Fill name copied\nKey shift+Home ctrl+c\nReadClipboard as c\nFill notes ${c}\n\
                 Expect notes text copied\nExpectClipboard copied\nExpectClipboard other";
    desk(steps).play().exits(1).says("to be \"other\", but it is \"copied\"");
    desk("ReadClipboard as c").play().exits(1).says("holds no text");
}

#[test]
fn a_table_gives_a_test_for_each_row() {
    let suite = Suite::empty();
    suite
        .write("t.scr", "Table t.csv\nLaunch xcalc\nInputString ${work}=\nExpect LCD text ${is}\n");
    suite.write("t.csv", "\u{feff}case;work;is\r\n\"a sum\";1+2;3\r\nwrong;2*2;5\r\n;;\r\n");
    suite.xqa(&["-r"]).exits(1).says("t@wrong").says("it is \"4\"");
    assert!(suite.path("t@a%20sum.vis").exists());
    suite.xqa(&["t@a%20sum"]).exits(0);
}

#[test]
fn numbers_in_a_file_may_differ_by_the_tolerance() {
    let suite = Suite::with_script(
        "Set number_tolerance 1e-4\nFixture out\nLaunch xcalc\nCompareFile out\n",
    );
    suite.write("out", "x 1.00000 -250\n").record();
    suite.write("out", "x 1.00009 -250.01\n").xqa(&[]).exits(0);
    suite.write("out", "x 1.0002 -250\n").xqa(&[]).exits(1).says("+x 1.0002");
}
