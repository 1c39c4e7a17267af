//! Finds each checkpoint's counterpart in the recording.
//!
//! A script's own name decides by itself. Numbered checkpoints keep their order, and pair up by the steps that
//! led to them, or by what they show where the script has been edited. That is only certain once
//! the play has ended; until then a guess serves for the output's lines and the dialog.

use super::Seen;
use crate::visual::align::{Keys, Pair, align, key};
use crate::visual::{Checkpoint, PixelHash};
use std::collections::HashMap;

pub struct Recorded {
    pub checkpoints: Vec<Checkpoint>,
    by_name: HashMap<String, usize>,
    /// Just past the last numbered checkpoint that has been recognised.
    cursor: usize,
}

impl Recorded {
    pub fn new(checkpoints: Vec<Checkpoint>) -> Self {
        let named = checkpoints.iter().zip(0..).filter(|(it, _)| it.stem().is_none());
        Self {
            by_name: named.map(|(it, n)| (it.name.clone(), n)).collect(),
            checkpoints,
            cursor: 0,
        }
    }

    pub fn guess(&mut self, new: &Checkpoint) -> Option<usize> {
        if new.stem().is_none() {
            return self.by_name.get(&new.name).copied();
        }
        let ahead = (self.cursor..self.checkpoints.len())
            .map(|index| (index, &self.checkpoints[index]))
            .filter(|(_, old)| old.stem() == new.stem() && old.selector == new.selector);
        if let Some((index, _)) = ahead.clone().find(|(_, old)| old.route == new.route) {
            self.cursor = index + 1;
            return Some(index);
        }
        let shows_it = |old: &Checkpoint| old.shot(new.pictures[0].hash).is_some();
        let near = ahead.take(8);
        let found = near.clone().find(|(_, old)| shows_it(old) && old.after == new.after);
        let (index, old) = found.or_else(|| near.clone().next())?;
        if shows_it(old) || old.after == new.after {
            self.cursor = index + 1;
        }
        Some(index)
    }

    /// Pairs in the order of the play, with each removed checkpoint where it used to be.
    pub fn pair(&self, seen: &[Seen]) -> Vec<Pair> {
        let (old, old_keys): (Vec<usize>, Vec<_>) = (self.checkpoints.iter().zip(0..))
            .filter(|(checkpoint, _)| checkpoint.stem().is_some())
            .map(|(checkpoint, index)| (index, keys(checkpoint, checkpoint.pictures[0].hash)))
            .unzip();
        let (new, mut new_keys): (Vec<usize>, Vec<_>) = (seen.iter().zip(0..))
            .filter(|(seen, _)| seen.checkpoint.stem().is_some())
            .map(|(seen, index)| {
                let shown = seen.passes.map_or(&seen.checkpoint, |n| &self.checkpoints[n]);
                (index, keys(&seen.checkpoint, shown.pictures[0].hash))
            })
            .unzip();
        if old_keys.iter().map(|keys| keys[2]).eq(new_keys.iter().map(|keys| keys[2])) {
            // Nothing was added or removed, so a picture that equals another has changed into it.
            new_keys.clone_from(&old_keys);
        }

        let by_name = |seen: &Seen| self.by_name.get(&seen.checkpoint.name).copied();
        let mut partners: Vec<_> = seen.iter().map(by_name).collect();
        for pair in align(&old_keys, &new_keys) {
            if let (Some(before), Some(after)) = pair {
                partners[new[after]] = Some(old[before]);
            }
        }
        let mut used = vec![false; self.checkpoints.len()];
        partners.iter().flatten().for_each(|&index| used[index] = true);
        let mut removed = (0..used.len()).filter(|&index| !used[index]).peekable();
        let mut pairs = Vec::new();
        for (index, partner) in partners.into_iter().enumerate() {
            while let Some(gone) = removed.next_if(|&gone| Some(gone) < partner) {
                pairs.push((Some(gone), None));
            }
            pairs.push((partner, Some(index)));
        }
        pairs.extend(removed.map(|gone| (Some(gone), None)));
        pairs
    }
}

fn keys(checkpoint: &Checkpoint, shows: PixelHash) -> Keys {
    let Checkpoint { selector, route, after, .. } = checkpoint;
    let subject = (checkpoint.stem(), selector);
    [key((subject, route)), key(shows), key((subject, after)), key(subject)]
}
