use crate::support::Suite;

#[test]
fn an_entry_changes_only_its_own_copy_of_the_suite() {
    let suite = Suite::empty();
    let files = ["own/data/a", "own/data/deep/b", "own/data/c", "next/d", "top"];
    files.iter().for_each(|file| _ = suite.write(file, "old\n"));
    suite.write("xqa.toml", "").write("own/e.scr", "Wait 1\n").write(
        "own/RUN.custom",
        "set a = 'sh change.sh -S e.scr -V a.vis -O a.prt'\nforeach test (\"$a\")\n",
    );
    suite.write(
        "own/change.sh",
        "echo new >>data/a; (cd data/deep; echo new >>b; touch made); rm data/c\n\
         echo new >>$(realpath ../next/d); echo new >>../top\n\
         cat data/a data/deep/b ../next/d ../top | xargs; ls data | xargs; exec xlogo",
    );
    suite.xqa(&["-r"]).exits(0);
    let output = std::fs::read_to_string(suite.path("own/a.prt")).unwrap();
    assert!(output.starts_with("old new old new old new old new\na deep\n"), "{output}");
    for file in files {
        assert_eq!(std::fs::read_to_string(suite.path(file)).unwrap(), "old\n", "{file}");
    }
    assert!(!suite.path("own/data/deep/made").exists());
}
