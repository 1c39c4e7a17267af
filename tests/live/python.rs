use crate::ROOT;
use crate::support::{Outcome, Suite, XQA, eventually};
use std::process::{Command, Stdio};

fn python(suite: &Suite, arguments: &[&str]) -> Command {
    let mut command = Command::new("/usr/bin/python3");
    command.args(arguments).current_dir(suite.root()).env_remove("AUTOVPATH");
    command.env("PYTHONPATH", format!("{ROOT}/python")).env("PYTHONDONTWRITEBYTECODE", "1");
    command.env("XQA", XQA).env("PYTEST_PLUGINS", "xqa.plugin");
    command
}

fn pytest(suite: &Suite, arguments: &[&str]) -> Outcome {
    python(suite, &["-m", "pytest", "-q"]).args(arguments).output().unwrap().into()
}

#[test]
fn the_manuals_test_is_recorded_compared_accepted_and_pruned() {
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/python.md")).unwrap();
    let text = manual.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let suite = Suite::empty();
    suite.write("test_calc.py", text);
    pytest(&suite, &["-x"]).exits(1).says("test_square[7-49].vis is missing");
    pytest(&suite, &["--xqa-record", "-n", "2"]).exits(0).says("2 passed");
    suite.write("test_calc.py", text.replace("\"xcalc\"", "\"xcalc\", \"-fg\", \"red\""));
    pytest(&suite, &["-n", "2"]).exits(1).says("2 failed").says("test_calc.py:12: CompareVisual");
    suite.xqa(&["accept", "test_calc.py@test_square[7-49]"]).exits(0);
    Outcome::from(
        Command::new("cp")
            .args(["-r", "xqa-results", "fetched"])
            .current_dir(suite.root())
            .output()
            .unwrap(),
    )
    .exits(0);
    suite.xqa(&["accept", "--results", "fetched", "test_calc.py@test_square[12-144]"]).exits(0);
    pytest(&suite, &[]).exits(0).says("2 passed");
    suite.xqa(&["prune"]).exits(0).never_says("test_square");
    suite.write("test_calc.py", text.replace("test_square", "test_other"));
    suite.xqa(&["prune", "--remove"]).exits(0);
    assert!(!suite.path("test_calc.py@test_square[7-49].vis").exists());
}

#[test]
fn a_test_that_fails_skips_or_varies_is_not_recorded() {
    let suite = Suite::empty();
    suite.write(
        "test_t.py",
        r#"
import itertools, pytest
plays = itertools.count()

@pytest.fixture
def logo(desktop):
    desktop.launch("xlogo")
    return desktop

def test_good(logo): logo.compare_visual("window:")
def test_varies(desktop): desktop.run("echo", "a" * next(plays))
def test_asserts(logo): assert logo.shows("nothing")
def test_step(logo): logo.click("nothing")
def test_skips(logo): pytest.skip()
def test_late(request): request.getfixturevalue("desktop")
@pytest.mark.xqa("Setup false")
def test_set_up(desktop): pass
"#,
    );
    let outcome =
        pytest(&suite, &["--xqa-record"]).exits(1).says("4 failed, 1 passed, 1 skipped, 1 error");
    outcome.says("differs between the two plays").says("test_t.py:13: Click nothing");
    let files = std::fs::read_dir(suite.root()).unwrap().map(|it| it.unwrap().file_name());
    let recorded = Vec::from_iter(files.filter(|it| it.to_string_lossy().ends_with(".vis")));
    assert_eq!(recorded, ["test_t.py@test_good.vis"]);
}

