//! Joins the checkpoints of two versions of a `.vis` that have a common ancestor.

use super::Checkpoint;
use super::align::{Keys, align, key};
use std::collections::HashMap;

/// A checkpoint in the ancestor, in our version and in theirs.
type Slot<'a> = [Option<&'a Checkpoint>; 3];

pub struct Merged {
    /// Ours, where there is a conflict.
    pub checkpoints: Vec<Checkpoint>,
    /// A sentence for each.
    pub conflicts: Vec<String>,
}

fn shows(checkpoint: &Checkpoint) -> u64 {
    key((&checkpoint.selector, Vec::from_iter(checkpoint.pictures.iter().map(|it| it.hash))))
}

/// For each checkpoint of `new`, its index in `old`.
fn ancestors(old: &[&Checkpoint], new: &[&Checkpoint]) -> Vec<Option<usize>> {
    let keys = |it: &&Checkpoint| -> Keys {
        let subject = it.stem().map_or(key(&it.name), |stem| key((stem, &it.selector)));
        [
            key((subject, it.route)),
            key((subject, it.after, shows(it))),
            key((subject, it.after)),
            subject,
        ]
    };
    let [old_keys, new_keys] = [old, new].map(|list| Vec::from_iter(list.iter().map(keys)));
    let is_same_list = old_keys.iter().map(|it| it[2]).eq(new_keys.iter().map(|it| it[2]));
    let by_name =
        |it: &&Checkpoint| old.iter().position(|was| was.name == it.name && it.stem().is_none());
    let mut found: Vec<_> = new.iter().map(by_name).collect();
    for pair in align(&old_keys, if is_same_list { &old_keys } else { &new_keys }) {
        if let (Some(was), Some(is)) = pair {
            found[is] = Some(was);
        }
    }
    found
}

/// Puts a version's checkpoints into `column`: each beside its ancestor, or after the one before.
fn enter<'a>(
    slots: &mut Vec<Slot<'a>>,
    base: &'a [Checkpoint],
    version: &'a [Checkpoint],
    column: usize,
) {
    let mut next = 0;
    for (checkpoint, ancestor) in
        version.iter().zip(ancestors(&Vec::from_iter(base), &Vec::from_iter(version)))
    {
        let is_partner = |(index, slot): (usize, &Slot)| match (ancestor, slot) {
            (Some(ancestor), [Some(was), ..]) => std::ptr::eq(*was, &base[ancestor]),
            // Both sides have added it.
            (None, [None, Some(ours), None]) if column == 2 => match checkpoint.stem() {
                None => ours.name == checkpoint.name,
                stem => index == next && (ours.stem(), ours.after) == (stem, checkpoint.after),
            },
            _ => false,
        };
        let index = slots.iter().enumerate().position(is_partner).unwrap_or_else(|| {
            slots.insert(next, [None; 3]);
            next
        });
        slots[index][column] = Some(checkpoint);
        next = index + 1;
    }
}

pub fn merge(base: &[Checkpoint], ours: &[Checkpoint], theirs: &[Checkpoint]) -> Merged {
    let mut slots: Vec<Slot> = base.iter().map(|it| [Some(it), None, None]).collect();
    enter(&mut slots, base, ours, 1);
    enter(&mut slots, base, theirs, 2);
    let mut merged = Merged { checkpoints: Vec::new(), conflicts: Vec::new() };
    let mut numbers = HashMap::<String, usize>::new();
    for slot @ [_, ours, theirs] in slots {
        let [was, our_side, their_side] = slot.map(|it| it.map(shows));
        if our_side != was && their_side != was && our_side != their_side {
            let how = match (was, our_side, their_side) {
                (None, ..) => "was added on both sides, with other pixels",
                (_, None, _) => "was removed on our side and changed on theirs",
                (_, _, None) => "was changed on our side and removed on theirs",
                _ => "was changed on both sides",
            };
            merged.conflicts.extend(ours.or(theirs).map(|it| format!("picture {} {how}", it.name)));
        }
        let Some(mut taken) =
            if our_side == was && their_side != was { theirs } else { ours }.cloned()
        else {
            continue;
        };
        if let Some(stem) = taken.stem() {
            let number = numbers.entry(stem.into()).or_default();
            *number += 1;
            taken.name = format!("{stem}~{number}");
        }
        merged.checkpoints.push(taken);
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::visual::{Digest, Picture, Shot};

    /// Each word is a step's letter and the shade that follows it. A capital names the picture.
    fn version(words: &str) -> Vec<Checkpoint> {
        let (mut route, mut numbers) = (Digest::default(), 1..);
        let checkpoint = |word: &str| {
            let (step, shade) = word.split_at(1);
            route = route.then(step.as_bytes());
            let is_named = step.starts_with(char::is_uppercase);
            Checkpoint {
                name: if is_named { step.into() } else { format!("w~{}", numbers.next().unwrap()) },
                selector: "w".into(),
                route,
                after: Digest::of(step.as_bytes()),
                concealed: false,
                pictures: vec![Shot::of(&Picture::filled(1, 1, shade.parse().unwrap()))],
            }
        };
        words.split_whitespace().map(checkpoint).collect()
    }

    #[test]
    fn changes_to_different_pictures_are_joined_whichever_side_is_ours() {
        let outline = |list: &[Checkpoint]| {
            Vec::from_iter(list.iter().map(|it| (it.name.clone(), shows(it))))
        };
        for [base, one, other, joined] in [
            ["a1 b2", "a7 b2", "a1 b8", "a7 b8"],
            ["a1 b2 c3", "x9 a1 b2 c3", "a1 b2 c8", "x9 a1 b2 c8"],
            ["a1 b1 c1", "a1 c1", "a1 b1 c5 D4", "a1 c5 D4"],
            ["A1", "A2 b3", "A2 b3", "A2 b3"],
            ["", "A1", "A1 B2", "A1 B2"],
        ] {
            for (ours, theirs) in [(one, other), (other, one)] {
                let merged = merge(&version(base), &version(ours), &version(theirs));
                assert_eq!(merged.conflicts, [""; 0]);
                assert_eq!(
                    outline(&merged.checkpoints),
                    outline(&version(joined)),
                    "{ours}, {theirs}"
                );
            }
        }
    }

    #[test]
    fn a_picture_that_both_sides_touched_is_a_conflict() {
        for [base, ours, theirs, said] in [
            ["a1 b2", "a1 b3", "a5 b4", "picture w~2 was changed on both sides"],
            ["A1", "", "A2", "picture A was removed on our side and changed on theirs"],
            ["", "A1", "A2", "picture A was added on both sides, with other pixels"],
        ] {
            assert_eq!(merge(&version(base), &version(ours), &version(theirs)).conflicts, [said]);
        }
    }
}
