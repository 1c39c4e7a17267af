//! From a model to named rows, and from rows to what they leave uncovered.

use super::compound;
use super::condition::{Choice, OPEN, Row, choices};
use super::demand::{self, Unit};
use super::model::Model;
use super::problem::{Fault, Result};
use super::search::{Dice, Tuples, WORK_PER_EFFORT};
use super::seeds::Seed;
use super::space::{Grown, Passes, Space};
use super::table::{Cell, Table};
use std::collections::HashMap;

/// How many parameters are combined.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    /// Two, or one if the model has no more.
    #[default]
    Pairs,
    Exactly(usize),
    Exhaustive,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Search {
    pub random_seed: u64,
    /// Further search for a smaller suite, in units of about a second.
    pub effort: u32,
}

pub struct Generator<'a> {
    model: &'a Model,
    space: Space,
    passes: Passes,
    /// What is combined at the top, sub-models first; then what is combined within each of them.
    units: Vec<Vec<Unit>>,
    tuples: Tuples,
}

impl<'a> Generator<'a> {
    pub fn new(model: &'a Model, order: Order) -> Result<Self> {
        let units = units(model, order)?;
        let space = Space::of(model);
        let tuples = demand::tuples(&space.sizes(), &units)?;
        let passes = space.passes().ok_or_else(|| {
            let but = if space.negatives.is_empty() { "" } else { " without a negative value" };
            Fault::Constraints
                .because(format!("the constraints are too restrictive: no row{but} keeps them all"))
        })?;
        Ok(Self { model, space, passes, units, tuples })
    }

    /// `Name=value` for each value that the constraints keep out of every row.
    pub fn unreachable_values(&mut self) -> Vec<String> {
        let sizes = self.space.sizes();
        let values = sizes
            .iter()
            .enumerate()
            .flat_map(|(column, &size)| (0..size).map(move |value| (column, value)));
        values
            .filter(|&choice| self.passes.find(&[choice]).is_none())
            .map(|choice| self.model.describe(choice))
            .collect()
    }

    /// Every usable seed is in the table; why any other was dropped is added to `notes`.
    pub fn generate(
        &mut self,
        seeds: &[Seed],
        search: Search,
        notes: &mut Vec<String>,
    ) -> Result<Table> {
        let seeds = self.usable(seeds, notes);
        let seed_rows: Vec<Row> = seeds.iter().map(|seed| seed.row.clone()).collect();
        let (work, dice) =
            (u64::from(search.effort) * WORK_PER_EFFORT, &mut Dice::new(search.random_seed));
        let (top, sub_models) = (&self.units[0][..], &self.units[1..]);
        let (grown, combinations) = if sub_models.is_empty() {
            let positive = self
                .model
                .parameters
                .iter()
                .map(|p| p.values.iter().filter(|v| !v.negative).count() as u32);
            let combinations = demand::combinations(&Vec::from_iter(positive), top);
            (self.passes.cover(&self.tuples, &[], &seed_rows, work, dice), combinations)
        } else {
            let (mut grown, combinations) = compound::cover(
                &self.space,
                &mut self.passes,
                (top, sub_models),
                &seed_rows,
                work,
                dice,
            )?;
            let rows: Vec<Row> = grown.iter().map(|grown| grown.row.clone()).collect();
            let unplaced = if grown.is_empty() { &seed_rows[..] } else { &[] };
            grown.extend(self.passes.cover(&self.tuples, &rows, unplaced, 0, dice));
            grown.sort_by_cached_key(|grown| {
                self.space.negatives.iter().any(|test| test.holds(&grown.row) == Some(true))
            });
            (grown, combinations)
        };
        let names = self.model.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        let rows = self.name(&grown, &seeds);
        Ok(Table { names, rows, negative_prefix: self.model.syntax.negative_prefix, combinations })
    }

