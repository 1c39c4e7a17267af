//! `xqa history`

use crate::base::error::{Blame, Error, Result};
use crate::base::source::suggestion;
use crate::history::{Change, Execution, History, Order, Ranked, RunRow};
use crate::report::{describe_test, print_line, say};
use crate::results::{DEFAULT_FOLDER, OUTPUT_NAME, safe_name};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    query: Option<Query>,
    /// The most rows to print
    #[arg(short = 'n', long, global = true, default_value_t = 20)]
    limit: u32,
    /// Print the rows as JSON
    #[arg(long, global = true)]
    json: bool,
    /// The results folder that holds the history
    #[arg(long, global = true, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    results: PathBuf,
}

#[derive(clap::Subcommand)]
enum Query {
    /// The runs, newest first, with the share of tests that passed (the default)
    Runs,
    /// The tests of one run, failures first
    Run { run: i64 },
    /// One test over time
    Test { test: String },
    /// The runs in which a test, or any test, began or stopped failing
    Changes { test: Option<String> },
    /// One execution: its problems and its output
    Show {
        run: i64,
        test: String,
        /// Write its output and its differing pictures into DIR
        #[arg(long, value_name = "DIR")]
        export: Option<PathBuf>,
    },
    /// The tests that take longest
    Slowest,
    /// The tests that need retries, or whose verdict keeps changing
    Flakiest,
}

pub fn run(args: Args) -> Result<u8> {
    let (history, most) = (History::read(&args.results)?, args.limit);
    let of_test = |test: &str, only_changes| {
        let rows = history.of_test(test, i64::MAX, only_changes, most)?;
        if rows.is_empty() && history.of_test(test, i64::MAX, false, 1)?.is_empty() {
            let hint = suggestion(test, history.last_durations()?.into_keys());
            return Err(Error::Input(format!("the history has no test {test}{hint}")));
        }
        Ok(rows)
    };
    match args.query.as_ref().unwrap_or(&Query::Runs) {
        Query::Runs => args.print(&history.runs(most)?, run_line),
        Query::Run { run } => match &history.of_run(*run, most)?[..] {
            [] => Err(Error::Input(format!("the history has no results of run {run}"))),
            rows => args.print(rows, execution_line),
        },
        Query::Test { test } => args.print(&of_test(test, false)?, execution_line),
        Query::Changes { test: Some(test) } => args.print(&of_test(test, true)?, execution_line),
        Query::Changes { test: None } => args.print(&history.changes(most)?, execution_line),
        Query::Slowest => args.print(&history.ranked(Order::Slowest, most)?, ranked_line),
        Query::Flakiest => args.print(&history.ranked(Order::Flakiest, most)?, ranked_line),
        Query::Show { run, test, export } => {
            let found = history.of_test(test, *run, false, 1)?.pop().filter(|it| it.run.id == *run);
            let execution =
                found.ok_or_else(|| Error::Input(format!("run {run} has no test {test}")))?;
            args.print(std::slice::from_ref(&execution), execution_line)?;
            show(&execution, history.files(&execution)?, export.as_deref(), args.json)
        }
    }
}

impl Args {
    fn print<T: serde::Serialize>(&self, rows: &[T], line: fn(&T) -> String) -> Result<u8> {
        match rows {
            _ if self.json => {
                print_line(serde_json::to_string_pretty(rows).map_err(std::io::Error::from)?)
            }
            [] => say("None."),
            _ => say(rows.iter().map(line).collect::<Vec<_>>().join("\n")),
        }
        Ok(0)
    }
}

fn whereabouts(run: &RunRow) -> String {
    let commit = run.commit.as_deref().unwrap_or("-");
    format!(
        "run {:<5} {:.16} UTC  {commit:10.10}  {}",
        run.id,
        run.started.replace('T', " "),
        run.host
    )
}

fn run_line(run: &RunRow) -> String {
    let played = u64::from(run.passed) + u64::from(run.failed) + u64::from(run.flaky);
    let bar = "#".repeat((20 * u64::from(run.passed) / played.max(1)) as usize);
    let counts = [(run.failed, "failed"), (run.flaky, "flaky"), (run.skipped, "skipped")];
    let others: String = counts
        .iter()
        .filter(|it| it.0 > 0)
        .map(|(count, word)| format!(", {count} {word}"))
        .collect();
    let end = if run.interrupted { ", interrupted" } else { "" };
    format!(
        "{}  [{bar:-<20}] {} passed{others} in {:.1} s{end}",
        whereabouts(run),
        run.passed,
        run.seconds
    )
}

fn execution_line(it: &Execution) -> String {
    let change = match it.change {
        Some(Change::BeganFailing) => "  <- began failing",
        Some(Change::StoppedFailing) => "  <- stopped failing",
        None => "",
    };
    format!("{}  {:8} {:7.2} s  {}{change}", whereabouts(&it.run), it.status, it.seconds, it.test)
}

fn ranked_line(it: &Ranked) -> String {
    let Ranked { test, plays, failures, retried, changes, mean_seconds } = it;
    format!(
        "{mean_seconds:7.2} s  {plays:4} plays  {failures:4} failed  {retried:3} retried  {changes:3} changes  {test}"
    )
}

fn show(
    execution: &Execution,
    files: Vec<(String, Vec<u8>)>,
    export: Option<&Path>,
    is_quiet: bool,
) -> Result<u8> {
    let tell = |text: String| (!is_quiet).then(|| say(text));
    if let Some(details) = &execution.details {
        tell(describe_test(
            &serde_json::from_str(details).blame(Error::Input, "the history is damaged")?,
            usize::MAX,
        ));
    }
    export.map(fs_err::create_dir_all).transpose()?;
    for (name, bytes) in files {
        if let Some(folder) = export {
            let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, "bin"));
            let path = folder.join(format!("{}.{}", safe_name(stem), safe_name(ending)));
            crate::results::replace_file(&path, folder, |out| out.write_all(&bytes))?;
            tell(format!("Wrote {}", path.display()));
        } else if name == OUTPUT_NAME {
            tell(format!("Output:\n{}", String::from_utf8_lossy(&bytes).trim_end()));
        } else {
            tell(format!("Kept {name}; --export DIR writes it"));
        }
    }
    Ok(0)
}
