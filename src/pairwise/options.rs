//! PICT's options, and those that `xqa pict` adds.

use super::generator::{Order, Search};
use super::model::Syntax;
use super::parse::count;
use super::problem::{Fault, Result};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::SystemTime;

pub const USAGE: &str = "\
Generate few rows that cover every pair of values in a model

Usage: xqa pict MODEL [options]

PICT's options (each may start with - in place of /):
  /o:N, /o:max   Order of combinations (default: 2)
  /d:C           Separator of values (default: ,); also `space` or `tab`
  /a:C           Separator of aliases (default: |); also `space` or `tab`
  /n:C           Prefix of negative values (default: ~)
  /e:FILE        Start from the rows in FILE
  /r, /r:N       Randomise, from the clock or from N
  /c             Compare names and values case-sensitively
  /f:text|json   Output format (default: text)
  /s             Show statistics in place of rows

Further options:
  --effort [N]          Search for a smaller suite for about N seconds (10 without N)
  --verify FILE         List the combinations that the rows in FILE leave uncovered
  --run-custom COMMAND  Write a RUN.custom entry for each row; ${name} in COMMAND is its value";

const DEFAULT_EFFORT: u32 = 10;

#[derive(Default)]
pub enum Output {
    #[default]
    Text,
    Json,
    Statistics,
    RunCustom(String),
    Verify(PathBuf),
}

#[derive(Default)]
pub struct Options {
    pub model: PathBuf,
    pub syntax: Syntax,
    pub order: Order,
    pub search: Search,
    pub randomised: bool,
    pub seeds: Option<PathBuf>,
    pub output: Output,
}

impl Options {
    pub fn parse(words: &[OsString]) -> Result<Self> {
        let bad =
            |message: String| Fault::Option.because(format!("{message}; see `xqa pict --help`"));
        let mut options = Self::default();
        let (mut model, mut seen) = (None, Vec::new());
        let mut words = words.iter().peekable();
        while let Some(raw) = words.next() {
            let word = raw.to_string_lossy();
            let name = if let Some(long) = word.strip_prefix("--") {
                let (name, attached) =
                    long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
                let is_number = |next: &&OsString| {
                    next.to_str().is_some_and(|next| next.parse::<f64>().is_ok())
                };
                let value = attached
                    .map(OsString::from)
                    .or_else(|| words.next_if(|next| name != "effort" || is_number(next)).cloned());
                options.set_long(name, value).map(|()| name.to_owned())
            } else if model.is_none() {
                model = Some(PathBuf::from(raw));
                continue;
            } else {
                options.set_short(&word).map(String::from)
            };
            let name = name.ok_or_else(|| bad(format!("unknown option or bad value: {word}")))?;
            if seen.contains(&name) {
                return Err(bad(format!("{word} repeats an option")));
            }
            seen.push(name);
        }
        let given =
            |names: &[&str]| seen.iter().filter(|name| names.contains(&name.as_str())).count();
        if given(&["verify", "run-custom"]) + given(&["s", "f"]).min(1) > 1 {
            return Err(bad(
                "--verify and --run-custom go with no other choice of output".to_owned()
            ));
        }
        options.model = model.ok_or_else(|| bad("no model was named".to_owned()))?;
        Ok(options)
    }

    fn set_long(&mut self, name: &str, value: Option<OsString>) -> Option<()> {
        match (name, value) {
            ("effort", None) => self.search.effort = DEFAULT_EFFORT,
            ("effort", Some(value)) => self.search.effort = value.to_str()?.parse().ok()?,
            ("verify", Some(file)) => self.output = Output::Verify(file.into()),
            ("run-custom", Some(command)) => {
                self.output = Output::RunCustom(command.into_string().ok()?)
            }
            _ => return None,
        }
        Some(())
    }

    /// Returns the option's letter.
    fn set_short(&mut self, word: &str) -> Option<char> {
        let mut rest = word.strip_prefix(['/', '-'])?.chars();
        let letter = rest.next()?.to_ascii_lowercase();
        let value = match rest.as_str() {
            "" => None,
            rest => Some(rest.strip_prefix(':').filter(|value| !value.is_empty())?),
        };
        let separator = |value: &str| match value {
            "space" => Some(' '),
            "tab" => Some('\t'),
            _ => value.parse().ok(),
        };
        match (letter, value) {
            ('o', Some("max")) => self.order = Order::Exhaustive,
            ('o', Some(value)) => self.order = Order::Exactly(count(value)? as usize),
            ('d', Some(value)) => self.syntax.value_separator = separator(value)?,
            ('a', Some(value)) => self.syntax.alias_separator = separator(value)?,
            ('n', Some(value)) => self.syntax.negative_prefix = value.parse().ok()?,
            ('e', Some(file)) => self.seeds = Some(file.into()),
            ('c', None) => self.syntax.case_sensitive = true,
            ('s', None) => self.output = Output::Statistics,
            ('f', Some("json")) if matches!(self.output, Output::Text) => {
                self.output = Output::Json
            }
            ('f', Some("text" | "json")) => {}
            ('r', value) => {
                let clock =
                    || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u16);
                let seed = value
                    .map_or_else(clock, |value| value.trim().parse::<i64>().unwrap_or(0) as u16);
                (self.search.random_seed, self.randomised) = (seed.into(), true);
            }
            // PICT's preview, approximate and verbose modes: the full suite serves for each.
            ('p' | 'v', None) | ('x', _) => {}
            _ => return None,
        }
        Some(letter)
    }
}
