use crate::support::{Outcome, Suite};

#[test]
fn init_makes_a_test_that_passes() {
    let suite = Suite::empty();
    suite.write("my notes.txt", "hello").write(".gitignore", "build");
    suite.xqa(&["init", "xmessage", "-file", "my notes.txt"]).exits(0).says("1 recorded");
    suite.xqa(&[]).exits(0).says("1 passed");
    assert!(suite.path("visuals/xmessage.vis").exists());
    assert_eq!(std::fs::read_to_string(suite.path(".gitignore")).unwrap(), "build\nxqa-results/\n");
    suite.write("my notes.txt", "changed").xqa(&[]).exits(1);
    suite.xqa(&["init", "xmessage"]).exits(2).says("xmessage.scr exists already");
}

#[test]
fn doctor_names_what_is_missing() {
    let suite = Suite::empty();
    suite.xqa(&["doctor"]).exits(0).says("a desktop of 1280x1024x24 starts");
    let bare = Outcome::from(suite.command(&["doctor"]).env("PATH", "/nowhere").output().unwrap());
    bare.exits(3).says("MISSING  Xvfb: install the package xvfb").says("install the package mwm");
}

#[test]
fn doctor_says_how_far_it_sees_into_a_program() {
    let suite = Suite::empty();
    suite.xqa(&["doctor", "xlogo"]).exits(0).says("widgets, through Xt");
    suite
        .compile("careless", &["-static"])
        .xqa(&["doctor", "--set", "wait_limit=0.1", "./careless"])
        .exits(0)
        .says("it is statically linked");
}

#[test]
fn tree_draws_a_labelled_picture() {
    let suite = Suite::empty();
    suite
        .xqa(&["tree", "--picture", "tree.png", "--", "xmessage", "-buttons", "one,two", "hello"])
        .exits(0);
    let picture = image::open(suite.path("tree.png")).unwrap().into_rgb8();
    assert!(picture.pixels().filter(|pixel| pixel.0 == [0xd0, 0, 0]).count() > 200);
}

#[test]
fn a_relative_path_in_any_spelling_becomes_a_fixture() {
    let suite = Suite::empty();
    for file in ["in/a", "in/.b", "in/sub/c", "d", "in/data/e", "in/f"] {
        suite.write(file, format!("{file}\n"));
    }
    let program = ["init", "sh", "-c", "grep -rhv \"$@\"; exec xmessage done", "sh"];
    let words = [&program[..], &["--file=./f", "./a", ".b", "./sub/c", "../d", "data/"]].concat();
    let outcome = suite.command(&words).current_dir(suite.path("in")).output().unwrap();
    Outcome::from(outcome).exits(0);
    let output = std::fs::read_to_string(suite.path("in/visuals/sh.prt")).unwrap();
    assert_eq!(output, "in/a\nin/.b\nin/sub/c\nd\nin/data/e\n");
    suite.xqa(&["tree", "--", "xmessage", "-file", "./d"]).exits(0).says("value=\"d");
}

#[test]
fn init_of_a_missing_program_writes_nothing() {
    let suite = Suite::empty();
    suite.xqa(&["init", "nosuchprog"]).exits(2).says("`nosuchprog` is not here, and not in PATH");
    assert_eq!(std::fs::read_dir(suite.root()).unwrap().count(), 0);
}
