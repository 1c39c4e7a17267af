//! `Matrix` and `--run-custom`: which tests they make, without playing any.

use crate::{check, pict, plain_model, xqa};
use std::collections::BTreeSet;
use xqa::script::Command;
use xqa::suite::{Suite, Test};

struct Project(tempfile::TempDir);

impl Project {
    fn new(model: &str, script: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("xqa.toml", "");
        project.write("m.pict", model);
        project.write("t.scr", script);
        project
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn find(&self, name: &str) -> Vec<Test> {
        let suite = Suite::find(&[self.0.path().join(name)], &Default::default()).unwrap();
        suite.require_sound().unwrap();
        suite.tests
    }

    fn tests(&self) -> Vec<Test> {
        self.find("")
    }

    fn names(&self) -> BTreeSet<String> {
        self.tests().into_iter().map(|test| test.name).collect()
    }

    fn problem(&self) -> String {
        let outcome = xqa(self.0.path(), &["check"]);
        assert_eq!(outcome.status, Some(2), "{outcome:?}");
        outcome.err
    }
}

fn mark_recorded(tests: &[Test]) {
    for test in tests {
        std::fs::create_dir_all(test.prt.parent().unwrap()).unwrap();
        std::fs::write(&test.prt, "").unwrap();
    }
}

fn launches(test: &Test) -> Vec<String> {
    let words =
        |command| if let Command::Launch(words) = command { Some(words.join("|")) } else { None };
    test.load_script(0).unwrap().steps().filter_map(|step| words(step.command)).collect()
}

const SCRIPT: &str = "Matrix m.pict\nLaunch true\n";

#[test]
fn a_row_is_a_test_named_by_its_values() {
    let script = "Matrix m.pict\nEnv THEME ${Theme}\nSet dpi ${Dpi}\nLaunch app ${Theme} ${Dpi}\n";
    let project = Project::new("Theme: ../a b, dünn\nDpi: 96, 120", script);
    let tests = project.tests();
    let names = [
        "t@Dpi=120,Theme=..%2Fa%20b",
        "t@Dpi=120,Theme=dünn",
        "t@Dpi=96,Theme=..%2Fa%20b",
        "t@Dpi=96,Theme=dünn",
    ];
    assert_eq!(Vec::from_iter(tests.iter().map(|test| &test.name)), names);
    assert_eq!(tests[0].vis, tests[0].folder.join(format!("{}.vis", names[0])));
    assert_eq!(
        (&tests[0].env[..], tests[0].settings.dpi),
        (&[("THEME".into(), "../a b".into())][..], 120)
    );
    assert_eq!(launches(&tests[0]), ["app|../a b|120"]);
    assert_eq!(project.find("t.scr").len(), 4);
    assert_eq!(project.find("t").len(), 4);
    assert_eq!(project.find(names[1]), tests[1..2]);
}

#[test]
fn recorded_rows_stay_when_the_model_grows_or_is_reordered() {
    let project = Project::new("A: 1, 2, 3\nB: x | ex, y, ~z\nC: p, q\nD: 1, 2, 3", SCRIPT);
    let first = project.names();
    mark_recorded(&project.tests()[..3]);
    assert_eq!(project.names(), first);
    mark_recorded(&project.tests());
    let grown = "D: 0, 3, 2, 1\nA: 1, 2, 3\nB: x | ex, y, ~z\nC: p, q";
    project.write("m.pict", grown);
    let second = project.names();
    assert!(second.is_superset(&first) && second.len() <= first.len() + 4, "{first:#?}{second:#?}");

    let row = |test: &Test| {
        ["D", "A", "B", "C"].map(|name| test.row[name].replace('z', "~z")).join("\t") + "\n"
    };
    let mut outcome = pict(grown, &[]);
    outcome.out = format!("D\tA\tB\tC\n{}", String::from_iter(project.tests().iter().map(row)));
    check(grown, &[], &outcome);

    mark_recorded(&project.tests());
    assert_eq!(project.names(), second);
    project.write("m.pict", &format!("{}\n[A] <> 1;", grown.replace("0, ", "")));
    assert!(project.names().iter().all(|name| !name.contains("D=0") && !name.contains("A=1")));
}

#[test]
fn rows_of_sub_models_settle_once_recorded() {
    let model = |values| {
        format!(
            "{}{{ P0, P1, P2 }}\n{{ P2, P3, P4 }}\n[P0] <> [P4];",
            plain_model(&[(values, 1), (3, 4), (2, 1)])
        )
    };
    let project = Project::new("", SCRIPT);
    for values in [2, 3] {
        project.write("m.pict", &model(values));
        let names = project.names();
        mark_recorded(&project.tests());
        assert_eq!(project.names(), names);
    }
}

#[test]
fn names_too_long_for_a_file_still_seed() {
    let model =
        |extra: &str| format!("A: {}, b{extra}\nB: 1, 2\nC: 1, 2\nD: 1, 2", "é.".repeat(200));
    let project = Project::new(&model(""), SCRIPT);
    let first = project.names();
    mark_recorded(&project.tests());
    project.write("m.pict", &model(", c, d"));
    assert!(project.names().is_superset(&first));
}

#[test]
fn a_script_expects_something_else_of_a_negative_row() {
    let script = "Matrix m.pict /o:1\nLaunch app ${Size} ${Word}\n\
        If negative Size\n Repeat 2\n  Launch refused\n End\nElse\n If ${Size} = 2\n  Launch two\n End\nEnd\n";
    let model = "Size: 1, 2, ~x\n$Word: odd, even\nIF [Size] = 2 THEN [$Word] = \"even\" ELSE [$Word] = \"odd\";";
    let found = Vec::from_iter(Project::new(model, script).tests().iter().map(launches));
    assert_eq!(
        found,
        [&["app|1|odd"][..], &["app|2|even", "two"], &["app|x|odd", "refused", "refused"]]
    );
}

#[test]
fn mistakes_are_refused_with_their_place() {
    let problem = |model: &str, script: &str| Project::new(model, script).problem();
    let dropped = problem("A: 1, 2\n[Typo] = 1;", SCRIPT);
    assert!(
        dropped.contains("m.pict:2: there is no parameter Typo") && dropped.contains("t.scr:1"),
        "{dropped}"
    );
    assert!(problem("Size: 1", "Matrix m.pict\nLaunch a ${Sise}").contains("did you mean `Size`"));
    assert!(problem("A: 1", "Matrix m.pict /r\nLaunch a").contains("`Matrix` takes"));
    assert!(problem("A: 1", &format!("{SCRIPT}If negative\n")).contains("has no `End`"));
    assert!(problem("A: 1", &format!("{SCRIPT}If negative B\nEnd")).contains("no parameter `B`"));
    assert!(problem("A: 1", &format!("{SCRIPT}Else")).contains("has no `If`"));
}

#[test]
fn run_custom_entries_keep_each_value_one_word() {
    let command = "app -title ${Title} ${Flag} -S steps.scr";
    let outcome =
        pict("Title: it's \"$HOME\" `id`, plain\nFlag: -r, -rv", &["--run-custom", command]);
    let project = Project::new("", "");
    project.write("RUN.custom", &outcome.out);
    project.write("steps.scr", "CompareScreen\n");
    let tests = project.tests();
    assert_eq!(tests.len(), 4);
    assert!(
        tests
            .iter()
            .all(|test| test.shares_baseline_with.is_none() && test.script.ends_with("steps.scr"))
    );
    assert!(
        tests.iter().any(|test| test.program == ["app", "-title", "it's \"$HOME\" `id`", "-r"])
    );
    assert!(tests.iter().any(|test| test.name == "steps@Flag=-rv,Title=plain"));
    pict("A: 1", &["--run-custom", "app ${B}"]).assert_says(3, "no parameter `B`");
}
