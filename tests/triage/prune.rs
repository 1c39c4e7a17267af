//! `xqa prune`

use crate::stage::{Stage, assert_has};

fn stage_with(scripts: &[&str], baselines: &[&str]) -> Stage {
    let stage = Stage::new();
    scripts.iter().for_each(|name| stage.write(&format!("{name}.scr"), "Launch xcalc\n"));
    for name in baselines {
        ["vis", "prt"].iter().for_each(|kind| stage.write(&format!("{name}.{kind}"), ""));
    }
    stage
}

/// The `.vis` files that a command removes.
fn removed(stage: &Stage, folder: &str, arguments: &[&str]) -> Vec<String> {
    let before = stage.files("");
    crate::stage::expect(stage.command(arguments).current_dir(stage.path(folder)), 0);
    let gone = before.into_keys().filter(|name| !stage.path(name).exists());
    gone.filter_map(|name| Some(name.strip_suffix(".vis")?.into())).collect()
}

#[test]
fn it_lists_and_then_removes_only_this_suites_unused_files() {
    let baselines = ["a", "old", "sub/b", "sub/old", "bsd/a", "bsd/old", "lent"]
        .map(|it| format!("visuals/{it}"));
    let stage =
        stage_with(&["a", "sub/b", "inner/lent"], &baselines.each_ref().map(String::as_str));
    stage.write("inner/xqa.toml", "visuals = \"../visuals\"\n");
    stage.write("visuals/README", "");
    assert_has(
        &stage.xqa(&["prune"], 0),
        "visuals/old.prt\nvisuals/old.vis\nvisuals/sub/old.prt\n",
    );
    assert_eq!(stage.files("visuals").len(), 15);
    assert_eq!(removed(&stage, "sub", &["prune", "--remove"]), ["visuals/old", "visuals/sub/old"]);
    assert_eq!(
        removed(&stage, "", &["prune", "--remove", "--set", "platform=bsd"]),
        ["visuals/bsd/old"]
    );
    assert_eq!(stage.files("visuals").len(), 9);
}

#[test]
fn a_folder_that_may_be_anothers_needs_a_claim() {
    let stage = stage_with(&["one/a"], &["shared/a", "shared/b", "one/left/over"]);
    stage.write("one/xqa.toml", "visuals = \"../shared\"\n");
    assert!(removed(&stage, "one", &["prune", "--remove"]).is_empty());
    assert_eq!(
        removed(&stage, "one", &["prune", "--remove", "--claim", "../shared"]),
        ["shared/b"]
    );
}

#[test]
fn beside_the_scripts_it_spares_fixtures_and_other_platforms() {
    let stage = stage_with(&["a"], &["a", "old", "sample", "bsd/old", "own", "sun/own"]);
    stage.write("xqa.toml", "");
    stage.write("b.scr", "Launch xcalc\nFixture sample.vis\n");
    stage.write("own.scr", "Launch xcalc\nSet platform sun\n");
    stage.write("bracket.prt", "a model of a part");
    assert_eq!(removed(&stage, "", &["prune", "--remove"]), ["old"]);
    assert!(stage.path("bracket.prt").exists());
}

#[test]
fn it_refuses_while_any_script_has_an_error() {
    let stage = stage_with(&["a"], &["visuals/a", "visuals/old"]);
    stage.write("far/broken.scr", "Launch xcalc\nClik ok\n");
    assert_has(&stage.xqa(&["prune", "--remove"], 2), "broken.scr");
    assert_eq!(stage.files("visuals").len(), 4);
}

#[test]
fn a_platform_with_the_name_of_a_folder_keeps_its_baselines() {
    let theirs = ["rhel9/a", "rhel9/gone", "rhel9/sub/b", "rhel9/sub/gone"];
    for own_file in ["rhel9/Dockerfile", "rhel9/c.scr", "rhel9/sub/c.scr"] {
        let baselines = theirs.map(|it| format!("visuals/{it}"));
        let stage = stage_with(&["a", "sub/b"], &baselines.each_ref().map(String::as_str));
        stage.write(own_file, "Launch xcalc\n");
        stage.write("visuals/old.vis", "");
        assert_eq!(removed(&stage, "", &["prune", "--remove"]), ["visuals/old"], "{own_file}");
        assert_has(&stage.xqa(&["prune"], 0), "(see --claim): visuals/rhel9");
    }
    let beside = stage_with(&["a", "rhel9/c"], &["rhel9/a", "rhel9/c"]);
    beside.write("xqa.toml", "");
    assert!(removed(&beside, "", &["prune", "--remove"]).is_empty());
}

#[test]
fn a_folder_with_the_name_of_the_platform_keeps_its_baselines() {
    let stage = stage_with(&["rhel9/c"], &["visuals/rhel9/c", "visuals/rhel9/rhel9/old"]);
    let gone = removed(&stage, "", &["prune", "--remove", "--set", "platform=rhel9"]);
    assert_eq!(gone, ["visuals/rhel9/rhel9/old"]);
}

#[test]
fn another_platform_may_have_other_rows_of_a_matrix() {
    let stage = stage_with(&["bsd/c"], &["visuals/m@A=9", "visuals/bsd/m@A=9"]);
    stage.write("m.pict", "A: 1, 2\n");
    stage.write("m.scr", "Matrix m.pict /o:1\nLaunch xcalc\n");
    assert_eq!(removed(&stage, "", &["prune", "--remove"]), ["visuals/m@A=9"]);
}
