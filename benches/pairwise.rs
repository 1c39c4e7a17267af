//! Rows and time of `xqa pict` beside Microsoft's PICT, in the same run.
//!
//!     PICT=/path/to/pict cargo bench --bench pairwise -- FOLDER [options for xqa]
//!
//! FOLDER holds models and `sizes.tsv`, whose first two columns are a model and an order.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// The least of this many runs is reported, since other work only ever adds time.
const RUNS: usize = 9;
const PATIENCE: Duration = Duration::from_secs(3);

fn run(command: &mut Command) -> (usize, Duration) {
    let started = Instant::now();
    let output = command.output().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    let time = started.elapsed();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    (output.stdout.iter().filter(|&&byte| byte == b'\n').count() - 1, time)
}

fn main() -> std::io::Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let Some((folder, options)) = words.split_first() else {
        eprintln!("usage: cargo bench --bench pairwise -- FOLDER [options for xqa]");
        return Ok(());
    };
    let folder = Path::new(folder);
    let peer = std::env::var_os("PICT").unwrap_or("pict".into());
    let (mut peer_total, mut our_total) = (0, 0);
    println!(
        "| Model | Order | PICT rows | xqa rows | PICT ms | xqa ms | Speed-up |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for line in fs_err::read_to_string(folder.join("sizes.tsv"))?.lines().skip(1) {
        let [model, order, ..] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        let mut commands = [Command::new(&peer), Command::new(env!("CARGO_BIN_EXE_xqa"))];
        commands[1].arg("pict").args(options);
        commands
            .iter_mut()
            .for_each(|command| _ = command.arg(folder.join(model)).arg(format!("/o:{order}")));
        let started = Instant::now();
        let mut best = [(0, Duration::MAX); 2];
        for _ in (0..RUNS).take_while(|_| started.elapsed() < PATIENCE) {
            for (command, best) in commands.iter_mut().zip(&mut best) {
                let (rows, time) = run(command);
                *best = (rows, time.min(best.1));
            }
        }
        let [(peer_rows, peer_ms), (our_rows, our_ms)] =
            best.map(|(rows, time)| (rows, time.as_secs_f64() * 1e3));
        let ratio = peer_ms / our_ms;
        println!(
            "| {model} | {order} | {peer_rows} | {our_rows} | {peer_ms:.1} | {our_ms:.1} | {ratio:.1} |"
        );
        (peer_total, our_total) = (peer_total + peer_rows, our_total + our_rows);
    }
    println!("| Total | | {peer_total} | {our_total} | | | |");
    Ok(())
}