#[test]
fn the_methods_spell_their_commands() {
    let suite = Suite::empty();
    suite.write("test_t.py", r#"
import re, sys, pytest, xqa

def test_all(desktop, tmp_path):
    desktop.launch("wish", "DESK")
    desktop.fill("name", '"${x}')
    desktop.expect("name", "text", '"${x}')
    desktop.expect("mean", "text", xqa.Near(1.26, 1e-3))
    desktop.wait_for("mean", "text", re.compile(r"\d mm$"))
    with pytest.raises(xqa.Failed, match="within 0.00001 of 1.26"):
        desktop.expect("mean", "text", xqa.Near(1.26, 1e-5))
    with pytest.raises(xqa.BadInput):
        desktop.key("nokey")
    assert desktop.shows("button:" + desktop.quote("Quit"), "enabled", True)
    desktop.click_at(30, 45, button=2)
    assert desktop.output() == "middle 30 45\n"
    desktop.set_clipboard("é")
    assert desktop.read_clipboard() == "é"
    desktop.double_click("name", at=(3, 4), held=["Shift"])
    desktop.drag("name", "short")
    desktop.drag_by("name", 5, 0)
    desktop.scroll("notes", "Down", 2)
    desktop.mask((0, 0, 5, 5))
    desktop.compare_visual("mean", name="m", pixels=2, similarity=0.9, shown=True)
    desktop.wait_still(0.5)
    with desktop.no_wait():
        desktop.click("quit")
    desktop.expect_exit(3)

def test_no_command_lacks_its_method():
    server = xqa.Server()
    names = {re.sub("(?<=.)([A-Z])", r"_\1", it).lower() for it in server.ask("commands")}
    server.close()
    manual = open("MANUAL").read().split('## Input')[1].split("[QATS")
    rows = [line.split("|")[1] for line in "".join(manual).splitlines() if line.startswith("| `")]
    listed = {re.sub("(?<=.)([A-Z])", r"_\1", it).lower() for row in rows for it in re.findall(r"`([A-Z]\w+)", row)}
    assert len(listed & names) > 20
    assert listed & names <= set(dir(xqa.Desktop))
"#.replace("DESK", &format!("{ROOT}/tests/programs/desk.tcl")).replace("MANUAL", &format!("{ROOT}/docs/scripts.md")));
    pytest(&suite, &["--xqa-no-pictures"]).exits(0).says("2 passed");
}

#[test]
fn a_killed_pytest_leaves_nothing_running() {
    let descendants = |root: u32| {
        let (mut all, mut next) = (vec![root.to_string()], 0);
        while let Some(pid) = all.get(next).cloned() {
            let children = std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"));
            all.extend(children.unwrap_or_default().split_whitespace().map(String::from));
            next += 1;
        }
        all
    };
    let state =
        |pid: &String| std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    // Between two commands, and in the middle of one.
    for (rest, last) in [("time.sleep(600)", "(xlogo)"), ("desktop.run('sleep', 600)", "(sleep)")] {
        let suite = Suite::empty();
        suite.write(
            "test_t.py",
            format!("import time\ndef test(desktop):\n desktop.launch('xlogo')\n {rest}\n"),
        );
        let mut command = python(&suite, &["-m", "pytest", "--xqa-set", "clock=real"]);
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        eventually(last, || descendants(child.id()).iter().any(|pid| state(pid).contains(last)));
        let all = descendants(child.id());
        assert!(all.iter().any(|pid| state(pid).contains("(Xvfb)")));
        child.kill().and_then(|()| child.wait()).unwrap();
        eventually("all have ended", || {
            all.iter().map(state).all(|it| it.is_empty() || it.contains(") Z "))
        });
    }
}

#[test]
fn the_grace_suite_gives_the_same_in_both_forms() {
    let suite = Suite::empty();
    for file in
        ["formula.scr", "formulas.csv", "line.dat", "shared.scr", "test_formula.py", "xqa.toml"]
    {
        suite.write(file, std::fs::read(format!("{ROOT}/examples/grace/{file}")).unwrap());
    }
    suite.xqa(&["-r", "formula@root"]).exits(0);
    for ending in ["vis", "prt"] {
        let recorded = std::fs::read(suite.path(&format!("formula@root.{ending}"))).unwrap();
        suite.write(&format!("test_formula.py@test_formula[root].{ending}"), recorded);
    }
    let data = |second: &str| suite.write("line.dat", format!("0 1\n1 {second}\n2 4.9\n3 7.2\n"));
    pytest(data("3.100001"), &["-k", "root"]).exits(0).says("1 passed");
    pytest(data("3.1001"), &["-k", "root"]).exits(1).says("the output changed");
}
