//! `xqa generate`: writes tests from a model.

use super::launch::{folder_of, relative};
use crate::base::error::{Blame, Error, Result};
use crate::base::source::shown;
use crate::base::text::plural;
use crate::flow::model::{Fault, Model, State, slug};
use crate::flow::plan::{Plan, Request, require_few};
use crate::flow::{Count, Flow, Values, Walk, cover};
use crate::model::quote_word;
use crate::report::say;
use crate::settings::Settings;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const LONGEST: usize = 100;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").required(true).multiple(true))]
pub struct Args {
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// Where the scripts go
    #[arg(short, long, value_name = "DIR", required_unless_present = "preview")]
    output: Option<PathBuf>,
    /// Every sequence of each length
    #[arg(long, group = "job", conflicts_with = "random")]
    all: bool,
    /// So many sequences of each length, drawn evenly
    #[arg(long, group = "job", value_name = "COUNT")]
    random: Option<usize>,
    /// So many, or `all`, of one graph and length; give it once for each
    #[arg(long, group = "job", value_name = "GRAPH:LENGTH=COUNT", value_parser = want)]
    want: Vec<Want>,
    /// Few sequences that take every edge
    #[arg(long, group = "job", conflicts_with_all = ["all", "random", "want", "loop_free", "preview"])]
    cover: bool,
    /// The sequences after which the ripper met a crash, a hang or an X error
    #[arg(long, group = "job", conflicts_with_all = ["all", "random", "want", "cover", "preview"])]
    faults: bool,
    /// Count the sequences, and write nothing
    #[arg(long, group = "job")]
    preview: bool,
    /// Events in a sequence, such as 2, 1,3 or 1-4 [default: 2; --preview: 1-4; --cover: up to 10]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = lengths)]
    length: Vec<RangeInclusive<usize>>,
    /// Only sequences that start in these graphs
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    graph: Vec<String>,
    /// No event twice in a sequence
    #[arg(long)]
    loop_free: bool,
    /// The same seed draws the same sequences
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The value map [default: MODEL.values.toml]
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
}

#[derive(Clone)]
struct Want {
    graph: String,
    lengths: RangeInclusive<usize>,
    desired: Option<usize>,
}

fn lengths(word: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    match (first.parse(), last.parse()) {
        (Ok(first @ 1..), Ok(last @ ..=LONGEST)) if first <= last => Ok(first..=last),
        _ => Err(format!("expected a length from 1 to {LONGEST}, or a range such as 1-3")),
    }
}

fn want(word: &str) -> Result<Want, String> {
    let parts =
        word.rsplit_once('=').and_then(|(cell, count)| Some((cell.rsplit_once(':')?, count)));
    let ((graph, length), count) = parts.ok_or("expected the like of find:3=20")?;
    let desired = (count != "all").then(|| count.parse()).transpose();
    let desired = desired.map_err(|_| "expected a count, or `all`")?;
    Ok(Want { graph: graph.into(), lengths: lengths(length)?, desired })
}

impl Args {
    fn graphs(&self, flow: &Flow) -> Result<BTreeSet<usize>> {
        match self.graph.is_empty() {
            true => Ok((0..flow.model.graphs.len()).collect()),
            false => self.graph.iter().map(|name| flow.graphs.find(name)).collect(),
        }
    }

    fn requests(&self, flow: &Flow) -> Result<Vec<Request>> {
        let mut cells = BTreeMap::new();
        for Want { graph, lengths, desired } in &self.want {
            let graph = flow.graphs.find(graph)?;
            cells.extend(lengths.clone().map(|length| ((length, graph), *desired)));
        }
        let mut lengths: BTreeSet<_> = self.length.iter().cloned().flatten().collect();
        match self.all || self.random.is_some() {
            false if !self.want.is_empty() => lengths.clear(),
            false if lengths.is_empty() => lengths.extend(1..=4),
            true if lengths.is_empty() => lengths.extend([2]),
            _ => {}
        }
        let (graphs, mut requests) = (self.graphs(flow)?, Vec::new());
        for length in lengths {
            let rest = graphs.iter().copied().filter(|&it| !cells.contains_key(&(length, it)));
            let rest: Vec<_> = rest.collect();
            match self.random {
                Some(_) => requests.push(Request { graphs: rest, length, desired: self.random }),
                None => cells.extend(rest.into_iter().map(|graph| ((length, graph), None))),
            }
        }
        let single = |((length, graph), desired)| Request { graphs: vec![graph], length, desired };
        requests.extend(cells.into_iter().map(single));
        Ok(requests)
    }
}

