use crate::*;
use xqa::model::quote;

/// Types each text over the one before. A key that is left down would spoil the next.
fn typing(texts: &[&str]) -> String {
    let step = |text: &&str| {
        let text = quote(text);
        format!("Key End\nKey shift+Home\nInputString {text}\nExpect name text {text}\n")
    };
    texts.iter().map(step).collect()
}

#[test]
fn any_text_arrives_exactly() {
    let ascii: String = (' '..='~').collect();
    // More than the 248 keycodes that X has.
    let han: String = ('一'..).take(260).collect();
    for toolkit in [Gtk3, Qt6, Tk] {
        toolkit.play(&typing(&[&ascii, "ÀÉÎÕÜ Çß", "Съешь ещё", &han])).exits(0);
    }
    for toolkit in [Gtk4, Qt5] {
        toolkit.play(&typing(&[&ascii, "ÀÉÎÕÜ Съешь 漢字"])).exits(0);
    }
}

#[test]
fn layouts_groups_and_locks_do_not_change_the_text() {
    let steps = typing(&["zy@€{[]}\\|~^`´ äÖ êÈñ 0.5", "az qw"]);
    for (toolkit, layout) in [(Gtk3, "de"), (Qt5, "fr"), (Tk, "de"), (Gtk4, "fr")] {
        toolkit
            .play(&format!("Set keyboard {layout}\n{steps}Key Caps_Lock Num_Lock\n{steps}"))
            .exits(0);
    }
    for toolkit in [Gtk3, Qt6] {
        toolkit.play(&format!("Set keyboard us,ru\n{}", typing(&["Mir, Мир. ok"]))).exits(0);
    }
}

#[test]
fn a_slow_key_handler_sees_one_press() {
    for toolkit in [Gtk3, Qt5, Motif] {
        toolkit.prints("Key F5", &["computed"]);
    }
}

#[test]
fn typing_first_into_a_slow_starter_loses_nothing() {
    for (toolkit, manager) in
        [(Gtk3, "mwm"), (Gtk4, "none"), (Qt6, "none"), (Tk, "mwm"), (Tk, "none")]
    {
        let suite = toolkit
            .suite(&format!("Set wm {manager}\nInputString \"first\"\nExpect name text \"first\""));
        let script = std::fs::read_to_string(suite.own("scr")).unwrap();
        suite.script(&script.replace("Launch ", "Launch sh -c 'sleep 4; exec \"$0\" \"$@\"' "));
        suite.play().exits(0);
    }
}

#[test]
fn text_arrives_while_the_second_group_is_active() {
    // The state of xev's click shows that the group was still active afterwards.
    let steps = format!(
        "Set keyboard us,ru\nKey ISO_Next_Group\n{}Launch xev -event button\nClick \"Event Tester\"",
        typing(&["Mir, Мир. ok? \"№;\" ü"])
    );
    for toolkit in [Gtk3, Qt6, Tk] {
        assert!(output_of(&toolkit.suite(&steps)).contains("state 0x2000,"));
    }
}

#[test]
fn characters_beyond_16_bits_are_read_back() {
    for toolkit in [Tk, Gtk3, Qt6] {
        toolkit.play(&typing(&["a😀𠀀z"])).exits(0);
    }
}
