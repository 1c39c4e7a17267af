//! The kinds of value that settings have, each read from words.

use crate::base::source::suggestion;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

type Parsed<T> = Result<T, String>;

macro_rules! choices {
    ($($name:ident { $($variant:ident $word:literal),* })*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name { $(#[serde(rename = $word)] $variant),* }

        impl FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Parsed<Self> {
                match word {
                    $($word => Ok(Self::$variant),)*
                    _ => {
                        let words = [$($word),*];
                        Err(format!("expected {}{}", words.join(" or "), suggestion(word, words)))
                    }
                }
            }
        }
    )*};
}

choices! {
    Clock { Virtual "virtual", Real "real" }
    Auto { Auto "auto", On "on", Off "off" }
    Paths { Auto "auto", Sealed "sealed", Real "real" }
    Colors { Own "own", Forced "forced" }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScreenSize {
    pub width: u16,
    pub height: u16,
    pub depth: u8,
}

impl FromStr for ScreenSize {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let (width, height, depth) = match text.split('x').collect::<Vec<_>>()[..] {
            [width, height] => (width, height, "24"),
            [width, height, depth] => (width, height, depth),
            _ => return Err("expected WIDTHxHEIGHTxDEPTH, such as 1280x1024x24".into()),
        };
        let depth = depth.parse().ok().filter(|depth| [8, 15, 16, 24, 30].contains(depth));
        let depth = depth.ok_or("the depth is 8, 15, 16, 24 or 30")?;
        Ok(Self { width: within(width, 1, 16384)?, height: within(height, 1, 16384)?, depth })
    }
}

impl std::fmt::Display for ScreenSize {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}x{}x{}", self.width, self.height, self.depth)
    }
}

pub(super) fn one(words: &[String]) -> Parsed<&str> {
    match words {
        [word] => Ok(word),
        _ => Err(format!("expected one value, found {}", words.len())),
    }
}

pub(super) fn within<T>(word: &str, least: T, most: T) -> Parsed<T>
where
    T: FromStr + PartialOrd + std::fmt::Display,
{
    let number = word.parse().ok().filter(|number| least <= *number && *number <= most);
    number.ok_or_else(|| format!("expected a number from {least} to {most}, found `{word}`"))
}

pub(crate) fn fraction(word: &str) -> Parsed<f64> {
    within(word, 0.0, 1.0)
}

pub(crate) fn pattern(text: &str) -> Parsed<regex::Regex> {
    regex::Regex::new(text).map_err(|cause| format!("bad pattern\n{cause}"))
}

pub(super) fn seconds(word: &str) -> Parsed<Duration> {
    within(word, 0.001, 31_536_000.0).map(Duration::from_secs_f64)
}

pub(super) fn switch(word: &str) -> Parsed<bool> {
    match word {
        "on" | "true" => Ok(true),
        "off" | "false" => Ok(false),
        _ => Err(format!("expected on or off, found `{word}`")),
    }
}

/// A name made of letters, digits and the characters of `others`.
pub(super) fn name(word: &str, others: &str) -> Parsed<String> {
    let allowed = word.chars().all(|it| it.is_alphanumeric() || others.contains(it));
    match allowed && word.starts_with(char::is_alphanumeric) {
        true => Ok(word.to_owned()),
        false => Err(format!("expected a name of letters, digits and `{others}`, found `{word}`")),
    }
}

pub(super) fn path(word: &str, base: &Path) -> Parsed<PathBuf> {
    std::path::absolute(base.join(word)).map_err(|cause| cause.to_string())
}

pub(super) fn command_line(line: &str) -> Parsed<Vec<String>> {
    let words = shlex::split(line).filter(|words| !words.is_empty());
    words.ok_or_else(|| format!("`{line}` is no command line; check its quotes"))
}
