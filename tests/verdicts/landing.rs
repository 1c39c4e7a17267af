use crate::{Cases, TOOLKITS, after, launch};

const CHOICES: [&str; 2] = ["Select fruit \"pear\"", "Select volume 7"];

#[test]
fn a_modal_window_takes_the_input() {
    let mut cases = Cases::new();
    for toolkit in TOOLKITS {
        let menu = (!toolkit.starts_with("gtk")).then_some("Menu \"File\" \"Open\"");
        for step in ["Click \"Other\"", CHOICES[0]].into_iter().chain(menu) {
            cases.fails(after(toolkit, "modal", step), "uestion … takes the input");
        }
        cases.passes(after(toolkit, "modal", "Hover \"Other\"\nClickMB Btn1"));
    }
    cases.check(&["-c"]);
}

#[test]
fn what_lies_over_a_widget_takes_its_input() {
    let mut cases = Cases::new();
    for toolkit in &TOOLKITS[1..] {
        cases.fails(after(toolkit, "inner", "Click \"Other\""), "Cover");
    }
    for toolkit in ["motif", "tk"] {
        cases.fails(after(toolkit, "busy-window", "Click \"Other\""), "takes the input");
    }
    cases.check(&["-c"]);
}

#[test]
fn a_grab_takes_the_input() {
    let mut cases = Cases::new();
    let foreign = after("bare", "grabs", "");
    cases
        .fails(after("motif", "grabs", "Click \"Other\""), "grab")
        .fails(after("motif", "freezes-pointer", "Click \"Other\""), "grab")
        .fails(foreign + &launch("motif", "none") + "Click \"Other\"", "grab");
    cases.check(&["-c"]);
}

#[test]
fn a_choice_that_changes_nothing_fails() {
    let mut cases = Cases::new();
    for toolkit in TOOLKITS {
        for step in CHOICES {
            cases.fails(launch(toolkit, "deaf") + step, "");
        }
        cases.passes(launch(toolkit, "none") + &CHOICES.join("\n") + "\nClick \"Other\"");
    }
    cases.check(&["-c"]);
}

#[test]
fn a_picture_that_lacks_a_part_of_its_widget_is_not_recorded() {
    let mut cases = Cases::new();
    for toolkit in ["motif", "gtk3", "qt6", "tk"] {
        let script = |more: &str| format!("Set wm none\n{}{more}", launch(toolkit, "none"));
        let covered = "Launch xlogo -geometry 20x20+5+5\nCompareVisual window:\"Fickle\"";
        cases
            .fails(script(covered), "hidden … xlogo")
            .passes(script(&format!("{covered} shown")))
            .fails(script("Set screen 64x64\nCompareVisual window:"), "the screen's edge");
    }
    cases.fails(launch("motif", "none") + "Mask window:\nCompareVisual \"Go\"", "mask");
    cases.check(&["-r"]);
}