pub fn run(args: Args) -> Result<u8> {
    let model = Model::load(&args.model)?;
    let flow = Flow::new(&model)?;
    let (mut sequences, summary) = if args.cover {
        let starts = flow.events_of(&Vec::from_iter(args.graphs(&flow)?));
        let longest = args.length.iter().map(|it| *it.end()).max().unwrap_or(10);
        let is_doubtful = |event: usize| {
            model.events[event].state != State::Played || flow.sites[event].enabled_by.is_some()
        };
        let sequences = cover(&flow.follows, &starts, longest, is_doubtful);
        require_few(Count { number: sequences.len() as u128, is_exact: true })?;
        let edges = starts.iter().map(|&event| flow.follows[event].len()).sum();
        (
            sequences,
            format!("They take {} of {}", plural(edges, "edge"), plural(starts.len(), "event")),
        )
    } else if args.faults {
        let events = |fault: &Fault| fault.events.iter().map(|it| flow.events.find(it)).collect();
        let faults = model.faults.iter().filter(|fault| !fault.events.is_empty());
        (faults.map(events).collect::<Result<_>>()?, "`xqa shrink` cuts each down".into())
    } else {
        let plan = Plan::new(&flow, args.requests(&flow)?, args.loop_free);
        if args.preview {
            say(plan.table(None));
            return Ok(0);
        }
        let sequences = plan.sequences(args.seed)?;
        let table = plan.table(Some(&sequences));
        (sequences, table)
    };
    sequences.sort();
    let folder = args.output.unwrap_or_default();
    let mut values = match &args.values {
        Some(path) => Values::load(path)?,
        None if args.faults => Values::default(),
        None => Values::beside(&args.model)?,
    };
    values.require_fields_of(&model, &args.values.unwrap_or(Values::path_for(&args.model)))?;
    let preamble = preamble(&model, &args.model, &folder)?;
    let script = |sequence: &Vec<_>| script(&flow, sequence, &preamble, &mut values, &folder);
    let scripts: Vec<_> = sequences.iter().map(script).collect();
    super::generated::write_new(&scripts)?;
    say(format!("Wrote {} to {}\n{summary}", plural(sequences.len(), "test"), shown(&folder)));
    Ok(0)
}

/// Makes `folder`, once the model is known to be usable.
fn preamble(model: &Model, path: &Path, folder: &Path) -> Result<String> {
    let start = fs_err::canonicalize(folder_of(path)?.join(&model.start));
    let start = start.blame(Error::Input, "the model's start script")?;
    let mut settings = String::new();
    for setting in &model.settings {
        Settings::default().set_argument(setting)?;
        let (key, value) = setting.split_once('=').unwrap_or_default();
        settings += &format!("Set {key} {}\n", quote_word(value));
    }
    fs_err::create_dir_all(folder)?;
    let start = relative(&fs_err::canonicalize(folder)?, &start);
    Ok(format!("Include {}\n{settings}Set tentative on\n", quote_word(&start.to_string_lossy())))
}

/// A script is named after its steps, so a baseline never meets another script.
fn script(
    flow: &Flow,
    sequence: &[usize],
    preamble: &str,
    values: &mut Values,
    folder: &Path,
) -> (PathBuf, String) {
    let (events, mut walk) = (&flow.model.events, Walk::new(flow));
    walk.lead_to(sequence[0]);
    for &event in sequence {
        walk.reach(event);
        walk.perform(event, &values.take(&events[event]));
    }
    values.end_test();
    let names: Vec<_> = sequence.iter().map(|&event| events[event].name.as_str()).collect();
    let (title, steps) = (names.join(", "), walk.take_lines().join("\n"));
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{title}\n{steps}").as_bytes()) >> 24;
    let graph = slug(&flow.model.graphs[flow.graph_of(sequence[0])].name);
    let last = names[names.len() - 1].rsplit('/').next().unwrap_or_default();
    let name = format!("{graph:.20}_{}_{:.20}_{hash:010x}.scr", sequence.len(), slug(last));
    let text = format!("# {title}\n{preamble}{steps}\nCompareScreen as end\n");
    (folder.join(name), text)
}
