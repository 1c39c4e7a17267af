//! QATS's commands, components, quirks and recordings, on Motif programs of the project's own.

#[path = "../support/mod.rs"]
mod support;

mod components;
mod manual;
mod osf_file;
mod quirks;
mod recordings;
mod run_script;
mod windows;

use support::Suite;

const MOTIF: &[&str] = &["-lXm", "-lXt", "-lX11"];

/// A suite whose one test is an entry that plays a classic script on the program `panels`.
fn classic_suite(flags: &str, script: &str) -> Suite {
    let suite = Suite::with_script(script);
    suite.compile("panels", MOTIF);
    set_flags(&suite, flags);
    suite
}

fn set_flags(suite: &Suite, flags: &str) {
    let name = &suite.name;
    let entry = format!("panels -S {name}.Scr -V {name}.vis -O {name}.prt {flags}");
    suite.write("RUN.custom", format!("foreach test ('{entry}')"));
}

fn parts_suite(script: &str) -> Suite {
    let suite = Suite::with_script(script);
    suite.compile("parts", MOTIF);
    suite
}
