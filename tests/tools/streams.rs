//! Output that cannot be written.

use crate::support::{Outcome, Suite};
use std::fs::File;

fn full() -> File {
    File::create("/dev/full").unwrap()
}

#[test]
fn a_full_stdout_fails_every_command_and_a_closed_pipe_fails_none() {
    let suite = Suite::with_script("Launch xlogo\nCompareScreen");
    suite.record();
    let vis = format!("vis list {}.vis", suite.name);
    let lines =
        ["--help", "--version", "pict --help", "list", "check", "history", "history --json"];
    for line in lines.into_iter().chain(["schedule cron", &vis, "tree --json -- xlogo", "run"]) {
        let mut command = suite.command(&Vec::from_iter(line.split(' ')));
        let lost = Outcome::from(command.stdout(full()).output().unwrap());
        lost.exits(3).says("cannot write the output: No space left on device");
        let (_, writer) = std::io::pipe().unwrap();
        let unread = Outcome::from(command.stdout(writer).output().unwrap());
        assert_eq!((unread.status, &*unread.text), (0, ""), "{line}");
    }
}

#[test]
fn a_run_with_nowhere_to_print_still_writes_its_results() {
    let suite = Suite::with_script("Launch xlogo\nCompareScreen");
    let status = suite.command(&["-r"]).stdout(full()).stderr(full()).status().unwrap();
    assert_eq!(status.code(), Some(3));
    let results = xqa::results::ResultsFolder(suite.path("xqa-results")).load().unwrap();
    assert_eq!(results.tests[0].status, xqa::results::Status::Recorded);
    suite.xqa(&[]).exits(0);
}
