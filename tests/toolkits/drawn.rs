//! `words:` and `picture:`.

use crate::support::Suite;
use crate::*;

fn canvas(steps: &str) -> Suite {
    Suite::with_script(&format!("Launch '{PROGRAMS}/form_crowd.tcl'\n{steps}"))
}

#[test]
fn words_are_found_however_a_toolkit_draws_them() {
    let steps =
        "Expect button:\"Apply\" words \"Apply\"\nClick words:\"Apply\"\nClick words:\"Appl\"";
    for toolkit in [Gtk2, Gtk3, Gtk4, Qt5, Qt6, Tk, Motif, Swing] {
        toolkit.play(steps).exits(1).says("no showing widget matches `words:\"Appl\"`");
    }
}

#[test]
fn a_near_miss_never_matches() {
    let steps = "Click board.words:\"R12\"\nClick words:/R\\d{3}/\nClick words:\"R13\"";
    assert_eq!(output_of(&canvas(steps)), "R12\nR123\nR13\n");
    for miss in ["R1", "12", "r12", "R132"] {
        canvas(&format!("Click words:\"{miss}\"")).play().exits(1).says("no showing widget");
    }
    canvas("Click tree.words:\"R12\"").play().exits(1).says("no showing widget");
    canvas("Expect board words \"R12 R12 R123\"")
        .play()
        .exits(1)
        .says("but it is \"R12\\nR13\\nR123\"");
}

#[test]
fn a_terminal_is_read_as_it_changes() {
    let script = "Launch xterm -e sh -c 'sleep 3; echo total 1.25; read x; clear; read x'\n\
                  WaitFor words:\"total 1.25\"\nExpect vt100 words matches \"^total 1\\.25$\"\n\
                  WaitGone words:\"1.2\"\nKey Return\nWaitGone words:\"total\"\nExpect words:\"total\" enabled";
    Suite::with_script(script).play().exits(1).says(":7: Expect");
}

#[test]
fn a_program_with_no_source_of_widgets_is_listed_and_driven() {
    let suite = Suite::with_script(
        "Launch fluid\nClick words:\"Edit\"\nExpect words:\"Select All\" enabled",
    );
    suite.play().exits(0);
    suite.xqa(&["tree", "--", "fluid"]).exits(0).says("words:\"Layout\"");
}

#[test]
fn words_under_another_window_are_not_there() {
    canvas("Launch xlogo -geometry 400x400+0+0\nClick words:\"R12\"")
        .play()
        .exits(1)
        .says("no showing widget");
}

#[test]
fn a_picture_is_cut_out_and_then_found_exactly() {
    let suite = canvas("");
    let script = suite.own("scr");
    let cut = ["tree", script.to_str().unwrap(), "--cut", "board.\"R13\"", "--picture", "icon.png"];
    suite.xqa(&cut).exits(0);
    let launch = std::fs::read_to_string(&script).unwrap();
    assert_eq!(output_of(suite.script(&format!("{launch}Click picture:\"icon.png\""))), "R13\n");
    let mut icon = image::open(suite.path("icon.png")).unwrap().into_rgb8();
    icon.get_pixel_mut(0, 0)[0] ^= 1;
    icon.save(suite.path("icon.png")).unwrap();
    suite.play().exits(1).says("no showing widget matches `picture:\"icon.png\"`");
    suite
        .script(&format!("{launch}Click picture:\"none.png\""))
        .play()
        .exits(2)
        .says("no file `none.png`");
}
