//! Covers tuples with few rows. Knows columns and rules, and nothing of names or files.

mod algebra;
mod dice;
mod greedy;
mod oracle;
mod shrink;
mod tuples;

pub use dice::Dice;
pub use greedy::{Greedy, State};
pub use oracle::Oracle;
pub use tuples::{Groups, Tuples};

use super::condition::Row;
use shrink::Shrinker;

/// Work is counted in visits to a tuple, never in time, so that the rows repeat on any machine.
const BASE_WORK: u64 = 200_000;
const WORK_PER_TUPLE: u64 = 20;
/// About a second.
pub const WORK_PER_EFFORT: u64 = 330_000_000;

pub struct Task<'a> {
    pub tuples: &'a Tuples,
    pub weights: &'a [Vec<u32>],
    /// Rows whose tuples need no covering.
    pub given: &'a [Row],
    /// Partial rows that the oracle admits. The suite starts with a row for each.
    pub seeds: &'a [Row],
    pub extra_work: u64,
}

impl Task<'_> {
    pub fn cover(&self, oracle: &mut Oracle, dice: &mut Dice) -> Vec<Row> {
        let tuples = self.tuples;
        let mut greedy = Greedy::new(tuples, oracle);
        self.given.iter().for_each(|row| greedy.settle_row(row, State::Excused));
        let mut rows: Vec<Row> =
            self.seeds.iter().map(|seed| greedy.complete(seed.clone(), dice)).collect();
        rows.extend(std::iter::from_fn(|| greedy.next_row(dice)));
        let states = greedy.into_states();

        let needed = |group| {
            states[tuples.range(group)].iter().filter(|&&state| state == State::Covered).count()
        };
        let mut floor = (0..tuples.group_count()).map(needed).max().unwrap_or(0);
        if rows.len() > floor
            && !oracle.has_rules()
            && self.seeds.is_empty()
            && self.given.is_empty()
        {
            rows = self.construct(rows.len(), dice).unwrap_or(rows);
            if tuples.is_all_binary_pairs() {
                floor = rows.len();
            }
        }
        if rows.len() > floor.max(self.seeds.len()) {
            let budget = BASE_WORK + WORK_PER_TUPLE * tuples.len() as u64 + self.extra_work;
            rows = Shrinker::new(tuples, oracle, dice, self.seeds, rows, &states)
                .shrink(budget, floor);
        }
        if self.weights.iter().any(|weights| differ(weights)) {
            rows = Shrinker::new(tuples, oracle, dice, self.seeds, rows, &states)
                .apply_weights(self.weights);
        }
        rows
    }

    fn construct(&self, limit: usize, dice: &mut Dice) -> Option<Vec<Row>> {
        let sizes = &self.tuples.sizes;
        let combined: Vec<usize> =
            (0..sizes.len()).filter(|&column| self.tuples.degree(column) > 0).collect();
        let values = combined.iter().map(|&column| sizes[column]).max()? as usize;
        let array = algebra::construct(self.tuples.order(), combined.len(), values, limit, dice)?;
        let fit = |cells: Row| {
            let mut row = vec![0; sizes.len()];
            for (&column, cell) in combined.iter().zip(cells) {
                row[column] = if cell < sizes[column] {
                    cell
                } else {
                    dice.below(sizes[column] as usize) as u32
                };
            }
            row
        };
        Some(array.into_iter().map(fit).collect())
    }
}

fn differ(weights: &[u32]) -> bool {
    weights.iter().any(|&weight| weight != weights[0])
}
