//! `xqa slurm`

use crate::base::error::{Error, Result};
use crate::cluster;
use std::num::NonZeroUsize;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// How many tasks to split the tests into [default: enough to fill the nodes]
    #[arg(long, value_name = "N")]
    tasks: Option<NonZeroUsize>,
    /// Further options for sbatch, such as "--partition=night --time=30"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true, default_value = "")]
    sbatch: String,
    #[command(flatten)]
    run: super::run::Args,
}

pub fn run(args: Args) -> Result<u8> {
    let sbatch = shlex::split(&args.sbatch)
        .ok_or_else(|| Error::Input("--sbatch has an unclosed quote".into()))?;
    let cluster = cluster::Options { tasks: args.tasks.map(NonZeroUsize::get), sbatch };
    args.run.run_with(NonZeroUsize::MIN, |suite, options| match options.needs_one_display() {
        true => Err(Error::Input(
            "-m, --show and --display need a display, which a cluster lacks".into(),
        )),
        false => cluster::run(suite, options, &cluster),
    })
}
