//! Comparing pictures, and telling a changed checkpoint from an added or a removed one.

use crate::stage::{GREY, Play, Stage, Step, act, assert_has, kinds, look, named, panel, play};
use proptest::prelude::*;
use xqa::base::geometry::Rect;
use xqa::judge::{Mode, Tolerance};
use xqa::results::ProblemKind::{Added, Baseline, Picture as Changed, Removed};
use xqa::visual::{Difference, Picture, Rules};

fn showing(picture: Picture) -> Play {
    play([Step::Look(String::new(), picture)], "")
}

#[test]
fn a_pass_asks_for_hashes_only_and_leaves_only_the_output() {
    let (mut stage, same) =
        (Stage::new(), play([look(1), act("Click ok"), named("end", 2)], "hi\n"));
    stage.record("t", &same);
    let before = stage.files("visuals");
    stage.fetches = 0;
    let result = stage.run("t", &same);
    assert_eq!((kinds(&result), stage.fetches), (vec![], 0));
    assert_eq!(stage.files("visuals"), before);
    let left = stage.files(&format!("xqa-results/{}", result.folder));
    assert_eq!(left.keys().collect::<Vec<_>>(), ["output.prt"]);
}

#[test]
fn an_added_or_removed_checkpoint_spares_the_later_ones() {
    let mut stage = Stage::new();
    let click = || act("Click next");
    stage.record("t", &play([look(1), click(), look(2), click(), click(), look(4)], ""));
    let cases = [
        (vec![look(1), click(), look(2), click(), look(3), click(), look(4)], vec![(Added, 5)]),
        (vec![look(1), click(), click(), click(), look(4)], vec![(Removed, 0)]),
        (
            vec![
                act("Key a"),
                look(9),
                act("Key b"),
                look(1),
                click(),
                look(2),
                click(),
                click(),
                look(4),
            ],
            vec![(Added, 2)],
        ),
        (vec![look(1), click(), click(), look(3), click(), look(4)], vec![(Changed, 4)]),
        (
            vec![look(1), click(), look(7), click(), look(3), click(), look(4)],
            vec![(Changed, 3), (Added, 5)],
        ),
        // Pictures that turn into their neighbours have changed, whether or not steps were edited.
        (
            vec![look(2), click(), look(4), click(), click(), look(4)],
            vec![(Changed, 1), (Changed, 3)],
        ),
        (
            vec![look(2), act("Wait 1"), click(), look(4), click(), click(), look(4)],
            vec![(Changed, 1), (Changed, 4)],
        ),
        (vec![act("Wait 1"), look(1), click(), look(2), click(), look(4)], vec![]),
    ];
    for (index, (steps, expected)) in cases.into_iter().enumerate() {
        assert_eq!(kinds(&stage.run("t", &play(steps, ""))), expected, "case {index}");
    }
}

#[test]
fn named_checkpoints_match_in_any_order_and_similar_names_stay_apart() {
    let mut stage = Stage::new();
    stage.record("t", &play([named("a b", 1), named("a-b", 2), named("größe", 3)], ""));
    assert!(stage.passes("t", &play([named("größe", 3), named("a-b", 2), named("a b", 1)], "")));
    let swapped = stage.run("t", &play([named("a b", 2), named("a-b", 1)], ""));
    assert_eq!(kinds(&swapped), [(Changed, 1), (Changed, 2), (Removed, 0)]);
    assert_has(&swapped.problems[2].message, "größe");
}

#[test]
fn a_play_that_stops_early_is_not_blamed_for_unused_pictures() {
    let mut stage = Stage::new();
    stage.record("t", &play([look(1), act("Click ok"), look(2)], "all\n"));
    let result = stage.run("t", &Play { crashes: true, ..play([look(1)], "") });
    assert_eq!((result.problems.len(), result.acceptable, result.filmstrip), (1, false, true));
}

