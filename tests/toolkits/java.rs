use crate::*;

#[test]
fn plain_awt_is_driven_by_name() {
    let steps = "Menu \"File\" \"Recent\" \"notes\"\nClick name\nInputString \"Ada\"\nExpect name text \"Ada\"\n\
                 Click \"Bold\"\nExpect \"Bold\" checked\nSelect size \"size 50\"\n\
                 Select fruit \"fruit 40\"\nExpect fruit value \"fruit 40\"\nClick \"Apply\"";
    assert_eq!(output_of(&Swing.suite_with("awt", steps)), "picked notes\napplied\n");
}

#[test]
fn swing_is_scrolled_and_keeps_its_password() {
    let steps = "Click \"far 28\"\nSelect tabs \"Sheet 13\"\nExpect \"page 13\" enabled\n\
                 Click secret\nInputString \"hunter2\"\nKey ctrl+a\nExpect secret selectedText \"hunter2\"";
    Swing.play(steps).exits(1).says("does not tell its `selectedText`");
}
