use crate::support::Suite;

fn message(options: &str) -> String {
    format!("Launch xmessage -print {options} Ready\nCompareVisual window:\nClick okay\nExpectExit")
}

#[test]
fn a_changed_label_colour_or_line_fails_and_is_named() {
    let suite = Suite::with_script(&message(""));
    assert_eq!(suite.record(), "okay\n");
    let stored = || ["vis", "prt"].map(|ending| std::fs::read(suite.own(ending)).unwrap());
    let before = stored();
    suite.xqa(&[]).exits(0);
    suite.script(&message("-xrm '*okay.label: okey'")).xqa(&["-b"]).exits(1).says("\"okey\"");
    suite
        .script(&message("-xrm '*okay.background: red'"))
        .xqa(&[])
        .exits(1)
        .says("okay")
        .says("colour");
    suite.xqa(&["-c"]).exits(0);
    suite.script(&(message("") + "\nRun echo extra")).xqa(&[]).exits(1).says("+extra");
    suite.xqa(&["-c"]).exits(1);
    assert!(stored() == before);
    suite.script(&message("")).record();
    assert!(stored() == before);
}

#[test]
fn a_missing_or_damaged_baseline_fails_with_its_remedy() {
    let suite = Suite::with_script(&message(""));
    suite.xqa(&[]).exits(1).says(".vis is missing").says("xqa -r");
    suite.record();
    let whole = std::fs::read(suite.own("vis")).unwrap();
    std::fs::write(suite.own("vis"), &whole[..whole.len() / 2]).unwrap();
    suite.xqa(&[]).exits(1).says(".vis cannot be read");
    std::fs::write(suite.own("vis"), whole).unwrap();
    std::fs::remove_file(suite.own("prt")).unwrap();
    suite.xqa(&[]).exits(1).says(".prt is missing");
}

#[test]
fn nothing_unstable_is_recorded() {
    let noise = "$(od -An -N8 -tx8 /dev/urandom)";
    let suite = Suite::with_script(&format!(
        "Set seed real\nLaunch sh -c 'xmessage {noise}'\nCompareScreen"
    ));
    suite.xqa(&["-r"]).exits(1);
    suite.script(&format!("Set seed real\nLaunch sh -c 'echo id {noise}'")).xqa(&["-r"]).exits(1);
    assert!(!suite.own("vis").exists() && !suite.own("prt").exists());
    suite.xqa(&["-r", "--set", "volatile=id .*"]).exits(0);
}

#[test]
fn output_keeps_its_order_and_loses_its_process_ids() {
    let suite = Suite::with_script(
        "Launch sh -c 'echo a $$; echo b >&2; echo c >/dev/stderr; printf \"\\351\\n\"'",
    );
    let output = suite.record();
    assert_eq!(
        output.lines().map(|line| line.chars().next().unwrap()).collect::<String>(),
        "abc\u{fffd}"
    );
    suite.xqa(&["-r", "--repeat", "3"]).exits(0);
    suite.xqa(&[]).exits(0);
}

#[test]
fn platforms_have_their_own_baselines() {
    let suite =
        Suite::with_script("Launch xlogo\nRun sh -c 'xdpyinfo | grep dimensions'\nCompareScreen");
    let run = |mode: &str, platform: &str, screen: &str| {
        suite.xqa(&[
            mode,
            "--set",
            &format!("platform={platform}"),
            "--set",
            &format!("screen={screen}"),
        ])
    };
    let platforms = [("small", "320x240"), ("large", "640x480")];
    for mode in ["-r", "-b"] {
        platforms.iter().for_each(|(platform, screen)| _ = run(mode, platform, screen).exits(0));
    }
    assert!(
        suite.path(&format!("small/{}.vis", suite.name)).exists() && !suite.own("vis").exists()
    );
    suite.xqa(&[]).exits(1).says(".vis is missing");
    run("-b", "small", "640x480").exits(1).says("the size was 320x240 and is now 640x480");
    suite.xqa(&["accept", "--set", "platform=small"]).exits(0);
    run("-b", "small", "640x480").exits(0);
    run("-b", "large", "640x480").exits(0);
    run("-b", "large", "320x240").exits(1);
}
