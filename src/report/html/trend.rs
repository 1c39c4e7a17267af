//! A bar for each recent run: how many of its tests passed, were flaky and failed.

use crate::history::RunRow;
use std::fmt::Write;

const BAR_WIDTH: usize = 12;
/// Room for the caption. Few runs get wider bars.
const LEAST_WIDTH: usize = 420;
const HEIGHT: f64 = 36.0;

/// `runs` are newest first. Only numbers and a date go into the markup.
pub fn figure(runs: &[RunRow]) -> String {
    if runs.len() < 2 {
        return String::new();
    }
    let parts = |run: &RunRow| [("good", run.passed), ("warn", run.flaky), ("bad", run.failed)];
    let total = |run: &RunRow| parts(run).iter().map(|part| f64::from(part.1)).sum::<f64>();
    let most = runs.iter().map(total).fold(1.0, f64::max);
    let bar_width = BAR_WIDTH.max(LEAST_WIDTH / runs.len());
    let mut bars = String::new();
    for (index, run) in runs.iter().rev().enumerate() {
        let day = day_of(run).strftime("%F %R");
        let RunRow { id, passed, flaky, failed, .. } = run;
        _ = write!(
            bars,
            "<g><title>Run {id}, {day} UTC: {passed} passed, {flaky} flaky, {failed} failed</title>"
        );
        let (x, mut y) = (index * bar_width, HEIGHT + 6.0);
        for (colour, count) in parts(run).into_iter().filter(|part| part.1 > 0) {
            // One failure among thousands must still show.
            let height = (f64::from(count) / most * HEIGHT).max(3.0);
            y -= height;
            _ = write!(
                bars,
                r#"<rect x="{x}" y="{y:.1}" width="{}" height="{height:.1}" fill="var(--{colour})"/>"#,
                bar_width - 2
            );
        }
        bars += "</g>";
    }
    let width = runs.len() * bar_width;
    let [newest, oldest] =
        [&runs[0], &runs[runs.len() - 1]].map(|run| day_of(run).strftime("%b %-d %R"));
    let rate = |runs: &[RunRow]| {
        let passed: f64 = runs.iter().map(|run| f64::from(run.passed)).sum();
        (100.0 * passed / runs.iter().map(total).sum::<f64>().max(1.0)).floor()
    };
    let legend = ["passed", "flaky", "failed"]
        .map(|word| format!(r#"<span class="status {word}">■</span> {word}"#));
    format!(
        r#"<figure id="trend"><svg width="{width}" height="{}" role="img">{bars}<text y="{base}">{oldest}</text><text x="{width}" y="{base}" text-anchor="end">{newest}</text></svg><figcaption>{}% passed now, {}% in the last {} runs · {}</figcaption></figure>"#,
        HEIGHT + 22.0,
        rate(&runs[..1]),
        rate(runs),
        runs.len(),
        legend.join(" "),
        base = HEIGHT + 19.0,
    )
}

fn day_of(run: &RunRow) -> jiff::Timestamp {
    run.started.parse().unwrap_or_default()
}
