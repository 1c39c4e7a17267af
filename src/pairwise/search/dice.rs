//! Random numbers that are the same on every machine.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Scaled here, since `rand` does not promise the same ranges from one version to the next.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u32()) * bound as u128) >> 32) as usize
    }
}

/// Keeps the offer with the highest score; ties are drawn evenly.
pub struct Best<S, T> {
    best: Option<(S, T)>,
    ties: usize,
}

impl<S: Ord, T> Best<S, T> {
    pub fn new() -> Self {
        Self { best: None, ties: 0 }
    }

    pub fn offer(&mut self, score: S, item: T, dice: &mut Dice) {
        match &self.best {
            Some((best, _)) if score < *best => return,
            Some((best, _)) if score == *best => self.ties += 1,
            _ => self.ties = 1,
        }
        if self.ties == 1 || dice.below(self.ties) == 0 {
            self.best = Some((score, item));
        }
    }

    pub fn take(self) -> Option<(S, T)> {
        self.best
    }
}
