//! `words:` against the labels that toolkits report, beside Tesseract on the same screens.
//!
//! `cargo bench --bench words [-- NAME…]`. `CENSUS` names a table of programs with a name in its
//! first column and a command in its last; the default is `../shared/programs/census.tsv`. It needs
//! those programs and tesseract-ocr. Each miss and each doubtful match is printed, and the screens
//! are kept in the folder that `SCREENS` names.

#[expect(dead_code, reason = "it only looks at trees")]
mod support;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use support::{Suite, children_cpu_ms};
use xqa::base::geometry::Rect;
use xqa::model::{Role, Selector, Widget, readable};

const SCREEN: Rect = Rect::new(0, 0, 1280, 1024);
const SCALE: u32 = 3;

#[derive(Default, Debug)]
struct Tally {
    labels: usize,
    found: usize,
    /// Matches at which no widget says those words, of labels and of near misses.
    doubtful: usize,
    near_misses: usize,
    look_ups: usize,
    milliseconds: f64,
    screens: usize,
    found_by_tesseract: usize,
    tesseract_milliseconds: f64,
}

/// The labels that lie whole in view, in widgets with room for them. A square button shows an icon.
fn drawn_labels(widget: &Widget, view: Rect, all: &mut Vec<(String, Rect)>) {
    use Role::*;
    let Rect { width, height, .. } = widget.rect;
    let text = widget.spoken_label();
    let length = text.chars().count() as i32;
    let is_icon =
        matches!(widget.role, Button | CheckBox | Radio) && length > 2 && 10 * width < 17 * height;
    let says_it = matches!(
        widget.role,
        Label | Button | CheckBox | Radio | MenuItem | Tab | Header | Cell | Item
    );
    let is_one_line = !widget.label.trim().contains('\n') && 5 * length <= width;
    let is_repeated = widget.children.iter().any(|it| it.label == widget.label);
    if says_it
        && length > 0
        && is_one_line
        && !is_icon
        && !is_repeated
        && widget.rect.intersection(view) == Some(widget.rect)
    {
        all.push((text.into(), widget.rect));
    }
    let inner = widget.rect.intersection(view).unwrap_or_default();
    widget.children.iter().for_each(|child| drawn_labels(child, inner, all));
}

/// With its last letter or digit changed to the next.
fn near_miss(label: &str) -> Option<String> {
    let (at, last) =
        label.char_indices().rfind(|it| matches!(it.1, 'a'..='y' | 'A'..='Y' | '0'..='8'))?;
    Some(format!("{}{}{}", &label[..at], char::from(last as u8 + 1), &label[at + 1..]))
}

fn tree(suite: &Suite, options: &[&str]) -> Option<(String, f64)> {
    let before = children_cpu_ms();
    let output =
        suite.xqa(&["tree", "words.scr"]).args(options).stdout(Stdio::piped()).output().unwrap();
    output
        .status
        .success()
        .then(|| (String::from_utf8_lossy(&output.stdout).into(), children_cpu_ms() - before))
}

/// Each word that it reads, on the screen scaled up.
fn tesseract(screen: &Path) -> Vec<(String, Rect)> {
    let (small, large) = (image::open(screen).unwrap(), screen.with_extension("large.png"));
    small.resize(small.width() * SCALE, u32::MAX, image::imageops::Triangle).save(&large).unwrap();
    let mut command = Command::new("tesseract");
    command.arg(&large).args(["-", "--psm", "11", "tsv"]).env("OMP_THREAD_LIMIT", "1");
    let table =
        String::from_utf8(command.output().expect("tesseract is installed").stdout).unwrap();
    std::fs::remove_file(large).unwrap();
    let word = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        let number = |at: usize| Some(cells.get(at)?.parse::<i32>().ok()? / SCALE as i32);
        Some((
            readable(cells.get(11)?).into(),
            Rect::new(number(6)?, number(7)?, number(8)?, number(9)?),
        ))
    };
    table.lines().filter_map(word).collect()
}

