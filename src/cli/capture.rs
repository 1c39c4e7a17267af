//! `xqa capture`: write a script from what a person does.

use super::launch::{launch_only, preamble, require_new};
use crate::base::error::Result;
use crate::report::say;
use crate::runner::Rehearsal;
use crate::suite;
use crate::ui::Viewer;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The script to write; it must not exist
    #[arg(value_name = "X.scr")]
    script: PathBuf,
    /// Copy this file or folder into the program's working folder
    #[arg(long, value_name = "PATH")]
    fixture: Vec<String>,
    #[command(flatten)]
    suite: suite::Options,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<String>,
}

pub fn run(args: Args) -> Result<u8> {
    require_new(&args.script)?;
    let start = preamble(&args.script, &args.program, &args.fixture, &args.suite)?;
    let (test, script) = launch_only(&args.script, &start, &args.suite)?;
    let mut viewer = Viewer::connect()?;
    let save = |commands: String| Ok(fs_err::write(&args.script, format!("{start}{commands}"))?);
    Rehearsal { takes_any_key: true, ..Rehearsal::of(&test, &script) }.visit(|_| true, |production, played| {
played?;
let session = &mut production.player.session;
        save(String::new())?;
        viewer.open("xqa capture", session.display().bounds())?;
        say(
            "Use the program. F12 compares the widget under the pointer, and Shift+F12 the screen.",
        );
        say("Quit the program, or close the window, to finish.");
        crate::capture::capture(session, &mut viewer, save)
})?;
    say(format!("Wrote {0}. Record its baselines with `xqa -r {0}`.", args.script.display()));
    Ok(0)
}
