//! Carets and spinners.

use crate::*;

/// Pictures at six times in one second.
fn film(widget: &str) -> String {
    format!("Repeat 6\nWait 0.2\nCompareVisual {widget}\nEnd\n")
}

/// Records, which plays twice, and says whether the pictures vary.
fn moves(suite: &Suite) -> bool {
    suite.record();
    suite.pictures().windows(2).any(|pair| pair[0].pixels != pair[1].pixels)
}

const LIVELY: &str = concat!("Set home '", env!("CARGO_MANIFEST_DIR"), "/tests/toolkits/lively'\n");

#[test]
fn carets_are_steady_by_default() {
    for toolkit in [Gtk3, Gtk4, Qt5, Qt6, Tk] {
        assert!(!moves(&toolkit.suite(&film("name"))));
    }
}

#[test]
fn blinking_carets_and_spinners_repeat_exactly() {
    for (toolkit, widget) in
        [(Gtk3, "name"), (Qt5, "name"), (Tk, "name"), (Gtk4, "busy"), (Qt6, "busy")]
    {
        assert!(moves(&toolkit.suite(&format!("{LIVELY}{}", film(widget)))));
    }
}
