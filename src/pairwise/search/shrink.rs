//! Makes a suite smaller: drops a row, then changes cells of the others until they cover what it
//! did. A tuple that stays uncovered grows heavier, which leads the search out of dead ends.

use super::dice::{Best, Dice};
use super::greedy::State;
use super::oracle::Oracle;
use super::tuples::Tuples;
use crate::pairwise::condition::{Choice, OPEN, Row, choices};

/// The count of an excused tuple starts here, so that it is never missed.
const EXCUSED: u32 = 1 << 30;
/// The work charged for a step, and for a call of the solver, in visits to a tuple.
const STEP_COST: usize = 40;
const SOLVER_COST: usize = 1500;
const DROP_CANDIDATES: usize = 4;
/// In steps.
const WEIGHT_HALF_LIFE: u64 = 10_000;

#[derive(Clone, Copy)]
struct Slot {
    count: u32,
    weight: u32,
}

pub struct Shrinker<'a> {
    tuples: &'a Tuples,
    oracle: &'a mut Oracle,
    dice: &'a mut Dice,
    /// The first rows keep the cells that these have.
    seeds: &'a [Row],
    rows: Vec<Row>,
    slots: Vec<Slot>,
    /// Every uncovered tuple, and some that have been covered since the last step.
    missing: Vec<u32>,
    /// For each cell, the step before which it stays as it is.
    frozen: Vec<Vec<u64>>,
    step: u64,
    work: u64,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        tuples: &'a Tuples,
        oracle: &'a mut Oracle,
        dice: &'a mut Dice,
        seeds: &'a [Row],
        rows: Vec<Row>,
        states: &[State],
    ) -> Self {
        let slot =
            |&state| Slot { count: if state == State::Excused { EXCUSED } else { 0 }, weight: 1 };
        let mut slots: Vec<Slot> = states.iter().map(slot).collect();
        rows.iter().for_each(|row| tuples.of_row(row, |_, tuple| slots[tuple].count += 1));
        let frozen = vec![vec![0; tuples.sizes.len()]; rows.len()];
        Self {
            tuples,
            oracle,
            dice,
            seeds,
            rows,
            slots,
            missing: Vec::new(),
            frozen,
            step: 0,
            work: 0,
        }
    }

    /// The smallest complete suite found within the budget, which counts visits to tuples.
    pub fn shrink(mut self, budget: u64, floor: usize) -> Vec<Row> {
        let mut best = self.rows.clone();
        while self.work < budget && best.len() > floor.max(self.seeds.len()).max(1) {
            self.drop_row();
            while !self.missing.is_empty() && self.work < budget {
                self.cover_one();
            }
            if self.missing.is_empty() {
                best.clone_from(&self.rows);
                self.work += (best.len() * self.tuples.sizes.len() / 4) as u64;
            }
        }
        best
    }

    /// Redraws, by weight, each cell that no tuple depends on.
    pub fn apply_weights(mut self, weights: &[Vec<u32>]) -> Vec<Row> {
        for (column, weights) in
            weights.iter().enumerate().filter(|(_, weights)| super::differ(weights))
        {
            let total = weights.iter().map(|&weight| weight as usize).sum();
            for row in 0..self.rows.len() {
                let (drawn, mut sum) = (self.dice.below(total), 0);
                let value = weights.iter().position(|&weight| {
                    sum += weight as usize;
                    drawn < sum
                });
                let choice = (column, value.unwrap_or(0) as u32);
                if !self.is_seeded(row, column)
                    && self.allows(row, choice)
                    && self.profit(row, choice) == 0
                {
                    self.set(row, choice);
                }
            }
        }
        self.rows
    }

    fn is_seeded(&self, row: usize, column: usize) -> bool {
        self.seeds.get(row).is_some_and(|seed| seed[column] != OPEN)
    }

    /// Of the last few rows, which greedy building leaves emptiest, drops the least needed.
    fn drop_row(&mut self) {
        let mut best = Best::new();
        for row in (self.seeds.len()..self.rows.len()).rev().take(DROP_CANDIDATES) {
            let mut alone = 0;
            self.tuples.of_row(&self.rows[row], |_, tuple| {
                alone += i64::from(self.slots[tuple].count == 1)
            });
            self.work += 2 * self.tuples.group_count() as u64;
            best.offer(-alone, row, self.dice);
        }
        let Some((_, row)) = best.take() else { return };
        self.frozen.remove(row);
        self.tuples.of_row(&self.rows.remove(row), |_, tuple| {
            self.slots[tuple].count -= 1;
            if self.slots[tuple].count == 0 {
                self.missing.push(tuple as u32);
            }
        });
    }

    fn cover_one(&mut self) {
        self.step += 1;
        self.work += (STEP_COST + 2 * self.rows.len() + self.missing.len()) as u64;
        let tuple = self.missing[self.dice.below(self.missing.len())] as usize;
        let wanted: Vec<Choice> = self.tuples.choices(self.tuples.group_of(tuple), tuple).collect();
        let mut best = Best::new();
        for row in 0..self.rows.len() {
            let cells = &self.rows[row];
            if wanted.iter().filter(|&&(column, value)| cells[column] != value).count() != 1 {
                continue;
            }
            let Some(&change) = wanted.iter().find(|&&(column, value)| cells[column] != value)
            else {
                continue;
            };
            if self.frozen[row][change.0] <= self.step
                && !self.is_seeded(row, change.0)
                && self.allows(row, change)
            {
                best.offer(self.profit(row, change), (row, change), self.dice);
            }
        }
        match best.take() {
            Some((profit, (row, change))) => {
                if profit <= 0 {
                    self.slots[tuple].weight += 1;
                }
                if profit >= 0 {
                    self.set(row, change);
                }
            }
            None => {
                self.slots[tuple].weight += 1;
                self.force(&wanted);
            }
        }
        self.missing.retain(|&tuple| self.slots[tuple as usize].count == 0);
        if self.step.is_multiple_of(WEIGHT_HALF_LIFE) {
            self.work += self.slots.len() as u64 / 4;
            self.slots.iter_mut().for_each(|slot| slot.weight = slot.weight.div_ceil(2));
        }
    }

    /// Tries the tuple in a row that needs several changes, with what else the rules then demand.
    fn force(&mut self, wanted: &[Choice]) {
        let row = self.dice.below(self.rows.len());
        let mut changed = self.rows[row].clone();
        wanted.iter().for_each(|&(column, value)| changed[column] = value);
        if wanted.iter().any(|&(column, _)| self.oracle.breaks(&changed, column)) {
            let is_wanted = |column: usize| wanted.iter().any(|choice| choice.0 == column);
            let mut kept: Vec<Choice> = wanted.to_vec();
            kept.extend(choices(&changed).filter(|choice| !is_wanted(choice.0)));
            while let Err(conflict) = self.oracle.admit(&kept) {
                self.work += (SOLVER_COST + 20 * kept.len()) as u64;
                let Some(yielding) = conflict.iter().rfind(|choice| !is_wanted(choice.0)) else {
                    return;
                };
                kept.retain(|choice| choice != yielding);
            }
            self.work += (SOLVER_COST + 20 * kept.len()) as u64;
            for (column, value) in
                choices(self.oracle.witness()).filter(|c| self.oracle.constrains(c.0))
            {
                changed[column] = value;
            }
        }
        let before: Vec<Choice> =
            choices(&self.rows[row]).filter(|&(c, value)| changed[c] != value).collect();
        if before.iter().any(|&(column, _)| self.is_seeded(row, column)) {
            return;
        }
        let mut profit = 0;
        for &(column, _) in &before {
            profit += self.profit(row, (column, changed[column]));
            self.set(row, (column, changed[column]));
        }
        if profit < 0 {
            before.into_iter().for_each(|choice| self.set(row, choice));
            // Undoing lists again the tuples that were missing before.
            self.missing.sort_unstable();
            self.missing.dedup();
        }
    }

    fn allows(&mut self, row: usize, (column, value): Choice) -> bool {
        if !self.oracle.constrains(column) {
            return true;
        }
        self.work += STEP_COST as u64;
        let old = std::mem::replace(&mut self.rows[row][column], value);
        let broken = self.oracle.breaks(&self.rows[row], column);
        self.rows[row][column] = old;
        !broken
    }

    /// The weight that the change would cover, less the weight that it would uncover.
    fn profit(&mut self, row: usize, (column, value): Choice) -> i64 {
        let (cells, slots) = (&self.rows[row], &self.slots[..]);
        let (old, new) = (cells[column] as usize, value as usize);
        let mut profit = 0;
        self.tuples.through(cells, column, |first, stride| {
            let (lost, won) = (slots[first + old * stride], slots[first + new * stride]);
            profit += i64::from(won.weight * u32::from(won.count == 0));
            profit -= i64::from(lost.weight * u32::from(lost.count == 1));
        });
        self.work += self.tuples.degree(column) as u64 + 8;
        profit
    }

    fn set(&mut self, row: usize, (column, value): Choice) {
        let old = std::mem::replace(&mut self.rows[row][column], value) as usize;
        self.tuples.through(&self.rows[row], column, |first, stride| {
            self.slots[first + value as usize * stride].count += 1;
            let lost = first + old * stride;
            self.slots[lost].count -= 1;
            if self.slots[lost].count == 0 {
                self.missing.push(lost as u32);
            }
        });
        self.frozen[row][column] = self.step + 2;
        self.work += self.tuples.degree(column) as u64;
    }
}
