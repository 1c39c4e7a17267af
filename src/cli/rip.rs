//! `xqa rip`: explores a program, and writes its event-flow graphs.

use super::generated;
use super::launch::{folder_of, only_test, relative};
use crate::base::error::{Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::base::source::{Source, shown};
use crate::base::text::plural;
use crate::desktop::kill_descendants;
use crate::flow::model::{MOST_EVENTS, Model, State};
use crate::flow::{Flow, Ignore, Progress, Ripper, Values};
use crate::report::say;
use crate::suite;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    /// Starts the program; often it is one `Launch` line
    #[arg(value_name = "START.scr")]
    start: PathBuf,
    /// The model. Its picture, MODEL.svg, and its value map, MODEL.values.toml, go beside it
    #[arg(short, long, value_name = "MODEL.json")]
    output: PathBuf,
    /// Leave alone the widgets and windows with this label, title or name; * and ? are wild
    #[arg(long, value_name = "PATTERN")]
    ignore: Vec<String>,
    /// Read such patterns from FILE, one a line
    #[arg(long, value_name = "FILE")]
    ignore_from: Vec<PathBuf>,
    /// Stop after so many real seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    budget: u32,
    /// Take no more events than this into the model
    #[arg(long, value_name = "N", default_value_t = 5000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MOST_EVENTS as i64))]
    max_events: u32,
    /// How many desktops to use at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Override a setting, here and in the generated tests
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
}

fn ignore_list(args: &Args) -> Result<Ignore> {
    let mut ignore = Ignore::default();
    args.ignore.iter().try_for_each(|pattern| ignore.add(pattern))?;
    for path in &args.ignore_from {
        let source = Source::read(path)?;
        for (start, line) in source.lines() {
            if !line.trim().is_empty() && !line.trim().starts_with('#') {
                let place = source.at(start..start + line.len());
                place.require_utf8()?;
                ignore.add(line).map_err(|error| place.locate(error))?;
            }
        }
    }
    Ok(ignore)
}

/// A bar on a terminal, and otherwise a line now and then.
fn progress_shower() -> (ProgressBar, impl Fn(&Progress) + Sync) {
    let style = ProgressStyle::with_template("[{bar:24}] {pos}/{len} events {elapsed}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    let (bar, last_line) = (ProgressBar::new(0).with_style(style), Mutex::new(Instant::now()));
    (bar.clone(), move |progress: &Progress| {
        let (tried, found) = (progress.tried.load(Relaxed), progress.found.load(Relaxed));
        bar.set_length(found as u64);
        bar.set_position(tried as u64);
        let mut last_line = last_line.lock().expect("no thread panics");
        if bar.is_hidden() && last_line.elapsed() > Duration::from_secs(10) {
            *last_line = Instant::now();
            say(format!("{tried} of {found} events tried"));
        }
    })
}

pub fn run(args: Args) -> Result<u8> {
    let started = Instant::now();
    if args.output.extension().is_none_or(|ending| ending != "json") {
        return Err(Error::Input("a model's name ends in .json".into()));
    }
    let settings = [&["confine=on".into()], &args.settings[..]].concat();
    let options = suite::Options { settings: settings.clone(), ..Default::default() };
    let test = only_test(&args.start, &options)?;
    generated::require_replaceable_model(&args.output)?;
    suite::Secrets::of(&test, None).remember();
    let start = relative(&folder_of(&args.output)?, &test.script);
    let (mut ignore, values) = (ignore_list(&args)?, Values::beside(&args.output)?);
    crate::base::interrupt::catch_signals()?;
    // What a killed worker leaves behind comes here.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let (bar, show) = progress_shower();
    let ripper = Ripper {
        test: &test,
        jobs: args.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get(),
        deadline: started + Duration::from_secs(args.budget.into()),
        most_events: args.max_events as usize,
        progress: Progress::default(),
        show: &show,
    };
    let ripped = ripper.rip(&mut ignore, &values);
    kill_descendants();
    bar.finish_and_clear();
    let (model, is_whole) = ripped?;
    let model = Model { start, settings, ..model };
    let flow = Flow::new(&model)?;
    save(&flow, &values, &args.output)?;

    describe(&flow);
    ignore.unused().for_each(|it| say(format!("Nothing matched {it:?} of the ignore list.")));
    if !is_whole && !is_interrupted() {
        say("The budget ran out; --budget and --max-events allow more.");
    }
    let (launches, seconds) =
        (ripper.progress.launches.load(Relaxed), started.elapsed().as_secs_f64());
    say(format!("Wrote {} in {seconds:.1} s; launches: {launches}", shown(&args.output)));
    Ok(is_interrupted().into())
}

/// The value map is the user's once it exists, so it is only added to.
fn save(flow: &Flow, values: &Values, path: &Path) -> Result<()> {
    generated::write_model(path, flow)?;
    let map = Values::path_for(path);
    let additions = values.additions(flow.model, !map.exists());
    Ok(fs_err::File::options()
        .create(true)
        .append(true)
        .open(map)?
        .write_all(&suite::Secrets::remembered().conceal(additions.as_bytes()))?)
}

fn describe(flow: &Flow) {
    let model = flow.model;
    let mut pending = vec![(0, 0)];
    while let Some((number, depth)) = pending.pop() {
        let graph = &model.graphs[number];
        let windows = plural(graph.windows.len(), "window");
        let events = plural(flow.events_of(&[number]).len(), "event");
        say(format!("{}{}: {windows}, {events}", "  ".repeat(depth), graph.name));
        let is_child = |&it: &usize| model.graphs[it].opened_from.as_ref() == Some(&graph.name);
        pending.extend((0..model.graphs.len()).rev().filter(is_child).map(|it| (it, depth + 1)));
    }
    for fault in &model.faults {
        say(format!("FAULT after {}: {}", fault.events.join(", "), fault.message));
    }
    let states = [State::Disabled, State::Unplayable, State::Untried].map(|state| {
        let count = model.events.iter().filter(|event| event.state == state).count();
        if count == 0 { String::new() } else { format!(", {count} {state:?}").to_lowercase() }
    });
    say(format!(
        "{}, {}, {}, {}{}",
        plural(model.graphs.len(), "graph"),
        plural(model.windows.len(), "window"),
        plural(flow.follows.iter().map(Vec::len).sum(), "edge"),
        plural(model.events.len(), "event"),
        states.concat()
    ));
}
