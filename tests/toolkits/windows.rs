use crate::*;

#[test]
fn a_form_partly_off_the_screen_gives_the_part_that_shows() {
    for toolkit in [Gtk3, Qt6, Tk, Motif] {
        let suite = toolkit.suite(
            "WindowMove window: 1180 874\nCompareVisual window: shown\nMenu \"File\" \"Open\"",
        );
        assert_eq!(suite.record(), "picked Open\n");
        // Less mwm's frame.
        let (width, height) = suite.pictures()[0].size();
        assert!((90..100).contains(&width) && (120..150).contains(&height), "{width}x{height}");
    }
}

#[test]
fn a_toolkits_windows_may_come_and_go_during_a_lookup() {
    let start = pixels::patch("800x800", "50x50+0+0 blue flicker");
    let steps =
        "Set clock real\nWaitFor patch\nRepeat 100\nExpect patch.corner background red\nEnd";
    Suite::with_script(&(start + steps)).play().exits(0);
}

#[test]
fn two_copies_without_a_process_id_on_their_windows_are_told_apart() {
    let steps = "Run sh -c '! xprop -name Form | grep _NET_WM_PID'\nLaunch again\n\
                 Click app:[1].name\nInputString \"one\"\nClick app:[2].name\nInputString \"two\"\n\
                 Expect app:[1].name text \"one\"\nExpect app:[2].name text \"two\"";
    [Motif, Tk].iter().for_each(|toolkit| toolkit.prints(steps, &[]));
}
