//! Whatever a person can get at, a script can, whichever way the program is laid out.

use crate::support::Suite;
use crate::*;

const DIRECTIONS: [&str; 2] = ["", "rtl"];

#[track_caller]
fn prints(toolkit: Toolkit, scene: &str, steps: &str, lines: &[&str]) {
    assert_eq!(Vec::from_iter(output_of(&toolkit.crowd(scene, steps)).lines()), lines);
}

#[test]
fn tabs_tools_and_menus_are_reached_beyond_the_end_of_their_bars() {
    for (toolkit, direction) in [(Gtk3, ""), (Gtk3, "rtl"), (Gtk4, "rtl"), (Qt5, ""), (Qt6, "rtl")]
    {
        let mut steps = "Select tabs \"Sheet 13\"\nExpect label:\"page 13\" enabled\n\
                         Click tab:\"Sheet 2\"\nExpect label:\"page 2\" enabled\n"
            .to_owned();
        let more =
            [("Click button:\"Tool 13\"\n", "tool 13"), ("Menu \"Menu 12\" \"Do\"", "menu 12")];
        let more = &more[..match toolkit {
            Gtk4 => 0,
            Gtk3 => 1,
            _ => 2,
        }];
        steps.extend(more.iter().map(|it| it.0));
        prints(
            toolkit,
            &format!("bars {direction}"),
            &steps,
            &Vec::from_iter(more.iter().map(|it| it.1)),
        );
    }
}

#[test]
fn what_the_program_has_hidden_is_not_reached() {
    Qt5.crowd("bars", "Click \"Hidden\"").play().exits(1).says("is insensitive");
    Gtk3.crowd("bars", "Select tabs \"Sheet 15\"").play().exits(1).says("has no \"Sheet 15\"");
}

#[test]
fn a_long_drop_down_is_searched_to_both_ends() {
    let steps = "Select lands \"land 287\"\nExpect lands value \"land 287\"\n\
                 Select lands \"land 3\"\nExpect lands value \"land 3\"\nSelect lands \"land 301\"";
    for toolkit in [Gtk3, Gtk4, Qt6] {
        toolkit.crowd("choice", steps).play().exits(1).says("has no \"land 301\"");
    }
}

#[test]
fn a_far_cell_is_clicked_in_either_direction() {
    let steps = "Click cell:\"r250 c38\"\nClick cell:\"r2 c1\"\nClick cell:\"r3 c20\"\nClick cell:\"r3 c40\"";
    for toolkit in [Gtk3, Gtk4, Qt6] {
        for direction in DIRECTIONS {
            prints(
                toolkit,
                &format!("table {direction}"),
                steps,
                &["r250 c38", "r2 c1", "r3 c20", "r3 c40"],
            );
        }
    }
    for direction in DIRECTIONS {
        let steps = "Click button:\"r30 c8\"\nClick button:\"r2 c1\"";
        prints(Gtk4, &format!("columns {direction}"), steps, &["r30 c8", "r2 c1"]);
    }
}

const FOLDING: &str = "Expect \"fruit\" expanded false\nExpand \"fruit\"\nExpand \"fruit\"\n\
    Expand \"citrus\"\nExpect \"lime\" enabled\nExpect \"citrus\" selected false\n\
    Collapse \"fruit\"\nWaitGone \"citrus\"\nExpand \"salt\"";

#[test]
fn rows_are_expanded_and_collapsed_without_being_selected() {
    let scenes =
        [(Gtk3, "tree rtl"), (Gtk4, "tree"), (Gtk4, "list_tree"), (Qt5, "tree"), (Qt6, "tree rtl")];
    // Tk itself selects a row at a click on its expander.
    let steps = FOLDING.replace("selected false", "selected");
    let tk = Suite::with_script(&format!("Launch '{PROGRAMS}/form_crowd.tcl'\n{steps}"));
    for suite in scenes.map(|(toolkit, scene)| toolkit.crowd(scene, FOLDING)).into_iter().chain([
        tk,
        Gtk2.suite(FOLDING),
        Swing.suite(FOLDING),
    ]) {
        suite.play().exits(1).says("`\"salt\"` has nothing to expand");
    }
}

#[test]
fn a_row_that_stays_shut_fails() {
    let script = format!("Launch '{PROGRAMS}/form_crowd.tcl' stuck\nExpand \"fruit\"");
    Suite::with_script(&script).play().exits(1).says("did not expand");
}

#[test]
fn widgets_and_editors_in_qts_cells_are_named() {
    let steps = "Select grid.row:[3].level \"high\"\nDoubleClick cell:\"r2 c1\"\nExpect entry: text \"r2 c1\"";
    for toolkit in [Qt5, Qt6] {
        prints(toolkit, "table", steps, &["r2 c1"]);
    }
}

#[test]
fn a_label_matches_as_it_reads_or_by_a_pattern() {
    let steps =
        "Click \"Prix : net\"\nExpect window:/Cr.* ?\\w/.\"Prix : net\" text \"Prix : net\"\n";
    prints(Gtk3, "labels", steps, &["price"]);
    let editing = "Click field\nInputString \"abc\"\nRightClick field\nMenu \"Select All\"\n\
                   InputString \"z\"\nExpect field text \"z\"";
    prints(Qt6, "labels", &format!("{steps}{editing}"), &["price"]);
    Gtk3.crowd("labels", "Click window:/Cro/")
        .play()
        .exits(1)
        .says("no showing widget matches `window:/Cro/`");
}

#[test]
fn the_items_of_a_canvas_are_named_and_scrolled_to() {
    let steps = "Click board.\"R12\"\nClick valve";
    let suite = Suite::with_script(&format!("Launch '{PROGRAMS}/form_crowd.tcl'\n{steps}"));
    assert_eq!(output_of(&suite), "R12\nvalve\n");
}

#[test]
fn an_icon_in_a_tray_is_not_covered_by_it() {
    let suite = Suite::with_script(&format!(
        "Launch trayer --edge bottom --widthtype request\n\
         Launch '{PROGRAMS}/form_crowd_qt.py' PyQt5 tray\nClick QSystemTrayIconSys"
    ));
    assert!(output_of(&suite).contains("activated"));
}

#[test]
fn a_picture_follows_a_change_of_resolution() {
    let suite = Suite::with_script(
        "Launch xlogo\nRun xrandr --newmode small 0 800 0 0 0 600 0 0 0\n\
         Run xrandr --addmode screen small\nRun xrandr --output screen --mode small\nCompareScreen",
    );
    suite.record();
    assert_eq!(suite.pictures()[0].size(), (800, 600));
}
