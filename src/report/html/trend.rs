//! A bar for each recent run: how many of its tests passed, were flaky and failed.

use crate::history::RunRow;
use std::fmt::Write;

const BAR_WIDTH: usize = 12;
const HEIGHT: f64 = 56.0;

/// `runs` are newest first. Only numbers and a date go into the markup.
pub fn figure(runs: &[RunRow]) -> String {
    if runs.len() < 2 {
        return String::new();
    }
    let parts = |run: &RunRow| [("good", run.passed), ("warn", run.flaky), ("bad", run.failed)];
    let total = |run: &RunRow| parts(run).iter().map(|part| f64::from(part.1)).sum::<f64>();
    let most = runs.iter().map(total).fold(1.0, f64::max);
    let mut bars = String::new();
    for (index, run) in runs.iter().rev().enumerate() {
        let day = run.started.parse::<jiff::Timestamp>().unwrap_or_default().strftime("%F %R");
        let RunRow { id, passed, flaky, failed, .. } = run;
        _ = write!(
            bars,
            "<g><title>Run {id}, {day} UTC: {passed} passed, {flaky} flaky, {failed} failed</title>"
        );
        let (x, mut y) = (index * BAR_WIDTH, HEIGHT + 6.0);
        for (colour, count) in parts(run).into_iter().filter(|part| part.1 > 0) {
            // One failure among thousands must still show.
            let height = (f64::from(count) / most * HEIGHT).max(3.0);
            y -= height;
            _ = write!(
                bars,
                r#"<rect x="{x}" y="{y:.1}" width="{}" height="{height:.1}" fill="var(--{colour})"/>"#,
                BAR_WIDTH - 2
            );
        }
        bars += "</g>";
    }
    format!(
        r#"<figure id="trend"><svg width="{}" height="{}" role="img">{bars}</svg><figcaption class="quiet">The last {} runs</figcaption></figure>"#,
        runs.len() * BAR_WIDTH,
        HEIGHT + 6.0,
        runs.len()
    )
}
