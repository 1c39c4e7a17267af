//! Splits tests into parts of about equal duration. The split depends on nothing but their names,
//! their locks and the timings given.

use crate::suite::Test;
use crate::visual::Digest;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

/// Seconds, by a test's name.
pub type Timings = HashMap<String, f64>;

/// Tests that share a lock, also through others, cannot take turns unless they stay together.
fn inseparable(mut tests: Vec<Test>) -> Vec<Vec<Test>> {
    tests.sort_by(|a, b| a.name.cmp(&b.name));
    let (mut groups, mut holders) = (Vec::<Vec<Test>>::new(), HashMap::<String, usize>::new());
    for test in tests {
        let joined: Vec<_> =
            test.locks.iter().filter_map(|lock| holders.get(lock).copied()).collect();
        let home = joined.iter().copied().min().unwrap_or(groups.len());
        groups.resize_with(groups.len().max(home + 1), Vec::new);
        let others = joined.into_iter().filter(|&other| other != home);
        let arrivals: Vec<_> =
            others.flat_map(|other| std::mem::take(&mut groups[other])).chain([test]).collect();
        holders
            .extend(arrivals.iter().flat_map(|test| &test.locks).map(|lock| (lock.clone(), home)));
        groups[home].extend(arrivals);
    }
    groups
}

/// Gives the longest remaining group to the part that has least so far. Parts may be empty.
pub fn split(tests: Vec<Test>, count: usize, timings: &Timings) -> Vec<Vec<Test>> {
    let milliseconds = |test: &Test| {
        timings.get(&test.name).map(|seconds| ((seconds * 1e3) as u64).clamp(1, 1 << 32))
    };
    let known: Vec<_> = tests.iter().filter_map(milliseconds).collect();
    let usual = known.iter().sum::<u64>().checked_div(known.len() as u64).unwrap_or(1);
    let length =
        |group: &[Test]| group.iter().map(|test| milliseconds(test).unwrap_or(usual)).sum::<u64>();
    let mut groups = inseparable(tests);
    groups.sort_by_cached_key(|group| Reverse(length(group)));
    let mut parts = vec![Vec::new(); count];
    let mut loads: BinaryHeap<_> = (0..count).map(|index| Reverse((0, index))).collect();
    for group in groups {
        if let Some(mut lightest) = loads.peek_mut() {
            lightest.0.0 += length(&group);
            parts[lightest.0.1].extend(group);
        }
    }
    parts
}

/// Equal only for the same tests in the same parts.
pub fn digest(parts: &[Vec<Test>]) -> Digest {
    let names =
        parts.iter().flat_map(|part| part.iter().map(|test| test.name.as_str()).chain([""]));
    names.fold(Digest::default(), |so_far, name| so_far.then(name.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn test(index: usize, locks: &[u8]) -> Test {
        Test {
            name: format!("t{index}"),
            locks: locks.iter().map(u8::to_string).collect(),
            ..Test::default()
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

        #[test]
        fn parts_cover_each_test_once_and_keep_locks_together(
            locks in prop::collection::vec(prop::collection::vec(0..30u8, 0..3), 0..40),
            count in 1..9usize,
        ) {
            let tests: Vec<_> = locks.iter().enumerate().map(|(index, locks)| test(index, locks)).collect();
            let parts = split(tests.clone(), count, &Timings::new());
            prop_assert_eq!(&parts, &split(tests.iter().rev().cloned().collect(), count, &Timings::new()));
            prop_assert_eq!(parts.iter().map(Vec::len).sum::<usize>(), tests.len());
            prop_assert!(tests.iter().all(|test| parts.iter().any(|part| part.contains(test))));
            for lock in tests.iter().flat_map(|test| &test.locks) {
                prop_assert_eq!(parts.iter().filter(|part| part.iter().any(|it| it.locks.contains(lock))).count(), 1);
            }
        }

        #[test]
        fn parts_differ_by_no_more_than_the_longest_test(seconds in prop::collection::vec(1..100u32, 1..60), count in 1..9usize) {
            let tests: Vec<_> = (0..seconds.len()).map(|index| test(index, &[])).collect();
            let timings: Timings = tests.iter().map(|test| test.name.clone()).zip(seconds.iter().map(|&it| it.into())).collect();
            let parts = split(tests, count, &timings);
            let loads: Vec<u32> = parts.iter().map(|part| part.iter().map(|test| timings[&test.name] as u32).sum()).collect();
            prop_assert!(loads.iter().max().unwrap() - loads.iter().min().unwrap() <= *seconds.iter().max().unwrap());
        }
    }
}
