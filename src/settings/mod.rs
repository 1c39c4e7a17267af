//! The settings, which `xqa.toml`, a script's `Set` and the command line give, in rising order.

mod values;

pub use values::{Auto, Clock, Colors, Paths, ScreenSize};
pub(crate) use values::{fraction, pattern};

use crate::base::error::{Error, Result};
use crate::base::source::{Source, suggestion};
use crate::model::Mask;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use values::{command_line, name, one, path, seconds, switch, within};

/// Declares each setting once: its type, its default, and how words become its value.
macro_rules! settings {
    (|$words:ident, $base:ident, $old:ident|
     $($(#[$note:meta])* $key:ident: $kind:ty = $default:expr => $read:expr;)*) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        pub struct Settings { $($(#[$note])* pub $key: $kind,)* }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl Settings {
            pub const KEYS: &[&str] = &[$(stringify!($key),)*];

            fn assign(&mut self, key: &str, $words: &[String], $base: &Path) -> Result<(), String> {
                let $old = &*self;
                match key {
                    $(stringify!($key) => self.$key = $read,)*
                    _ => return Err(format!("no such setting{}", suggestion(key, Self::KEYS))),
                }
                Ok(())
            }
        }
    };
}

settings! {
    |words, base, old|
    /// The folder of the baselines.
    visuals: Option<PathBuf> = None => Some(path(one(words)?, base)?);
    /// A sub-folder of the baselines.
    platform: Option<String> = None => Some(name(one(words)?, "-_.")?);
    screen: ScreenSize = ScreenSize { width: 1280, height: 1024, depth: 24 } => one(words)?.parse()?;
    dpi: u16 = 96 => within(one(words)?, 24, 1200)?;
    /// The window manager's command line; empty for none.
    wm: Vec<String> = vec!["mwm".into()] => match words {
        [only] if only == "none" => Vec::new(),
        [line] => command_line(line)?,
        _ => words.to_vec(),
    };
    /// XKB layouts: `us`, `us,ru`, `de(nodeadkeys)`.
    keyboard: String = "us".into() => layouts(one(words)?)?;
    clock: Clock = Clock::Virtual => one(words)?.parse()?;
    /// When the test starts, in its time zone.
    date: DateTime = jiff::civil::datetime(2033, 5, 17, 10, 0, 0, 0) => date(&words.join(" "))?;
    timezone: String = "UTC".into() => timezone(one(words)?)?;
    locale: String = "C.UTF-8".into() => name(one(words)?, "-_.@")?;
    network: bool = false => switch(one(words)?)?;
    gl: Auto = Auto::Auto => one(words)?.parse()?;
    bus: Auto = Auto::Auto => one(words)?.parse()?;
    confine: bool = false => switch(one(words)?)?;
    /// Whether a test with no baseline is left out if its steps cannot be played.
    tentative: bool = false => switch(one(words)?)?;
    colors: Colors = Colors::Own => one(words)?.parse()?;
    /// A folder whose files go into the test's home.
    home: Option<PathBuf> = None => Some(path(one(words)?, base)?);
    font_path: Vec<PathBuf> = Vec::new() => each(words, &[], |word| path(word, base))?;
    /// The only folders in which fontconfig finds fonts.
    fonts: Vec<PathBuf> = Vec::new() => each(words, &[], |word| path(word, base))?;
    /// Of the programs' random numbers; none for the kernel's.
    seed: Option<u64> = Some(0) => seed(one(words)?)?;
    paths: Paths = Paths::Auto => one(words)?.parse()?;
    /// What programs see of the machine's `/tmp` and `/dev/shm`, and of its abstract sockets.
    share: Vec<PathBuf> = Vec::new() => each(words, &old.share, |word| shared(word, base))?;
    /// The D-Bus services that may start on demand.
    services: Vec<String> = Vec::new() => each(words, &old.services, |word| name(word, "-_."))?;
    pass_env: Vec<String> = Vec::new() => each(words, &old.pass_env, |word| Ok(word.into()))?;
    /// Variables whose values are never stored, besides those that look like secrets.
    secrets: Vec<String> = Vec::new() => each(words, &old.secrets, |word| Ok(word.into()))?;
    /// The names of programs whose crash fails no test.
    may_crash: Vec<String> = Vec::new() => each(words, &old.may_crash, |word| Ok(word.into()))?;
    /// Real time for one play.
    timeout: Duration = Duration::from_secs(120) => seconds(one(words)?)?;
    /// Processor time for which the desktop may stay busy at a stretch.
    busy_timeout: Duration = Duration::from_secs(20) => seconds(one(words)?)?;
    /// The test's own time after which `WaitFor` and the like give up.
    wait_limit: Duration = Duration::from_secs(10) => seconds(one(words)?)?;
    /// How many pixels of a picture may differ.
    pixels: u64 = 0 => within(one(words)?, 0, 1 << 28)?;
    /// By how much a pixel's red, green or blue may be off before the pixel counts.
    distance: u8 = 0 => within(one(words)?, 0, 255)?;
    /// The structural similarity from which a picture passes.
    similarity: Option<f64> = None => Some(fraction(one(words)?)?);
    /// Masks that hold from the start of a test.
    masks: Vec<Mask> = Vec::new() => [old.masks.clone(), masks(words)?].concat();
    /// Patterns for output that differs from run to run.
    volatile: Vec<String> = Vec::new() =>
        each(words, &old.volatile, |word| pattern(word).map(|_| word.into()))?;
    /// Patterns for lines of output that are left out.
    ignore: Vec<String> = Vec::new() =>
        each(words, &old.ignore, |word| pattern(word).map(|_| word.into()))?;
    /// The relative error by which numbers in the output may differ.
    number_tolerance: f64 = 0.0 => fraction(one(words)?)?;
    /// Whether the screen after each step is kept, to be shown if the test fails.
    filmstrip: bool = true => switch(one(words)?)?;
    /// What this machine has, for `Requires`.
    features: Vec<String> = Vec::new() =>
        words.iter().flat_map(|word| word.split(',')).map(String::from).collect();
    retries: u32 = 0 => within(one(words)?, 0, 100)?;
    setup: Vec<Vec<String>> = Vec::new() => each(words, &[], command_line)?;
    assess: Vec<Vec<String>> = Vec::new() => each(words, &[], command_line)?;
    cleanup: Vec<Vec<String>> = Vec::new() => each(words, &[], command_line)?;
    history: bool = true => switch(one(words)?)?;
    /// How many runs the history keeps.
    history_runs: u32 = 1000 => within(one(words)?, 1, u32::MAX)?;
    history_megabytes: u32 = 500 => within(one(words)?, 1, u32::MAX)?;
}

/// A list: `kept`, and then a value for each word.
fn each<T: Clone>(
    words: &[String],
    kept: &[T],
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    kept.iter().cloned().map(Ok).chain(words.iter().map(|word| read(word))).collect()
}

fn date(text: &str) -> Result<DateTime, String> {
    let date = text.parse().ok().filter(|date: &DateTime| (1971..2200).contains(&date.year()));
    date.ok_or_else(|| "expected a date from 1971 to 2199, such as 2033-05-17 10:00:00".into())
}

fn seed(word: &str) -> Result<Option<u64>, String> {
    let number = (word != "real").then(|| word.parse()).transpose();
    number.map_err(|_| format!("expected a whole number from 0, or real, found `{word}`"))
}

fn shared(word: &str, base: &Path) -> Result<PathBuf, String> {
    if word.starts_with('@') {
        Ok(word.into())
    } else {
        Ok(path(word, base)?.components().collect())
    }
}

fn timezone(name: &str) -> Result<String, String> {
    let zone = jiff::tz::TimeZone::get(name).map_err(|cause| cause.to_string())?;
    Ok(zone.iana_name().unwrap_or(name).to_owned())
}

fn layouts(list: &str) -> Result<String, String> {
    match list.split(',').count() {
        ..=4 => name(list, "-_,()"),
        count => Err(format!("XKB takes up to 4 layouts, not {count}")),
    }
}

/// A rectangle's numbers may be one word or four.
fn masks(words: &[String]) -> Result<Vec<Mask>, String> {
    let is_number = |word: &String| word.parse::<f64>().is_ok_and(f64::is_finite);
    let groups = words.chunk_by(|a, b| is_number(a) && is_number(b)).flat_map(|run| run.chunks(4));
    groups.map(|group| mask(&group.join(" "))).collect()
}

fn mask(text: &str) -> Result<Mask, String> {
    // Such as `1,2,3,4` or `3x4+1+2`, which would pass for the name of a widget.
    let parts = text.split([' ', '\t', ',', 'x', '+']).filter(|part| !part.is_empty());
    if parts.clone().count() < 2 || parts.clone().any(|part| part.parse::<f64>().is_err()) {
        return text.parse().map(Mask::Widget);
    }
    let numbers: Result<Vec<i32>, _> = text.split_whitespace().map(str::parse).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) if width > 0 && height > 0 => {
            Ok(Mask::Rect(crate::base::geometry::Rect::new(x, y, width, height)))
        }
        _ => Err(format!("expected `x y width height` with a size above 0, found `{text}`")),
    }
}

