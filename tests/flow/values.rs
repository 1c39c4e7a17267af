use crate::support::Suite;
use crate::{scripts, with_model, xqa};

/// What each test that types anything types, in the order of their events' names.
fn typed(suite: &Suite, options: &str) -> Vec<Vec<String>> {
    _ = std::fs::remove_dir_all(suite.path("t"));
    xqa(suite, &format!("generate m.json --all --length 2 -o t{options}")).exits(0);
    let texts = |script: &String| {
        Vec::from_iter(
            script.lines().filter_map(|it| Some(it.strip_prefix("InputString ")?.into())),
        )
    };
    let scripts = scripts(suite, "t");
    scripts.iter().filter(|it| it.starts_with("# find/word")).map(texts).collect()
}

#[test]
fn each_edit_takes_the_next_value() {
    let suite = with_model();
    suite.write(
        "m.values.toml",
        r#""find/word" = [0, "a\"\n${x}", 1.5, "wörld", -7, "six", "last"]"#,
    );
    // The one test that types before these has taken the first value.
    let typed: Vec<_> = typed(&suite, "").iter().map(|texts| texts.join(" ")).collect();
    assert_eq!(typed, [r#""last""#, r#""six""#, r#""wörld" "-7""#, r#""a\"\n\${x}""#, r#""1.5""#]);
    xqa(&suite, "check t").exits(0);
}

#[test]
fn a_pict_model_gives_each_test_a_row() {
    let suite = with_model();
    suite
        .write("maps/v.toml", "pict = \"words.pict\"")
        .write("maps/words.pict", "find/word: x, y, z");
    let typed = typed(&suite, " --values maps/v.toml");
    assert_eq!(std::collections::BTreeSet::from_iter(typed.concat()).len(), 3);
    assert!(typed.iter().all(|texts| texts.iter().all(|text| *text == texts[0])));
}

#[test]
fn a_map_as_people_save_it_gives_the_same_tests() {
    let suite = with_model();
    suite.write("m.values.toml", "\"find/word\" = [\"é\", 2]\n");
    let clean = typed(&suite, "");
    suite.write(
        "m.values.toml",
        b"\xef\xbb\xbf# caf\xe9\r\n\r\n\t'find/word'\t= [\r\n'\xc3\xa9', # \xe9\r\n2]",
    );
    assert_eq!(typed(&suite, ""), clean);
}

#[test]
fn mistakes_in_a_map_are_named() {
    let suite = with_model();
    let cases: [(&[u8], &str); 5] = [
        (b"'find/wrod' = [1]", "did you mean `find/word`"),
        (b"'find/word' = []", "needs a value"),
        (b"'find/word' = [true]", "strings and numbers"),
        (b"'find/word' = ['caf\xe9']", "not UTF-8"),
        (b"version = 2", "reads version 1"),
    ];
    for (map, message) in cases {
        suite.write("m.values.toml", map);
        xqa(&suite, "generate m.json --all -o t").exits(2).says(message);
    }
    assert!(!suite.path("t").exists());
}
