use crate::{generate_only, with_lab, xqa};

#[test]
fn generated_tests_record_and_replay() {
    let suite = with_lab();
    let sequences: [&[&str]; 4] = [
        &["lab/file", "lab/once"],
        &["options/close", "lab/file"],
        &["find/go", "lab/once"],
        &["lab/file/quit"],
    ];
    generate_only(&suite, "replayed", &sequences);
    xqa(&suite, "-r").exits(0).says("4 recorded");
    xqa(&suite, "run").exits(0).says("4 passed");
}

#[test]
fn an_unplayable_sequence_is_left_out_until_it_has_a_baseline() {
    let suite = with_lab();
    generate_only(&suite, "twice", &[&["lab/once", "lab/once"]]);
    xqa(&suite, "-r").exits(0).says("1 skipped").says("is insensitive");
    xqa(&suite, "run").exits(0).says("1 skipped");
    assert_eq!(std::fs::read_dir(suite.path("twice")).unwrap().count(), 1);

    generate_only(&suite, "once", &[&["lab/once"]]);
    xqa(&suite, "-r once").exits(0).says("1 recorded");
    suite.write("start.scr", "Launch lab\nClick Once\n");
    xqa(&suite, "once").exits(1).says("is insensitive");

    // The start script is not tentative.
    suite.write("start.scr", "Launch lab\nClick Gone\n");
    xqa(&suite, "-r twice").exits(1).says("no showing widget matches `Gone`");
}
