//! `xqa check`

use crate::base::error::{Error, Result};
use crate::base::source::shown;
use crate::report::{print_line, warn};
use crate::script::{Script, Variables};
use crate::suite::{Options, Suite};
use std::collections::HashSet;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Folders, scripts or tests [default: .]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    suite: Options,
}

pub fn run(args: Args) -> Result<u8> {
    let Suite { tests, mut problems, scripts, .. } = Suite::find(&args.paths, &args.suite)?;
    let mut covered = HashSet::new();
    for test in &tests {
        match test.load_script(0) {
            Ok(script) => {
                problems.extend(faults(&test.script, &script));
                covered.extend(script.includes);
            }
            Err(error) => problems.push(Error::Input(format!("{}: {error}", test.name))),
        }
        covered.insert(test.script.clone());
        if let Some(other) = &test.shares_baseline_with {
            warn(format!("note: {} shares a baseline with {other}, so -r refuses it", test.name));
        }
    }
    for path in scripts.iter().filter(|&path| !covered.contains(path)) {
        match Script::load(path, &Variables::default()) {
            Ok(script) => problems.extend(faults(path, &script)),
            Err(error) => problems.push(error),
        }
    }
    if tests.is_empty() && scripts.is_empty() && problems.is_empty() {
        return Err(Error::Input("no script or test found".into()));
    }
    let mut reported = HashSet::new();
    for problem in problems.iter().map(Error::to_string) {
        if reported.insert(problem.clone()) {
            warn(format!("xqa: {problem}\n"));
        }
    }
    print_line(format!(
        "scripts: {}, tests: {}, problems: {}",
        scripts.len(),
        tests.len(),
        reported.len()
    ));
    Ok(if reported.is_empty() { 0 } else { 2 })
}

/// What is wrong with a script that parses.
fn faults(path: &std::path::Path, script: &Script) -> Vec<Error> {
    let missing = script.header.fixtures.iter().filter(|fixture| !fixture.source.exists());
    let missing = missing.map(|it| it.position.error(format!("{} is missing", shown(&it.source))));
    let empty = script.is_empty().then(|| Error::Input(format!("{} has no commands", shown(path))));
    missing.chain(empty).collect()
}
