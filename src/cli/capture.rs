//! `xqa capture`: write a script from what a person does.

use super::launch::{launch_only, preamble, require_new};
use crate::error::Result;
use crate::player::{self, Player};
use crate::report::say;
use crate::suite;
use crate::viewer::Viewer;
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
    crate::runner::catch_signals()?;
    let options = player::Options::default();
    let mut player = Player::start(&test, &script, &options)?;
    // The person may have dead keys.
    player.desktop.variables.all.remove(std::ffi::OsStr::new("XCOMPOSEFILE"));
    let save = |commands: String| Ok(fs_err::write(&args.script, format!("{start}{commands}"))?);
    let started = player.set_up(&script).and_then(|()| player.execute(&script, |_| true));
    let outcome = started.map_err(|(error, _)| error).and_then(|()| {
        save(String::new())?;
        viewer.open("xqa capture", player.desktop.display.bounds())?;
        say(
            "Use the program. F12 compares the widget under the pointer, and Shift+F12 the screen.",
        );
        say("Quit the program, or close the window, to finish.");
        crate::capture::capture(&mut player, &mut viewer, save)
    });
    player.clean_up(&script);
    outcome?;
    say(format!("Wrote {0}. Record its baselines with `xqa -r {0}`.", args.script.display()));
    Ok(0)
}
