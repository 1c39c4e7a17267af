//! The failed tests of a results folder, each with the baseline that it may change.

use crate::base::error::{Error, Result};
use crate::base::source::{shown, suggestion};
use crate::base::text::plural;
use crate::judge::{Baseline, Choice, Pending, Taking};
use crate::report::{git, say, warn};
use crate::results::{
    DEFAULT_FOLDER, OpenFailure, ProblemKind, Purpose, ResultsFolder, TestResult,
};
use crate::runner::sources;
use crate::suite::{Options, Root, Suite, Test};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct CaseFilter {
    /// Names of tests, scripts or folders [default: every test that failed in the last run]
    #[arg(value_name = "TEST")]
    tests: Vec<String>,
    /// Also take the failures of earlier runs, whose tests have not been played since
    #[arg(long)]
    pub earlier: bool,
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
    target: Target,
    /// The commit that was played, if another is checked out now.
    other_commit: Option<String>,
}

/// Where a test's files are on this machine.
struct Target {
    root: PathBuf,
    baseline: Baseline,
    shared: Option<Baseline>,
}

impl Case {
    /// What a person should know before they judge it.
    pub fn remark(&self) -> Option<String> {
        self.other_commit.as_ref().map(|it| format!("It was played at another commit, {it:.10}."))
    }

    /// The open differences that have one of these causes.
    pub fn of_causes(&self, causes: &[String], taking: Taking) -> Option<Choice> {
        let mut choice = self.pending.everything(taking);
        let problems = || self.result.problems.iter().filter(|it| causes.contains(&it.cause));
        if problems().any(|problem| problem.kind == ProblemKind::Baseline) {
            return Some(choice);
        }
        let labels = Vec::from_iter(problems().flat_map(|it| &it.picture).map(|it| &it.label));
        choice.pictures.retain(|label, _| labels.contains(&label));
        choice.output &= problems().any(|problem| problem.kind == ProblemKind::Output);
        (choice.output || !choice.pictures.is_empty()).then_some(choice)
    }

