use crate::{generate_only, with_lab, xqa};
use std::path::Path;
use xqa::base::source::Source;
use xqa::flow::shrink::Shrinker;
use xqa::script::Script;

fn steps(path: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(path).unwrap();
    let is_step = |line: &&str| !line.starts_with("Set") && !line.starts_with("Include");
    text.lines().filter(is_step).map(String::from).collect()
}

#[test]
fn a_planted_crash_is_found_and_shrunk() {
    let suite = with_lab();
    xqa(&suite, "generate m.json --all --length 3 --graph options --loop-free -o found").exits(0);
    let run = xqa(&suite, "-c found").exits(1).says(" 1 failed").says("crashed with SIGABRT");
    assert!(run.says("Click Options_popup.B").text.contains("FAIL found/options_3_b_"));

    let buried = ["lab/file/options", "options/b", "options/c", "options/a", "options/b"];
    generate_only(&suite, "long", &[&buried]);
    let long = std::fs::read_dir(suite.path("long")).unwrap().next().unwrap().unwrap().path();
    let noise = "Menu \"File\" \"Options...\"\nClick Close\nClick Once\nMenu \"File\" \"Opt";
    let text = std::fs::read_to_string(&long).unwrap().replace("Menu \"File\" \"Opt", noise);
    std::fs::write(&long, text).unwrap();
    suite.xqa(&["shrink", long.to_str().unwrap()]).exits(0).says("4 of 9 steps");
    let clicks = ["C", "A", "B"].map(|name| format!("Click Options_popup.{name}"));
    let fewest = [&["Menu \"File\" \"Options...\"".into()], &clicks[..]].concat();
    assert_eq!(steps(&long.with_extension("shrunk.scr")), fewest);
    assert_eq!(std::fs::read_dir(suite.path("long")).unwrap().count(), 2);
}

#[test]
fn a_passing_script_is_refused() {
    let suite = with_lab();
    suite.write("passing.scr", "Launch lab\nClick Once\nCompareScreen\n");
    xqa(&suite, "shrink passing.scr").exits(2).says("does not fail");
    xqa(&suite, "shrink passing.scr -o start.scr").exits(2).says("exists already");
}

#[test]
fn repeats_are_cut_to_the_rounds_that_are_needed() {
    let text = "Launch x\nRepeat 9\nKey b\nEnd\n# why\nRepeat 500\nKey a\nKey c\nEnd\nKey d\n";
    let parse = |text: &str| {
        let source = Source::new("x.scr".as_ref(), text.as_bytes()).unwrap();
        (Script::parse(&source, &Default::default()).unwrap(), source)
    };
    let fails = |text: &str| {
        Ok(parse(text).0.steps().filter(|step| step.position.text() == "Key a").count() >= 37)
    };
    let (script, source) = parse(text);
    let mut shrinker = Shrinker::new(&source, &script, fails);
    shrinker.shrink(usize::MAX).unwrap();
    assert_eq!(shrinker.text(), "Launch x\nRepeat 37\nKey a\nEnd\n");
}
