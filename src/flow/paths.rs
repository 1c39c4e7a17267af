//! Counts, lists and draws the paths of a graph.

use crate::base::error::{Error, Result};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;
use std::fmt;

/// Loop-free paths can only be counted by walking them, which stops after so many steps.
const MOST_STEPS: usize = 3_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Count {
    pub number: u128,
    /// Otherwise there are at least that many.
    pub is_exact: bool,
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self { number: 0, is_exact: true }, |sum, it| {
            let number = sum.number.saturating_add(it.number);
            Self { number, is_exact: sum.is_exact && it.is_exact && number < u128::MAX }
        })
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { number: u128::MAX, .. } => write!(out, "over 3e38"),
            Self { number, is_exact: true } => write!(out, "{number}"),
            Self { number, .. } => write!(out, "at least {number}"),
        }
    }
}

pub struct Paths<'g> {
    /// For each vertex, its successors in order.
    follows: &'g [Vec<usize>],
    is_loop_free: bool,
    /// At `[n][vertex]`, how many paths of n more vertices start there, loops included.
    counts: Vec<Vec<u128>>,
    /// The same up to a factor for each n, which no length overflows.
    weights: Vec<Vec<f64>>,
}

impl<'g> Paths<'g> {
    /// For paths of up to `longest` vertices. In a loop-free one, none comes twice.
    pub fn new(follows: &'g [Vec<usize>], longest: usize, is_loop_free: bool) -> Self {
        let (mut counts, mut weights) = (vec![vec![1u128; follows.len()]], Vec::new());
        weights.push(vec![1.0; follows.len()]);
        for more in 1..longest {
            let count = |next: &Vec<usize>| {
                next.iter().fold(0u128, |sum, &it| sum.saturating_add(counts[more - 1][it]))
            };
            counts.push(follows.iter().map(count).collect());
            let shorter: &Vec<f64> = &weights[more - 1];
            let most = shorter.iter().copied().fold(1.0, f64::max);
            let weight = |next: &Vec<usize>| next.iter().map(|&it| shorter[it] / most).sum();
            weights.push(follows.iter().map(weight).collect());
        }
        Self { follows, is_loop_free, counts, weights }
    }

    pub fn count(&self, starts: &[usize], length: usize) -> Count {
        if !self.is_loop_free || length == 1 {
            let counts = starts.iter().map(|&start| self.counts[length - 1][start]);
            return counts.map(|number| Count { number, is_exact: true }).sum();
        }
        let mut number = 0;
        let is_exact = self.each(starts, length, length - 1, &mut |path| {
            let next = &self.follows[path[path.len() - 1]];
            let used = path.iter().filter(|it| next.binary_search(it).is_ok()).count();
            number += (next.len() - used) as u128;
        });
        Count { number, is_exact }
    }

    /// Visits the first `depth` vertices of the paths of `length`. False if it gave up.
    fn each(
        &self,
        starts: &[usize],
        length: usize,
        depth: usize,
        visit: &mut dyn FnMut(&[usize]),
    ) -> bool {
        let (mut path, mut choices, mut steps) = (Vec::new(), vec![starts.iter()], 0);
        while let Some(choice) = choices.last_mut() {
            let Some(&vertex) = choice.next() else {
                choices.pop();
                path.pop();
                continue;
            };
            steps += 1;
            if self.is_loop_free && steps > MOST_STEPS {
                return false;
            }
            let is_dead_end = self.counts[length - 1 - path.len()][vertex] == 0;
            if is_dead_end || (self.is_loop_free && path.contains(&vertex)) {
                continue;
            }
            path.push(vertex);
            if path.len() == depth {
                visit(&path);
                path.pop();
            } else {
                choices.push(self.follows[vertex].iter());
            }
        }
        true
    }

    pub fn all(&self, starts: &[usize], length: usize) -> Result<Vec<Vec<usize>>> {
        let mut paths = Vec::new();
        let is_whole = self.each(starts, length, length, &mut |path| paths.push(path.to_vec()));
        is_whole.then_some(paths).ok_or_else(|| too_rare(length))
    }

    /// `wanted` distinct paths, or all if there are fewer. Each is as likely as any other.
    pub fn draw(
        &self,
        starts: &[usize],
        length: usize,
        wanted: usize,
        dice: &mut ChaCha8Rng,
    ) -> Result<Vec<Vec<usize>>> {
        let count = self.count(starts, length);
        if count.is_exact && count.number <= (2 * wanted).max(10_000) as u128 {
            let mut paths = self.all(starts, length)?;
            paths.shuffle(dice);
            paths.truncate(wanted);
            return Ok(paths);
        }
        let (mut paths, mut in_vain) = (BTreeSet::new(), 0);
        while paths.len() < wanted {
            let is_new = self.draw_one(starts, length, dice).is_some_and(|it| paths.insert(it));
            in_vain = if is_new { 0 } else { in_vain + 1 };
            if in_vain > 100_000 {
                return Err(too_rare(length));
            }
        }
        Ok(paths.into_iter().collect())
    }

    /// None for a path with a forbidden loop, since mending it would favour some paths.
    fn draw_one(
        &self,
        starts: &[usize],
        length: usize,
        dice: &mut ChaCha8Rng,
    ) -> Option<Vec<usize>> {
        let (mut path, mut choices) = (Vec::new(), starts);
        for weights in self.weights[..length].iter().rev() {
            let mut left =
                dice.random::<f64>() * choices.iter().map(|&it| weights[it]).sum::<f64>();
            let &vertex = choices.iter().find(|&&it| {
                left -= weights[it];
                left < 0.0
            })?;
            if self.is_loop_free && path.contains(&vertex) {
                return None;
            }
            path.push(vertex);
            choices = &self.follows[vertex];
        }
        Some(path)
    }
}

fn too_rare(length: usize) -> Error {
    Error::Input(format!(
        "loop-free sequences of {length} events are too hard to find; ask for shorter ones, or \
         leave out --loop-free"
    ))
}