fn toml_words(value: &toml::Value) -> Vec<String> {
    match value {
        toml::Value::Array(items) => items.iter().flat_map(toml_words).collect(),
        toml::Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    }
}

impl Settings {
    /// Changes one setting. A relative path among `words` starts at `base`.
    pub fn set(&mut self, key: &str, words: &[String], base: &Path) -> Result<(), String> {
        self.assign(&key.replace('-', "_"), words, base)
            .map_err(|why| format!("`{key}`: {why}"))?;
        if key == "pixels" && self.pixels == 0 {
            // No pixel may differ, so a similarity from before has nothing left to allow.
            self.similarity = None;
        }
        Ok(())
    }

    /// Applies a `key=value` of the command line.
    pub fn set_argument(&mut self, argument: &str) -> Result<()> {
        let pair = argument.split_once('=').ok_or_else(|| format!("`{argument}` is not key=value"));
        pair.and_then(|(key, value)| self.set(key, &[value.into()], Path::new(".")))
            .map_err(|why| Error::Input(format!("--set {why}")))
    }

    /// The defaults, changed by an `xqa.toml`.
    pub fn load(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let table: BTreeMap<toml::Spanned<String>, toml::Spanned<toml::Value>> =
            toml::from_str(&source.text)
                .map_err(|cause| source.at(cause.span().unwrap_or(0..0)).error(cause.message()))?;
        let (mut settings, base) = (Self::default(), path.parent().unwrap_or(path));
        for (key, value) in table {
            source.at(value.span()).require_utf8()?;
            let words = toml_words(value.get_ref());
            settings
                .set(key.get_ref(), &words, base)
                .map_err(|why| source.at(key.span()).error(why))?;
        }
        Ok(settings)
    }
}
