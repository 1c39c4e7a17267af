//! The rows that a model allows, and the two passes that cover them: without a negative value,
//! then with exactly one.

use super::condition::{Choice, Condition, Row, choices};
use super::model::Model;
use super::search::{Dice, Greedy, Oracle, State, Task, Tuples};

pub struct Space {
    /// For each column, the weight of each value.
    pub weights: Vec<Vec<u32>>,
    pub rules: Vec<Condition>,
    /// Each says that one parameter is negative.
    pub negatives: Vec<Condition>,
}

/// A row, and the seed that it grew from.
pub struct Grown {
    pub row: Row,
    pub seed: Option<usize>,
}

impl Space {
    pub fn of(model: &Model) -> Self {
        let weights =
            model.parameters.iter().map(|p| p.values.iter().map(|value| value.weight).collect());
        Self {
            weights: weights.collect(),
            rules: model.constraints.clone(),
            negatives: model.negatives(),
        }
    }

    pub fn sizes(&self) -> Vec<u32> {
        self.weights.iter().map(|weights| weights.len() as u32).collect()
    }

    fn oracle(&self, more: impl IntoIterator<Item = Condition>) -> Option<Oracle> {
        Oracle::new(&self.sizes(), self.rules.iter().cloned().chain(more).collect())
    }

    /// `None` if no row without a negative value keeps the rules.
    pub fn passes(&self) -> Option<Passes> {
        let some = Condition::Any(self.negatives.clone());
        let mut oracles = vec![self.oracle([!some.clone()])?];
        if !self.negatives.is_empty() {
            oracles.extend(self.oracle([some, !Condition::Several(self.negatives.clone())]));
        }
        Some(Passes { oracles, weights: self.weights.clone() })
    }
}

pub struct Passes {
    oracles: Vec<Oracle>,
    weights: Vec<Vec<u32>>,
}

impl Passes {
    /// The first pass in which a row can have these values.
    pub fn find(&mut self, choices: &[Choice]) -> Option<usize> {
        self.oracles.iter_mut().position(|oracle| oracle.admit(choices).is_ok())
    }

    /// The numbers of the rows, by pass.
    fn sort(&mut self, rows: &[Row]) -> Vec<Vec<usize>> {
        let mut sorted = vec![Vec::new(); self.oracles.len()];
        for (number, row) in rows.iter().enumerate() {
            if let Some(pass) = self.find(&Vec::from_iter(choices(row))) {
                sorted[pass].push(number);
            }
        }
        sorted
    }

    /// Rows for the seeds, and for whatever the `given` rows leave uncovered. A program rejects a
    /// row with a negative value, so such a row covers nothing that the first pass could.
    pub fn cover(
        &mut self,
        tuples: &Tuples,
        given: &[Row],
        seeds: &[Row],
        work: u64,
        dice: &mut Dice,
    ) -> Vec<Grown> {
        let extra_work = work / self.oracles.len() as u64;
        let (given_in, seeds_in) = (self.sort(given), self.sort(seeds));
        let (mut grown, mut earlier) = (Vec::new(), Vec::new());
        for (pass, oracle) in self.oracles.iter_mut().enumerate() {
            earlier.extend(given_in[pass].iter().map(|&number| given[number].clone()));
            let seeds: Vec<Row> =
                seeds_in[pass].iter().map(|&number| seeds[number].clone()).collect();
            let task =
                Task { tuples, weights: &self.weights, given: &earlier, seeds: &seeds, extra_work };
            for (at, row) in task.cover(oracle, dice).into_iter().enumerate() {
                earlier.push(row.clone());
                grown.push(Grown { row, seed: seeds_in[pass].get(at).copied() });
            }
        }
        grown
    }

    /// The possible tuples that whole rows leave uncovered.
    pub fn visit_uncovered(
        &mut self,
        tuples: &Tuples,
        rows: &[Row],
        mut visit: impl FnMut(&[Choice]),
    ) {
        let rows_in = self.sort(rows);
        for pass in 0..self.oracles.len() {
            let (earlier, rest) = self.oracles.split_at_mut(pass);
            let mut greedy = Greedy::new(tuples, &mut rest[0]);
            rows_in[..=pass]
                .iter()
                .flatten()
                .for_each(|&number| greedy.settle_row(&rows[number], State::Covered));
            greedy.visit_uncovered(|choices| {
                if earlier.iter_mut().all(|oracle| oracle.admit(choices).is_err()) {
                    visit(choices);
                }
            });
        }
    }
}