#[test]
fn one_faint_pixel_in_8k_fails_and_is_counted() {
    let (mut stage, mut picture) = (Stage::new(), Picture::filled(7680, 4320, GREY));
    stage.record("t", &showing(picture.clone()));
    picture.fill(Rect::new(7679, 4000, 1, 1), GREY + 1);
    assert_has(
        &stage.run("t", &showing(picture)).problems[0].message,
        "1 pixel differs, in 1x1+7679+4000",
    );
}

#[test]
fn another_size_fails_with_both_sizes_whatever_the_tolerance() {
    let mut stage = Stage::new();
    stage.record("t", &showing(Picture::filled(200, 200, GREY)));
    let tolerance = Tolerance { pixels: 1 << 20, colour_distance: 255, similarity: None };
    let result = stage.run("t", &Play { tolerance, ..showing(Picture::filled(200, 201, GREY)) });
    assert_has(&result.problems[0].message, "the size was 200x200 and is now 200x201");
    assert_eq!(
        stage.read(&format!("xqa-results/{}/output.prt", result.folder)),
        "     VISERROR** : CompareVisual: Expected 200 x 200 and found 200 x 201 for panel\n"
    );
}

#[test]
fn masks_and_tolerances_allow_only_what_they_say() {
    let mut stage = Stage::new();
    stage.record("t", &play([look(0x10_1010)], ""));
    let exact = Tolerance::default();
    for (masks, tolerance, passes) in [
        (vec![], exact, false),
        (vec![Rect::new(10, 10, 30, 12)], exact, true),
        (vec![Rect::new(10, 10, 29, 12)], exact, false),
        (vec![], Tolerance { pixels: 360, ..exact }, true),
        (vec![], Tolerance { pixels: 359, ..exact }, false),
        (vec![], Tolerance { colour_distance: 8, ..exact }, true),
        (vec![], Tolerance { colour_distance: 7, ..exact }, false),
        (vec![], Tolerance { similarity: Some(0.9), ..exact }, true),
        (vec![], Tolerance { similarity: Some(0.9999), ..exact }, false),
        (vec![], Tolerance { similarity: Some(0.9), pixels: 5, ..exact }, false),
    ] {
        let now = Play { masks, tolerance, ..play([look(0x10_1810)], "") };
        assert_eq!(stage.passes("t", &now), passes, "{:?} {tolerance:?}", now.masks);
    }
}

