//! `against`, `diff`, `vis merge` and `git bisect`, in a repository with a small C program.

use crate::support::{Outcome, Suite, XQA};
use crate::{SMALL, results, text};
use std::path::Path;

const BUILD: &str = "cc -shared -fPIC theme.c -o libtheme.so &&
cc -include first.h -include second.h sign.c -o sign -L. -ltheme -lX11\n";
const STEPS: &str = "Launch ../sign\nCompareScreen as first\nClick window:\nCompareScreen\n";

struct Project {
    suite: Suite,
    /// Both the home and the cache.
    home: tempfile::TempDir,
}

fn theme(colour: &str) -> String {
    format!("unsigned long background(void) {{ return 0x{colour}; }}\n")
}

impl Project {
    /// Built, and committed on `main`. The program finds its library by `LD_LIBRARY_PATH`.
    fn new() -> Self {
        let project = Self { suite: Suite::empty(), home: tempfile::tempdir().unwrap() };
        let suite = &project.suite;
        suite.write("sign.c", include_str!("sign.c")).write("theme.c", theme("ffffff"));
        suite.write("first.h", "").write("second.h", "").write("build", BUILD);
        suite.write(".gitignore", "sign\n*.so\n").write(&project.script(), [SMALL, STEPS].concat());
        project
            .sh("git init -qb main; xqa init; sh build; git add .; git commit -qm start")
            .exits(0);
        project
    }

    fn script(&self) -> String {
        format!("gui/{}.scr", self.suite.name)
    }

    fn sh(&self, commands: &str) -> Outcome {
        let own = Path::new(XQA).parent().unwrap().display();
        let mut shell = std::process::Command::new("sh");
        shell.args(["-ec", commands]).current_dir(self.suite.root()).env_clear();
        shell.env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap()));
        shell.env("HOME", self.home.path()).env("LD_LIBRARY_PATH", self.suite.root());
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@localhost");
        }
        shell.output().unwrap().into()
    }

    fn against(&self, more: &str) -> Outcome {
        self.sh(&format!("sh build; xqa against main --build 'sh build' {more}"))
    }
}

#[test]
fn against_finds_a_change_with_no_baselines_and_reuses_the_old_side() {
    let project = Project::new();
    let suite = &project.suite;
    project.against("").exits(0).says("Building").says("both sides loaded the same files");
    let stamps = "ls -l --full-time ~/.cache/xqa/against/*/recordings";
    let recorded = project.sh(stamps).exits(0).stdout;

    suite.write("second.h", "#define SECOND 0x800000\n");
    let found = project.against("").exits(1).says("picture screen~1 changed: 400 pixels");
    found.never_says("picture first").never_says("Building").never_says("xqa accept");
    assert_eq!(project.sh(stamps).stdout, recorded);
    assert_eq!(project.sh("git status --porcelain").stdout, " M second.h\n");

    suite.write("second.h", "").write("theme.c", theme("eeeeee"));
    project.against("").exits(1).says("picture first changed");
    suite.write(&project.script(), format!("{SMALL}Launch ../sign\nCompareScreen as edited\n"));
    project.against("").exits(1).says("picture edited changed").never_says("Building");
}

#[test]
fn against_is_not_green_where_nothing_was_compared() {
    let project = Project::new();
    let (suite, root) = (&project.suite, project.suite.root().display());
    project.sh("xqa against main").exits(1).says("not compared").says("is missing");
    project.sh("xqa against main --allow-new").exits(1).says("every test was skipped");
    project.sh("xqa against main --build false").exits(3).says("the build of");
    project.sh("xqa against no-such-branch").exits(2).says("there is no commit");

    suite.write("gui/fixed.scr", format!("{SMALL}Launch {root}/sign\nCompareScreen\n"));
    project.against("gui/fixed.scr").exits(1).says("from the working tree");
    suite.write("gui/fixed.scr", format!("{SMALL}Launch xlogo\nCompareScreen\n"));
    project.against("gui/fixed.scr").exits(1).says("nothing was compared");

    suite.write("gui/fixed.scr", format!("{SMALL}Launch ../newcomer\nCompareScreen\n"));
    project.sh("cp sign newcomer").exits(0);
    project.against("").exits(1).says("not compared: the old side cannot record it");
    project.against("--allow-new").exits(0).says("SKIP gui/fixed");
    project.sh("cp /bin/false newcomer").exits(0);
    project.against("--allow-new").exits(1).says("FAIL gui/fixed");
}

#[test]
fn two_installations_of_a_library_are_compared() {
    let project = Project::new();
    let install = |colour: &str| {
        project.suite.write("old/theme.c", theme(colour));
        project.sh("cc -shared -fPIC old/theme.c -o old/libtheme.so; xqa against --old LD_LIBRARY_PATH=$PWD/old")
    };
    install("ffffff + 0; int other(void) { return 1; }; return 0")
        .exits(0)
        .never_says("same files");
    install("dddddd").exits(1).says("picture first changed").says("library libtheme.so changed");
    let mistyped = "xqa against --old LD_LIBRARY_PATH=$PWD/olt:$PWD";
    project.sh(mistyped).exits(1).says("both sides loaded the same files");
    project
        .sh(&format!("{mistyped} --allow-same"))
        .exits(0)
        .says("both sides loaded the same files");
}

#[test]
fn bisect_names_the_commit_of_a_change() {
    let project = Project::new();
    let commits = "xqa -r; git add .; git commit -qm recorded; git tag good
        git commit -qm before --allow-empty; echo '#define FIRST 1' >first.h; git commit -qam planted
        git commit -qm after --allow-empty
        git bisect start HEAD good; git bisect run sh -c 'sh build || exit 125; xqa'
        git log -1 --format='found: %s' refs/bisect/bad";
    project.sh(commits).exits(0).says("found: planted");
}

#[test]
fn branches_that_changed_different_pictures_merge_and_diff_reports_each() {
    let project = Project::new();
    let branch = |name: &str, lamp: &str, colour: u32| {
        let header = lamp.to_lowercase();
        project
            .sh(&format!(
                "git checkout -qb {name} main; echo '#define {lamp} {colour}' >{header}.h
             sh build; xqa -r; git commit -qam {name}"
            ))
            .exits(0)
    };
    project.sh("xqa -r; git add .; git commit -qm recorded").exits(0);
    project.sh("git config merge.xqa.driver 'xqa vis merge %O %A %B'; xqa diff main").exits(0);
    branch("rival", "FIRST", 3);
    branch("one", "FIRST", 1);
    branch("two", "SECOND", 2);
    project.sh("git merge -q one -m merged; sh build; xqa").exits(0).says("1 passed");

    project.sh("xqa diff main one").exits(1).says("picture first changed").never_says("screen~1");
    assert!(text(&project.suite, "xqa-results/summary.md").contains("- **1 test:** `"));
    let test = results(&project.suite).tests.remove(0);
    assert_eq!(test.name, format!("gui/{}", project.suite.name));
    assert!(
        test.files()[1..].iter().all(|(_, it)| project
            .suite
            .path("xqa-results")
            .join(&test.folder)
            .join(it)
            .exists())
    );
    project.sh("xqa diff main~1").exits(1).says("the baseline is new");

    let conflict = project.sh("git merge rival").exits(1);
    conflict.says("conflict: picture first was changed on both sides").never_says("screen~1");
}
