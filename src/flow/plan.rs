//! Which sequences a user has asked for, and the table that counts them.

use super::{Count, Flow, Paths};
use crate::base::error::{Error, Result};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::collections::{BTreeMap, BTreeSet};

pub const MOST_TESTS: usize = 100_000;

/// Sequences of one length that start in any of some graphs.
pub struct Request {
    pub graphs: Vec<usize>,
    pub length: usize,
    /// None for all of them.
    pub desired: Option<usize>,
}

pub struct Plan<'f> {
    flow: &'f Flow<'f>,
    paths: Paths<'f>,
    requests: Vec<Request>,
    /// By graph and length.
    feasible: BTreeMap<(usize, usize), Count>,
}

pub fn require_few(count: Count) -> Result<()> {
    match count.number <= MOST_TESTS as u128 {
        true => Ok(()),
        false => Err(Error::Input(format!(
            "that would be {count} tests, and the limit is {MOST_TESTS}; --preview shows the \
             counts, and --random draws a sample"
        ))),
    }
}

impl<'f> Plan<'f> {
    pub fn new(flow: &'f Flow<'f>, requests: Vec<Request>, is_loop_free: bool) -> Self {
        let longest = requests.iter().map(|it| it.length).max().unwrap_or(1);
        let paths = Paths::new(&flow.follows, longest, is_loop_free);
        let mut starts = vec![Vec::new(); flow.model.graphs.len()];
        (0..flow.sites.len()).for_each(|event| starts[flow.graph_of(event)].push(event));
        let cells =
            requests.iter().flat_map(|it| it.graphs.iter().map(|&graph| (graph, it.length)));
        let count =
            |(graph, length): (usize, _)| ((graph, length), paths.count(&starts[graph], length));
        let feasible = cells.map(count).collect();
        Self { flow, paths, requests, feasible }
    }

    fn feasible_in(&self, graphs: &[usize], length: usize) -> Count {
        graphs.iter().filter_map(|&graph| self.feasible.get(&(graph, length)).copied()).sum()
    }

    fn desired(&self, request: &Request) -> Count {
        let given = request.desired.map(|it| Count { number: it as u128, is_exact: true });
        given.unwrap_or_else(|| self.feasible_in(&request.graphs, request.length))
    }

    pub fn sequences(&self, seed: u64) -> Result<Vec<Vec<usize>>> {
        let sizes = self.requests.iter().map(|it| match self.feasible_in(&it.graphs, it.length) {
            all if all.is_exact && all.number < self.desired(it).number => all,
            _ => self.desired(it),
        });
        require_few(sizes.sum())?;
        let (mut dice, mut sequences) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
        for request in &self.requests {
            let starts = self.flow.events_of(&request.graphs);
            sequences.extend(match request.desired {
                None => self.paths.all(&starts, request.length)?,
                Some(count) => self.paths.draw(&starts, request.length, count, &mut dice)?,
            });
        }
        Ok(sequences)
    }

    /// Graphs by lengths: what is feasible and, given `generated`, what was desired and made.
    pub fn table(&self, generated: Option<&[Vec<usize>]>) -> String {
        let (graphs, lengths): (BTreeSet<_>, BTreeSet<_>) = self.feasible.keys().copied().unzip();
        let mut made = BTreeMap::<_, usize>::new();
        for sequence in generated.unwrap_or_default() {
            *made.entry((self.flow.graph_of(sequence[0]), sequence.len())).or_default() += 1;
        }
        let cell = |graphs: &[usize], length: usize| {
            let is_asked = |&graph: &usize| self.feasible.contains_key(&(graph, length));
            let feasible = self.feasible_in(graphs, length);
            if !graphs.iter().any(is_asked) {
                return "-".into();
            } else if generated.is_none() {
                return feasible.to_string();
            }
            let requests = self.requests.iter().filter(|it| it.length == length);
            let inside = requests.filter(|it| it.graphs.iter().all(|it| graphs.contains(it)));
            let desired: Vec<_> = inside.map(|it| self.desired(it)).collect();
            // A sample drawn from several graphs together has no share for each.
            let desired = match desired.is_empty() {
                true => "-".into(),
                false => desired.into_iter().sum::<Count>().to_string(),
            };
            let made: usize = graphs.iter().filter_map(|&it| made.get(&(it, length))).sum();
            format!("{feasible} / {desired} / {made}")
        };
        let row = |name: &str, graphs: &[usize]| -> Vec<String> {
            [name.into()].into_iter().chain(lengths.iter().map(|&it| cell(graphs, it))).collect()
        };
        let headings = lengths.iter().map(|length| format!("length {length}"));
        let mut rows = vec![["graph".into()].into_iter().chain(headings).collect()];
        rows.extend(graphs.iter().map(|&it| row(&self.flow.model.graphs[it].name, &[it])));
        rows.push(row("total", &Vec::from_iter(graphs)));
        let title = if generated.is_some() { "feasible / desired / generated" } else { "feasible" };
        format!("Sequences by the graph in which they start: {title}{}", aligned(&rows))
    }
}

fn aligned(rows: &[Vec<String>]) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(widest).collect();
    let cells = rows.iter().flat_map(|row| row.iter().zip(&widths).enumerate());
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| match column {
        0 => format!("\n{text:width$}"),
        _ => format!("   {text:>width$}"),
    };
    cells.map(cell).collect()
}
