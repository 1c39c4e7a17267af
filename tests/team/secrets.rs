//! No byte that a run writes, and no picture, holds a secret.

use crate::support::{Outcome, Suite};
use std::io::Read;

const SECRET: &str = "correct-horse-battery";
const OTHER: &str = "Tr0ub4dor and \"three\"";
const FORM: &str = r#"
option add *Font {-misc-fixed-medium-r-normal--13-*}
entry .user -width 30 -textvariable typed -foreground #ff00fe -show $env(SHOW)
label .state -text $env(STATE)
canvas .plot -width 220 -height 30
button .send -text Send -command {
    puts "sent $typed"
    .plot create text 100 15 -text $typed -fill #ff00fe
    wm title . $typed
}
pack .user .state .plot .send
"#;
const LOGIN: &str = "Env STATE=${env:STATE}\nEnv SHOW=${env:SHOW}\nEnv API_TOKEN=${env:PASSWORD}
Setup sh -c 'echo $API_TOKEN; echo $API_TOKEN >\"$XQA_OUTPUT/kept\"'
Launch wish ${dir}/form.tcl\nClick user\nInputString \"${env:PASSWORD}\"\n";

fn form(steps: &str) -> Suite {
    let suite = Suite::with_script(&format!("{LOGIN}{steps}"));
    suite.write("form.tcl", FORM);
    suite
}

fn xqa(suite: &Suite, words: &[&str], variables: &[(&str, &str)]) -> Outcome {
    let mut command = suite.command(words);
    command
        .envs([("PASSWORD", SECRET), ("STATE", "Welcome"), ("SHOW", "")])
        .envs(variables.to_vec());
    let outcome = Outcome::from(command.output().unwrap());
    outcome.never_says(&SECRET[..8]).never_says(&OTHER[..8])
}

/// Searches every file, unpacked. The form draws only the secret in its colour, as legible text.
fn assert_no_leak(suite: &Suite) -> usize {
    let (mut contents, mut pictures) = (Vec::new(), 0);
    for file in
        walkdir::WalkDir::new(suite.root()).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let bytes = std::fs::read(file.path()).unwrap();
        if let Ok(mut zip) = zip::ZipArchive::new(std::io::Cursor::new(bytes.clone())) {
            for index in 0..zip.len() {
                let mut entry = Vec::new();
                zip.by_index(index).unwrap().read_to_end(&mut entry).unwrap();
                contents.push((file.path().to_owned(), entry));
            }
        }
        contents.push((file.into_path(), bytes));
    }
    for (path, bytes) in contents {
        for part in [SECRET, OTHER].iter().flat_map(|secret| secret.as_bytes().windows(8)) {
            assert!(memchr::memmem::find(&bytes, part).is_none(), "{}", path.display());
        }
        if let Ok(picture) = xqa::visual::Picture::from_png(&bytes) {
            assert!(!picture.pixels.contains(&0xff_00fe), "{}", path.display());
            pictures += 1;
        }
    }
    pictures
}

#[test]
fn a_typed_secret_is_blanked_and_all_else_is_still_compared() {
    let suite = form("CompareVisual window: as typed\n");
    xqa(&suite, &["-r"], &[]).exits(0).never_says("mosaic");
    xqa(&suite, &[], &[("PASSWORD", OTHER)]).exits(0);
    xqa(&suite, &[], &[("SHOW", "*")]).exits(1);
    xqa(&suite, &["-a", "-T"], &[("STATE", "Denied!")])
        .exits(1)
        .says("changed text from \"Welcome\"");
    assert!(assert_no_leak(&suite) >= 3);
    suite.script(&format!("{}CompareVisual window: as typed\n", LOGIN.replace("InputString", "#")));
    xqa(&suite, &[], &[]).exits(1).says("changed text from \"${PASSWORD}\" to \"\"");
}

#[test]
fn a_secret_that_is_drawn_printed_or_expected_is_in_no_report() {
    let suite = form("Click send\nCompareScreen\n");
    xqa(&suite, &["-r"], &[]).exits(0).says("mosaic");
    assert_eq!(std::fs::read_to_string(suite.own("prt")).unwrap(), "sent ${PASSWORD}\n");
    xqa(&suite, &[], &[]).exits(0);
    xqa(&suite, &[], &[("PASSWORD", OTHER)]).exits(1).says("picture screen~1 changed");
    assert!(assert_no_leak(&suite) >= 3);
    suite.script(&format!("{LOGIN}Click send\nExpect user text \"x${{env:PASSWORD}}\"\n"));
    xqa(&suite, &[], &[("PASSWORD", OTHER)]).exits(1).says("${PASSWORD}");
    xqa(&suite, &["list", "--json"], &[]).exits(0).says("${PASSWORD}");
    xqa(&suite, &["history", "show", "4", &suite.name], &[]).exits(0);
    suite.script(LOGIN);
    xqa(&suite, &["tree", &format!("{}.scr", suite.name)], &[]).exits(0).says("${PASSWORD}");
    suite.script("Launch xlogo\nKey ${env:PASSWORD}\n");
    xqa(&suite, &[], &[]).exits(2);
    assert_no_leak(&suite);
}

#[test]
fn a_baseline_with_a_secret_in_it_still_passes_and_recording_removes_that() {
    let script = "Launch wish ${dir}/form.tcl\nEnv STATE=a\nEnv SHOW=\nClick user\n\
                  InputString ${env:PHRASE}\nMask user\nCompareVisual window:\n";
    let suite = Suite::with_script(script);
    suite.write("form.tcl", FORM);
    let phrase = [("PHRASE", SECRET)];
    xqa(&suite, &["-r"], &phrase).exits(0);
    assert!(suite.pictures()[0].pixels.contains(&0xff_00fe));
    suite.write("xqa.toml", "secrets = ['PHRASE']");
    xqa(&suite, &[], &phrase).exits(0).says("may hold a secret");
    xqa(&suite, &["-r"], &phrase).exits(0).says("): changed");
    assert_eq!(assert_no_leak(&suite), 1);
}

#[test]
fn a_secret_in_a_terminal_leaves_only_a_hash() {
    let suite = Suite::with_script(
        "Set pass_env PASSWORD\nLaunch xterm -fg '#ff00fe' -bd black -e sh -c 'echo $PASSWORD; cat'\n\
         CompareVisual window:\n",
    );
    xqa(&suite, &["-r"], &[]).exits(0).says("mosaic");
    xqa(&suite, &[], &[("PASSWORD", OTHER)]).exits(1);
    assert!(assert_no_leak(&suite) >= 3);
}
