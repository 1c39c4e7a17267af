//! `xqa serve`: tests whose steps come from another program, as lines of JSON.
//!
//! A test goes through the runner like any other. Where that would play a script, the client is
//! asked to play, so a recording has its two plays here too.

mod desk;
mod protocol;
mod remote;

pub use desk::{Order, Pictures, WORKER, work};
pub use protocol::{Request, VERSION};
pub use remote::Remote;

use crate::base::error::{Blame, Error, Result};
use crate::base::source::Source;
use crate::judge::Pending;
use crate::play::Played;
use crate::report::{Reporter, describe_test};
use crate::results::{Status, TestResult};
use crate::runner::{self, Job, worker::StandIn};
use crate::script::{Script, command_names};
use crate::suite::{self, Root, Test};
use protocol::{Start, read_request, reply, write_line};
use serde_json::{Value, json};
use std::io::{stdin, stdout};
use std::path::Path;
use std::sync::Arc;

/// How many lines of each kind a verdict's message has at most.
const MESSAGE_LINES: usize = 40;

struct Server {
    suite: suite::Options,
    options: runner::Options,
    /// From the first result on.
    reporter: Option<Reporter>,
}

/// A client that has gone is noticed at the next read.
fn send(message: &Value) {
    _ = write_line(&mut stdout(), message);
}

/// What can be answered with or without a desktop.
fn general_answer(request: &Request) -> Option<Value> {
    match request {
        Request::Quote { text } => Some(crate::model::quote(text).into()),
        Request::Commands {} => Some(json!(std::collections::BTreeSet::from_iter(command_names()))),
        _ => None,
    }
}

/// One play, whose steps are the client's.
fn relay(job: &Job, header: &str, pictures: Pictures) -> Played {
    let order = Order { job: job.clone(), script: header.into(), pictures, shows: false };
    let mut remote = match Remote::start(&order) {
        Ok(remote) => remote,
        Err(played) => return *played,
    };
    send(&reply(Ok(json!({"play": true}))));
    while let Some(request) = read_request(&mut stdin().lock()) {
        if let Ok(Request::Finish { failure }) = request {
            return remote.finish(failure);
        }
        send(&reply(
            request.and_then(|it| general_answer(&it).map_or_else(|| remote.ask(&it), Ok)),
        ));
    }
    Played { failures: vec![(Error::Interrupted, None)], ..Played::default() }
}

fn verdict(result: TestResult) -> Value {
    let message = describe_test(&result, MESSAGE_LINES);
    let mut verdict = reply(match result.status {
        status if status.is_ok() => Ok(Value::Null),
        Status::BadInput => Err(Error::Input(message.clone())),
        Status::CouldNotWork => Err(Error::Machine(message.clone())),
        _ => Err(Error::Failed(message.clone())),
    });
    verdict["value"] = json!({"play": false, "message": message, "result": result});
    verdict
}

impl Server {
    fn reporter(&mut self) -> Result<&mut Reporter> {
        if self.reporter.is_none() {
            let root = Root::of(&fs_err::canonicalize(".")?, &self.suite)?;
            self.reporter = Some(Reporter::start(self.options.for_report(&root, 0))?.silent());
        }
        Ok(self.reporter.as_mut().expect("it has been started"))
    }

    fn test(&self, start: &Start) -> Result<Test> {
        let file = start.file.as_deref().map(fs_err::canonicalize).transpose();
        let file = match file.blame(Error::Input, "the test's file")? {
            Some(file) => file,
            None if start.name.is_none() => fs_err::canonicalize(".")?.join("commands"),
            None => return Err(Error::Input("a test with a `name` needs its `file`".into())),
        };
        let source = Source::new(&file, start.header.as_bytes())?;
        let script = Script::parse(&source, &Default::default())?;
        let rows = script.header.matrix.as_ref().map(|it| it.position.clone());
        if let Some(position) = rows.or_else(|| script.steps().next().map(|it| it.position)) {
            return Err(position.error("a header has only lines that hold for one whole test"));
        }
        let root = Root::of(file.parent().unwrap_or(&file), &self.suite)?;
        root.served_test(&file, start.name.as_deref().unwrap_or_default(), &script)
    }

    /// Gives the reply that ends the test.
    fn run_test(&mut self, start: Start) -> Result<Value> {
        let (test, header) = (self.test(&start)?, start.header);
        if start.name.is_none() {
            let job = runner::job_for(&test, &self.options, Path::new(""));
            return Ok(verdict(runner::result_of(&test, relay(&job, &header, Pictures::Refused))));
        }
        let folder = match &start.folder {
            Some(folder) => {
                std::path::absolute(folder)?.join(crate::results::safe_name(&test.name))
            }
            None => self.reporter()?.test_folder(&test.name),
        };
        if folder.exists() {
            return Err(Error::Input(format!("{} has been played already", test.name)));
        }
        let stand_in = StandIn(Arc::new(move |job| relay(job, &header, Pictures::Judged)));
        let options = runner::Options { stand_in: Some(stand_in), ..self.options.clone() };
        let result = runner::run_test(&test, &options, &folder);
        if start.folder.is_none() {
            self.reporter()?.add(result.clone())?;
        }
        Ok(verdict(result))
    }

    /// Takes a test that another server has played into this one's report.
    fn add(&mut self, result: TestResult, folder: &Path) -> Result<()> {
        let reporter = self.reporter()?;
        let source = folder.join(crate::results::safe_name(&result.name));
        if source.exists() {
            let copy = reporter.test_folder(&result.name);
            runner::copy_files(&source, &copy)?;
            Pending::vouch_for_copy(&source, &copy)?;
        }
        reporter.add(result)
    }

    fn report(&mut self) -> Result<u8> {
        self.reporter.take().map_or(Ok(0), |reporter| reporter.finish(false))
    }

    fn answer(&mut self, request: Request) -> Result<Value> {
        let value = match request {
            Request::Start(start) => return self.run_test(start),
            Request::Add { result, folder } => self.add(*result, &folder).map(|()| Value::Null)?,
            Request::Report {} => json!({"status": self.report()?}),
            other => general_answer(&other)
                .ok_or(Error::Input("no desktop is running; `start` one first".into()))?,
        };
        Ok(reply(Ok(value)))
    }
}

/// Serves until the input ends. The exit status is that of the tests that are not yet reported.
pub fn serve(suite: suite::Options, options: runner::Options) -> Result<u8> {
    let mut server = Server { suite, options, reporter: None };
    send(&json!({"protocol": VERSION, "xqa": env!("CARGO_PKG_VERSION")}));
    loop {
        let Some(request) = read_request(&mut stdin().lock()) else { return server.report() };
        send(&request.and_then(|it| server.answer(it)).unwrap_or_else(|error| reply(Err(error))));
    }
}