    /// Accepts, and says what came of it. Gives an exit status.
    pub fn accept(&mut self, choice: &Choice) -> u8 {
        let output_differed = self.pending.output_differs;
        let Target { baseline, shared, .. } = &self.target;
        if let Err(error) = self.pending.accept(&self.folder, baseline, shared.as_ref(), choice) {
            return refuse(&self.result, &error);
        }
        let pictures = plural(choice.pictures.len(), "picture");
        let taken = match (choice.pictures.len(), output_differed && !self.pending.output_differs) {
            (0, true) => "the output".into(),
            (_, true) => pictures + " and the output",
            (_, false) => pictures,
        };
        let origin =
            self.other_commit.as_ref().map(|it| format!(", as played at another commit, {it:.10}"));
        say(format_args!("Accepted {}: {taken}{}", self.result.name, origin.unwrap_or_default()));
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

/// The suite's tests by their names, read when they are first needed.
type LocalTests = Option<Result<HashMap<String, Test>>>;

impl CaseFilter {
    /// The failures that the filter names, and the names of the earlier ones that it leaves.
    fn failures(&self, folder: &ResultsFolder) -> Result<(Vec<OpenFailure>, Vec<OpenFailure>)> {
        let mut earlier = folder.open_failures()?.failures;
        let (run, tests) = match folder.load() {
            Ok(last) if last.run.purpose == Some(Purpose::TwoVersions) => (last.run, Vec::new()),
            Ok(last) => (last.run, last.tests),
            Err(error) if earlier.is_empty() => return Err(error),
            // The last run was killed.
            Err(_) => Default::default(),
        };
        let known = Vec::from_iter(tests.iter().chain(earlier.values().map(|it| &it.result)));
        if let Some(wanted) =
            self.tests.iter().find(|it| !known.iter().any(|test| is_named(test, it)))
        {
            let hint = if Path::new(wanted).join("results.json").exists() {
                "; a results folder goes after --results".into()
            } else {
                suggestion(wanted, known.iter().map(|test| &test.name))
            };
            return Err(Error::Input(format!("that run has no test {wanted}{hint}")));
        }
        // A test's own name does not also stand for a folder of that name.
        let (exact, loose): (Vec<_>, Vec<_>) =
            self.tests.iter().partition(|wanted| known.iter().any(|test| test.name == **wanted));
        let is_wanted = |test: &TestResult| {
            self.tests.is_empty()
                || exact.contains(&&test.name)
                || loose.iter().any(|wanted| is_named(test, wanted))
        };
        earlier.retain(|_, failure| failure.run != run.id && is_wanted(&failure.result));
        let failed = tests.into_iter().filter(|test| !test.status.is_ok() && is_wanted(test));
        let takes_earlier = self.earlier || !self.tests.is_empty();
        let mut last: Vec<_> = failed
            .filter(|test| !(takes_earlier && test.script.is_empty()))
            .filter(|test| !(takes_earlier && earlier.contains_key(&test.name)))
            .map(|result| OpenFailure::of(&run, result))
            .collect();
        let mut earlier = Vec::from_iter(earlier.into_values());
        if takes_earlier {
            last.append(&mut earlier);
        }
        Ok((last, earlier))
    }

    /// The cases that are still open, and an exit status for the failures that are no such case.
    /// With `causes`, only failures that have one of them count.
    pub fn cases(&self, causes: &[String]) -> Result<(Vec<Case>, u8)> {
        let folder = ResultsFolder(self.results.clone());
        let (mut failures, earlier) = self.failures(&folder)?;
        failures.iter_mut().for_each(|failure| failure.result.name_causes());
        let has = |it: &OpenFailure, cause: &String| {
            it.result.problems.iter().any(|it| it.cause == *cause)
        };
        if let Some(cause) = causes.iter().find(|cause| !failures.iter().any(|it| has(it, cause))) {
            let hint = match earlier.iter().any(|it| has(it, cause)) {
                true => "; an earlier run's has, which --earlier takes",
                false => "",
            };
            return Err(Error::Input(format!(
                "no failure of the last run has the cause {cause}{hint}"
            )));
        }
        failures.retain(|it| causes.is_empty() || causes.iter().any(|cause| has(it, cause)));
        let (mut cases, mut status, mut local_tests, mut commit) = (Vec::new(), 0, None, None);
        for failure in failures {
            match self.open(&folder, &failure, &mut local_tests) {
                Ok(None) => {}
                Ok(Some((folder, pending, target))) => {
                    let here = commit.get_or_insert_with(|| git::commit(&target.root));
                    let other_commit =
                        failure.commit.filter(|there| here.as_ref().is_some_and(|it| it != there));
                    cases.push(Case {
                        result: failure.result,
                        folder,
                        pending,
                        target,
                        other_commit,
                    });
                }
                Err(error) => status = status.max(refuse(&failure.result, &error)),
            }
        }
        list_earlier(&folder, &earlier);
        cases.sort_by(|a, b| a.result.name.cmp(&b.result.name));
        Ok((cases, status))
    }

    /// Gives nothing if all of the failure has been accepted.
    fn open(
        &self,
        results: &ResultsFolder,
        OpenFailure { result, root, .. }: &OpenFailure,
        local_tests: &mut LocalTests,
    ) -> Result<Option<(PathBuf, Pending, Target)>> {
        require_acceptable(result)?;
        let folder = results.resolve(&result.folder)?;
        let pending = Pending::load(&folder)?;
        // Results from elsewhere say which test, and only this suite says which files.
        let target = if pending.was_made_in(&folder) && self.suite.visuals.is_none() {
            let (baseline, shared) = (pending.baseline.clone(), pending.shared.clone());
            Target { root: root.into(), baseline, shared }
        } else {
            let tests = local_tests.get_or_insert_with(|| self.local_tests());
            let served =
                Root::of(&fs_err::canonicalize(".")?, &self.suite)?.served_test_named(&result.name);
            let test = tests.as_ref().map_err(Error::clone)?.get(&result.name);
            self.local_target(test.or(served.as_ref()), &pending, root)?
        };
        if pending.is_settled() {
            return Ok(None);
        }
        match sources::first_changed(&result.sources, &target.root) {
            Some(script) => Err(Error::Failed(format!(
                "{script} has changed since that run; run the test again"
            ))),
            None => Ok(Some((folder, pending, target))),
        }
    }

    fn local_tests(&self) -> Result<HashMap<String, Test>> {
        let root = Root::of(&fs_err::canonicalize(".")?, &self.suite)?;
        let paths = if self.suite.run_custom.is_some() { vec![] } else { vec![root.folder] };
        let tests = Suite::find(&paths, &self.suite)?.tests;
        Ok(tests.into_iter().map(|test| (test.name.clone(), test)).collect())
    }

    fn local_target(
        &self,
        test: Option<&Test>,
        pending: &Pending,
        root_there: &str,
    ) -> Result<Target> {
        let test = test.ok_or_else(|| Error::Input("the suite here has no such test".into()))?;
        if let Some(why) = test.refusal() {
            return Err(Error::Input(why));
        }
        let places =
            (pending.baseline.vis.strip_prefix(root_there), test.vis.strip_prefix(&test.root));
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
        Ok(Target {
            root: test.root.clone(),
            baseline: Baseline { vis: test.vis.clone(), prt: test.prt.clone() },
            shared: test.shared_in_use().cloned().map(|(vis, prt)| Baseline { vis, prt }),
        })
    }
}

fn list_earlier(results: &ResultsFolder, earlier: &[OpenFailure]) {
    let is_open = |test: &&TestResult| {
        let pending = results.resolve(&test.folder).and_then(|folder| Pending::load(&folder));
        test.acceptable && pending.is_ok_and(|pending| !pending.is_settled())
    };
    let open = earlier.iter().map(|failure| &failure.result).filter(is_open);
    let names = Vec::from_iter(open.map(|test| test.name.as_str()));
    if !names.is_empty() {
        say(format_args!(
            "Still open from earlier runs: {}\nName them, or add --earlier, to take those.",
            names.join(", ")
        ));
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
