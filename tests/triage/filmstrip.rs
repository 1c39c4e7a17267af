//! The filmstrip's buffer is bounded, and keeps the steps that matter.

use crate::stage::{Stage, look, play};
use xqa::visual::Picture;

#[test]
fn a_long_test_keeps_the_steps_around_its_first_failure() {
    let mut stage = Stage::new();
    let shades =
        |wrong| (1..=2000).map(move |line| look(if line == wrong { 0 } else { line % 3 + 1 }));
    stage.record("t", &play(shades(0), ""));
    for (wrong, before, after) in [(5, 0, 1000), (1200, 700, 300), (2000, 1000, 0)] {
        let folder = stage.run("t", &play(shades(wrong), "")).folder;
        let files = stage.files(&format!("xqa-results/{folder}"));
        let json = &files["film.js"][b"xqaFilm(".len()..files["film.js"].len() - b");\n".len()];
        let film: serde_json::Value = serde_json::from_slice(json).unwrap();
        assert_eq!((&film["before"], &film["after"]), (&before.into(), &after.into()));
        assert_eq!(film["frames"][(wrong - before - 1) as usize]["failed"], true);
        let first = Picture::from_png(&files["film/0.png"]).unwrap();
        assert_eq!((first.size(), first.pixel(20, 15)), ((80, 50), Some((before + 1) % 3 + 1)));
    }
}
