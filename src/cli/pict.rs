//! `xqa pict`: PICT's command line, output and exit codes.

use crate::base::error::Result;
use crate::pairwise::options::{Options, Output, USAGE};
use crate::pairwise::{Fault, Generator, Model, Problem, SeedReader};
use crate::report::{print_line, warn};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

#[derive(clap::Args)]
#[command(disable_help_flag = true, override_help = USAGE)]
pub struct Args {
    // PICT's options, such as `/o:3`, are not in a form that clap knows.
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

pub fn run(args: Args) -> Result<u8> {
    if args.words.iter().any(|word| word == "--help" || word == "-h") {
        print_line(USAGE);
        return Ok(0);
    }
    if args.words.is_empty() || args.words.iter().any(|word| word == "/?" || word == "-?") {
        print_line(USAGE);
        return Ok(Fault::Option as u8);
    }
    Ok(Options::parse(&args.words).and_then(|options| pict(&options)).unwrap_or_else(|problem| {
        let kind = if problem.fault == Fault::Generation { "Generation" } else { "Input" };
        warn(format!("{kind} Error: {problem}"));
        problem.fault as u8
    }))
}

fn pict(options: &Options) -> Result<u8, Problem> {
    let started = Instant::now();
    let model = Model::read(&options.model, options.syntax)?;
    model
        .dropped_sub_models
        .iter()
        .for_each(|why| warn(format!("Input Warning: a sub-model is ignored: {why}")));
    model
        .dropped_constraints
        .iter()
        .for_each(|why| warn(format!("Constraints Warning: a constraint is ignored: {why}")));
    model.warnings.iter().for_each(warn);
    let mut generator = Generator::new(&model, options.order)?;
    let unreachable = generator.unreachable_values();
    if !unreachable.is_empty() {
        warn(format!(
            "Constraints Warning: no row can have these values: {}",
            unreachable.join(", ")
        ));
    }
    if let Output::Verify(suite) = &options.output {
        return verify(&model, &mut generator, suite);
    }

    let mut notes = Vec::new();
    let seeds = options
        .seeds
        .as_ref()
        .map(|file| SeedReader::new(&model).read(file, &mut notes))
        .transpose()?;
    if options.randomised {
        warn(format!("Used seed: {}", options.search.random_seed));
    }
    let table = generator.generate(&seeds.unwrap_or_default(), options.search, &mut notes)?;
    notes.iter().for_each(|note| warn(format!("Seeding Warning: {note}")));
    let out = &mut io::BufWriter::new(io::stdout().lock());
    let written = match &options.output {
        Output::Json => table.write_json(out),
        Output::RunCustom(command) => {
            out.write_all(crate::suite::matrix_entries(&table, command)?.as_bytes())
        }
        Output::Statistics => {
            let seconds = started.elapsed().as_secs();
            writeln!(
                out,
                "Combinations:   {}\nGenerated tests:{}\nGeneration time:{}:{:02}:{:02}",
                table.combinations,
                table.rows.len(),
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60
            )
        }
        Output::Text | Output::Verify(_) => table.write_text(out),
    };
    finish(written, out, 0)
}

fn verify(model: &Model, generator: &mut Generator, suite: &Path) -> Result<u8, Problem> {
    let mut notes = Vec::new();
    let rows = SeedReader::new(model).read(suite, &mut notes)?;
    notes.iter().for_each(|note| warn(format!("Input Warning: {note}")));
    let out = &mut io::BufWriter::new(io::stdout().lock());
    let (mut uncovered, mut written) = (0, Ok(()));
    let faults = generator.verify(&rows, |combination| {
        uncovered += 1;
        if written.is_ok() {
            written = writeln!(out, "{}", combination.join("\t"));
        }
    });
    let status = finish(written, out, u8::from(uncovered > 0 || !faults.is_empty()))?;
    faults.iter().for_each(warn);
    warn(format!(
        "Rows: {}, invalid rows: {}, uncovered combinations: {uncovered}",
        rows.len(),
        faults.len()
    ));
    Ok(status)
}

/// A reader that has seen enough, such as `head`, is no failure.
fn finish(written: io::Result<()>, out: &mut impl Write, status: u8) -> Result<u8, Problem> {
    match written.and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Fault::Generation.because(format!("cannot write the output: {cause}")))
        }
        _ => Ok(status),
    }
}
