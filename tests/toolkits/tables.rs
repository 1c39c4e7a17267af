use crate::support::Suite;
use crate::*;

#[test]
fn a_far_cell_of_ten_thousand_rows_is_read_and_clicked() {
    for toolkit in [Gtk2, Gtk3, Gtk4, Qt6, Tk, Swing] {
        toolkit
            .suite_with(
                "10000",
                "Expect parts.row:[9000].cell:[2] text \"18000\"\nClick parts.row:[9000].cell:[2]\n\
                 Expect parts value \"part 9000\"\nClick cell:\"part 77\"\nExpect parts.row:[77] selected",
            )
            .play()
            .exits(0);
    }
}

#[test]
fn only_the_rows_in_view_are_fetched_unless_more_are_needed() {
    for toolkit in [Gtk3, Qt5, Tk] {
        let suite = toolkit.suite("Dump parts");
        let script = suite.own("scr");
        let tree = suite.xqa(&["tree", script.to_str().unwrap()]).exits(0);
        tree.says("cell \"part 3\"").never_says("part 30");
        assert!(output_of(&suite).contains("cell \"part 200\""));
    }
}

#[test]
fn cells_follow_their_rows_when_qt_sorts_them() {
    for toolkit in [Qt5, Qt6] {
        let steps = "Expect parts.row:[2] label \"part 2\"\nDoubleClick header:\"Part\"\n\
                     Expect parts.row:[2] label \"part 10\"";
        toolkit.prints(steps, &[]);
    }
}

#[test]
fn the_files_in_gtks_chooser_are_rows() {
    let suite = Suite::with_script(
        "Launch l3afpad\nFixture notes.txt\nMenu \"File\" \"Open...\"\nKey alt+Home\nKey alt+Up\n\
         DoubleClick cell:\"work\"\nDoubleClick cell:\"notes.txt\"\nExpect text: text \"valves\"",
    );
    suite.write("notes.txt", "valves").play().exits(0);
}

#[test]
fn a_click_on_a_header_misses_the_field_inside_it() {
    let steps = "Key F7\nDoubleClick header:\"Part\"\nExpect parts.row:[2] label \"part 10\"";
    Qt5.prints(steps, &[]);
}
