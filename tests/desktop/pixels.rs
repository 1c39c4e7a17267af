use crate::with_pattern;

#[test]
fn every_depth_gives_true_colours_without_shear() {
    let suite = with_pattern("");
    for (depth, trick) in [(8, ""), (15, ""), (16, ""), (24, ""), (30, ""), (24, "argb")] {
        suite.script(&format!("Set screen 333x200x{depth}\nSet wm none\nLaunch pattern a 101x51+7+3 '#808080' {trick}\nCompareVisual window:"));
        suite.record();
        let picture = &suite.pictures()[0];
        assert_eq!(
            (picture.size(), picture.pixels[0]),
            ((101, 51), 0xff_0000),
            "depth {depth} {trick}"
        );
        let slack = if matches!(depth, 15 | 16) { 4 } else { 0 };
        let is_grey = |pixel: &u32| {
            pixel.to_be_bytes()[1..].iter().all(|channel| channel.abs_diff(0x80) <= slack)
        };
        assert!(
            picture.pixels[1..].iter().all(is_grey),
            "depth {depth} {trick}: {:x}",
            picture.pixels[1]
        );
    }
}

#[test]
fn one_pixel_of_a_huge_screen_fails() {
    let script = |trick| {
        format!(
            "Set screen 7680x4320x24\nSet wm none\nLaunch pattern a 99x99+7000+4000 blue {trick}\nCompareScreen"
        )
    };
    let suite = with_pattern(&script(""));
    suite.record();
    suite.script(&script("dot")).xqa(&[]).exits(1).says("1 pixel").never_says("0.00%");
}

#[test]
fn a_faint_change_fails_unless_it_is_allowed() {
    let script = |colour, option| {
        format!(
            "Set wm none\nLaunch pattern a 60x60 '{colour}'\nCompareVisual window: as it {option}"
        )
    };
    let suite = with_pattern(&script("#808080", ""));
    suite.record();
    suite.script(&script("#808081", "")).xqa(&[]).exits(1);
    suite.xqa(&["--set", "distance=1"]).exits(0);
    suite.xqa(&["--set", "similarity=0.9"]).exits(0);
    suite.script(&script("#808081", "pixels 3599")).xqa(&[]).exits(0);
    suite.script(&script("#808081", "pixels 3598")).xqa(&[]).exits(1);
}

#[test]
fn a_mask_hides_a_change_from_its_line_on() {
    let script = |trick, mask| {
        format!("Set wm none\nLaunch pattern a 60x60+10+10 blue {trick}\n{mask}\nCompareScreen")
    };
    let suite = with_pattern(&script("", ""));
    suite.record();
    for (mask, status) in
        [("Mask 40 40 1 1", 0), ("Mask 41 40 9 9", 1), ("Mask \"a\"", 0), ("Mask \"a\"\nUnmask", 1)]
    {
        suite.script(&script("dot", mask)).xqa(&[]).exits(status);
    }
}

#[test]
fn a_changed_size_names_both() {
    let suite = with_pattern("Launch pattern a 200x200 blue\nCompareVisual window:");
    suite.record();
    suite
        .script("Launch pattern a 200x201 blue\nCompareVisual window:")
        .xqa(&[])
        .exits(1)
        .says("200x200")
        .says("200x201");
}

#[test]
fn size_and_resolution_are_settings() {
    let suite = crate::support::Suite::with_script(
        "Set screen 640x480x16\nSet dpi 192\nLaunch sh -c 'xdpyinfo | grep -E \"dimensions|resolution|of root\"'",
    );
    let output = suite.record();
    assert!(
        ["640x480 pixels", "85x64 millimeters", "16 planes"]
            .iter()
            .all(|part| output.contains(part)),
        "{output}"
    );
}

#[test]
fn the_masks_setting_takes_rectangles_in_each_spelling_and_selectors() {
    let script = |trick, line| {
        format!("Set wm none\n{line}\nLaunch pattern a 60x60+10+10 blue {trick}\nCompareScreen")
    };
    let suite = with_pattern(&script("", ""));
    suite.record();
    for (line, status) in [
        ("Set masks 40 40 1 1", 0),
        ("Set masks 0 0 5 5 other 39 39 2 2", 0),
        ("Set masks \"40 40 1 1\"", 0),
        ("Set masks '\"a\"'", 0),
        ("Set masks 41 40 9 9", 1),
        ("Set masks 40 40 1", 2),
        ("Set masks 40 40 0 0", 2),
        ("Set masks 40,40,1,1", 2),
        ("Set masks 1x1+40+40", 2),
    ] {
        eprintln!("{line}");
        suite.script(&script("dot", line)).xqa(&[]).exits(status);
    }
    suite.script(&script("dot", "")).xqa(&["--set", "masks=40 40 1 1"]).exits(0);
    suite.write("xqa.toml", "masks = [[40, 40, 1, 1]]").xqa(&[]).exits(0);
}

#[test]
fn a_stricter_tolerance_beats_the_suites() {
    let script = |colour, line, option| {
        format!(
            "Set wm none\n{line}\nLaunch pattern a 60x60 '{colour}'\nCompareVisual window: {option}"
        )
    };
    let suite = with_pattern(&script("#808080", "", ""));
    suite.record();
    for (settings, line, option, status) in [
        ("", "", "distance 4", 0),
        ("", "", "distance 3", 1),
        ("distance = 4", "", "distance 3", 1),
        ("pixels = 0", "", "similarity 0.9", 0),
        ("similarity = 0.5\npixels = 0", "", "", 0),
        ("similarity = 0.5", "", "similarity 0.99999", 1),
        ("similarity = 0.5", "", "pixels 9", 1),
        ("similarity = 0.5", "", "pixels 0", 1),
        ("similarity = 0.5", "Set pixels 0", "", 1),
    ] {
        eprintln!("{settings:?} {line:?} {option:?}");
        suite.write("xqa.toml", settings).script(&script("#808084", line, option));
        suite.xqa(&[]).exits(status);
    }
}
