use crate::support::{Outcome, Suite, XQA};

#[test]
fn over_a_thousand_failing_pictures_take_bounded_memory() {
    const SMALL: usize = 1100;
    const HUGE: usize = 4;
    const SCREEN_MEGABYTES: usize = 3840 * 2160 * 4 / 1_000_000;
    let script = |colour: &str, small: usize, huge: usize| {
        format!(
            "Set wm none\nSet screen 3840x2160\nSet timeout 600\n\
             Launch xclock -digital -update 1 -strftime %M%S -fg {colour}\n\
             Repeat {small}\nWait 1\nCompareVisual window:\nEnd\n\
             Repeat {huge}\nWait 1\nCompareScreen\nEnd"
        )
    };
    let suite = Suite::with_script(&script("black", SMALL, HUGE));
    suite.xqa(&[]).exits(1);
    suite.xqa(&["accept"]).exits(0);
    suite.script(&script("red", SMALL, HUGE));
    let mut timed = std::process::Command::new("time");
    timed.args(["--quiet", "--format=%M", "--output=peak", XQA]).current_dir(suite.root());
    Outcome::from(timed.env_remove("AUTOVPATH").output().expect("time is installed")).exits(1);

    let results = xqa::results::ResultsFolder(suite.path("xqa-results")).load().unwrap();
    let pictures = results.tests[0].problems.iter().filter(|it| it.picture.is_some());
    assert_eq!(pictures.count(), SMALL + HUGE);
    let report = std::fs::read_to_string(suite.path("xqa-results/index.html")).unwrap();
    assert!(report.contains(&format!("screen~{HUGE}")));
    // Of the largest process. To hold both sides of the huge failures would take 8 screens.
    let kilobytes = std::fs::read_to_string(suite.path("peak")).unwrap();
    let megabytes = kilobytes.trim().parse::<usize>().unwrap() / 1000;
    eprintln!("{megabytes} MB");
    assert!(megabytes < 5 * SCREEN_MEGABYTES, "{megabytes} MB");
}
