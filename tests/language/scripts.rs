use crate::{Files, assert_holds};
use std::path::Path;
use std::time::Duration;
use xqa::base::geometry::Point;
use xqa::base::source::Source;
use xqa::model::{Chord, Modifiers, Selector};
use xqa::script::*;

fn parse(bytes: impl AsRef<[u8]>, row: &[(&str, &str)]) -> xqa::base::error::Result<Script> {
    let row = row.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Script::parse(
        &Source::new(Path::new("/suite/x.scr"), bytes.as_ref())?,
        &Variables { row, negative: None, port: 7 },
    )
}

fn commands(bytes: impl AsRef<[u8]>) -> Vec<Command> {
    parse(bytes, &[]).unwrap().steps().map(|step| step.command).collect()
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    parse(bytes, &[]).unwrap_err().to_string()
}

fn words(list: &[&str]) -> Vec<String> {
    list.iter().map(|&word| word.into()).collect()
}

#[test]
fn an_error_shows_its_line_and_the_nearest_word() {
    let expected = "unknown command `Clik`; did you mean `Click`?\n --> /suite/x.scr:2:1\n  |\n\
                    2 | Clik ok\n  | ^^^^";
    assert_eq!(error("Launch xcalc\nClik ok\n"), expected);
    for (line, hint) in [
        ("Key ctrl+Retrun", "`Return`"),
        ("Key crtl+s", "`Ctrl`"),
        ("LocatePointer box ROkButon", "`ROkButton`"),
        ("CompareVisual box pixles 3", "`pixels`"),
        ("Set clok real", "`clock`"),
        ("Set clock rael", "`real`"),
        ("Run ${prot}", "`port`"),
        ("Exit", "`ExpectExit`"),
        ("Click \"OK", "closing \""),
        ("Click Find...", "expected a name"),
        ("Wait -1", "from 0"),
        ("Wait soon", "`soon`"),
        ("Expect box checked maybe", "true, false"),
        ("Expect box text matches \"(\"", "bad pattern"),
        ("Repeat 2", "no `End`"),
        ("End", "no `Repeat`"),
    ] {
        assert_holds(&error(format!("Launch xcalc\n{line}")), hint);
    }
}

#[test]
fn a_word_is_a_keyword_only_where_one_is_expected() {
    let target = |name| Target::from(Selector::named(name));
    let (modifiers, to) = (Modifiers::CTRL | Modifiers::SHIFT, DragEnd::Target(target("at")));
    assert_eq!(
        commands("Hover Exit # why\nDrag <Ctrl><Shift>to to at\nRun a#b /* 'c d'"),
        [
            Command::Hover(target("Exit")),
            Command::Drag { from: Some(target("to")), to, modifiers, button: 1 },
            Command::Run(words(&["a#b", "/*", "c d"])),
        ]
    );
}

#[test]
fn a_variable_is_one_word_whatever_it_holds() {
    let value = "a \"b\".c #${d}";
    let text = "Run ${v} ${port} ${dir}/f '${v}' \\${v}\nDump ${v}\nDump \"${v}\"";
    let found: Vec<_> =
        parse(text, &[("v", value)]).unwrap().steps().map(|it| it.command).collect();
    assert_eq!(
        found,
        [
            Command::Run(words(&[value, "7", "/suite/f", "${v}", "${v}"])),
            Command::Dump(Selector::named(value)),
            Command::Dump(Selector::labelled(None, value)),
        ]
    );
}

#[test]
fn a_matrix_script_is_read_before_its_rows_are_known() {
    let text = "Launch ${app}\nSet screen ${size}\nTags slow\nMatrix m.pict";
    let script = parse(text, &[]).unwrap();
    assert!(script.launches && script.header.settings.is_empty() && script.header.tags == ["slow"]);
    assert_holds(&parse(text, &[("app", "x")]).unwrap_err().to_string(), "unknown variable `size`");
}

