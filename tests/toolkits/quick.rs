//! Qt Quick.

use crate::output_of;
use crate::support::Suite;

fn form(steps: &str) -> Suite {
    let form = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/form.qml");
    Suite::with_script(&format!("Launch /usr/lib/qt6/bin/qml '{form}'\n{steps}"))
}

#[test]
fn its_menus_and_controls_are_reached() {
    let suite = form(
        "Menu \"File\" \"Recent\" \"notes\"\nSelect size \"large\"\nSelect volume 333\n\
         Expect pages value \"First\"\nSelect pages \"Second\"\nExpect tab:\"Second\" selected\n\
         Menu \"File\" \"About\"\nClick \"OK\"\nClick \"Apply\"",
    );
    assert_eq!(output_of(&suite), "qml: picked notes\nqml: applied\n");
}

#[test]
fn a_control_that_no_user_could_click_fails() {
    form("Click \"Locked\"").play().exits(1).says("is insensitive");
    form("Menu \"File\" \"About\"\nClick \"Apply\"").play().exits(1).says("is covered by");
}

#[test]
fn a_password_field_tells_only_its_length() {
    let steps = "Click secret\nInputString \"hunter2\"\nExpect secret text \"*******\"\n\
                 Key ctrl+a\nExpect secret selectedText \"\"";
    form(steps).play().exits(1).says("does not tell its `selectedText`");
}

#[test]
fn its_spinner_turns_and_repeats_exactly() {
    let suite = form("CompareVisual window:\nWait 0.2\nCompareVisual window:");
    suite.record();
    assert_ne!(suite.pictures()[0], suite.pictures()[1]);
}

#[test]
fn a_list_view_is_named_and_searched() {
    let launch = format!("Launch /usr/lib/qt6/bin/qml '{}/form_list.qml'", crate::PROGRAMS);
    let suite =
        Suite::with_script(&format!("{launch}\nClick list:lands.\"land 47\"\nClick \"land 2\""));
    assert!(crate::output_of(&suite).ends_with("qml: land 47\nqml: land 2\n"));
}
