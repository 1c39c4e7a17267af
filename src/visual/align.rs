//! Pairs the items of two lists, keeping their order.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

/// Indices into the old and the new list. An item with no partner has `None` beside it.
pub type Pair = (Option<usize>, Option<usize>);

/// What an item shares with its partner, from the best evidence to the weakest.
pub type Keys = [u64; 4];

pub fn key(value: impl Hash) -> u64 {
    xxhash_rust::xxh3::Xxh3DefaultBuilder::new().hash_one(value)
}

/// Pairs items by their first key, then what lies between those pairs by the next, and so on.
pub fn align(old: &[Keys], new: &[Keys]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    refine([old, new], 0, 0..old.len(), 0..new.len(), &mut pairs);
    pairs
}

fn refine(
    lists: [&[Keys]; 2],
    level: usize,
    old: Range<usize>,
    new: Range<usize>,
    pairs: &mut Vec<Pair>,
) {
    if level == Keys::default().len() || old.is_empty() || new.is_empty() {
        pairs.extend(old.map(|index| (Some(index), None)));
        pairs.extend(new.map(|index| (None, Some(index))));
        return;
    }
    let column = |items: &[Keys]| items.iter().map(|keys| keys[level]).collect::<Vec<_>>();
    let (old_keys, new_keys) = (column(&lists[0][old.clone()]), column(&lists[1][new.clone()]));
    let (mut old_done, mut new_done) = (old.start, new.start);
    for operation in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let (DiffTag::Equal, old_run, new_run) = operation.as_tag_tuple() else { continue };
        let (old_start, new_start) = (old.start + old_run.start, new.start + new_run.start);
        refine(lists, level + 1, old_done..old_start, new_done..new_start, pairs);
        pairs.extend((0..old_run.len()).map(|n| (Some(old_start + n), Some(new_start + n))));
        (old_done, new_done) = (old_start + old_run.len(), new_start + new_run.len());
    }
    refine(lists, level + 1, old_done..old.end, new_done..new.end, pairs);
}
