//! `junit.xml`, with Maven Surefire's element for a flaky test.

use super::Spool;
use super::describe::describe_test;
use crate::base::text::printable;
use crate::results::{Run, Status, TestResult};
use std::io::{self, Write};

pub fn write(run: &Run, spool: &Spool, out: &mut dyn Write) -> io::Result<()> {
    let count = |wanted| run.counts.of(|status| element(status) == Some(wanted));
    let totals = format!(
        r#"name="xqa" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
        run.counts.of(|_| true),
        count("failure"),
        count("error"),
        count("skipped"),
        run.seconds
    );
    let (started, host) = (run.started.strftime("%Y-%m-%dT%H:%M:%S"), attribute(&run.host));
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {totals}>")?;
    writeln!(out, r#"<testsuite {totals} timestamp="{started}" hostname="{host}">"#)?;
    for line in spool.lines()? {
        write_case(&serde_json::from_str(&line?)?, out)?;
    }
    writeln!(out, "</testsuite>\n</testsuites>")
}

fn element(status: Status) -> Option<&'static str> {
    match status {
        Status::Passed | Status::Recorded => None,
        Status::Skipped => Some("skipped"),
        Status::Flaky => Some("flakyFailure"),
        Status::Failed => Some("failure"),
        Status::SetupFailed | Status::BadInput | Status::CouldNotWork => Some("error"),
    }
}

fn write_case(test: &TestResult, out: &mut dyn Write) -> io::Result<()> {
    let class = attribute(test.name.rsplit_once('/').map_or("xqa", |(folder, _)| folder));
    let (name, file, time) = (attribute(&test.name), attribute(&test.script), test.seconds);
    write!(out, r#"<testcase name="{name}" classname="{class}" file="{file}" time="{time:.3}">"#)?;
    let details = text(&describe_test(test, 100));
    if let Some(element) = element(test.status) {
        let cause = test.problems.first().map(|problem| &problem.message).or(test.notes.first());
        let message = attribute(cause.and_then(|cause| cause.lines().next()).unwrap_or_default());
        let kind = test.status.words();
        write!(out, r#"<{element} message="{message}" type="{kind}">{details}</{element}>"#)?;
    } else if !details.is_empty() {
        write!(out, "<system-out>{details}</system-out>")?;
    }
    writeln!(out, "</testcase>")
}

fn text(raw: &str) -> String {
    printable(raw).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(raw: &str) -> String {
    text(raw).replace('"', "&quot;").replace('\n', "&#10;").replace('\t', "&#9;")
}
