//! `xqa capture`: write a script from what a person does.

use super::launch::{launch_only, only_test, preamble, require_new, split_line};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::report::say;
use crate::runner::Rehearsal;
use crate::script::{Step, nesting};
use crate::session::Port;
use crate::suite;
use crate::ui::Viewer;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The script to write, which must not exist; or one to play up to LINE and add to there
    #[arg(value_name = "X.scr[:LINE]")]
    script: String,
    /// Copy this file or folder into the program's working folder
    #[arg(long, value_name = "PATH")]
    fixture: Vec<String>,
    #[command(flatten)]
    suite: suite::Options,
    /// The program and its arguments
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<String>,
}

/// The script's text up to and including `line`, and the rest.
fn parts_at(path: &Path, line: usize) -> Result<(String, String)> {
    let source = Source::read(path)?;
    let lines = Vec::from_iter(source.lines().map(|(_, line)| format!("{line}\n")));
    let is_outside_blocks =
        |(above, _): &(&[String], _)| above.iter().map(|it| nesting(it)).sum::<isize>() == 0;
    let parts = lines.split_at_checked(line).filter(is_outside_blocks);
    let why = || Error::Input(format!("line {line} is inside a block, or past the script's end"));
    parts.map(|(above, below)| (above.concat(), below.concat())).ok_or_else(why)
}

pub fn run(args: Args) -> Result<u8> {
    let (path, line) = split_line(&args.script);
    let path = Path::new(path);
    let ((above, below), test, (script, _port)) = match (line, &args.program[..]) {
        (Some(line), []) => {
            let test = only_test(path, &args.suite)?;
            let loaded = Port::load_script(&test)?;
            (parts_at(path, line)?, test, loaded)
        }
        (None, program @ [_, ..]) => {
            require_new(path)?;
            let start = preamble(path, program, &args.fixture, &args.suite)?;
            let (test, script) = launch_only(path, &start, &args.suite)?;
            ((start, String::new()), test, (script, None))
        }
        _ => return Err(Error::Input("give `X.scr -- PROGRAM`, or `X.scr:LINE`".into())),
    };
    let mut viewer = Viewer::connect()?;
    let save = |commands: String| Ok(fs_err::write(path, format!("{above}{commands}{below}"))?);
    let is_past = |step: &Step| {
        step.origin().path() == test.script && line.is_some_and(|it| step.origin().line() > it)
    };
    let rehearsal = Rehearsal { takes_any_key: true, ..Rehearsal::of(&test, &script) };
    rehearsal.visit(|step| !is_past(step), |production, played| {
        played?;
        let session = &mut production.player.session;
        save(String::new())?;
        viewer.open("xqa capture", session.display().bounds())?;
        say("Use the program. F12 compares the widget under the pointer, and Shift+F12 the screen.");
        say("Quit the program, or close the window, to finish.");
        crate::capture::capture(session, &mut viewer, save)
    })?;
    say(format!("Wrote {0}. Record its baselines with `xqa -r {0}`.", path.display()));
    Ok(0)
}