#[test]
fn a_baseline_that_cannot_be_used_fails_with_its_name_and_a_remedy() {
    let (mut stage, same) = (Stage::new(), play([look(1)], ""));
    stage.record("t", &same);
    let whole = stage.files("visuals");
    let newer = crate::foreign::zip(&[("manifest.json", br#"{"version": 2, "shots": {}}"#)]);
    let vis = &whole["t.vis"];
    for (file, content, says) in [
        ("t.vis", None, "is missing"),
        ("t.prt", None, "is missing"),
        ("t.vis", Some(&vis[..vis.len() - 30]), "truncated"),
        ("t.vis", Some(&[][..]), "truncated"),
        ("t.vis", Some(&newer), "newer xqa"),
    ] {
        stage.restore("visuals", &whole);
        std::fs::remove_file(stage.path("visuals").join(file)).unwrap();
        content.inspect(|content| stage.write(&format!("visuals/{file}"), content));
        let problem = stage.run("t", &same).problems.remove(0);
        assert_eq!(problem.kind, Baseline);
        [file, says, "xqa -r"].iter().for_each(|part| assert_has(&problem.message, part));
    }
    let mut without_pictures = play([look(2)], "");
    without_pictures.setup.mode = Mode::NoPictures;
    assert!(
        stage.passes("t", &without_pictures) && stage.passes("never-recorded", &without_pictures)
    );
    without_pictures.output = b"new\n".into();
    assert!(!stage.passes("t", &without_pictures));
}

#[test]
fn qats_flags_list_each_pixel_and_dump_the_window() {
    let (mut stage, mut picture) = (Stage::new(), panel(1));
    stage.record("t", &showing(picture.clone()));
    picture.fill(Rect::new(3, 4, 1, 1), 255);
    let mut now = showing(picture);
    (now.setup.every_pixel, now.setup.dump_failures, now.setup.program) = (true, true, "P".into());
    let result = stage.run("t", &now);
    assert_eq!(kinds(&result), [(Changed, 1)]);
    let folder = format!("xqa-results/{}", result.folder);
    assert_eq!(
        stage.read(&format!("{folder}/output.prt")),
        "     VISERROR** : CompareVisual: picture panel: pixel at x=3:y=4: expected 12895428: received 255\n     \
         VISERROR** : CompareVisual: Visual image of widget panel incorrect!!\n"
    );
    assert_eq!(stage.files(&folder)["P_fail0"][104 + (4 * 61 + 3) * 4..][..4], [0, 0, 0, 255]);
}

#[test]
fn a_failure_names_what_differs_in_the_environment() {
    let (mut stage, mut before) = (Stage::new(), play([look(1)], ""));
    before.environment.libraries.insert("libXm.so.4".into(), "2.3.7".into());
    stage.record("t", &before);
    let mut now = play([look(1)], "");
    now.environment.libraries.insert("libXm.so.4".into(), "2.3.8".into());
    assert!(stage.passes("t", &now));
    now.steps = vec![look(2)];
    assert_eq!(
        stage.run("t", &now).environment,
        ["library libXm.so.4 changed from 2.3.7 to 2.3.8"]
    );
}

fn pictures() -> impl Strategy<Value = Picture> {
    (1..90_u32, 1..12_u32, prop_oneof![Just(2_u32), Just(300), Just(1 << 24)]).prop_flat_map(
        |(width, height, colours)| {
            let pixels = prop::collection::vec(0..colours, (width * height) as usize);
            pixels.prop_map(move |pixels| Picture { width, height, pixels })
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_way_of_comparing_finds_the_same_pixels(old in pictures(), new in pictures()) {
        let size = (old.width.max(new.width), old.height.max(new.height));
        let everywhere = (0..size.1 as i32).flat_map(|y| (0..size.0 as i32).map(move |x| (x, y)));
        let expected: Vec<_> = everywhere.filter(|&(x, y)| old.pixel(x, y) != new.pixel(x, y)).collect();
        let difference = Difference::between(&old, &new, &Rules::default());
        prop_assert_eq!(difference.points().collect::<Vec<_>>(), expected);

        let pngs = [&old, &new].map(|picture| picture.to_png().unwrap());
        prop_assert_eq!(Picture::from_png(&pngs[0]).unwrap(), old);
        let rows = pngs.each_ref().map(|png| xqa::visual::PngRows::new(png).unwrap());
        prop_assert_eq!(&xqa::visual::diff_pngs(rows, &Rules::default()).unwrap().spans, &difference.spans);
        let overlay = Picture::from_png(&difference.to_png(size, 0).unwrap()).unwrap();
        prop_assert_eq!(Difference::from_overlay(&overlay).spans, difference.spans);
    }

    /// However a script is edited, it passes only if it shows the recorded pictures in their
    /// order, and accepting the differences makes it pass.
    #[test]
    fn no_edit_passes_falsely(edits in [prop::collection::vec(0..6_u32, 0..9), prop::collection::vec(0..6_u32, 0..9)]) {
        let [old, new] = edits.each_ref().map(|codes| {
            play(codes.iter().map(|&code| if code < 3 { look(code) } else { act(&format!("Key {code}")) }), "")
        });
        let [shown, shows] = edits.map(|codes| codes.into_iter().filter(|&code| code < 3).collect::<Vec<_>>());
        let mut stage = Stage::new();
        stage.record("t", &old);
        let passes = stage.passes("t", &new);
        prop_assert_eq!(passes, shown == shows);
        stage.xqa(&["accept"], 0);
        prop_assert!(stage.passes("t", &new));
    }
}
