use crate::{classic_suite, set_flags};

#[test]
fn a_classic_script_plays_by_the_rules_of_qats() {
    let script = "/* A comment\n   of two lines. */
LocatePointer button
ClickMB Btn1
ClickMB Btn1
Wait 1
ClickMB Btn1 2
LocatePointer hidden
LocatePointer button RListItem
LocatePointer field
ClickMB Btn1
InputString \"Hi, x-y!\\n\"
LocatePointer scale RScaleSlider
DragSliderValue Right Max
DragSliderValue Right Min
DragXYRelative Left 900
CompareVisual Shell1
System echo between
Continue
LocatePointer button Left
DragSliderValue Up 1
WindowDeiconify Shell1
Exit
LocatePointer nowhere";
    let suite = classic_suite("", script);
    suite.write("panels.dat", "/*\n * Licence\n */\n#) Press the button.\nC)\nE)\n");
    let expected = "first instruction: #) Press the button.
panel 1
click 1, slow
click 1, slow
click 1, quick
click 2, quick
     SCRWARNING** : Can't move over object! Will ignore xisMovePointerTo()
     SCRWARNING** : Requested object does not exist - xisMovePointerTo ()
     SCRWARNING** : InputString: Key , is not supported
     SCRWARNING** : InputString: Key - is not supported
text Hi xy!
scale 100
scale 100
     AUTOWARNING** : Location of Destination Object is not in hierarchy
between
panel 2
     SCRWARNING** : AutoDragSliderValue: command must be used on a ScrollBar or Scale Widget
     SCRWARNING** : WindowDeiconify : Command failure
Exiting Test...Please Standby...
";
    assert_eq!(suite.record(), expected);
    suite.xqa(&["-T"]).exits(0);
}

#[test]
fn off_runs_out_of_directions_as_it_did() {
    let away = "LocatePointer button\nLocatePointer button Off\n";
    let output =
        classic_suite("", &format!("WindowMove Shell1 100 100\n{}Exit", away.repeat(5))).record();
    assert_eq!(output.matches("will assume direction Move Right").count(), 1, "{output}");
}

#[test]
fn only_the_command_continues_and_nothing_stops_it() {
    let stray = "LocatePointer InstructionBox ROkButton\nClickMB Btn1\nSystem echo still\n";
    let suite = classic_suite("", &format!("{stray}Continue\nExit"));
    let output = suite.record();
    assert!(
        output.starts_with("panel 1\nstill\n") && output.contains("panel 2\nExiting"),
        "{output}"
    );
    suite.script("Continue\nExit");
    set_flags(&suite, "-u modal");
    assert_eq!(suite.record(), "panel 1\npanel 2\nExiting Test...Please Standby...\n");
}

#[test]
fn the_main_loop_plays_one_more_stretch_and_returns() {
    let script = "Continue\nLocatePointer button\nClickMB Btn1\nContinue\nLocatePointer nowhere";
    let output = classic_suite("-u loop", script).record();
    assert!(output.contains("click 1") && output.ends_with("the loop has returned\n"), "{output}");
}

#[test]
fn what_qats_let_pass_is_a_failure() {
    let suite = classic_suite("-u crash", "Continue\nExit");
    suite
        .xqa(&["-r"])
        .exits(1)
        .says("ended before the script's `Exit`")
        .says("segmentation violation");
    assert!(!suite.own("prt").exists());
    set_flags(&suite, "-I Steps.Dat");
    suite.write("Steps.dat", "#) First.\nC)\n#) Find the\nbutton.\nE)");
    suite.script("Continue\nLocatePointer buton\nExit");
    suite
        .play()
        .exits(1)
        .says("did you mean `button`?")
        .says("Panel 2 says:")
        .says("1) Find the button.");
}

#[test]
fn exec_takes_an_entry_from_the_command_line() {
    let suite = classic_suite("", "");
    suite.write("panels.scr", "CompareVisual button\nExit");
    suite.xqa(&["exec", "panels", "-r", "-T"]).exits(0);
    assert!(
        std::fs::read_to_string(suite.path("panels.prt")).unwrap().contains("TRACE:(2) Exit\n")
    );
    suite.xqa(&["exec", "panels", "-u", "red"]).exits(1);
}
