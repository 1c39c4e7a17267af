//! `RUN_output` and `RUN_failures`, which QATS's `RUN` left in its folder.

use crate::base::error::Result;
use crate::results::{OUTPUT_FILE, ResultsFolder};
use std::io::{BufWriter, Write};

const LOGS: [&str; 2] = ["RUN_output", "RUN_failures"];

/// Comes before a run, so that one that cannot start leaves no old log in place.
pub fn set_logs_aside() -> Result<()> {
    let mut old = LOGS.into_iter().filter(|name| std::path::Path::new(name).exists());
    Ok(old.try_for_each(|name| fs_err::rename(name, format!("{name}.bak")))?)
}

pub fn write_logs(results: &ResultsFolder) -> Result<()> {
    let mut tests = results.load()?.tests;
    tests.sort_by(|a, b| a.name.cmp(&b.name));
    let [output, failures] = LOGS.map(|name| fs_err::File::create(name).map(BufWriter::new));
    let (mut output, mut failures) = (output?, failures?);
    for test in tests {
        let name = &test.name;
        writeln!(output, "\nBeginning test  {name}")?;
        if !test.folder.is_empty()
            && let Ok(mut printed) =
                fs_err::File::open(results.resolve(&test.folder)?.join(OUTPUT_FILE))
        {
            std::io::copy(&mut printed, &mut output)?;
        }
        if !test.status.is_ok() {
            writeln!(output, "FAILURE IN TEST: {name}")?;
            writeln!(failures, "failure in test: {name}")?;
        }
        for problem in &test.problems {
            writeln!(
                output,
                "{}\n{}",
                problem.message,
                problem.diff.as_deref().unwrap_or_default()
            )?;
        }
        writeln!(output, "Ending test {name}\n")?;
    }
    Ok(output.flush().and(failures.flush())?)
}
