//! Reports of a run: the terminal as it goes, then `results.json`, `junit.xml` and `index.html`.

mod describe;
pub mod git;
mod github;
mod html;
mod junit;
mod markdown;
mod streams;
mod suspects;
mod terminal;
pub(crate) mod widgets;

pub use describe::{describe_environment, describe_problem, describe_test};
pub use streams::{note_write, print_line, require_written, say, warn};

use crate::base::error::{Blame, Error, Result};
use crate::history::{self, History};
use crate::results::{
    Causes, DEFAULT_FOLDER, Purpose, RESULTS_VERSION, ResultsFolder, Run, RunFolder, SUMMARY_FILE,
    Shard, Status, TestResult, replace_file,
};
use crate::suite::Root;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(Debug, Clone)]
pub struct Options {
    pub folder: PathBuf,
    /// The suite's root, whose git commit is noted.
    pub root: PathBuf,
    /// How many tests will be played.
    pub total: usize,
    pub shard: Option<Shard>,
    pub purpose: Option<Purpose>,
    /// What is compared, unless that is the tests with their baselines.
    pub title: String,
    /// None keeps no history.
    pub history: Option<history::Limits>,
    /// Prints every problem of a test, not the first few.
    pub verbose: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            folder: DEFAULT_FOLDER.into(),
            root: ".".into(),
            total: 0,
            shard: None,
            purpose: None,
            title: String::new(),
            history: None,
            verbose: false,
        }
    }
}

impl Options {
    pub fn for_suite(self, root: &Root, total: usize) -> Self {
        let settings = &root.settings;
        let limits =
            history::Limits { runs: settings.history_runs, megabytes: settings.history_megabytes };
        Self {
            root: root.folder.clone(),
            total,
            history: (settings.history && self.purpose != Some(Purpose::TwoVersions))
                .then_some(limits),
            ..self
        }
    }
}

/// How many runs the trend in the HTML report shows.
const TREND_RUNS: u32 = 60;

pub struct Reporter {
    history: Option<history::Limits>,
    folder: ResultsFolder,
    run_folder: RunFolder,
    run: Run,
    began: Instant,
    /// One line of JSON for each result, so that memory does not grow with the suite.
    spool: BufWriter<File>,
    /// Whether any test was not skipped. A tentative one that is left out has still been played.
    has_verdict: bool,
    causes: Causes,
    suspects: suspects::Suspects,
    terminal: terminal::Terminal,
}

impl Reporter {
    pub fn start(options: Options) -> Result<Self> {
        let (began, started) = (Instant::now(), jiff::Timestamp::now());
        let folder = ResultsFolder(options.folder.clone());
        let run_folder = folder.begin_run(started)?;
        let run = Run {
            id: run_folder.id.clone(),
            started,
            host: rustix::system::uname().nodename().to_string_lossy().into_owned(),
            root: fs_err::canonicalize(&options.root)?.to_string_lossy().into_owned(),
            commit: git::commit(&options.root),
            shard: options.shard,
            purpose: options.purpose,
            folder: options.folder.to_string_lossy().into_owned(),
            title: options.title.clone(),
            total: options.total,
            ..Run::default()
        };
        let spool = BufWriter::new(tempfile::tempfile_in(&run_folder.path)?);
        Ok(Self {
            history: options.history,
            folder,
            run_folder,
            run,
            began,
            spool,
            has_verdict: false,
            causes: Causes::default(),
            suspects: suspects::Suspects::default(),
            terminal: terminal::Terminal::new(options),
        })
    }

