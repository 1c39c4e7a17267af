//! `xqa doctor`: what this machine lacks, and how well xqa can see into a program.

use super::launch::{launch_only, preamble, require_program, script_for};
use crate::base::error::Result;
use crate::desktop::executable;
use crate::model::Widget;
use crate::report::say;
use crate::runner::Rehearsal;
use crate::suite::{self, Root};
use crate::toolkits;
use std::path::Path;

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
    let script = script_for(program);
    let (test, script) =
        launch_only(&script, &preamble(&script, program, &[], &args.suite)?, &args.suite)?;
    Rehearsal::of(&test, &script).visit(
        |_| true,
        |production, played| {
            let session = &mut production.player.session;
            say(format!("ok       a desktop of {} starts", settings.screen));
            played?;
            if !args.program.is_empty() {
                say(describe_widgets(&session.widgets()?));
            }
            session.notes().iter().for_each(|note| say(format!("LIMITED  {note}")));
            Ok(0)
        },
    )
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
