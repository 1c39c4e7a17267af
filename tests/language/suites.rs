use crate::{Files, assert_holds, xqa};

#[test]
fn scripts_that_others_use_are_not_tests() {
    let files = Files::new(&[
        ("a.scr", "Include lib/start.scr\nMatrix m.pict\nInclude lib/steps.scr"),
        ("m.pict", "row: x"),
        ("lib/start.scr", "Launch xcalc"),
        ("lib/steps.scr", "Click ${row}"),
        ("both.scr", "Launch xclock"),
        ("RUN.custom", "foreach test ('xcalc -S both.scr')"),
        ("é/b c.scr", "Launch xcalc"),
        (".hidden/c.scr", "Launch xcalc"),
        ("xqa-results/d.scr", "Launch xcalc"),
        ("other/xqa.toml", ""),
        ("other/e.scr", "Launch xcalc"),
    ]);
    assert_eq!(files.names(&[]), ["xcalc", "a@row=x", "é/b c"]);
    assert_eq!(files.names(&["é", "a.scr", "./a", "é/b c"]), ["a@row=x", "é/b c"]);
    assert_eq!(files.names(&["both.scr"]), ["xcalc"]);
    assert_eq!(files.names(&["lib/start.scr"]), ["lib/start"]);
    assert_eq!(files.names(&["other"]), ["e"]);
    assert_holds(&xqa(&files.root, &["list", "xcalk"], &[]).2, "did you mean `xcalc`?");
    assert_holds(&xqa(&files.root, &["list", "other", "a"], &[]).2, "its own xqa.toml");
}

#[test]
fn no_test_and_a_broken_test_are_errors() {
    let files = Files::new(&[]);
    assert_eq!(xqa(&files.root, &["list"], &[]).0, 2);
    files.write("good.scr", "Launch x\nFixture gone.txt");
    assert_holds(&files.refusal(), "gone.txt is missing");
    for bad in ["Launch x\nClik", "Lanch x\nCompareScreen"] {
        files.write("bad.scr", bad);
        let (status, names, errors) = xqa(&files.root, &["list"], &[]);
        assert_eq!((status, names.as_str()), (2, "good\n"));
        assert_holds(&errors, "bad.scr:");
    }
}

#[test]
fn baselines_mirror_the_suite_from_its_root() {
    let files = Files::new(&[("xqa.toml", ""), ("x/y/a.scr", "Launch x")]);
    let vis = |args: &[&str], env: &[(&str, &str)]| {
        let test = files.tests_in("x", args, env).remove(0);
        assert_eq!((test.name.as_str(), &test.prt), ("x/y/a", &test.vis.with_extension("prt")));
        test.vis.strip_prefix(&files.root).unwrap_or(&test.vis).display().to_string()
    };
    assert_eq!(vis(&[], &[]), "x/y/a.vis");
    files.write("xqa.toml", "visuals = 'v'");
    assert_eq!(vis(&["y/a.scr"], &[]), "v/x/y/a.vis");
    assert_eq!(vis(&["--set", "platform=el9"], &[]), "v/el9/x/y/a.vis");
    assert_eq!(vis(&["y"], &[("AUTOVPATH", "/caller")]), "/caller/x/y/a.vis");
    assert_eq!(vis(&["--visuals", "flag"], &[("AUTOVPATH", "/caller")]), "x/flag/x/y/a.vis");
}
