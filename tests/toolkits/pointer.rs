use crate::*;

#[test]
fn a_double_click_is_one_and_two_clicks_are_none() {
    for toolkit in [Gtk3, Gtk4, Qt5, Tk] {
        // The second `Hover` and each click go to where the pointer already is.
        toolkit.prints(
            "Hover \"Pad\"\nHover \"Pad\"\nClick \"Pad\"\nClick \"Pad\"\nDoubleClick \"Pad\"",
            &["single", "single", "single", "double"],
        );
    }
}

#[test]
fn selected_text_is_dragged_to_another_widget() {
    // Shift makes it a move. To GTK and Qt, Shift at the press would mean a longer selection.
    let by_hand = "Hover notes at 25 12\nPressMB Btn1\nPressKey Shift_L\nHover name\nReleaseMB Btn1\nReleaseKey Shift_L";
    for (toolkit, drag) in
        [(Motif, "Drag <Shift> notes at 25 12 to name Btn2"), (Gtk3, by_hand), (Qt6, by_hand)]
    {
        let steps = format!(
            "Click notes\nInputString \"parcel\"\nKey shift+Home\n{drag}\n\
             Expect name text \"parcel\"\nExpect notes text \"\"\nClick \"Apply\""
        );
        toolkit.prints(&steps, &["applied"]);
    }
}

#[test]
fn text_is_dragged_from_one_toolkit_to_another() {
    let qt = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/form_qt.py");
    Gtk3.play(&format!(
        "InputString \"parcel\"\nKey shift+Home\nLaunch '{qt}' 5\n\
         Drag app:[1].name at 25 12 to app:[2].notes\nExpect app:[2].notes text \"parcel\""
    ))
    .exits(0);
}

#[test]
fn a_gtk_4_window_away_from_the_corner_is_clicked_by_name() {
    Gtk4.prints(
        "WindowMove window: 400 300\nClick \"Apply\"\nMenu \"File\" \"Open\"",
        &["applied", "picked Open"],
    );
}

#[test]
fn a_scrolled_away_target_is_brought_into_view() {
    for toolkit in [Gtk3, Gtk4, Qt5, Motif] {
        toolkit.prints("Click \"far 29\"\nClick \"far 1\"", &["pressed 29", "pressed 1"]);
    }
}

#[test]
fn a_covered_target_is_raised() {
    for toolkit in [Gtk4, Qt6, Tk] {
        toolkit.prints("Launch xlogo -geometry 1200x900+0+0\nClick \"Apply\"", &["applied"]);
    }
}

#[test]
fn a_target_that_no_user_could_click_fails_and_says_why() {
    for toolkit in [Gtk4, Qt5, Tk] {
        toolkit.play("Click \"Locked\"").exits(1).says("is insensitive");
    }
    for toolkit in [Gtk3, Tk] {
        toolkit
            .play("Click \"File\"\nClick name at 20 10")
            .exits(1)
            .says("is covered by an open menu");
    }
    Qt6.play("Set screen 400x300x24\nClick \"Apply\"").exits(1).says("is out of view");
    Tk.play("Click \"Buried\"").exits(1).says("is covered by a button apply");
}

#[test]
fn the_wheel_turns_each_way() {
    let suite = Suite::with_script(
        "Launch xev -event button\nScroll \"Event Tester\" Down 2\nScroll \"Event Tester\" Up\n\
         Scroll \"Event Tester\" Left\nScroll <Ctrl> \"Event Tester\" Right",
    );
    let output = output_of(&suite);
    let presses = output.split("ButtonPress").skip(1);
    let presses = presses.filter_map(|event| event.split_once("state ")?.1.split(", same").next());
    assert_eq!(
        Vec::from_iter(presses),
        ["0x0, button 5", "0x0, button 5", "0x0, button 4", "0x0, button 6", "0x4, button 7"]
    );
}

#[test]
fn the_wheel_scrolls_a_list_to_its_end_and_back() {
    let click =
        |label: &str| format!("Click fruit at 30 8\nExpect fruit value matches \"{label}\"\n");
    for toolkit in [Qt5, Tk, Motif] {
        let (end, top) = (click("fruit [67]."), click("fruit 1$"));
        toolkit.play(&format!("Scroll fruit Down 90\n{end}Scroll fruit Up 90\n{top}")).exits(0);
    }
}

#[test]
fn a_drag_by_a_distance_selects_the_text_on_its_way() {
    for toolkit in [Gtk3, Qt6, Tk, Motif] {
        let steps = "InputString \"parcel\"\nDrag name at 100 12 by -97 0\nInputString \"x\"\n";
        toolkit.play(&format!("{steps}Expect name text \"x\"")).exits(0);
    }
}