    /// The seeds that are possible and that no other holds; why not is added to `notes`.
    pub fn usable<'s>(&mut self, seeds: &'s [Seed], notes: &mut Vec<String>) -> Vec<&'s Seed> {
        let mut drop = |seed: &Seed, why: &str| {
            notes.push(format!("{}: the row is dropped: {why}", seed.origin))
        };
        let mut first_of: HashMap<&Row, &Seed> = HashMap::new();
        let mut valid = Vec::new();
        for seed in seeds {
            let given: Vec<Choice> = choices(&seed.row).collect();
            if given.is_empty() {
                drop(seed, "it has no value of this model");
            } else if self.passes.find(&given).is_none() {
                drop(seed, "it breaks a constraint or has two negative values");
            } else if let Some(first) = first_of.get(&seed.row) {
                drop(seed, &format!("it repeats {}", first.origin));
            } else {
                first_of.insert(&seed.row, seed);
                valid.push((seed, given));
            }
        }
        valid.sort_by_key(|(_, given)| std::cmp::Reverse(given.len()));
        for (seed, given) in &valid {
            let mut fuller = valid.iter().take_while(|(_, other)| other.len() > given.len());
            if let Some((other, _)) =
                fuller.find(|(other, _)| given.iter().all(|&(c, value)| other.row[c] == value))
            {
                drop(seed, &format!("it is part of {}", other.origin));
                first_of.remove(&seed.row);
            }
        }
        seeds
            .iter()
            .filter(|&seed| first_of.get(&seed.row).is_some_and(|&first| std::ptr::eq(first, seed)))
            .collect()
    }

    /// Aliases take turns, but a seed keeps the names that it came with.
    fn name(&mut self, grown: &[Grown], seeds: &[&Seed]) -> Vec<Vec<Cell>> {
        let parameters = &self.model.parameters;
        let mut turns: Vec<Vec<usize>> =
            parameters.iter().map(|parameter| vec![0; parameter.values.len()]).collect();
        let mut rows = Vec::new();
        for Grown { row, seed } in grown {
            let cell = |(column, number): Choice| {
                if parameters[column].is_result() && !self.is_decided(row, column) {
                    return Cell { text: "?".to_owned(), negative: false };
                }
                let value = &parameters[column].values[number as usize];
                let turn = &mut turns[column][number as usize];
                let seeded = seed.map(|seed| seeds[seed]).filter(|seed| seed.row[column] != OPEN);
                let alias = seeded.map_or(*turn % value.names.len(), |seed| seed.aliases[column]);
                *turn += 1;
                Cell { text: value.names[alias].clone(), negative: value.negative }
            };
            rows.push(choices(row).map(cell).collect());
        }
        rows
    }

    /// Whether the row's inputs leave the result parameter only the value that it has.
    fn is_decided(&mut self, row: &[u32], result: usize) -> bool {
        let parameters = &self.model.parameters;
        let inputs: Vec<Choice> =
            choices(row).filter(|choice| !parameters[choice.0].is_result()).collect();
        let mut others =
            (0..parameters[result].values.len() as u32).filter(|&value| value != row[result]);
        others.all(|value| self.passes.find(&[&inputs[..], &[(result, value)]].concat()).is_none())
    }

    /// Reports each possible combination that no row covers, and returns why rows did not count.
    pub fn verify(&mut self, suite: &[Seed], mut uncovered: impl FnMut(&[String])) -> Vec<String> {
        let (mut rows, mut faults) = (Vec::new(), Vec::new());
        let parameters = &self.model.parameters;
        for Seed { origin, row, .. } in suite {
            let lacking = parameters
                .iter()
                .zip(row)
                .find(|&(parameter, &cell)| cell == OPEN && !parameter.is_result());
            if let Some((parameter, _)) = lacking {
                faults.push(format!("{origin}: the row has no value for {}", parameter.name));
            } else if self.passes.find(&Vec::from_iter(choices(row))).is_none() {
                faults.push(format!(
                    "{origin}: the row breaks a constraint or has two negative values"
                ));
            } else {
                rows.push(row.clone());
            }
        }
        self.passes.visit_uncovered(&self.tuples, &rows, |choices| {
            uncovered(&Vec::from_iter(choices.iter().map(|&choice| self.model.describe(choice))));
        });
        faults
    }
}

fn units(model: &Model, order: Order) -> Result<Vec<Vec<Unit>>> {
    let mut free: Vec<bool> =
        model.parameters.iter().map(|parameter| !parameter.is_result()).collect();
    model
        .sub_models
        .iter()
        .flat_map(|sub_model| &sub_model.members)
        .for_each(|&member| free[member] = false);
    let free: Vec<usize> = (0..free.len()).filter(|&column| free[column]).collect();
    let count = free.len() + model.sub_models.len();
    let order = match order {
        Order::Pairs => 2,
        Order::Exhaustive => usize::MAX,
        Order::Exactly(order) if order <= count => order,
        Order::Exactly(order) => {
            return Err(Fault::Model.because(format!(
                "the order is {order}, but the model has only {count} parameters or sub-models to combine"
            )));
        }
    };
    let top =
        model.sub_models.iter().map(|sub_model| Unit { columns: sub_model.members.clone(), order });
    let singles = free
        .iter()
        .map(|&column| Unit::single(column, model.parameters[column].order.unwrap_or(order)));
    let mut lists = vec![top.chain(singles).collect()];
    for sub_model in &model.sub_models {
        let order = sub_model.order.unwrap_or(order);
        lists.push(sub_model.members.iter().map(|&member| Unit::single(member, order)).collect());
    }
    Ok(lists)
}
