use crate::support::{Outcome, Suite};

#[test]
fn exec_keeps_its_own_flags_and_passes_the_rest_on() {
    let suite = Suite::empty();
    suite
        .write("steps.scr", "ExpectExit\nLaunch xlogo\nCompareScreen")
        .write("steps.dat", "#) Look. E)\n");
    let words = [
        "echo",
        "-rv",
        "-S",
        "steps.scr",
        "-V",
        "exec.vis",
        "-O",
        "exec.prt",
        "-I",
        "steps.Dat",
        "-u",
        "data",
    ];
    let run = |mode| suite.xqa(&[&["exec"], &words[..], &[mode, "--", "-r"]].concat());
    run("-b").exits(1);
    run("-r").exits(0);
    assert_eq!(
        std::fs::read_to_string(suite.path("exec.prt")).unwrap(),
        "-rv -I steps.Dat -u data -r\n"
    );
    run("-T").exits(0);
}

#[test]
fn an_entry_sees_its_folder_and_its_neighbours_but_cannot_change_them() {
    let suite = Suite::empty();
    suite.write("own/RUN.custom", "setenv WORD three\nset a = 'sh neighbours.sh -S steps.scr -V neighbours.vis -O neighbours.prt'\nforeach test (\"$a\")\n");
    suite
        .write("own/neighbours.sh", "cat ./one ../other/two; echo $WORD | tee one")
        .write("own/steps.scr", "ExpectExit");
    suite.write("own/one", "one\n").write("other/two", "two\n").xqa(&["-r"]).exits(0);
    assert_eq!(
        std::fs::read_to_string(suite.path("own/neighbours.prt")).unwrap(),
        "one\ntwo\nthree\n"
    );
    assert_eq!(std::fs::read_to_string(suite.path("own/one")).unwrap(), "one\n");
}

#[test]
fn a_trace_is_written_but_not_compared() {
    let suite = Suite::with_script("Launch printf unfinished\nWait 1");
    suite.xqa(&["-r", "-T"]).exits(0);
    assert!(std::fs::read_to_string(suite.own("prt")).unwrap().contains("TRACE:(2) Wait 1\n"));
    suite.xqa(&[]).exits(0);
}

#[test]
fn autovpath_holds_the_baselines() {
    let suite = Suite::with_script("Launch xcalc\nCompareScreen");
    let run = |mode| {
        Outcome::from(
            suite.command(&[mode]).env("AUTOVPATH", suite.path("elsewhere")).output().unwrap(),
        )
    };
    run("-r").exits(0);
    run("-b").exits(0);
    assert!(
        suite.path(&format!("elsewhere/{}.vis", suite.name)).exists() && !suite.own("vis").exists()
    );
}

#[test]
fn usage_has_its_own_status() {
    let suite = Suite::empty();
    suite.xqa(&["-help"]).exits(0).says("--record");
    suite.xqa(&[]).exits(2).says("no test found");
    suite.xqa(&["-r", "-c"]).exits(2);
}

#[test]
fn tests_play_side_by_side() {
    let suite = Suite::empty();
    for (own, other) in [("left", "right"), ("right", "left")] {
        let meet = format!("touch {own}; until [ -e {other} ]; do sleep .05; done");
        suite.write(
            &format!("side-{own}.scr"),
            format!("Set clock real\nLaunch sh -c 'cd \"$XQA_SOURCE\"; {meet}'\nExpectExit"),
        );
    }
    suite.xqa(&["-c", "-j2"]).exits(0).says("2 passed");
}
