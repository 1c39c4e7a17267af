//! Comparing a test's output with its `.prt`.

use crate::stage::{Play, Stage, assert_has, play};

#[test]
fn a_changed_line_is_shown_also_in_latin_1() {
    let mut stage = Stage::new();
    stage.record("t", &play([], b"one\ngr\xf6\xdfe\nthree\n"));
    assert!(stage.passes("t", &play([], b"one\ngr\xf6\xdfe\nthree\n")));
    let diff =
        stage.run("t", &play([], b"one\ngr\xfc\xdfe\nthree\n")).problems.remove(0).diff.unwrap();
    assert_eq!(diff, "@@ -1,3 +1,3 @@\n one\n-gr\\xf6\\xdfe\n+gr\\xfc\\xdfe\n three\n");
    assert_has(
        &stage.run("t", &play([], b"one\ngr\xf6\xdfe\nthree")).problems.remove(0).diff.unwrap(),
        "No newline",
    );
}

#[test]
fn a_trace_is_stored_but_not_compared() {
    let mut stage = Stage::new();
    let traced = |line: &str| Play { trace: vec![line.into()], ..play([], "prompt> done\n") };
    stage.record("t", &traced("TRACE:(1) Wait 0"));
    assert_eq!(stage.read("visuals/t.prt"), "TRACE:(1) Wait 0\nprompt> done\n");
    assert!(stage.passes("t", &traced("TRACE:(7) Key a")));
    let of_qats = "prompt> TRACE:(7) Key a\nTRACE** : (8) AutoPerformMonitor On\ndone\n\
                   Failure on Visual Comparison - Accepted\n";
    stage.write("visuals/t.prt", of_qats);
    assert!(stage.passes("t", &play([], "prompt> done\n")));
    assert!(!stage.passes("t", &play([], "other> done\n")));
}

#[test]
fn a_programs_line_is_compared_whole_whatever_it_looks_like() {
    let mut stage = Stage::new();
    for start in ["TRACE:(db) ", "TRACE:(1) ", "a \\TRACE:(1) ", "Failure on Visual Comparison - "]
    {
        let rows = |count: u32| play([], format!("{start}rows={count}\n"));
        stage.record("t", &rows(42));
        assert!(stage.passes("t", &rows(42)), "{start}");
        assert!(!stage.passes("t", &rows(0)) && !stage.passes("t", &play([], "")), "{start}");
    }
}

#[test]
fn accepting_a_number_that_equals_a_process_id_stores_the_number() {
    let mut stage = Stage::new();
    let saving = |pid: i32, rows: i32| Play {
        pids: (5..=pid).collect(),
        ..play([], format!("worker {pid} saved {rows} rows at 10:00:00.8\n"))
    };
    assert!(stage.record_plays("t", &saving(20, 7), &saving(30, 7)).status.is_ok());
    assert!(stage.passes("t", &saving(40, 7)) && !stage.passes("t", &saving(40, 9)));
    stage.xqa(&["accept"], 0);
    assert_eq!(stage.read("visuals/t.prt"), "worker <pid> saved 9 rows at 10:00:00.8\n");
    assert!(stage.passes("t", &saving(50, 9)) && !stage.passes("t", &saving(50, 11)));
}

#[test]
fn ignored_lines_are_left_out_of_old_and_new_recordings() {
    let mut stage = Stage::new();
    let printing = |text: &str| {
        let mut play = play([], text);
        play.setup.ignore = vec![r"^\(app:\d+\): cache".into()];
        play
    };
    stage.record("t", &printing("(app:1): cache miss\nsum 3\n"));
    assert_eq!(stage.read("visuals/t.prt"), "sum 3\n");
    stage.write("visuals/t.prt", "sum 3\n(app:<pid>): cache hit\n");
    assert!(stage.passes("t", &printing("(app:1): cache cold\nsum 3\n")));
    assert!(!stage.passes("t", &printing("(app:1): disk full\nsum 3\n")));
}

#[test]
fn the_line_ends_of_a_checkout_do_not_count_but_those_of_the_program_do() {
    let mut stage = Stage::new();
    let [plain, returning] = ["a\nb\n", "a\r\nb\r\n"].map(|text| play([], text));
    for (own, other) in [(&plain, &returning), (&returning, &plain)] {
        stage.record("t", own);
        assert!(stage.passes("t", own) && !stage.passes("t", other));
        stage.write("visuals/t.prt", stage.read("visuals/t.prt").replace('\n', "\r\n"));
        assert!(stage.passes("t", own));
    }
    assert!(!stage.passes("t", &plain));
}

#[test]
fn the_paths_of_the_checkout_and_of_the_desktop_do_not_count() {
    let mut stage = Stage::new();
    let printing = |root: &str, file: &str| {
        let mut play = play([], format!("read '{root}/{file}' in {root}.\n{file} in /srv/a-b\n"));
        play.setup.root = root.into();
        play
    };
    stage.record("t", &printing("/srv/a", "x"));
    assert!(stage.passes("t", &printing("/builds/ö 1", "x")));
    assert!(!stage.passes("t", &printing("/builds/ö 1", "y")));
    stage.write("visuals/t.prt", "saved /tmp/xqa-0123456789abcdef/work/a\n");
    assert!(stage.passes("t", &play([], "saved /tmp/xqa-fedcba9876543210/work/a\n")));
}

#[test]
fn only_a_classic_test_drops_the_header() {
    let (mut stage, mut now) = (Stage::new(), play([], "# printed\nbody\n"));
    stage.record("t", &now);
    stage.write("visuals/t.prt", "# Motif\n#\n# printed\nbody\n");
    assert!(!stage.passes("t", &now));
    now.setup.classic = true;
    assert!(stage.passes("t", &now));
    now.output = b"# changed\nbody\n".into();
    assert!(!stage.passes("t", &now));
}

#[test]
fn process_ids_are_replaced_but_not_numbers_that_equal_one_by_chance() {
    let mut stage = Stage::new();
    let printing = |pid| Play {
        pids: vec![pid],
        ..play(
            [],
            format!("(app:{pid}): hello\n41\n42\n43\n1{pid}\n")
                .replace(&format!("1{pid}\n"), "141\n"),
        )
    };
    assert!(stage.record_plays("t", &printing(41), &printing(42)).status.is_ok());
    assert_eq!(stage.read("visuals/t.prt"), "(app:<pid>): hello\n41\n42\n43\n141\n");
    assert!(stage.passes("t", &printing(43)));
    assert!(!stage.passes("t", &Play { pids: vec![], ..printing(43) }));
}

#[test]
fn patterns_apply_to_old_and_new_recordings() {
    let mut stage = Stage::new();
    let printing = |text: &str| {
        let mut play = play([], text);
        play.setup.patterns = vec![(r"id=\w*".into(), "id=<any>".into())];
        play
    };
    stage.record("t", &play([], "id=a ok\n"));
    assert!(stage.passes("t", &printing("id=b ok\n")));
    assert!(stage.record_plays("t", &printing("id=c ok\n"), &printing("id=d ok\n")).status.is_ok());
    assert_eq!(stage.read("visuals/t.prt"), "id=<any> ok\n");
    assert!(
        stage.passes("t", &printing("id=e ok\n")) && !stage.passes("t", &printing("id=e bad\n"))
    );
}
