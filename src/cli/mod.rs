//! The command line: one thin file a command. Each `run` returns the exit status.

mod accept;
mod against;
mod capture;
mod check;
mod diff;
mod doctor;
mod generate;
mod generated;
mod history;
mod init;
mod launch;
mod list;
mod make_run;
mod man_pages;
mod merge;
mod pict;
mod prune;
mod review;
mod rip;
mod run;
mod schedule;
mod serve;
mod shell;
mod shrink;
mod slurm;
mod tree;
mod vis;

use crate::base::error::{Error, Result};
use crate::cluster::task;
use crate::flow::trial;
use crate::report::{note_write, require_written, warn};
use crate::results::{DEFAULT_FOLDER, ResultsFolder};
use crate::runner::worker;
use clap::{Parser, Subcommand};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// Record and compare what X11 programs show and print.
#[derive(Parser)]
#[command(name = "xqa", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Play tests, as plain `xqa` does
    Run(run::Args),
    /// Play one test, typed as in RUN.custom
    Exec(run::ExecArgs),
    /// Compare today's program with an old commit or installation, with no baselines
    Against(against::Args),
    /// Report how the baselines differ between two commits
    Diff(diff::Args),
    /// Print a program's widgets, with a selector for each
    Tree(tree::Args),
    /// Start a suite, with a first test of a program
    Init(init::Args),
    /// Write a script from what you do with a program
    Capture(capture::Args),
    /// Type commands at a live desktop, and save those that worked as a script
    Shell(shell::Args),
    /// Let another program drive a desktop, by lines of JSON
    Serve(serve::Args),
    /// Say what this machine lacks, and whether xqa can see into a program
    Doctor(doctor::Args),
    /// Name the tests
    List(list::Args),
    /// Read the scripts and RUN.custom files without playing them
    Check(check::Args),
    /// Expand RUN.custom into an executable RUN
    MakeRun(make_run::Args),
    /// Judge the last run's differences in a dialog
    Review(review::Args),
    /// Make the last run's differences the baselines
    Accept(accept::Args),
    /// List the baselines that no test uses, and remove them on request
    Prune(prune::Args),
    /// Ask about past runs
    History(history::Args),
    /// Join the results of shards into one report
    Merge(merge::Args),
    /// Play the tests on a Slurm cluster
    Slurm(slurm::Args),
    /// Print a nightly run for systemd, cron or scrontab
    Schedule(schedule::Args),
    /// Write the man pages and shell completions
    Manual(man_pages::Args),
    /// Look into .vis files, and merge them
    Vis(vis::Args),
    /// Generate few rows that cover every pair of values in a model
    Pict(pict::Args),
    /// Explore a program into event-flow graphs
    Rip(rip::Args),
    /// Write tests from those graphs
    Generate(generate::Args),
    /// Cut a failing script down to the steps that it needs to fail
    Shrink(shrink::Args),
}

fn dispatch(cli: Cli) -> Result<u8> {
    match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => run::run(args),
        Command::Exec(args) => run::exec(args),
        Command::Against(args) => against::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Tree(args) => tree::run(args),
        Command::Init(args) => init::run(args),
        Command::Capture(args) => capture::run(args),
        Command::Shell(args) => shell::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::List(args) => list::run(args),
        Command::Check(args) => check::run(args),
        Command::MakeRun(args) => make_run::run(args),
        Command::Review(args) => review::run(args),
        Command::Accept(args) => accept::run(args),
        Command::Prune(args) => prune::run(args),
        Command::History(args) => history::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Slurm(args) => slurm::run(args),
        Command::Schedule(args) => schedule::run(args),
        Command::Manual(args) => man_pages::run(args),
        Command::Vis(args) => vis::run(args),
        Command::Pict(args) => pict::run(args),
        Command::Rip(args) => rip::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Shrink(args) => shrink::run(args),
    }
}

pub fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    // QATS's spelling, but not where it is meant for a program.
    let takes_program =
        words.get(1).is_some_and(|word| ["exec", "init", "doctor"].iter().any(|it| word == it));
    let own = words
        .iter_mut()
        .take(if takes_program { 3 } else { usize::MAX })
        .take_while(|word| *word != "--");
    own.filter(|word| *word == "-help").for_each(|word| *word = "--help".into());
    let status = match words.get(1).and_then(|word| word.to_str()) {
        Some(task::TASK) => task::serve(),
        Some(worker::PLAY) => worker::serve_play(),
        Some(crate::runner::against::FIND) => crate::runner::against::serve_find(),
        Some(crate::serve::WORKER) => crate::serve::work(),
        Some(name) if is_ambiguous(name, &words) => Err(Error::Input(format!(
            "`{name}` is a command, and also a test or folder here; play that with `xqa run {name}`, \
             or give the command from another folder"
        ))),
        Some(trial::WORKER) => trial::serve(),
        _ => {
            Cli::try_parse_from(&words).map_or_else(|text| Ok(show_usage(&text, &words)), dispatch)
        }
    };
    let or_report = |status: Result<u8>| {
        status.unwrap_or_else(|error| {
            warn(format!("xqa: {error}"));
            error.exit_status()
        })
    };
    ExitCode::from(or_report(status).max(or_report(require_written().map(|()| 0))))
}

/// Whether the line played tests before `name` was a command, and so may be meant to.
fn is_ambiguous(name: &str, words: &[OsString]) -> bool {
    const NEW_COMMANDS: [&str; 4] = ["shell", "serve", "against", "diff"];
    let as_run =
        || [&words[0], &"run".into()].into_iter().chain(&words[1..]).cloned().collect::<Vec<_>>();
    let is_here = |path: &PathBuf| path.is_dir() || path.with_extension("scr").is_file();
    NEW_COMMANDS.contains(&name)
        && matches!(Cli::try_parse_from(as_run()), Ok(Cli { command: Some(Command::Run(args)), .. }) if args.paths.iter().all(is_here))
}

/// The results folder of a command line that was to play tests, if an earlier run has used it.
fn results_of_mistyped_run(words: &[OsString]) -> Option<PathBuf> {
    let words = Vec::from_iter(words.iter().map(|word| word.to_string_lossy()));
    let first = words.get(1)?;
    let plays = ["run", "exec", "slurm", "against"].contains(&&**first)
        || <Cli as clap::CommandFactory>::command().find_subcommand(&**first).is_none();
    let given = words.iter().enumerate().find_map(|(at, word)| match &**word {
        "--results" => words.get(at + 1).map(|folder| &**folder),
        word => word.strip_prefix("--results="),
    });
    let folder = ResultsFolder(given.unwrap_or(DEFAULT_FOLDER).into());
    (plays && folder.is_in_use()).then_some(folder.0)
}

/// clap also gives the help and the version as errors.
fn show_usage(text: &clap::Error, words: &[OsString]) -> u8 {
    if let Some(folder) = results_of_mistyped_run(words).filter(|_| text.use_stderr()) {
        crate::report::report_false_start(&folder, &Error::Input(text.to_string()));
    }
    note_write(text.print());
    text.exit_code() as u8
}
