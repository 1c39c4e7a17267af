use crate::shell;
use crate::support::Suite;

const DEJAVU: &str = "/usr/share/fonts/truetype/dejavu";
/// It has a rule by which it takes over `monospace` on the machine itself.
const NEWCOMER: &str = "/usr/share/fonts/truetype/noto/NotoSansMono-Regular.ttf";

#[test]
fn an_installed_font_is_given_only_to_those_who_name_it() {
    assert!(std::path::Path::new(NEWCOMER).exists(), "install fonts-noto-mono");
    let names = "for name in monospace Courier Sans Helvetica serif Unknown 'Noto Sans Mono'\n\
                 do fc-match -f '%{family[0]},' \"$name\"; done";
    let fixed =
        "DejaVu Sans Mono,DejaVu Sans Mono,DejaVu Sans,DejaVu Sans,DejaVu Serif,DejaVu Sans";
    assert_eq!(shell("", names).record(), format!("{fixed},Noto Sans Mono,"));
    let only = format!("Set fonts {DEJAVU}");
    assert_eq!(shell(&only, names).record(), format!("{fixed},DejaVu Sans,"));
    shell("Set fonts nowhere", names).play().exits(2).says("`fonts`: there is no folder");
}

#[test]
fn a_program_that_changes_its_font_or_its_theme_fails() {
    let script = |font: &str, theme: &str| {
        format!(
            "Env GTK_THEME {theme}\nLaunch xterm -fa {font} -e sh\nLaunch l3afpad\nCompareScreen"
        )
    };
    let suite = Suite::with_script(&script("monospace", "Adwaita"));
    suite.record();
    suite.script(&script("'Noto Sans Mono'", "Adwaita")).xqa(&[]).exits(1).says("pixels differ");
    suite.script(&script("monospace", "Adwaita:dark")).xqa(&[]).exits(1).says("pixels differ");
}

#[test]
fn qts_theme_modules_are_found_only_by_a_test_that_names_one() {
    let lines = "ls /usr/lib/*/qt5/plugins/platformthemes/*.so";
    shell("", lines).play().exits(1);
    shell("Env QT_QPA_PLATFORMTHEME gtk3", lines).play().exits(0);
}
