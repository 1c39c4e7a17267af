use crate::{Files, assert_holds, xqa};
use std::path::Path;

const LIST: &str = r#"#!/bin/csh
set system = `uname`
if ($system == HP-UX) then
    set info = "/usr/local/bin/X11/xdpyinfo"
else
    set info = "/usr/bin/X11/xdpyinfo"
endif
set resolution=`$info | grep resolution | awk '{print $2}'`
if ( $MOTIF_HOME != "" ) then
setenv AUTOVPATH $MOTIF_HOME/visuals/${resolution}
else
setenv AUTOVPATH /proj/visuals
endif
setenv TOP ../..
set quoted = 'Walk -O a.prt -V a.vis -T -xrm "*label: two words" -bg #fff -rv -u -r -- -c'
set ticked = `Walk -I Other.Dat \
              -S Other.Scr -V a.vis -O b.prt`
#foreach test (Old \
foreach test ("$quoted" "$ticked" \
              #Skipped \
              Walk)
"#;

fn suite(list: &str) -> Files {
    let scripts = [("Walk.scr", "Exit"), ("Other.scr", "Exit"), ("Other.dat", "#) Look.\nE)")];
    Files::new(&[&scripts[..], &[("RUN.custom", list)]].concat())
}

#[test]
fn entries_are_read_without_csh() {
    let files = suite(LIST);
    let [quoted, ticked, bare] = &files.tests(&[])[..] else { panic!("not three tests") };
    assert_eq!([&quoted.name, &ticked.name, &bare.name], ["a", "b", "Walk"]);
    let words = ["Walk", "-xrm", "*label: two words", "-bg", "#fff", "-rv", "-u", "-r", "-c"];
    assert_eq!(quoted.program, words);
    assert!(quoted.flags.trace && quoted.classic);
    assert_eq!(quoted.env, [("TOP".into(), "../..".into())]);
    assert_eq!(ticked.program, ["Walk", "-I", "Other.Dat"]);
    assert_eq!(ticked.script, files.root.join("Other.scr"));
    assert_eq!(ticked.instructions.as_ref().unwrap().panels().unwrap(), ["1) Look."]);
    assert_eq!(bare.vis, Path::new("/proj/visuals/Walk.vis"));
    let shared = [quoted, ticked, bare].map(|test| test.shares_baseline_with.as_deref());
    assert_eq!(shared, [Some("b"), Some("a"), None]);
    let at_home = files.tests_in("", &["Walk"], &[("MOTIF_HOME", "/m")]);
    assert_eq!(at_home.last().unwrap().prt, Path::new("/m/visuals/96x96/Walk.prt"));
}

#[test]
fn a_list_saved_on_windows_reads_the_same() {
    let files = suite(LIST);
    let clean = files.tests(&[]);
    let saved = format!("\u{feff}{}", LIST.trim_end().replace('\n', " \r\n"));
    files.write("RUN.custom", [saved.as_bytes(), b" # caf\xe9"].concat());
    assert_eq!(files.tests(&[]), clean);
}

#[test]
fn anything_else_is_refused_with_its_line() {
    for (line, message) in [
        ("source other", "outside the part of csh"),
        ("setenv A `date`", "does not run `date`"),
        ("foreach test ($Wlak)", "did you mean `Walk`?"),
        ("foreach test ('Walk -r')", "cannot choose the mode"),
        ("foreach test ('sh -S new.scr -c true')", "put it after `--`"),
        ("foreach test (*.scr)", "no file patterns"),
        ("foreach test ('Walk -S')", "`-S` needs a value"),
        ("set a = 'open", "closing '"),
        ("if ( a == a ) then", "no `endif`"),
    ] {
        let files = suite(&format!("set Walk = x\n{line}\n"));
        files.write("new.scr", "CompareScreen");
        let refusal = files.refusal();
        assert_holds(&refusal, message);
        assert_holds(&refusal, "RUN.custom:2");
    }
    assert_holds(
        &suite(&format!("set a = x\n{}", "set a = $a$a\n".repeat(64))).refusal(),
        "16 MiB",
    );
}

#[test]
fn run_shows_each_entry_as_a_line_and_gives_the_same_tests() {
    let files = suite(LIST);
    assert_eq!(xqa(&files.root, &["make-run"], &[]).0, 0);
    let run = std::fs::read_to_string(files.root.join("RUN")).unwrap();
    assert_holds(&run, "\n  'Walk -I Other.Dat -S Other.Scr -V a.vis -O b.prt' \\\n");
    files.write("copy", run.split("END OF TESTS").nth(1).unwrap().trim_start_matches('\''));
    let env = [("MOTIF_HOME", "/m")];
    assert_eq!(files.tests_in("", &["--run-custom", "copy"], &env), files.tests_in("", &[], &env));
}
