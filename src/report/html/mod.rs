//! `index.html`: the results as JSON, and a script that draws as much of them as is on show.

mod trend;

use super::Spool;
use crate::history::RunRow;
use crate::results::{Cause, Run};
use std::io::{self, Write};

pub fn write(
    run: &Run,
    causes: &[Cause],
    recent: &[RunRow],
    spool: &Spool,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>xqa: {counts}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
<body>
<noscript>{counts}. This report needs JavaScript; junit.xml has the same as text.</noscript>
{trend}
<script id="results" type="application/json">"#,
        trend = trend::figure(recent),
        counts = run.counts,
        style = include_str!("report.css"),
    )?;
    spool.write_json(run, &mut InsideScript(out))?;
    write!(out, "</script>\n<script id=\"causes\" type=\"application/json\">")?;
    serde_json::to_writer(InsideScript(out), causes)?;
    let scripts = [
        include_str!("dom.js"),
        include_str!("viewer.js"),
        include_str!("film.js"),
        include_str!("test.js"),
        include_str!("causes.js"),
        include_str!("report.js"),
    ];
    write!(out, "</script>\n<script>\n{}</script>\n</html>\n", scripts.concat())
}

/// JSON has `<` only inside strings, where it can be escaped, so that no text ends the element.
struct InsideScript<'a>(&'a mut dyn Write);

impl Write for InsideScript<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        for (index, piece) in json.split(|&byte| byte == b'<').enumerate() {
            self.0.write_all(if index == 0 { b"" } else { br"\u003c" })?;
            self.0.write_all(piece)?;
        }
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
