use crate::*;

/// The start of a script that shows `patch.tcl`.
pub fn patch(screen: &str, arguments: &str) -> String {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/patch.tcl");
    format!("Set wm none\nSet screen {screen}\nLaunch '{program}' {arguments}\n")
}

#[test]
fn a_toolkit_has_true_colours_at_every_depth() {
    let suite = Suite::empty();
    for (depth, trick) in [(8, ""), (16, ""), (24, ""), (30, ""), (24, "argb")] {
        let start = patch(&format!("333x200x{depth}"), &format!("101x51+7+3 '#808080' {trick}"));
        suite.script(&(start + "CompareVisual window:")).record();
        let picture = &suite.pictures()[0];
        assert_eq!((picture.size(), picture.pixels[0]), ((101, 51), 0xff_0000), "{depth} {trick}");
        let slack = if depth == 16 { 4 } else { 0 };
        let mut channels =
            picture.pixels[1..].iter().flat_map(|it| it.to_le_bytes().into_iter().take(3));
        assert!(channels.all(|it| it.abs_diff(0x80) <= slack), "{depth} {trick}");
    }
}

#[test]
fn one_pixel_of_a_toolkit_on_a_huge_screen_fails() {
    let script =
        |trick| patch("7680x4320", &format!("99x99+7000+4000 blue {trick}")) + "CompareScreen";
    let suite = Suite::with_script(&script(""));
    suite.record();
    suite.script(&script("dot")).xqa(&[]).exits(1).says("1 pixel differs").says("dot");
}

#[test]
fn a_faint_background_or_one_more_row_of_a_toolkit_fails() {
    let script = |arguments| patch("400x300", arguments) + "CompareVisual window:";
    let suite = Suite::with_script(&script("200x200 '#808080'"));
    suite.record();
    suite.script(&script("200x200 '#808081'")).xqa(&[]).exits(1).says("39999 pixels differ");
    let taller = suite.script(&script("200x201 '#808080'")).xqa(&[]);
    taller.exits(1).says("the size was 200x200 and is now 200x201");
    suite.xqa(&["accept"]).exits(0);
    assert_eq!(suite.pictures()[0].size(), (200, 201));
}