fn measure(name: &str, command: &str, screens: &Path, tally: &mut Tally) -> Option<()> {
    let suite = Suite::default();
    suite.write("words.scr", &format!("Launch {command}\nWait 3"));
    let screen = screens.join(format!("{name}.png"));
    let (json, _) =
        tree(&suite, &["--json", "--cut", &SCREEN.to_string(), "--picture", screen.to_str()?])?;
    let root: Widget = serde_json::from_str(&json).unwrap();
    let (windows, mut labels) =
        (Vec::from_iter(root.children.iter().flat_map(|app| &app.children)), Vec::new());
    for (index, window) in windows.iter().enumerate() {
        let mut own = Vec::new();
        drawn_labels(window, SCREEN, &mut own);
        // A later window lies on top, with its frame.
        let frames = windows[index + 1..].iter().map(|it| {
            Rect::new(it.rect.x - 6, it.rect.y - 25, it.rect.width + 12, it.rect.height + 31)
        });
        labels.extend(
            own.into_iter()
                .filter(|(_, rect)| frames.clone().all(|it| it.intersection(*rect).is_none())),
        );
    }
    let texts: BTreeSet<_> = labels.iter().map(|it| it.0.clone()).collect();
    let near: BTreeSet<_> =
        texts.iter().filter_map(|it| near_miss(it)).filter(|it| !texts.contains(it)).collect();
    let options = texts
        .iter()
        .chain(&near)
        .map(|it| format!("--find={}", Selector::labelled(Some(Role::Words), it)));
    let options: Vec<_> = options.collect();
    let options: Vec<_> = options.iter().map(String::as_str).collect();
    let (_, idle) = tree(&suite, options.get(..1)?)?;
    let (listing, busy) = tree(&suite, &options)?;
    let rect = |text: &str| {
        let numbers = Vec::from_iter(text.split(['x', '+']).map(|it| it.parse().unwrap_or(0)));
        Rect::new(numbers[2], numbers[3], numbers[0], numbers[1])
    };
    for (text, line) in texts.iter().chain(&near).zip(listing.lines()) {
        let places: Vec<_> = line.split('\t').skip(1).map(rect).collect();
        for (_, rect) in labels.iter().filter(|it| it.0 == *text) {
            let is_found = places.iter().any(|it| rect.contains(it.centre()));
            tally.found += usize::from(is_found);
            (!is_found).then(|| println!("{name}: missed {text:?} in {rect}"));
        }
        let says = |it: &Widget| {
            it.role != Role::Words
                && [&it.label, it.text()].iter().any(|own| readable(own).contains(text))
        };
        for place in places
            .iter()
            .filter(|place| !root.walk().any(|it| it.rect.contains(place.centre()) && says(it)))
        {
            println!("{name}: doubtful {text:?} at {place}");
            tally.doubtful += 1;
        }
    }
    let before = children_cpu_ms();
    let read = tesseract(&screen);
    tally.tesseract_milliseconds += children_cpu_ms() - before;
    let is_read = |(text, rect): &&(String, Rect)| {
        text.split(' ')
            .all(|word| read.iter().any(|it| it.0 == word && rect.contains(it.1.centre())))
    };
    tally.found_by_tesseract += labels.iter().filter(is_read).count();
    (tally.labels, tally.near_misses) =
        (tally.labels + labels.len(), tally.near_misses + near.len());
    (tally.look_ups, tally.screens) = (tally.look_ups + options.len() - 1, tally.screens + 1);
    tally.milliseconds += busy - idle;
    println!(
        "{name}: {} labels, {:.1} ms a look-up",
        labels.len(),
        (busy - idle) / (options.len() - 1).max(1) as f64
    );
    Some(())
}

fn main() {
    let named = |variable| std::env::var_os(variable).map(PathBuf::from);
    let census = named("CENSUS")
        .unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/programs/census.tsv"));
    let temporary = tempfile::tempdir().unwrap();
    let screens = named("SCREENS").unwrap_or(temporary.path().into());
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut tally = Tally::default();
    for line in std::fs::read_to_string(census).unwrap().lines().skip(1) {
        let (name, command) = (line.split('\t').next().unwrap(), line.rsplit('\t').next().unwrap());
        if (chosen.is_empty() || chosen.iter().any(|it| it == name))
            && measure(name, command, &screens, &mut tally).is_none()
        {
            println!("{name}: no labels to compare");
        }
    }
    println!("{tally:#?}\n{:.1} ms a look-up", tally.milliseconds / tally.look_ups as f64);
}
