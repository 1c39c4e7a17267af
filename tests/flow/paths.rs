//! Counting, listing, drawing and covering, against brute force on seeded graphs.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;
use xqa::flow::{Count, Paths, cover};

fn graph(dice: &mut ChaCha8Rng, size: usize, density: f64) -> Vec<Vec<usize>> {
    (0..size).map(|_| (0..size).filter(|_| dice.random_bool(density)).collect()).collect()
}

/// Tries every tuple of vertices.
fn brute_force(
    follows: &[Vec<usize>],
    starts: &[usize],
    length: u32,
    is_loop_free: bool,
) -> Vec<Vec<usize>> {
    let size = follows.len();
    let tuple =
        |code: usize| Vec::from_iter((0..length).rev().map(|at| code / size.pow(at) % size));
    let is_path = |it: &Vec<usize>| {
        starts.contains(&it[0])
            && it.windows(2).all(|pair| follows[pair[0]].contains(&pair[1]))
            && (!is_loop_free || BTreeSet::from_iter(it).len() == it.len())
    };
    (0..size.pow(length)).map(tuple).filter(is_path).collect()
}

#[test]
fn counts_and_lists_equal_brute_force() {
    for seed in 0..150 {
        let dice = &mut ChaCha8Rng::seed_from_u64(seed);
        let (size, density) = (dice.random_range(1..7), dice.random());
        let follows = graph(dice, size, density);
        let starts: Vec<_> = (0..size).filter(|_| dice.random_bool(0.7)).collect();
        for (length, is_loop_free) in (1..=4).flat_map(|it| [(it, false), (it, true)]) {
            let truth = brute_force(&follows, &starts, length as u32, is_loop_free);
            let paths = Paths::new(&follows, 4, is_loop_free);
            let count = Count { number: truth.len() as u128, is_exact: true };
            assert_eq!(paths.count(&starts, length), count, "seed {seed}");
            assert_eq!(paths.all(&starts, length).unwrap(), truth, "seed {seed}");
        }
    }
}

/// The graph is lopsided, so that choosing each next vertex evenly would show.
#[test]
fn draws_are_distinct_and_even() {
    const DRAWS: usize = 5000;
    let dice = &mut ChaCha8Rng::seed_from_u64(7);
    let follows: Vec<Vec<usize>> =
        (0..14).map(|it| (0..14).skip(it / 2 * (it % 2) * 2).collect()).collect();
    let starts = Vec::from_iter(0..14);
    for (length, is_loop_free) in [(5, false), (5, true), (4, true)] {
        let paths = Paths::new(&follows, length, is_loop_free);
        let all = paths.all(&starts, length).unwrap();
        let drawn = paths.draw(&starts, length, DRAWS, dice).unwrap();
        assert_eq!(BTreeSet::from_iter(&drawn).len(), DRAWS);
        assert!(drawn.iter().all(|path| all.binary_search(path).is_ok()));
        for (place, vertex) in (0..length).flat_map(|at| (0..14).map(move |it| (at, it))) {
            let hits =
                |paths: &[Vec<usize>]| paths.iter().filter(|it| it[place] == vertex).count() as f64;
            let expected = hits(&all) * DRAWS as f64 / all.len() as f64;
            assert!((hits(&drawn) - expected).abs() <= 4.0 * expected.sqrt(), "{place} {vertex}");
        }
    }
}

#[test]
fn a_cover_holds_every_edge_and_no_other() {
    for seed in 0..150 {
        let dice = &mut ChaCha8Rng::seed_from_u64(seed);
        let (size, density, longest) =
            (dice.random_range(1..12), dice.random(), dice.random_range(2..9));
        let (follows, starts) = (graph(dice, size, density), Vec::from_iter(0..size));
        let paths = cover(&follows, &starts, longest, |vertex| vertex == 3);
        let taken: BTreeSet<_> = paths.iter().flat_map(|it| it.windows(2)).map(Vec::from).collect();
        assert_eq!(Vec::from_iter(taken), brute_force(&follows, &starts, 2, false), "seed {seed}");
        assert_eq!(BTreeSet::from_iter(paths.iter().flatten()).len(), size);
        assert!(
            paths
                .iter()
                .all(|it| it.len() <= if it.contains(&3) { longest.min(3) } else { longest })
        );
    }
}
