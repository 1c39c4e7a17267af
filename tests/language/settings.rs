use crate::{Files, assert_holds};
use xqa::settings::Clock;

#[test]
fn the_command_line_beats_the_script_which_beats_the_file() {
    let file = "\u{feff}dpi = 100\r\npixels = 1\r\nretries = 1\r\nwm = 'openbox --sm-disable'\r\n\
                date = 2040-01-02 03:04:05\r\nvolatile = ['a']\r\nhome = 'home'\r\nnetwork = true";
    let script =
        "Launch x\nSet pixels 2\nSet retries 2\nSet clock real\nSet volatile b\nSet screen 8x6";
    let files = Files::new(&[("xqa.toml", file), ("sub/a.scr", script)]);
    let settings = files.tests_in("sub", &["--set", "retries=3"], &[]).remove(0).settings;
    assert_eq!((settings.dpi, settings.pixels, settings.retries), (100, 2, 3));
    assert_eq!((settings.clock, settings.network), (Clock::Real, true));
    assert_eq!(settings.wm, ["openbox", "--sm-disable"]);
    assert_eq!(settings.volatile, ["a", "b"]);
    assert_eq!(settings.date.to_string(), "2040-01-02T03:04:05");
    assert_eq!(settings.screen.to_string(), "8x6x24");
    assert_eq!(settings.home, Some(files.root.join("home")));
}

#[test]
fn a_bad_setting_is_refused_with_its_line() {
    for (line, message) in [
        ("visual = 'v'", "did you mean `visuals`?"),
        ("screen = '800x600x12'", "the depth is"),
        ("platform = '../up'", "expected a name"),
        ("timeout = -1", "expected a number"),
        ("timezone = 'Mars/Olympus'", "Mars/Olympus"),
        ("dpi = ", "dpi ="),
    ] {
        let refusal = Files::new(&[("xqa.toml", &format!("# settings\n{line}\n"))]).refusal();
        assert_holds(&refusal, message);
        assert_holds(&refusal, "xqa.toml:2");
    }
}

#[test]
fn the_manual_has_every_setting() {
    for key in xqa::settings::Settings::KEYS {
        assert_holds(include_str!("../../docs/settings.md"), &format!("`{key}`"));
    }
}
