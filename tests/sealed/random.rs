use crate::shell;
use crate::support::{Outcome, Suite};
use std::collections::BTreeSet;

fn drawing(script: &str) -> Suite {
    let suite = Suite::with_script(&format!("Set wm none\n{script}\nExpectExit"));
    suite.compile("draws", &["-pthread"]);
    suite
}

#[test]
fn every_source_repeats_and_follows_the_seed() {
    let suite = drawing("Launch draws");
    let first = suite.record();
    suite.xqa(&["--set", "seed=1"]).exits(1);
    suite.xqa(&["-r", "--set", "seed=1"]).exits(0);
    let second = std::fs::read_to_string(suite.own("prt")).unwrap();
    let value = |line: &str| line.split_once(' ').unwrap().1.to_owned();
    let values: BTreeSet<_> = first.lines().chain(second.lines()).map(value).collect();
    assert_eq!((first.lines().count(), values.len()), (10, 20), "{first}{second}");
}

#[test]
fn numbers_are_real_on_request_and_with_the_network() {
    let suite = drawing("Launch draws");
    suite.xqa(&["-r", "--set", "seed=real"]).exits(1);
    suite.xqa(&["-r", "--set", "network=on"]).exits(1);
    suite.xqa(&["--set", "seed=some"]).exits(2).says("or real, found `some`");
}

#[test]
fn a_program_that_changes_its_own_seed_fails() {
    let suite = drawing("Launch draws 41");
    suite.record();
    suite.script("Set wm none\nLaunch draws 42\nExpectExit").xqa(&[]).exits(1);
}

#[test]
fn the_device_never_ends() {
    let suite = shell("", "dd if=/dev/urandom bs=100000 count=5 status=none | gzip | wc -c");
    assert!(suite.record().trim().parse::<u32>().unwrap() > 500_000);
}

#[test]
fn temporary_names_do_not_follow_the_environment() {
    let suite = shell("", "mktemp; mktemp");
    let names = suite.record();
    assert_eq!(BTreeSet::from_iter(names.lines()).len(), 2);
    let longer = format!("{}:/{}", std::env::var("PATH").unwrap(), "x".repeat(200));
    Outcome::from(suite.command(&[]).env("PATH", longer).output().unwrap()).exits(0);
}
