//! Builds a suite a row at a time, each covering as much as it can of what is left.

use super::dice::{Best, Dice};
use super::oracle::Oracle;
use super::tuples::Tuples;
use crate::pairwise::condition::{Choice, OPEN, Row, choices};
use std::cmp::Reverse;

/// How many uncovered tuples are compared as the start of a row, and how far they are looked for.
const STARTS: usize = 32;
const START_WINDOW: usize = 1024;
/// The score for covering a tuple, above any tie-break.
const WHOLE: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Uncovered,
    Covered,
    /// Impossible, or covered by rows that are not this search's.
    Excused,
}

pub struct Greedy<'a> {
    tuples: &'a Tuples,
    oracle: &'a mut Oracle,
    left: Left,
    /// For each group, a tuple before which none is uncovered.
    cursors: Vec<usize>,
}

/// What is still uncovered.
struct Left {
    states: Vec<State>,
    in_group: Vec<u32>,
    with_value: Vec<Vec<u32>>,
}

impl Left {
    fn settle(&mut self, tuples: &Tuples, group: usize, tuple: usize, state: State) {
        if self.states[tuple] == State::Uncovered {
            self.states[tuple] = state;
            self.in_group[group] -= 1;
            tuples
                .choices(group, tuple)
                .for_each(|(column, value)| self.with_value[column][value as usize] -= 1);
        }
    }
}

impl<'a> Greedy<'a> {
    pub fn new(tuples: &'a Tuples, oracle: &'a mut Oracle) -> Self {
        let groups = 0..tuples.group_count();
        let mut in_column = vec![0; tuples.sizes.len()];
        for group in groups.clone() {
            tuples
                .columns(group)
                .for_each(|column| in_column[column] += tuples.range(group).len() as u32);
        }
        let left = Left {
            states: vec![State::Uncovered; tuples.len()],
            in_group: groups.clone().map(|group| tuples.range(group).len() as u32).collect(),
            with_value: tuples
                .sizes
                .iter()
                .zip(in_column)
                .map(|(&size, all)| vec![all / size; size as usize])
                .collect(),
        };
        Self {
            tuples,
            oracle,
            left,
            cursors: groups.map(|group| tuples.range(group).start).collect(),
        }
    }

    pub fn into_states(self) -> Vec<State> {
        self.left.states
    }

    pub fn settle_row(&mut self, row: &[u32], state: State) {
        let Self { tuples, left, .. } = self;
        tuples.of_row(row, |group, tuple| {
            if left.in_group[group] > 0 && left.states[tuple] == State::Uncovered {
                left.states[tuple] = state;
                left.in_group[group] -= 1;
                tuples
                    .columns(group)
                    .for_each(|column| left.with_value[column][row[column] as usize] -= 1);
            }
        });
    }

    /// Impossible tuples are found as they are met: testing each in advance costs far more.
    fn admit(&mut self, choices: &[Choice]) -> bool {
        let Err(conflict) = self.oracle.admit(choices) else { return true };
        let Self { tuples, left, .. } = self;
        if conflict.len() <= tuples.order() {
            tuples.containing(&conflict, |group, tuple| {
                left.settle(tuples, group, tuple, State::Excused)
            });
        }
        false
    }

    /// Visits each possible tuple that no row has covered.
    pub fn visit_uncovered(&mut self, mut visit: impl FnMut(&[Choice])) {
        for group in 0..self.tuples.group_count() {
            for tuple in self.tuples.range(group) {
                if self.left.states[tuple] == State::Uncovered {
                    let choices: Vec<Choice> = self.tuples.choices(group, tuple).collect();
                    if self.admit(&choices) {
                        visit(&choices);
                    }
                }
            }
        }
    }

    /// `None` once everything is covered.
    pub fn next_row(&mut self, dice: &mut Dice) -> Option<Row> {
        loop {
            let most = self.left.in_group.iter().copied().max().filter(|&most| most > 0)?;
            let group = self.left.in_group.iter().position(|&left| left == most)?;
            while let Some(start) = self.start_in(group, dice) {
                if self.admit(&start) {
                    let mut row = vec![OPEN; self.tuples.sizes.len()];
                    start.into_iter().for_each(|(column, value)| row[column] = value);
                    return Some(self.complete(row, dice));
                }
            }
        }
    }

    fn start_in(&mut self, group: usize, dice: &mut Dice) -> Option<Vec<Choice>> {
        let end = self.tuples.range(group).end;
        let uncovered = |&tuple: &usize| self.left.states[tuple] == State::Uncovered;
        let first = (self.cursors[group]..end).find(uncovered)?;
        self.cursors[group] = first;
        let rivals = if self.tuples.group_count() == 1 { 1 } else { STARTS };
        let mut best = Best::new();
        for tuple in (first..end.min(first + START_WINDOW)).filter(uncovered).take(rivals) {
            let needs = self
                .tuples
                .choices(group, tuple)
                .map(|(c, value)| self.left.with_value[c][value as usize]);
            best.offer(needs.map(u64::from).sum::<u64>(), tuple, dice);
        }
        Some(self.tuples.choices(group, best.take()?.1).collect())
    }

    /// Fills the open cells of a row whose other cells can stand together.
    pub fn complete(&mut self, mut row: Row, dice: &mut Dice) -> Row {
        let mut chosen: Vec<Choice> =
            choices(&row).filter(|choice| self.oracle.constrains(choice.0)).collect();
        let mut open: Vec<_> = (0..row.len())
            .filter(|&column| row[column] == OPEN)
            .map(|column| (Reverse(self.left.with_value[column].iter().sum::<u32>()), column))
            .collect();
        open.sort_unstable();
        let mut scores = Vec::new();
        for (_, column) in open {
            self.score(&row, column, &mut scores);
            loop {
                let mut best = Best::new();
                scores
                    .iter()
                    .enumerate()
                    .for_each(|(value, &score)| best.offer(score, value, dice));
                let (_, value) = best
                    .take()
                    .filter(|best| best.0 > 0)
                    .expect("an admitted row can be completed");
                row[column] = value as u32;
                if !self.oracle.constrains(column) {
                    break;
                }
                chosen.push((column, row[column]));
                if !self.oracle.breaks(&row, column) && self.admit(&chosen) {
                    break;
                }
                chosen.pop();
                scores[value] = 0;
            }
        }
        self.settle_row(&row, State::Covered);
        row
    }

    /// For each value, above zero: the tuples that it covers now; then, to break ties, all its
    /// uncovered tuples.
    fn score(&self, row: &[u32], column: usize, scores: &mut Vec<u64>) {
        let needs = &self.left.with_value[column];
        scores.clear();
        scores.extend(needs.iter().map(|&need| 1 + u64::from(need)));
        if needs.iter().all(|&need| need == 0) {
            return;
        }
        self.tuples.through(row, column, |first, stride| {
            for (value, score) in scores.iter_mut().enumerate() {
                *score +=
                    WHOLE * u64::from(self.left.states[first + value * stride] == State::Uncovered);
            }
        });
    }
}
