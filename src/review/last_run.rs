//! The failed tests of a results folder, each with the baseline that it may change.

use crate::base::error::{Error, Result};
use crate::base::source::{shown, suggestion};
use crate::base::text::plural;
use crate::judge::{Baseline, Choice, Pending};
use crate::report::{say, warn};
use crate::results::{DEFAULT_FOLDER, ResultsFolder, Run, TestResult};
use crate::suite::{Options, Root, Suite, Test};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct CaseFilter {
    /// Names of tests, scripts or folders [default: every test that failed]
    #[arg(value_name = "TEST")]
    tests: Vec<String>,
    /// The results folder, which may come from another machine
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    results: PathBuf,
    #[command(flatten)]
    suite: Options,
}

/// A test with differences that can be accepted.
pub struct Case {
    pub result: TestResult,
    pub folder: PathBuf,
    pub pending: Pending,
    baseline: Baseline,
}

impl Case {
    /// Accepts, and says what came of it. Gives an exit status.
    pub fn accept(&mut self, choice: &Choice) -> u8 {
        let output_differed = self.pending.output_differs;
        if let Err(error) = self.pending.accept(&self.folder, &self.baseline, choice) {
            return refuse(&self.result, &error);
        }
        let pictures = plural(choice.pictures.len(), "picture");
        let taken = match (choice.pictures.len(), output_differed && !self.pending.output_differs) {
            (0, true) => "the output".into(),
            (_, true) => pictures + " and the output",
            (_, false) => pictures,
        };
        say(format_args!("Accepted {}: {taken}", self.result.name));
        0
    }
}

fn refuse(test: &TestResult, error: &Error) -> u8 {
    warn(crate::base::text::printable(&format!("xqa: cannot accept {}: {error}", test.name)));
    error.exit_status()
}

fn is_named(test: &TestResult, wanted: &str) -> bool {
    let wanted = wanted.trim_start_matches("./").trim_end_matches('/');
    let is_below = |path: &str| {
        path.strip_prefix(wanted)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '@']))
    };
    matches!(wanted, "." | "") || is_below(&test.name) || is_below(&test.script)
}

impl CaseFilter {
    /// The cases that are still open, and an exit status for the failures that are no such case.
    pub fn cases(&self) -> Result<(Vec<Case>, u8)> {
        let folder = ResultsFolder(self.results.clone());
        let results = folder.load()?;
        let is_unknown =
            |wanted: &&String| !results.tests.iter().any(|test| is_named(test, wanted));
        if let Some(wanted) = self.tests.iter().find(is_unknown) {
            let hint = if Path::new(wanted).join("results.json").exists() {
                "; a results folder goes after --results".into()
            } else {
                suggestion(wanted, results.tests.iter().map(|test| &test.name))
            };
            return Err(Error::Input(format!("that run has no test {wanted}{hint}")));
        }
        let (mut cases, mut status, mut local_tests) = (Vec::new(), 0, None);
        for result in results.tests.into_iter().filter(|test| !test.status.is_ok()) {
            if !self.tests.is_empty() && !self.tests.iter().any(|wanted| is_named(&result, wanted))
            {
                continue;
            }
            let open = || {
                require_acceptable(&result)?;
                let folder = folder.resolve(&result.folder)?;
                Ok((Pending::load(&folder)?, folder))
            };
            let found = open().and_then(|(pending, folder)| {
                // Results from elsewhere say which test, and only this suite says which files.
                let baseline = if pending.was_made_in(&folder) && self.suite.visuals.is_none() {
                    pending.baseline.clone()
                } else {
                    let tests = local_tests.get_or_insert_with(|| self.local_tests());
                    let test = tests.as_ref().map_err(Error::clone)?.get(&result.name);
                    self.local_baseline(test, &pending, &results.run)?
                };
                Ok((folder, pending, baseline))
            });
            match found {
                Ok((_, pending, _)) if pending.is_settled() => {}
                Ok((folder, pending, baseline)) => {
                    cases.push(Case { result, folder, pending, baseline })
                }
                Err(error) => status = status.max(refuse(&result, &error)),
            }
        }
        cases.sort_by(|a, b| a.result.name.cmp(&b.result.name));
        Ok((cases, status))
    }

    fn local_tests(&self) -> Result<HashMap<String, Test>> {
        let root = Root::of(&fs_err::canonicalize(".")?, &self.suite)?;
        let paths = if self.suite.run_custom.is_some() { vec![] } else { vec![root.folder] };
        let tests = Suite::find(&paths, &self.suite)?.tests;
        Ok(tests.into_iter().map(|test| (test.name.clone(), test)).collect())
    }

    fn local_baseline(
        &self,
        test: Option<&Test>,
        pending: &Pending,
        run: &Run,
    ) -> Result<Baseline> {
        let test = test.ok_or_else(|| Error::Input("the suite here has no such test".into()))?;
        if let Some(other) = &test.shares_baseline_with {
            return Err(Error::Input(format!("it shares its baseline with {other}")));
        }
        let places =
            (pending.baseline.vis.strip_prefix(&run.root), test.vis.strip_prefix(&test.root));
        if let (Ok(there), Ok(here)) = places
            && there != here
            && self.suite.visuals.is_none()
        {
            return Err(Error::Input(format!(
                "that run compared it with {}, and its baseline here is {}; give the same \
                 --visuals or --set as that run had",
                there.display(),
                shown(&test.vis)
            )));
        }
        Ok(Baseline { vis: test.vis.clone(), prt: test.prt.clone() })
    }
}

fn require_acceptable(test: &TestResult) -> Result<()> {
    let error = test.problems.iter().find(|problem| problem.kind.is_error());
    let cause = error.or(test.problems.first()).and_then(|problem| problem.message.lines().next());
    match (test.acceptable, error, cause.unwrap_or_default()) {
        (true, ..) => Ok(()),
        (_, Some(_), cause) => Err(Error::Failed(format!("it did not play to its end: {cause}"))),
        (_, None, cause) => Err(Error::Failed(format!("only `xqa -r` can record it: {cause}"))),
    }
}
