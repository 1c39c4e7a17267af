use crate::support::Suite;
use crate::*;

#[test]
fn menu_walks_bars_submenus_and_context_menus() {
    let steps = "Menu \"File\" \"Open\"\nMenu \"File\" \"Recent\" \"notes\"\n";
    for toolkit in [Motif, Gtk2] {
        toolkit.prints(steps, &["picked Open", "picked notes"]);
    }
    for toolkit in [Gtk3, Gtk4, Qt5, Qt6, Tk, Swing] {
        toolkit.prints(
            &format!("{steps}RightClick \"Pad\"\nMenu \"Inspect\""),
            &["picked Open", "picked notes", "picked Inspect"],
        );
    }
}

#[test]
fn menu_holds_the_button_for_athena() {
    Suite::with_script(
        "Launch bitmap\nMenu \"File\" \"Resize (Ctrl-R)...\"\nWaitFor \"Cancel\"\nClick \"Cancel\"\n\
         Launch xterm\nExpect vt100 reverseVideo false\nHover vt100\nPressMB <Ctrl> Btn2\nMenu \"Enable Reverse Video\"\nExpect vt100 reverseVideo true",
    )
    .play()
    .exits(0);
}

#[test]
fn a_missing_or_insensitive_entry_is_named() {
    Qt6.play("Menu \"File\" \"Opne\"")
        .exits(1)
        .says("the menu of \"File\" has no \"Opne\"")
        .says("\"Recent\"");
    Gtk3.play("Menu \"File\" \"Print\"").exits(1).says("`\"Print\"` is insensitive");
    Tk.play("Menu \"Edit\" \"Open\"").exits(1).says("the menu bar has no \"Edit\"");
    Motif.play("Menu \"Apply\" \"Open\"").exits(1).says("\"Apply\" opened no menu");
}

#[test]
fn a_picture_holds_an_open_menu_and_leaves_it_open() {
    for toolkit in [Gtk4, Qt5, Motif] {
        let suite = toolkit.suite(
            "CompareScreen\nClick \"File\"\nCompareScreen\nCompareVisual menuitem:\"Open\"\nMenu \"Open\"",
        );
        assert!(suite.record().contains("picked Open"));
        let [entry, closed, open] = {
            let mut pictures = suite.pictures();
            pictures.sort_by_key(|picture| picture.width);
            <[_; 3]>::try_from(pictures).ok().unwrap()
        };
        let row = entry.pixels.chunks(entry.width as usize).nth(entry.height as usize / 2).unwrap();
        let has_entry = |screen: &[u32]| screen.windows(row.len()).any(|part| part == row);
        assert!(has_entry(&open.pixels) && !has_entry(&closed.pixels));
    }
}

#[test]
fn any_button_that_names_an_athena_menu_opens_it() {
    let steps = "Launch gv page.ps\nFixture page.ps\nMenu \"Portrait\" \"Landscape\"\n\
                 Expect orientationButton words \"Landscape\"";
    Suite::with_script(steps).write("page.ps", "%!PS\nshowpage\n").play().exits(0);
}
