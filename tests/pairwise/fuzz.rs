//! Damaged models end in rows or in an error, never in a panic.

use crate::{SAMPLE, random_models::random_model};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use xqa::pairwise::{Generator, Model, Order, Search, Syntax};

const PIECES: &str = "[ ] ( ) { } \" \\ ; : , | ~ < > @ $ # * ? \n \r \t \0 ß é IF NOT LIKE IN ELSE IsPositive() 1e999 nan 0x -1 4294967296";

#[test]
fn damaged_models_never_panic() {
    let pieces = Vec::from_iter(PIECES.split(' '));
    let (mut parsed, mut refused) = (0, 0);
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut bytes = if rng.random() { SAMPLE.into() } else { random_model(rng).into_bytes() };
        for _ in 0..rng.random_range(1..5) {
            let start = rng.random_range(0..=bytes.len());
            let end = bytes.len().min(start + *[0, 0, 1, 1, 5, 40].choose(rng).unwrap());
            bytes.splice(start..end, pieces.choose(rng).unwrap().bytes());
        }
        let outcome = std::panic::catch_unwind(|| {
            let model = Model::parse("fuzz.pict", &bytes, Syntax::default())?;
            let mut generator = Generator::new(&model, Order::Pairs)?;
            // Generation is slow beside parsing.
            if seed % 10 == 0 {
                assert!(
                    !generator.generate(&[], Search::default(), &mut Vec::new())?.rows.is_empty()
                );
            }
            Ok::<_, xqa::pairwise::Problem>(())
        });
        match outcome
            .unwrap_or_else(|_| panic!("seed {seed}:\n{}", String::from_utf8_lossy(&bytes)))
        {
            Ok(()) => parsed += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(parsed > rounds / 10 && refused > rounds / 10, "{parsed} parsed, {refused} refused");
}
