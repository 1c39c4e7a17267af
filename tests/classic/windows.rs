//! The window and icon commands, under mwm and under a window manager that follows EWMH.

use crate::parts_suite;
use crate::support::{Outcome, Suite};

/// `state` and `size` ask the X server, not xqa.
const HELPERS: &str = r#"case $1 in
state) xprop -name Parts WM_STATE | grep -q "state: $2" ;;
size) xwininfo -name Parts | grep -q -e "-geometry $2" ;;
icon) xwininfo -id "$(xprop -name Parts WM_STATE | sed -n 's/.*icon window: //p')" | grep -q -e "-geometry .*$2" ;;
esac"#;

fn play(manager: &str, steps: &str) -> (Suite, Outcome) {
    let suite = parts_suite(&format!("Set wm {manager}\nLaunch parts controls live\n{steps}"));
    suite.write("is", HELPERS).write("xqa.toml", "");
    let script = std::fs::read_to_string(suite.own("scr")).unwrap();
    suite.script(&script.replace("Is ", "Run sh ${dir}/is "));
    let outcome = suite.xqa(&["-r"]);
    (suite, outcome)
}

const COMMON: &str = "WindowResize row SouthEast 400 200
    WindowMove row 120 90
    Is size 400x200+120+90
    WindowResize row NorthWest 420 230
    Is size 420x230+100+60
    WindowResize row South 150
    WindowResize row West 300
    Is size 300x150+220+60
    WindowIconify row
    Is state Iconic
    WaitGone row
    WindowDeiconify row
    Is state Normal
    WindowMaximize row
    WindowMaximize row
    Is size 12
    WindowNormalize row
    Is size 300x150+220+60
    Launch xcalc -geometry +200+40
    WindowRaise row
    WindowClick row
    WindowFocus row
    Expect window:\"Parts\" focused
    WindowItemCheck row RWindowDecoration RMaximize
    WindowItemCheck row RWindowMenu Close
    WindowItemCheck row RWindowMenu Nothing
    WindowMenuPost row
    WindowMenuUnpost row
    WindowMenuPost row Keyboard
    WindowMenuSelect row Minimize Keyboard
    Is state Iconic
    WindowItemCheck row RIconMenu Restore
    IconMenuPost row
    IconMenuUnpost row
    IconMenuPost row
    IconMenuSelect row 1
    Is state Normal\n";

fn check_common(manager: &str, more: &str) {
    let (suite, outcome) = play(manager, &format!("{COMMON}{more}"));
    outcome.exits(0);
    let output = std::fs::read_to_string(suite.own("prt")).unwrap();
    let lines: Vec<_> = output.lines().filter(|line| line.contains(" present ")).collect();
    assert_eq!(
        lines,
        [
            "RMaximize IS present as part of decorations",
            "Close IS present as part of WindowSystemMenu",
            "Nothing NOT present as part of WindowSystemMenu",
            "Restore IS present as part of IconMenu",
        ]
    );
}

#[test]
fn under_mwm() {
    check_common("mwm", "WindowIconify row\nIconMove row 275 429\nIs icon +275+429");
}

#[test]
fn under_openbox() {
    check_common("openbox", "");
}

#[test]
fn a_window_in_the_wrong_state_fails_the_step() {
    play("mwm", "WindowDeiconify row").1.exits(1).says("`row`: it is not iconified");
    play("mwm", "WindowMenuPost row\nWindowMenuSelect row Restore")
        .1
        .exits(1)
        .says("is insensitive");
    play("none", "WindowMove row 5 7\nWindowIconify row").1.exits(1).says("no RMinimize");
}
