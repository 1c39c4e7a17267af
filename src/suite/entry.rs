//! A test typed as a command line, in `RUN.custom` or after `xqa exec`.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// QATS's flags for how to play.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Flags {
    /// Record the baselines: play twice, and store what both plays gave
    #[arg(short, long, group = "mode")]
    pub record: bool,
    /// Let -r replace OSF's recordings
    #[arg(long, requires = "record")]
    pub replace_osf: bool,
    /// Compare with the baselines (the default)
    #[arg(short, long, group = "mode")]
    pub batch: bool,
    /// Skip pictures; compare the output only if it has a baseline
    #[arg(short = 'c', long, group = "mode")]
    pub no_pictures: bool,
    /// Ask in a dialog at each difference
    #[arg(short = 'm', long, group = "mode")]
    pub ask: bool,
    /// Write each command to the output before it runs
    #[arg(short = 'T', long)]
    pub trace: bool,
    /// Stand still for so many real seconds after each command
    #[arg(short = 'D', long, value_name = "SECONDS", value_parser = seconds)]
    pub delay: Option<Duration>,
    /// Write a line for each wrong pixel
    #[arg(short, long)]
    pub all_pixels: bool,
    /// Keep a dump of each failing picture
    #[arg(short = 'W', long)]
    pub dump_windows: bool,
    /// The colour of differences [default: red]
    #[arg(short = 'C', long, alias = "color")]
    pub colour: Option<String>,
}

fn seconds(word: &str) -> Result<Duration, String> {
    let span = word.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    span.filter(|span| span.as_secs() <= 3600)
        .ok_or_else(|| "expected seconds from 0 to 3600".into())
}

/// A command line, split into what is xqa's and what is the program's.
#[derive(Debug, Clone, Default)]
pub(super) struct Entry {
    pub program: Vec<String>,
    pub script: Option<String>,
    pub instructions: Option<String>,
    pub vis: Option<String>,
    pub prt: Option<String>,
    pub flags: Flags,
}

impl Entry {
    pub fn split(words: &[String]) -> Result<Self, String> {
        let mut words = words.iter().cloned();
        let program = words.next().ok_or("no program is named")?;
        let mut entry = Self { program: vec![program], ..Self::default() };
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or_else(|| format!("`{word}` needs a value"));
            match word.as_str() {
                "--" => break,
                "-S" => entry.script = Some(value()?),
                "-V" => entry.vis = Some(value()?),
                "-O" => entry.prt = Some(value()?),
                "-r" => entry.flags.record = true,
                "-b" => entry.flags.batch = true,
                "-c" => entry.flags.no_pictures = true,
                "-m" => entry.flags.ask = true,
                "-T" => entry.flags.trace = true,
                "-a" => entry.flags.all_pixels = true,
                "-W" => entry.flags.dump_windows = true,
                "-C" => entry.flags.colour = Some(value()?),
                "-D" => {
                    let delay =
                        value()?.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
                    entry.flags.delay = Some(delay.ok_or("`-D` needs a number of seconds")?);
                }
                // The program's, and so is its value, whatever that looks like.
                "-I" | "-u" => {
                    let value = words.next();
                    if word == "-I" {
                        entry.instructions.clone_from(&value);
                    }
                    entry.program.extend([word].into_iter().chain(value));
                }
                _ => entry.program.push(word),
            }
        }
        entry.program.extend(words);
        Ok(entry)
    }

    /// The program's name, from which the default file names are made.
    pub fn base_name(&self) -> &str {
        self.program[0].rsplit('/').next().unwrap_or_default()
    }

    /// What to call the test: its baselines' name.
    pub fn name(&self) -> &str {
        let file = self.prt.as_ref().or(self.vis.as_ref());
        file.and_then(|file| Path::new(file).file_stem()?.to_str()).unwrap_or(self.base_name())
    }

    pub fn script_in(&self, folder: &Path) -> PathBuf {
        let named = self.script.clone().unwrap_or_else(|| format!("{}.Scr", self.base_name()));
        let path = folder.join(named);
        either_case(&path).unwrap_or(if self.script.is_some() {
            path
        } else {
            path.with_extension("scr")
        })
    }
}

/// `path` if it is a file, or else its twin whose extension starts in the other case.
pub(super) fn either_case(path: &Path) -> Option<PathBuf> {
    let twins = [("Scr", "scr"), ("scr", "Scr"), ("Dat", "dat"), ("dat", "Dat")];
    let twin = twins.iter().find(|twin| path.extension().is_some_and(|own| own == twin.0));
    let twin = twin.map(|twin| path.with_extension(twin.1));
    [path.to_owned()].into_iter().chain(twin).find(|path| path.is_file())
}
