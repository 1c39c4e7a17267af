//! A line for each test, a progress bar on a terminal, and the summary.

use super::describe::describe_test;
use super::{Options, github, print_line};
use crate::base::text::{plural, printable};
use crate::results::{Cause, DEFAULT_FOLDER, Purpose, Recording, Run, Status, TestResult};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;

const FEW: usize = 8;
const MAX_CAUSES: usize = 12;

pub struct Terminal {
    options: Options,
    bar: Option<ProgressBar>,
    silent: bool,
    coloured: bool,
    annotates: bool,
    running: Vec<String>,
    /// The first few.
    failed: Vec<String>,
    acceptable: bool,
}

impl Terminal {
    pub fn new(options: Options) -> Self {
        let bar = std::io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("[{bar:24}] {pos}/{len} {elapsed} {wide_msg}");
            let style = style.expect("the template is valid").progress_chars("=> ");
            ProgressBar::new(options.total as u64).with_style(style)
        });
        let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self {
            options,
            bar,
            silent: false,
            coloured: std::io::stdout().is_terminal() && !plain,
            annotates: std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true"),
            running: Vec::new(),
            failed: Vec::new(),
            acceptable: false,
        }
    }

    pub fn silence(&mut self) {
        (self.silent, self.bar) = (true, None);
    }

    pub fn print(&self, text: &str) {
        let write = || print_line(text.trim_end_matches('\n'));
        match &self.bar {
            _ if self.silent => {}
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Prints text that tests had a part in.
    fn print_untrusted(&self, text: &str) {
        if self.annotates { self.print(&github::inert(text)) } else { self.print(text) }
    }

    fn paint(&self, status: Status, text: &str) -> String {
        let colour = match status {
            Status::Passed | Status::Recorded => 32,
            Status::Skipped | Status::Flaky => 33,
            _ => 31,
        };
        if self.coloured { format!("\x1b[1;{colour}m{text}\x1b[0m") } else { text.into() }
    }

    pub fn started(&mut self, test: &str) {
        self.running.push(one_line(test));
        if let Some(bar) = &self.bar {
            bar.set_message(self.running.join(", "));
        }
    }

    pub fn finished(&mut self, result: &TestResult) {
        let name = one_line(&result.name);
        self.running.retain(|running| *running != name);
        if let Some(bar) = &self.bar {
            bar.set_message(self.running.join(", "));
            bar.inc(1);
        }
        let word = match result.status {
            Status::Passed => "PASS",
            Status::Recorded => "RECORDED",
            Status::Skipped => "SKIP",
            Status::Flaky => "FLAKY",
            Status::Failed => "FAIL",
            Status::SetupFailed => "SET-UP FAILED",
            Status::BadInput | Status::CouldNotWork => "ERROR",
        };
        let mut text =
            format!("{} {name} ({:.2} s)", self.paint(result.status, word), result.seconds);
        text += match result.recording {
            Some(Recording::New) => ": new",
            Some(Recording::Changed) => ": changed",
            Some(Recording::Unchanged) => ": unchanged",
            None => "",
        };
        let limit = if self.options.verbose { usize::MAX } else { FEW };
        for line in describe_test(result, limit).lines() {
            text += &format!("\n    {line}");
        }
        self.print_untrusted(&text);
        if !result.status.is_ok() {
            if self.annotates {
                self.print(&github::annotations(result, FEW));
            }
            if self.failed.len() < FEW {
                self.failed.push(name);
            }
            self.acceptable |= result.acceptable;
        }
    }

    pub fn summarise(&mut self, run: &Run, causes: &[Cause]) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        let (played, failed) = (run.counts.of(|_| true), run.counts.of(|status| !status.is_ok()));
        let counts = run.counts.worst().map(|worst| self.paint(worst, &run.counts.to_string()));
        let mut text = format!("\n{} in {:.2} s", plural(played, "test"), run.seconds);
        if let Some(counts) = counts {
            text += &format!(": {counts}");
        }
        if run.purpose == Some(Purpose::NoPictures) {
            text += "; no picture was compared";
        }
        if run.interrupted || played < run.total {
            let cause = if run.interrupted { "interrupted" } else { "stopped" };
            text += &format!("; {cause} with {} not played", run.total.saturating_sub(played));
        }
        if failed > 0 {
            let more = if failed > self.failed.len() { ", ..." } else { "" };
            let report = self.options.folder.join("index.html");
            text += &format!(
                "\nFailed: {}{more}\nReport: {}",
                self.failed.join(", "),
                report.display()
            );
        }
        run.suspects.iter().for_each(|line| text += &format!("\n{}", one_line(line)));
        if failed > 1 {
            text += &format!("\n{}:", plural(causes.len(), "cause"));
            for Cause { id, headline, tests, .. } in causes.iter().take(MAX_CAUSES) {
                text +=
                    &format!("\n  {id}  {}: {}", plural(tests.len(), "test"), one_line(headline));
            }
            text += if causes.len() > MAX_CAUSES { "\n  ..." } else { "" };
        }
        if self.acceptable {
            let folder = self.options.folder.to_string_lossy();
            let here = std::env::current_dir().unwrap_or_default();
            let flag = match shlex::try_quote(&folder) {
                _ if here.join(&self.options.folder) == here.join(DEFAULT_FOLDER) => String::new(),
                quoted => format!(" --results {}", quoted.unwrap_or_default()),
            };
            text += &format!(
                "\nJudge the differences with `xqa review{flag}`, or take them all with `xqa accept{flag}`."
            );
            if failed > 1 && causes.len() > 1 {
                text += &format!("\n`xqa accept{flag} --cause ID` takes one cause.");
            }
        }
        self.print_untrusted(&text);
    }
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}
