//! A `.vis` file or a results folder from someone else cannot make xqa write outside its target.

use crate::stage::{Stage, assert_has, look, named, panel, play};
use std::io::Write;
use std::os::unix::fs::symlink;
use xqa::report::{Options, Reporter};

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn export_keeps_to_its_folder_whatever_the_names() {
    let mut stage = Stage::new();
    let absolute = stage.path("absolute").display().to_string();
    stage.record(
        "t",
        &play(["../up", &absolute, "..", "a\0b", "ok"].map(|name| named(name, 1)), ""),
    );
    stage.write("victim", "untouched");
    std::fs::create_dir(stage.path("out")).unwrap();
    symlink("../victim", stage.path("out/005-ok.png")).unwrap();
    let before = stage.files("");
    stage.xqa(&["vis", "export", "visuals/t.vis", "out"], 0);
    let mut after = stage.files("");
    after.retain(|name, _| !name.starts_with("out/"));
    assert_eq!((after, stage.files("out").len()), (before, 5));
}

#[test]
fn bombs_are_refused() {
    let stage = Stage::new();
    stage.write("manifest.vis", zip(&[("manifest.json", &vec![b' '; 33 << 20])]));
    assert_has(&stage.xqa(&["vis", "list", "manifest.vis"], 2), "past the limit");
    let mut png = Vec::new();
    png::Encoder::new(&mut png, 60_000, 60_000).write_header().unwrap();
    stage.write("huge.png", png);
    assert_has(
        &stage.xqa(&["vis", "diff", "huge.png", "huge.png"], 2),
        "60000x60000 is past the limit",
    );
}

#[test]
fn a_results_folder_cannot_choose_where_accept_writes_or_what_it_reads() {
    let (mut stage, outside) = (Stage::new(), Stage::new());
    let folder = stage.run("t", &play([look(1)], "new\n")).folder;
    let (honest, untouched) = (stage.files("xqa-results"), outside.files(""));
    let pending = format!("xqa-results/{folder}/pending.json");
    let edit =
        |file: &str, from: &str, to: &str| stage.write(file, stage.read(file).replace(from, to));
    let [here, there] = [&stage, &outside].map(|it| it.path("").display().to_string());
    let link = |relative: &str, target: &str| {
        let path = stage.path(&format!("xqa-results/{folder}/{relative}"));
        std::fs::remove_file(&path).unwrap();
        symlink(outside.path(target), path).unwrap();
    };
    let picture = format!("xqa-results/{folder}/pictures/{}.png", panel(1).hash());
    let forgeries: [(&dyn Fn(), i32); 5] = [
        (&|| edit("xqa-results/results.json", r#""name":"t""#, r#""name":"../t""#), 2),
        (&|| edit("xqa-results/results.json", &folder, &there), 2),
        (&|| link("pending.prt", "xqa.toml"), 2),
        (&|| stage.write(&picture, panel(2).to_png().unwrap()), 2),
        (&|| edit(&pending, &here, &there), 0),
    ];
    for (forge, status) in forgeries {
        // Some file systems stamp their files only every few milliseconds.
        std::thread::sleep(std::time::Duration::from_millis(20));
        stage.restore("xqa-results", &honest);
        forge();
        stage.xqa(&["accept"], status);
        assert_eq!(stage.files("visuals").len(), if status == 0 { 2 } else { 0 });
        assert_eq!(outside.files(""), untouched);
    }
}

#[test]
fn cleaning_follows_no_link_and_spares_what_is_not_xqas() {
    let (mut stage, outside) = (Stage::new(), Stage::new());
    outside.write("precious/file", "kept");
    let untouched = outside.files("");
    stage.run("t", &play([], ""));
    stage.write("xqa-results/notes.txt", "mine");
    std::fs::remove_dir_all(stage.path("xqa-results/runs")).unwrap();
    std::fs::remove_file(stage.path("xqa-results/junit.xml")).unwrap();
    symlink(outside.path(""), stage.path("xqa-results/runs")).unwrap();
    symlink(outside.path("precious/file"), stage.path("xqa-results/junit.xml")).unwrap();
    stage.run("t", &play([], ""));
    assert_eq!(
        (outside.files(""), stage.read("xqa-results/notes.txt")),
        (untouched, "mine".into())
    );

    stage.write("site/index.html", "mine");
    assert!(Reporter::start(Options { folder: stage.path("site"), ..Options::default() }).is_err());
    assert_eq!(stage.read("site/index.html"), "mine");
}
