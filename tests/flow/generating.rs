use crate::{events_of, model, scripts, with_model, xqa};
use std::collections::BTreeSet;
use xqa::flow::Flow;

fn row(text: &str, name: &str) -> String {
    let line = text.lines().find(|line| line.starts_with(name)).unwrap();
    Vec::from_iter(line.split_whitespace()).join(" ")
}

#[test]
fn the_preview_counts_what_is_then_written() {
    let suite = with_model();
    let preview = xqa(&suite, "generate m.json --preview --length 1-3,100").exits(0).stdout;
    assert_eq!(row(&preview, "options"), "options 4 14 49 over 3e38");
    assert_eq!(row(&preview, "total"), "total 12 43 157 over 3e38");
    xqa(&suite, "generate m.json --all --length 3 -o all").exits(0).says("157 / 157 / 157");
    assert_eq!(scripts(&suite, "all").len(), 157);
    xqa(&suite, "check all").exits(0);
}

#[test]
fn each_graph_and_length_has_its_own_count() {
    let suite = with_model();
    let wants = "--want lab:2=5 --want options:1=9 --want options:2=all";
    let table = xqa(&suite, &format!("generate m.json {wants} -o t")).exits(0).stdout;
    assert_eq!(row(&table, "lab"), "lab - 29 / 5 / 5");
    assert_eq!(row(&table, "options"), "options 4 / 9 / 4 14 / 14 / 14");
    assert_eq!(scripts(&suite, "t").len(), 23);
    xqa(&suite, "generate m.json --all --graph option -o t")
        .exits(2)
        .says("did you mean `options`");
}

#[test]
fn a_seed_gives_the_same_distinct_tests() {
    let suite = with_model();
    let draw = |seed: u32, folder: &str| {
        xqa(&suite, &format!("generate m.json --random 40 --length 100 --seed {seed} -o {folder}"))
            .exits(0);
        scripts(&suite, folder)
    };
    let first = draw(1, "a");
    assert_eq!(BTreeSet::from_iter(&first).len(), 40);
    assert_eq!(first, draw(1, "b"));
    assert_ne!(first, draw(2, "c"));
}

#[test]
fn an_impossible_number_is_refused_with_the_count() {
    let suite = with_model();
    let preview = xqa(&suite, "generate m.json --preview --length 30").stdout;
    let count = row(&preview, "total").replace("total", "be");
    xqa(&suite, "generate m.json --all --length 30 -o t").exits(2).says(&format!("{count} tests"));
    xqa(&suite, "generate m.json --random 100001 --length 30 -o t").exits(2).says("100001 tests");
    assert!(!suite.path("t").exists());
}

#[test]
fn a_buried_event_gets_the_way_there_and_an_open_menu_is_closed() {
    let suite = with_model();
    xqa(&suite, "generate m.json --all --length 3 -o t").exits(0);
    let wanted = r#"# options/close, lab/file, lab/once
Include ../start.scr
Set confine on
Set tentative on
Menu "File" "Options..."
Click Options_popup.Close
Menu "File"
Key Escape
Click window:[1].Once
CompareScreen as end
"#;
    assert!(scripts(&suite, "t").contains(&wanted.into()));
}

#[test]
fn a_cover_takes_every_edge() {
    let suite = with_model();
    xqa(&suite, "generate m.json --cover -o t").exits(0).says("43 edges");
    let (model, scripts) = (model(&suite), scripts(&suite, "t"));
    let (flow, mut taken) = (Flow::new(&model).unwrap(), BTreeSet::new());
    for pair in scripts
        .iter()
        .map(|it| events_of(it))
        .collect::<Vec<_>>()
        .iter()
        .flat_map(|it| it.windows(2))
    {
        let [from, to] = [pair[0], pair[1]].map(|name| flow.events.find(name).unwrap());
        assert!(flow.follows[from].contains(&to), "{pair:?}");
        taken.insert((from, to));
    }
    assert_eq!(taken.len(), 43);
    assert!(scripts.len() < 20, "{}", scripts.len());
}
