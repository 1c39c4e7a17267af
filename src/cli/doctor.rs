//! `xqa doctor`: what this machine lacks, and how well a program can be tested on it.

use super::launch::{launch_only, preamble, require_program, script_for};
use crate::base::error::{Blame, Error, Result};
use crate::desktop::executable;
use crate::model::Widget;
use crate::report::say;
use crate::results::{ResultsFolder, Status, TestResult};
use crate::runner::Rehearsal;
use crate::settings::{Clock, Paths};
use crate::suite::{self, Root};
use crate::toolkits;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

/// Enough to catch most programs that toss a coin.
const PLAYS: u32 = 5;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    suite: suite::Options,
    /// A program to try, and its arguments
    #[arg(value_name = "PROGRAM", trailing_var_arg = true, allow_hyphen_values = true)]
    program: Vec<String>,
}

fn report(is_well: bool, what: &str, otherwise: &str) -> bool {
    say(&if is_well {
        format!("ok       {what}")
    } else {
        format!("MISSING  {what}: {otherwise}")
    });
    is_well
}

fn has_program(name: &str, package: &str, purpose: &str) -> bool {
    let remedy = format!("install the package {package}, {purpose}");
    report(executable::require(name, package).is_ok(), name, &remedy)
}

pub fn run(args: Args) -> Result<u8> {
    let settings = Root::of(&fs_err::canonicalize(".")?, &args.suite)?.settings;
    let mut needed = vec![
        has_program("Xvfb", "xvfb", "which every test needs"),
        has_program("xkbcomp", "x11-xkb-utils", "which Xvfb needs"),
    ];
    needed.extend(settings.wm.first().map(|name| has_program(name, name, "or set `wm`")));
    has_program("dbus-daemon", "dbus-daemon", "to test GTK and Qt programs");
    let has_core_fonts = ["/usr/share/fonts/X11/misc", "/usr/share/X11/fonts/misc"]
        .iter()
        .any(|it| Path::new(it).is_dir());
    report(
        has_core_fonts,
        "core fonts",
        "install the package xfonts-base, which Motif and Athena programs use",
    );
    if needed.contains(&false) {
        return Ok(3);
    }
    let program = if args.program.is_empty() { &["true".into()][..] } else { &args.program };
    let path = require_program(&program[0])?;
    if let Some(obstacle) = executable::obstacle(&path) {
        say(format!(
            "LIMITED  the probe cannot enter {}: it is {obstacle}. Its tests run in real time.",
            path.display()
        ));
    }
    if executable::makes_own_file_calls(&path) && settings.paths != Paths::Sealed {
        say(
            "LIMITED  it names files past the C library, so it sees real paths and the machine's /tmp",
        );
    }
    // This process can have no other child once it has a desktop.
    let trial =
        (!args.program.is_empty()).then(|| try_recording(program, &args.suite)).transpose()?;
    let script = script_for(program);
    let (test, script) =
        launch_only(&script, &preamble(&script, program, &[], &args.suite)?, &args.suite)?;
    Rehearsal::of(&test, &script).visit(
        |_| true,
        |production, played| {
            let session = &mut production.player.session;
            say(format!("ok       a desktop of {} starts", settings.screen));
            played?;
            let mut notes = session.notes();
            if let Some(trial) = &trial {
                say(describe_widgets(&session.widgets()?));
                notes.extend(trial.notes.iter().filter(|note| is_on_real_time(note)).cloned());
                say(describe_clock(&notes, test.settings.clock));
                say(describe_trial(trial));
            }
            let notes = BTreeSet::from_iter(notes);
            notes.iter().for_each(|note| say(format!("LIMITED  {note}")));
            session.withheld().iter().for_each(|note| say(format!("note     {note}")));
            Ok(0)
        },
    )
}

/// Records the program's start in a folder that goes again. Only inside the suite do its settings hold.
fn try_recording(program: &[String], options: &suite::Options) -> Result<TestResult> {
    let folder = tempfile::tempdir_in(".").or_else(|_| tempfile::tempdir())?;
    let (script, results) = (folder.path().join("trial.scr"), folder.path().join("results"));
    let start = preamble(&script, program, &[], &suite::Options::default())?;
    fs_err::write(&script, start + "CompareScreen as start\nWait 3\nCompareScreen as later\n")?;
    let mut run = Command::new("/proc/self/exe");
    run.args(["run", "-r", "--repeat", &PLAYS.to_string()]).arg(&script);
    run.arg("--results").arg(&results).arg("--visuals").arg(folder.path());
    run.args(options.settings.iter().flat_map(|setting| ["--set", setting]));
    let complaint = run.output().blame(Error::Machine, "cannot start a trial")?.stderr;
    let tests = ResultsFolder::load_file(&results.join("results.json")).map(|it| it.tests);
    tests.unwrap_or_default().pop().ok_or_else(|| {
        Error::Input(String::from_utf8_lossy(&complaint).trim().trim_start_matches("xqa: ").into())
    })
}

fn is_on_real_time(note: &str) -> bool {
    note.starts_with("real time was used")
}

fn describe_clock(notes: &[String], clock: Clock) -> &'static str {
    match clock == Clock::Real || notes.iter().any(|note| is_on_real_time(note)) {
        true => "LIMITED  it runs in real time; put a `WaitFor` in front of each picture",
        false => "ok       its clock is xqa's",
    }
}

fn describe_trial(trial: &TestResult) -> String {
    if trial.status == Status::Recorded {
        return format!("ok       it repeats: {PLAYS} starts gave the same pictures and output");
    }
    let is_error = trial.problems.iter().any(|problem| problem.kind.is_error());
    let verdict = if is_error { "its start cannot be recorded" } else { "it does not repeat" };
    let problems = trial.problems.iter().map(|problem| &problem.message);
    let details = problems.chain(trial.notes.iter().filter(|note| !is_on_real_time(note)));
    let lines = details.flat_map(|text| text.lines()).map(|line| format!("\n         {line}"));
    format!("LIMITED  {verdict}{}", String::from_iter(lines))
}

fn describe_widgets(tree: &Widget) -> String {
    let source = tree.walk().find(|it| toolkits::is_named(it)).map(|it| it.handle.toolkit);
    match (source, tree.walk().count() - 2) {
        (Some(source), count) => format!("ok       {count} widgets, through {source}"),
        (None, 0) => "LIMITED  the program shows no window".into(),
        (None, _) => {
            "LIMITED  its toolkit names no widgets; drive it by window, key and coordinate".into()
        }
    }
}
