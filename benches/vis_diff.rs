//! `xqa vis diff a.png b.png` against odiff, whole process, taking turns in one run.
//!
//! `cargo bench --bench vis_diff`, with odiff's native binary in PATH or in `ODIFF`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use xqa::base::geometry::Rect;
use xqa::visual::{Picture, channels};

const ROUNDS: usize = 31;

/// A screen tiled with a real screenshot.
fn screen(width: u32, height: u32) -> Picture {
    let tile = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/report.png");
    let tile = Picture::from_png(&std::fs::read(tile).unwrap()).unwrap();
    let mut screen = Picture::filled(width, height, 0);
    for y in (0..height as i32).step_by(tile.height as usize) {
        for x in (0..width as i32).step_by(tile.width as usize) {
            screen.paste(&tile, x, y);
        }
    }
    screen
}

/// As screenshot tools write it, and not as xqa does.
fn save(picture: &Picture, colour: png::ColorType, path: &Path) {
    let samples = picture
        .pixels
        .iter()
        .flat_map(|&pixel| channels(pixel).into_iter().chain([255]).take(colour.samples()));
    let mut encoder =
        png::Encoder::new(std::fs::File::create(path).unwrap(), picture.width, picture.height);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(&samples.collect::<Vec<_>>()).unwrap();
}

fn milliseconds(command: &mut Command, differ_status: i32) -> f64 {
    let start = Instant::now();
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .expect("the program is installed");
    assert_eq!(status.code(), Some(differ_status), "{command:?}");
    start.elapsed().as_secs_f64() * 1000.0
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["a.png", "b.png"].map(|name| folder.path().join(name));
    let mut xqa = Command::new(env!("CARGO_BIN_EXE_xqa"));
    xqa.args(["vis", "diff"]).args(&files);
    let mut odiff = Command::new(std::env::var_os("ODIFF").unwrap_or("odiff".into()));
    odiff.args(&files);
    println!("size       format  change  xqa ms  odiff ms  ratio");
    for (width, height) in [(1280, 1024), (3840, 2160)] {
        for colour in [png::ColorType::Rgb, png::ColorType::Rgba] {
            for change in ["button", "moved"] {
                let old = screen(width, height);
                let mut new = old.clone();
                match change {
                    "button" => new.fill(Rect::new(600, 500, 80, 24), 0x20_40c0),
                    _ => new.paste(&old, 3, 1),
                }
                save(&old, colour, &files[0]);
                save(&new, colour, &files[1]);
                let rounds =
                    (0..ROUNDS).map(|_| (milliseconds(&mut xqa, 1), milliseconds(&mut odiff, 22)));
                let [ours, theirs] = <[Vec<f64>; 2]>::from(rounds.unzip::<_, _, Vec<_>, Vec<_>>())
                    .map(|mut times| {
                        times.sort_by(f64::total_cmp);
                        times[ROUNDS / 2]
                    });
                let colour = format!("{colour:?}");
                println!(
                    "{width}x{height}  {colour:6}  {change:6}  {ours:6.1}  {theirs:8.1}  {:5.1}",
                    theirs / ours
                );
            }
        }
    }
}
