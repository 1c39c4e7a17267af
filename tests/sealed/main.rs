//! What a desktop keeps of the machine from its programs, and what it must not hide.

mod fonts;
mod machine;
mod mirror;
mod paths;
mod random;
mod services;
#[path = "../support/mod.rs"]
mod support;
mod users;

use support::Suite;

/// A test that runs these lines of a shell, and starts no window manager.
fn shell(settings: &str, lines: &str) -> Suite {
    let suite = Suite::with_script(&format!(
        "Set wm none\n{settings}\nLaunch sh ${{dir}}/lines.sh\nExpectExit"
    ));
    suite.write("lines.sh", format!("set -e\n{lines}\n"));
    suite
}
