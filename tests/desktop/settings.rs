//! Settings that name something which the machine may lack.

use crate::support::Suite;

#[test]
fn an_unknown_layout_is_named() {
    for layouts in ["ger", "us,zz", "de(nosuch)"] {
        let suite = Suite::with_script(&format!("Set keyboard {layouts}\nLaunch true"));
        suite.play().exits(2).says(&format!("XKB has no layout `{layouts}`"));
    }
    let five = Suite::with_script("Set keyboard us,ru,de,fr,es\nLaunch true");
    five.play().exits(2).says("up to 4 layouts");
    Suite::with_script("Set keyboard de(nodeadkeys),ru,gr,jp\nLaunch true").play().exits(0);
}

#[test]
fn an_unknown_locale_is_named_and_a_suite_may_bring_its_own() {
    let script = "Set locale xx_XX.UTF-8\nLaunch locale charmap\n";
    let suite = Suite::with_script(script);
    suite.play().exits(2).says("no locale `xx_XX.UTF-8`");
    let own = "Env LOCPATH .\nSetup cp -r /usr/lib/locale/C.utf8 xx_XX.UTF-8";
    assert_eq!(suite.script(&format!("{script}{own}")).record(), "UTF-8\n");
}

#[test]
fn a_missing_home_or_fixture_is_named() {
    let suite = Suite::with_script("Set home nosuch\nLaunch true");
    suite.play().exits(2).says("`home`: there is no folder nosuch");
    suite.script("Fixture nosuch\nLaunch true");
    suite.play().exits(2).says("cannot copy nosuch: No such file");
}
