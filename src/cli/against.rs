//! `xqa against`

use super::run;
use crate::base::error::{Error, Result};
use crate::judge::Mode;
use crate::report::{self, git};
use crate::results::Purpose;
use crate::runner::against::{Against, Request, no_baselines};
use crate::runner::{self, Options};
use std::path::Path;

#[derive(clap::Args)]
#[command(override_usage = "xqa against REV [--build COMMAND] [OPTIONS] [PATH]...\n       \
                            xqa against --old NAME=value [OPTIONS] [PATH]...")]
#[group(id = "against")]
pub struct Args {
    #[command(flatten)]
    run: run::Args,
    #[command(flatten)]
    request: Request,
}

pub fn run(Args { mut run, request }: Args) -> Result<u8> {
    let is_revision = |word: &str| {
        request.old.is_empty()
            || !Path::new(word).exists() && git::resolve(Path::new("."), word).is_ok()
    };
    let first = run.paths.first().and_then(|word| word.to_str());
    let revision = first.filter(|word| is_revision(word)).map(String::from);
    run.paths.drain(..usize::from(revision.is_some()));
    run.suite_options().visuals = Some(no_baselines()?);
    let finding = run.suite_options().clone();
    run.run_with(std::thread::available_parallelism()?, |suite, options| {
        if revision.is_none() && (request.old.is_empty() || request.build.is_some()) {
            return Err(Error::Input(
                "name the commit to compare with, as in `xqa against main`".into(),
            ));
        }
        if options.mode() != Mode::Compare {
            return Err(Error::Input(
                "`against` uses no baselines, so it takes no -r, -c or -m".into(),
            ));
        }
        let against = Against::prepare(revision.as_deref(), request, suite, &finding)?;
        let (purpose, title) = (Some(Purpose::TwoVersions), against.title.clone());
        let report = report::Options { purpose, title, ..options.report.clone() };
        runner::run(suite, &Options { report, against: Some(against.into()), ..options.clone() })
    })
}