    /// Makes the run the sum of others, which ran side by side.
    pub fn stand_for<'a>(&mut self, parts: impl Iterator<Item = &'a Run>) {
        let mut hosts = std::collections::BTreeSet::new();
        for part in parts {
            hosts.insert(part.host.as_str());
            self.run.started = self.run.started.min(part.started);
            self.run.seconds = self.run.seconds.max(part.seconds);
            (self.run.commit, self.run.root) = (part.commit.clone(), part.root.clone());
            self.run.purpose = self.run.purpose.or(part.purpose);
            self.run.title.clone_from(&part.title);
        }
        self.run.host = Vec::from_iter(hosts).join(",");
    }

    pub fn run_folder(&self) -> &RunFolder {
        &self.run_folder
    }

    /// How long each test took when last played. A history that cannot say is reported at the end.
    pub fn last_durations(&self) -> std::collections::HashMap<String, f64> {
        let history = self.history.and_then(|_| History::read(&self.folder.0).ok());
        history.and_then(|history| history.last_durations().ok()).unwrap_or_default()
    }

    /// Makes it print nothing.
    pub fn silent(mut self) -> Self {
        self.terminal.silence();
        self
    }

    /// Where a test's judge keeps its files: an absolute path, which need not exist yet.
    pub fn test_folder(&self, test: &str) -> PathBuf {
        self.run_folder.path.join(crate::results::safe_name(test))
    }

    pub fn started(&mut self, test: &str) {
        self.terminal.started(test);
    }

    /// Prints without disturbing the progress display.
    pub fn print(&self, text: &str) {
        self.terminal.print(text);
    }

    pub fn finished(&mut self, mut result: TestResult) -> Result<()> {
        result.folder = self.run_folder.test_folder(&result.name);
        let mut noted = std::collections::HashSet::new();
        result.notes.retain(|note| noted.insert(note.clone()));
        result.kept = kept_files(&self.test_folder(&result.name));
        result.name_causes();
        self.has_verdict |= result.status != Status::Skipped || result.baseline.is_some();
        self.causes.add(&result);
        self.suspects.add(&result.name, result.status);
        self.run.counts.add(result.status);
        self.terminal.finished(&result);
        let mut line = serde_json::to_vec(&result).map_err(io::Error::from)?;
        line.push(b'\n');
        self.spool.write_all(&line).blame(Error::Machine, self.folder.0.display())
    }

    /// For a test that was not known when the run began.
    pub fn add(&mut self, result: TestResult) -> Result<()> {
        self.run.total += 1;
        self.finished(result)
    }

    /// Reports a failure that is no one test's.
    pub fn fail_run(&mut self, error: &Error) -> Result<()> {
        self.add(TestResult::failed(crate::results::WHOLE_RUN, "", error))
    }

    /// Prints a sentence about the whole run, and adds it to the reports.
    pub fn remark(&mut self, sentence: &str) {
        self.terminal.print(sentence);
        self.run.title += &format!(" {sentence}");
    }

    /// Prints the summary, writes the reports, and gives the run's exit status.
    pub fn finish(mut self, interrupted: bool) -> Result<u8> {
        if !self.has_verdict && self.run.counts.of(|_| true) > 0 && self.run.shard.is_none() {
            self.fail_run(&Error::Failed("every test was skipped, so nothing was checked".into()))?;
        }
        let causes = std::mem::take(&mut self.causes).sorted();
        self.run.suspects = self.suspects.lines();
        self.run.interrupted = interrupted;
        self.run.seconds = self.run.seconds.max(self.began.elapsed().as_secs_f64());
        self.terminal.summarise(&self.run, &causes);
        let spool = Spool(self.spool.into_inner().blame(Error::Machine, self.folder.0.display())?);
        let (run, folder, scratch) = (&self.run, &self.folder.0, &self.run_folder.path);
        let tests =
            || spool.lines().map(|lines| lines.map(|line| Ok(serde_json::from_str(&line?)?)));
        if run.purpose != Some(Purpose::TwoVersions) {
            let update = |open: &mut crate::results::Open| {
                Ok(tests()?
                    .try_for_each(|test: io::Result<_>| test.map(|it| open.update(run, it)))?)
            };
            self.folder.end_run(update)?;
        }
        replace_file(&folder.join(SUMMARY_FILE), scratch, |out| {
            markdown::write(run, &causes, out)
        })?;
        replace_file(&folder.join("results.json"), scratch, |out| spool.write_json(run, out))?;
        replace_file(&folder.join("junit.xml"), scratch, |out| junit::write(run, &spool, out))?;
        let add_to_history = |history: &mut History, limits| {
            history.add(run, tests()?, folder, limits)?;
            history.runs(TREND_RUNS)
        };
        let tell = |news: &str| self.terminal.print(news);
        let recent = self
            .history
            .and_then(|limits| History::update(folder, |it| add_to_history(it, limits), tell));
        let recent = recent.unwrap_or_default();
        replace_file(&folder.join("index.html"), scratch, |out| {
            html::write(run, &causes, &recent, &spool, out)
        })?;
        Ok(run.counts.worst().map_or(0, Status::exit_status).max(interrupted.into()))
    }
}

/// Replaces the reports with those of a run that could not start, so that no older one is taken
/// for it. The error itself is for the caller to print.
pub fn report_false_start(folder: &Path, error: &Error) {
    let report = || {
        let options = Options { folder: folder.into(), ..Options::default() };
        let mut reporter = Reporter::start(options)?.silent();
        reporter.fail_run(&error.clone().reworded(streams::without_secrets))?;
        reporter.finish(false)
    };
    // A mistyped command leaves no folder behind where there is no suite.
    if ResultsFolder(folder.into()).is_in_use() || folder != Path::new(DEFAULT_FOLDER) {
        report().ok();
    }
}

/// The first of the files that a test left for people, by their paths in its folder.
fn kept_files(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder.join("files")).sort_by_file_name().into_iter();
    let files = entries.flatten().filter(|entry| entry.file_type().is_file()).take(50);
    files.filter_map(|file| Some(file.path().strip_prefix(folder).ok()?.to_str()?.into())).collect()
}

struct Spool(File);

impl Spool {
    fn lines(&self) -> io::Result<impl Iterator<Item = io::Result<String>>> {
        (&self.0).rewind()?;
        Ok(BufReader::new(&self.0).lines())
    }

    /// Writes a [`crate::results::Results`], one test a line.
    fn write_json(&self, run: &Run, out: &mut dyn Write) -> io::Result<()> {
        let run = serde_json::to_string(run)?;
        write!(out, "{{\"version\":{RESULTS_VERSION},\"run\":{run},\"tests\":[")?;
        for (index, line) in self.lines()?.enumerate() {
            write!(out, "{}\n{}", if index == 0 { "" } else { "," }, line?)?;
        }
        out.write_all(b"\n]}\n")
    }
}