#[test]
fn keys_become_keysyms_and_modifiers() {
    for (word, keysym, modifiers) in [
        ("ctrl+s", 0x73, 4),
        ("Ctrl+S", 0x73, 4),
        ("S", 0x53, 0),
        ("ctrl++", 0x2b, 4),
        ("alt+shift+f4", 0xffc1, 9),
        ("Page_Down", 0xff56, 0),
        ("Adiaeresis", 0xc4, 0),
        ("Cyrillic_zhe", 0x6d6, 0),
        ("ж", 0x6d6, 0),
        ("U+4E2D", 0x100_4e2d, 0),
        ("XF86AudioPlay", 0x1008_ff14, 0),
        ("osfHelp", 0x1004_ff6a, 0),
        ("KSelectAll", 0x2f, 4),
    ] {
        assert_eq!(word.parse(), Ok(Chord { keysym, modifiers: Modifiers(modifiers) }), "{word}");
    }
}

#[test]
fn every_picture_has_a_name_of_its_own() {
    let text = "CompareVisual ok\nCompareScreen as ok\nRepeat 2\nRepeat 2\nCompareScreen as é\nEnd\n\
                CompareVisual ok\nEnd\nCompareScreen as \"a b\"\nCompareVisual \"../x\"";
    let name = |command| match command {
        Command::Compare { name, .. } => name,
        other => panic!("{other:?}"),
    };
    let names: Vec<_> = commands(text).into_iter().map(name).collect();
    assert_eq!(names, ["ok~1", "ok", "é~1", "é~2", "ok~2", "é~3", "é~4", "ok~3", "a b", "x~1"]);
    assert_holds(
        &error("CompareScreen as a\nCompareScreen as a"),
        "already named `a`, at /suite/x.scr:1",
    );
    for name in ["x/open", "../x", "ok~1", "\"\""] {
        assert_holds(&error(format!("CompareScreen as {name}")), "a picture's name");
    }
}

#[test]
fn repeat_and_include_have_limits() {
    assert_eq!(commands("Repeat 0\nUnmask\nEnd\nRepeat 9999999\nEnd"), []);
    assert_holds(&error("Repeat 9999\nRepeat 9999\nUnmask\nEnd\nEnd"), "is limited");
    assert_holds(&error("Repeat 1\n".repeat(17)), "is limited");
    let files = Files::new(&[("a.scr", "Launch x\nInclude b.scr"), ("b.scr", "Include a.scr")]);
    assert_holds(&files.refusal(), "includes itself");
    let files = Files::new(&[("a.scr", "Launch x\nInclude 0.inc"), ("15.inc", "Unmask")]);
    for level in 0..15 {
        files.write(&format!("{level}.inc"), format!("Include {}.inc\n", level + 1).repeat(9));
    }
    assert_holds(&files.refusal(), "`Include` is limited");
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let clean = commands("Launch xcalc\nInputString \"wörld\"\nWait 1.5\n");
    assert_eq!(clean[2], Command::Wait(Duration::from_millis(1500)));
    let mut saved = "\u{feff}Launch\txcalc \r\n\r\n  InputString \"wörld\"\r\nWait 1.5 # caf"
        .as_bytes()
        .to_vec();
    saved.push(0xe9);
    assert_eq!(commands(saved), clean);
    assert_holds(&error(b"InputString \"caf\xe9\""), "not UTF-8");
    assert_holds(&error(b"\xff\xfeW\0a\0"), "UTF-16");
}

#[test]
fn a_classic_script_has_the_grammar_and_the_trace_of_qats() {
    let text = "/* gone\nWait 9\n*/\nWait 8 /* gone too */\n# note\nDragSliderValue Up\n .65 \
                ClickMB<Meta><Ctrl>Btn1 2\nLocatePointer S RScaleSlider\nDragXYRelative Any 3\nExit";
    let script = parse(text, &[]).unwrap();
    let trace: Vec<_> = script.steps().zip(1..).filter_map(|(step, n)| step.trace(n)).collect();
    assert_eq!(
        trace,
        [
            "TRACE:(1) DragSliderValue Up 65 ",
            "TRACE:(2) ClickMB <Mod1> <Ctrl> Btn1 2",
            "TRACE:(3) LocatePointer S RScrollBarSlider ",
            "TRACE:(4) DragXYRelative 542 3 -1 ",
            "TRACE:(5) Exit",
        ]
    );
    assert!(matches!(
        commands(text)[3],
        Command::Drag { to: DragEnd::By(Point { x: 3, y: -1 }), .. }
    ));
    assert_holds(&error("Wait\nContinu\nExit"), "did you mean `Continue`?\n --> /suite/x.scr:2:1");
}
